//! Every tree that is in a scene tree, and stepping them.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use prowl_tree::runtime::Program;
use prowl_tree::scheduler::Scheduler;
use smallvec::SmallVec;

use super::distance;
use super::runner::{Change, Runner};
use crate::engine::connection::Connection;
use crate::engine::gauge::Gauge;
use crate::engine::prelude::*;
use crate::engine::state;
use crate::tree::blackboard::{Bindings, report_misspellings};
use crate::tree::resource::{BehaviourTreeResource, hot_reload};

#[derive(Default)]
struct Running {
    by_tree: HashMap<NodeRef, Rc<Runner>>,
    /// The trees that drive each agent.
    by_agent: HashMap<NodeRef, SmallVec<[NodeRef; 1]>>,
    /// How many were awake in the last step, and the time that it took.
    last_step: (usize, Duration),
    /// Whether the step that is under way is the engine's own.
    is_automatic: bool,
    /// Steps them on each physics frame, from when the first enters. So no autoload is needed.
    driver: Option<(Connection, [Gauge; 3])>,
}

/// Ticks every tree that is awake.
pub fn step(delta: f64) {
    let started = Instant::now();
    state::run_posted();
    super::saving::note_homes();
    Bindings::shared().refresh_all();
    distance::measure_some();
    let awake = with_scheduler(|scheduler| scheduler.step(delta));
    report_misspellings();
    global::<Running>().borrow_mut().last_step = (awake, started.elapsed());
}

fn on_physics_frame() {
    hot_reload::poll();
    if let Some(root) = scene_tree().and_then(|tree| tree.get_root())
        && !state::is_manual()
    {
        let running = global::<Running>();
        running.borrow_mut().is_automatic = true;
        step(root.get_physics_process_delta_time());
        running.borrow_mut().is_automatic = false;
    }
}

pub(super) fn is_stepped_by_engine() -> bool {
    global::<Running>().borrow().is_automatic
}

fn gauges() -> [Gauge; 3] {
    let gauge =
        |name, read: fn(&Running) -> f64| Gauge::new(name, move || read(&global().borrow()));
    [
        gauge("Prowl/Trees", |all| all.by_tree.len() as f64),
        gauge("Prowl/Trees awake", |all| all.last_step.0 as f64),
        gauge("Prowl/Tree step (ms)", |all| {
            all.last_step.1.as_secs_f64() * 1e3
        }),
    ]
}

pub fn with_scheduler<T>(work: impl FnOnce(&Scheduler<Runner>) -> T) -> T {
    work(&global().borrow())
}

/// Starts ticking a tree that has entered the scene tree.
pub(super) fn enter(tree: &Gd<Node>) -> NodeRef {
    let (id, running) = (node_ref(tree), global::<Running>());
    let mut running = running.borrow_mut();
    running.by_tree.insert(id, Runner::register(id));
    running.driver.get_or_insert_with(|| {
        let frames = Connection::new(&tree.get_tree(), "physics_frame", |_| on_physics_frame());
        (frames, gauges())
    });
    id
}

/// Exits and forgets a tree that is leaving the scene tree.
pub(super) fn leave(tree: NodeRef) {
    if let Some(runner) = runner_of(tree) {
        runner.retire();
        global::<Running>().borrow_mut().by_tree.remove(&tree);
    }
}

/// The runner of a tree that is in the scene tree. `None` on a worker thread.
pub fn runner_of(tree: NodeRef) -> Option<Rc<Runner>> {
    global::<Running>().borrow().by_tree.get(&tree).cloned()
}

/// The runners of the trees that drive `agent`.
pub fn runners_driving(agent: &Gd<Node>) -> SmallVec<[Rc<Runner>; 1]> {
    let running = global::<Running>();
    let Running {
        by_tree, by_agent, ..
    } = &*running.borrow();
    let trees = by_agent.get(&node_ref(agent)).into_iter().flatten();
    trees
        .filter_map(|tree| by_tree.get(tree).cloned())
        .collect()
}

/// Notes that `tree` drives another agent, or none.
pub(super) fn reassign(tree: NodeRef, old: Option<NodeRef>, new: Option<NodeRef>) {
    let running = global::<Running>();
    let by_agent = &mut running.borrow_mut().by_agent;
    if let Some(old) = old
        && let Some(trees) = by_agent.get_mut(&old)
    {
        // Godot frees children last first.
        if let Some(index) = trees.iter().rposition(|known| *known == tree) {
            trees.remove(index);
        }
        if trees.is_empty() {
            by_agent.remove(&old);
        }
    }
    if let Some(new) = new {
        by_agent.entry(new).or_default().push(tree);
    }
}

/// Makes a tree tick at its next turn. Any thread may call it.
pub fn wake(tree: NodeRef) {
    state::post(move || runner_of(tree).iter().for_each(|runner| runner.wake()));
}

/// As [`wake`], for every tree.
pub fn wake_all() {
    state::post(|| Runner::all().into_iter().for_each(|runner| runner.wake()));
}

/// Moves the trees that run `resource` to `program`, its newest version.
pub(super) fn reload_outdated(resource: &Gd<BehaviourTreeResource>, program: &Arc<Program>) {
    for runner in Runner::all() {
        if runner.is_outdated_by(resource, program) {
            runner.request(Change::Reload(program.clone()));
        }
    }
}
