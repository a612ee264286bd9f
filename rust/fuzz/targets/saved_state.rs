//! A real saved state with any edits and a mended checksum: read, loaded and run on.

#![no_main]

use std::sync::{Arc, LazyLock};

use prowl_fuzz::{Agent, OneSubtree, compile};
use prowl_save::envelope;
use prowl_tree::runtime::{Instance, Program};
use prowl_tree::save::{SavedAgent, SavedBoard};

const TAG: &[u8; 4] = b"PRWT";
const VERSION_1: &[u8] =
    include_bytes!("../../../godot_project/tests/version_1/stored/behaviour_tree.state");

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

/// A place, a number of bytes to remove there, and bytes to put in.
type Edit<'a> = (u16, u8, &'a [u8]);

// The content is edited, or else the bytes that hold it.
libfuzzer_sys::fuzz_target!(|input: (u8, Vec<Edit>)| {
    let (layer, edits) = input;
    let edited = |mut bytes: Vec<u8>| {
        for (place, removed, added) in &edits {
            let start = usize::from(*place) % (bytes.len() + 1);
            let end = (start + usize::from(*removed)).min(bytes.len());
            bytes.splice(start..end, added.iter().copied());
        }
        bytes
    };
    let in_envelope = |state: &[u8]| {
        let (version, content) = envelope::unwrap(TAG, state).unwrap();
        envelope::wrap(TAG, version, &edited(content.to_vec()))
    };
    let bytes = match layer % 4 {
        0 => in_envelope(VERSION_1),
        1 => in_envelope(&SAVED),
        _ => prowl_save::pack(TAG, &edited(prowl_save::unpack(TAG, &SAVED).unwrap())),
    };
    let Ok(saved) = SavedAgent::from_bytes(&bytes) else {
        return assert!(!edits.is_empty(), "the unedited state must load");
    };
    let mut agent = Agent::new(PROGRAM.clone());
    agent.now = saved.clock.now;
    let tree = Some((&agent.instance, &*agent.view));
    saved.restore(agent.view.board(), tree, &mut OneSubtree);
    agent.tick(6);
    agent.with(Instance::snapshot);
    agent.stop();
});
