//! A real saved state with any edits and a mended checksum: read, loaded and run on.

#![no_main]

use std::sync::{Arc, LazyLock};

use prowl_fuzz::{Agent, OneSubtree, compile};
use prowl_tree::runtime::{Instance, Program};
use prowl_tree::save::{SavedAgent, SavedBoard};

const CHECKSUM_BYTES: usize = 4;

static PROGRAM: LazyLock<Arc<Program>> = LazyLock::new(|| {
    compile(include_bytes!("../seeds/tree/general.bt.ron"))
        .program
        .unwrap()
});

static SAVED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut agent = Agent::new(PROGRAM.clone());
    agent.tick(5);
    let mut clock = prowl_tree::scheduler::Clock::default();
    clock.now = agent.now;
    let board = SavedBoard::new(agent.view.board(), &mut OneSubtree);
    SavedAgent {
        tree: Some(agent.with(Instance::snapshot)),
        clock,
        board,
    }
    .to_bytes()
});

// Each edit is a place, a number of bytes to remove there, and bytes to put in.
libfuzzer_sys::fuzz_target!(|edits: Vec<(u16, u8, &[u8])>| {
    let mut bytes = SAVED[..SAVED.len() - CHECKSUM_BYTES].to_vec();
    for (place, removed, added) in &edits {
        let start = usize::from(*place) % (bytes.len() + 1);
        bytes.splice(
            start..(start + usize::from(*removed)).min(bytes.len()),
            added.iter().copied(),
        );
    }
    let _ = SavedAgent::from_bytes(&bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let _ = SavedBoard::from_bytes(&bytes);
    let Ok(saved) = SavedAgent::from_bytes(&bytes) else {
        return assert!(!edits.is_empty(), "the unedited state must load");
    };
    let mut agent = Agent::new(PROGRAM.clone());
    agent.now = saved.clock.now;
    saved.board.restore(agent.view.board(), &mut OneSubtree);
    if let Some(snapshot) = &saved.tree {
        agent.with(|instance, surroundings| instance.resume(snapshot, surroundings));
    }
    agent.tick(6);
    agent.with(Instance::snapshot);
    agent.stop();
});
