//! The crowds that are in the scene tree, and what they share: threads and performance monitors.

use std::sync::{Arc, Weak};

use prowl_crowd::Workers;
use prowl_tree::blackboard::NodeRef;

use crate::engine::gauge::Gauge;
use crate::engine::state::global;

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

type Figure = fn(&Costs) -> f64;

const FIGURES: [(&str, Figure); 5] = [
    ("Prowl crowds/Step (ms)", |costs| costs.milliseconds),
    ("Prowl crowds/Members", |costs| costs.members as f64),
    ("Prowl crowds/Ticks", |costs| costs.ticks as f64),
    ("Prowl crowds/Sight rays", |costs| costs.rays as f64),
    ("Prowl crowds/Path searches", |costs| costs.searches as f64),
];

#[derive(Default)]
struct Roster {
    /// In order of entering.
    crowds: Vec<(NodeRef, Costs)>,
    /// Shown while there is any crowd.
    gauges: Option<[Gauge; 5]>,
    /// With the number of threads of each.
    pools: Vec<(usize, Weak<Workers>)>,
}

pub(super) fn enter(crowd: NodeRef) {
    let roster = global::<Roster>();
    let mut roster = roster.borrow_mut();
    roster.crowds.push((crowd, Costs::default()));
    let gauge = |(name, figure)| Gauge::new(name, move || total(figure));
    roster.gauges.get_or_insert_with(|| FIGURES.map(gauge));
}

fn total(figure: Figure) -> f64 {
    let roster = global::<Roster>();
    let crowds = &roster.borrow().crowds;
    crowds.iter().map(|(_, costs)| figure(costs)).sum()
}

pub(super) fn leave(crowd: NodeRef) {
    let roster = global::<Roster>();
    let mut roster = roster.borrow_mut();
    roster.crowds.retain(|(known, _)| *known != crowd);
    if roster.crowds.is_empty() {
        roster.gauges = None;
    }
}

pub(super) fn record(crowd: NodeRef, costs: Costs) {
    for (known, last) in &mut global::<Roster>().borrow_mut().crowds {
        if *known == crowd {
            *last = costs;
        }
    }
}

/// So many threads, or with 0 one for each processor. They end with the last crowd that has them.
pub(super) fn workers(threads: usize) -> Arc<Workers> {
    let threads = match threads {
        0 => std::thread::available_parallelism().map_or(1, |count| count.get().min(USUAL_THREADS)),
        threads => threads.min(MOST_THREADS),
    };
    let roster = global::<Roster>();
    let pools = &mut roster.borrow_mut().pools;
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

/// Every crowd that is in the scene tree.
pub fn crowds() -> Vec<NodeRef> {
    let roster = global::<Roster>();
    let crowds = &roster.borrow().crowds;
    crowds.iter().map(|(crowd, _)| *crowd).collect()
}
