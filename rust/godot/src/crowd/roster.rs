//! The crowds that are in the scene tree, and what they share: threads and performance monitors.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use godot::classes::Performance;
use godot::prelude::*;
use prowl_crowd::Workers;
use prowl_tree::blackboard::NodeRef;

use super::NpcCrowd3D;
use crate::engine::scene::{lookup, node_ref};

/// The most threads that are used unasked. More gain little, and the game has work of its own.
const USUAL_THREADS: usize = 8;
const MOST_THREADS: usize = 64;

/// What the last step of a crowd cost.
#[derive(Clone, Copy, Default)]
pub struct Costs {
    pub milliseconds: f64,
    pub members: usize,
    pub ticks: u64,
    pub rays: u64,
    pub searches: u64,
}

type Gauge = fn(&Costs) -> f64;

const MONITORS: [(&str, Gauge); 5] = [
    ("Prowl crowds/Step (ms)", |costs| costs.milliseconds),
    ("Prowl crowds/Members", |costs| costs.members as f64),
    ("Prowl crowds/Ticks", |costs| costs.ticks as f64),
    ("Prowl crowds/Sight rays", |costs| costs.rays as f64),
    ("Prowl crowds/Path searches", |costs| costs.searches as f64),
];

thread_local! {
    /// In order of entering.
    static CROWDS: RefCell<Vec<(NodeRef, Costs)>> = RefCell::default();
}

static POOLS: Mutex<Vec<(usize, Weak<Workers>)>> = Mutex::new(Vec::new());

pub(super) fn enter(crowd: NodeRef) {
    if CROWDS.with_borrow(Vec::is_empty) {
        for (name, gauge) in MONITORS {
            let total = move |_: &[&Variant]| {
                CROWDS
                    .with_borrow(|crowds| crowds.iter().map(|(_, costs)| gauge(costs)).sum::<f64>())
            };
            Performance::singleton().add_custom_monitor(name, &Callable::from_fn(name, total));
        }
    }
    CROWDS.with_borrow_mut(|crowds| crowds.push((crowd, Costs::default())));
}

pub(super) fn leave(crowd: NodeRef) {
    CROWDS.with_borrow_mut(|crowds| crowds.retain(|(known, _)| *known != crowd));
    if CROWDS.with_borrow(Vec::is_empty) {
        let mut performance = Performance::singleton();
        for (name, _) in MONITORS {
            if performance.has_custom_monitor(name) {
                performance.remove_custom_monitor(name);
            }
        }
    }
}

pub(super) fn record(crowd: NodeRef, costs: Costs) {
    CROWDS.with_borrow_mut(|crowds| {
        crowds
            .iter_mut()
            .filter(|(known, _)| *known == crowd)
            .for_each(|entry| entry.1 = costs)
    });
}

/// So many threads, or with 0 one for each processor. They end with the last crowd that has them.
pub(super) fn workers(threads: usize) -> Arc<Workers> {
    let threads = match threads {
        0 => std::thread::available_parallelism().map_or(1, |count| count.get().min(USUAL_THREADS)),
        threads => threads.min(MOST_THREADS),
    };
    let mut pools = POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    pools.retain(|(_, pool)| pool.strong_count() > 0);
    pools
        .iter()
        .find(|(count, _)| *count == threads)
        .and_then(|(_, pool)| pool.upgrade())
        .unwrap_or_else(|| {
            let pool = Arc::new(Workers::new(threads));
            pools.push((threads, Arc::downgrade(&pool)));
            pool
        })
}

/// Each is looked up as its turn comes, since a handler may free the next.
fn crowds() -> impl Iterator<Item = Gd<NpcCrowd3D>> {
    let crowds: Vec<_> =
        CROWDS.with_borrow(|crowds| crowds.iter().map(|(crowd, _)| *crowd).collect());
    crowds
        .into_iter()
        .filter_map(lookup::<NpcCrowd3D>)
        .filter(|crowd| crowd.is_inside_tree())
}

/// Advances every crowd that is not paused.
pub fn step_all(delta: f64) {
    crowds()
        .filter(|crowd| crowd.can_process())
        .for_each(|crowd| NpcCrowd3D::advance(crowd, delta));
}

/// Passes a noise to the crowds in the world of its `source`.
pub fn hear(source: &Gd<Node3D>, position: glam::Vec3, radius: f32) {
    for mut node in crowds().filter(|crowd| crowd.get_world_3d() == source.get_world_3d()) {
        if let Some(crowd) = node.bind_mut().crowd_mut() {
            crowd.make_noise(Some(node_ref(source)), position, radius);
        }
    }
}
