//! `BehaviourServer`, and the table of every tree that is in a scene tree.

mod brain;
pub(crate) mod budgets;
pub mod distance;
pub mod monitors;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use foldhash::HashMap;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_core::blackboard::{Board, NodeRef};
use prowl_core::scheduler::Scheduler;
use smallvec::SmallVec;

pub use brain::{Brain, Change};

use crate::resource::BehaviourTreeResource;
use crate::scene::node_ref;

/// The main thread's trees.
#[derive(Default)]
struct World {
    scheduler: Scheduler<Brain>,
    by_tree: RefCell<HashMap<NodeRef, Rc<Brain>>>,
    /// The trees that drive each agent.
    by_agent: RefCell<HashMap<NodeRef, SmallVec<[NodeRef; 1]>>>,
    is_driven: Cell<bool>,
}

thread_local! {
    static WORLD: World = World::default();
}

/// Trees that signals on other threads want woken.
static WOKEN_ELSEWHERE: Mutex<Vec<NodeRef>> = Mutex::new(Vec::new());

/// Ticks every `BehaviourTree`, once on each physics frame, in the order that they entered the scene tree.
/// A tree with nothing to do sleeps, and costs almost nothing.
#[derive(GodotClass)]
#[class(init, singleton, base = Object)]
pub struct BehaviourServer {
    base: Base<Object>,
    /// If true, trees advance only when `step` is called.
    #[var]
    manual: bool,
    /// The most trees that tick in one step, or 0 for no limit. Sleeping trees do not count,
    /// and those that must wait go first in the next step.
    #[var(set = set_tick_budget)]
    tick_budget: i64,
    /// The most paths that all [NavigationMover3D] nodes plan on one physics frame, or 0 for no limit.
    /// Those that must wait are served in order, and follow their old paths meanwhile.
    #[var(set = set_path_budget)]
    path_budget: i64,
    /// The most lines of sight that all [SightSensor3D] nodes test on one physics frame, or 0 for no
    /// limit. Those that must wait are served in order. A look is never split: one that needs more
    /// than the whole budget gets a frame to itself.
    #[var(set = set_ray_budget)]
    ray_budget: i64,
}

#[godot_api]
impl BehaviourServer {
    #[func]
    fn set_tick_budget(&mut self, ticks: i64) {
        let Some(budget) = usize::try_from(ticks).ok().filter(|_| is_main_thread()) else {
            return godot_error!(
                "BehaviourServer.tick_budget must be 0 or more, and be set on the main thread."
            );
        };
        self.tick_budget = ticks;
        with_scheduler(|scheduler| scheduler.set_budget(Some(budget).filter(|budget| *budget > 0)));
    }

    #[func]
    fn set_path_budget(&mut self, paths: i64) {
        if budgets::PATHS.set_limit(paths) {
            self.path_budget = paths;
        }
    }

    #[func]
    fn set_ray_budget(&mut self, rays: i64) {
        if budgets::RAYS.set_limit(rays) {
            self.ray_budget = rays;
        }
    }

    /// Advances every tree and crowd by `delta` seconds, whatever `Engine.time_scale` is. Paused trees stay paused.
    #[func(gd_self)]
    fn step(_this: Gd<Self>, delta: f64) {
        if !is_main_thread() {
            godot_error!(
                "BehaviourServer.step must be called on the main thread. Use call_deferred."
            );
        } else if !(delta.is_finite() && delta >= 0.0) {
            godot_error!("BehaviourServer.step takes 0 or more seconds, not {delta}.");
        } else if with_scheduler(Scheduler::is_stepping) {
            godot_error!("BehaviourServer.step cannot be called during a tick. Use call_deferred.");
        } else {
            step(delta);
            crate::crowd::step_all(delta);
        }
    }
}

impl BehaviourServer {
    pub(crate) fn is_manual() -> bool {
        Self::singleton().bind().manual
    }
}

fn step(delta: f64) {
    let started = Instant::now();
    let woken = std::mem::take(
        &mut *WOKEN_ELSEWHERE
            .lock()
            .unwrap_or_else(PoisonError::into_inner),
    );
    woken.into_iter().for_each(wake);
    crate::blackboard::refresh_all();
    distance::measure_some();
    let awake = with_scheduler(|scheduler| scheduler.step(delta));
    monitors::record(awake, started.elapsed());
}

/// Steps the trees on each physics frame from now on. It needs no autoload.
fn drive_from(mut scene_tree: Gd<SceneTree>) {
    let tree = scene_tree.clone();
    let on_frame = Callable::from_linked_fn(
        "BehaviourServer",
        &BehaviourServer::singleton(),
        move |_| {
            crate::resource::hot_reload::poll();
            let is_manual = BehaviourServer::is_manual();
            if let Some(root) = tree.get_root().filter(|_| !is_manual) {
                step(root.get_physics_process_delta_time());
            }
        },
    );
    scene_tree.connect("physics_frame", &on_frame);
}

fn with_scheduler<T>(work: impl FnOnce(&Scheduler<Brain>) -> T) -> T {
    WORLD.with(|world| work(&world.scheduler))
}

/// Starts ticking a tree that has entered the scene tree.
pub fn enter(tree: &Gd<Node>) -> NodeRef {
    let id = node_ref(tree);
    WORLD.with(|world| {
        world.by_tree.borrow_mut().insert(id, Brain::register(id));
        if !world.is_driven.replace(true) {
            drive_from(tree.get_tree());
            monitors::add();
        }
    });
    id
}

/// Exits and forgets a tree that is leaving the scene tree.
pub fn leave(tree: NodeRef) {
    if let Some(brain) = brain_of(tree) {
        brain.retire();
        WORLD.with(|world| world.by_tree.borrow_mut().remove(&tree));
    }
}

/// The brain of a tree that is in the scene tree. `None` on a worker thread.
pub fn brain_of(tree: NodeRef) -> Option<Rc<Brain>> {
    WORLD.with(|world| world.by_tree.borrow().get(&tree).cloned())
}

/// The brains of the trees that drive `agent`.
pub fn brains_of(agent: &Gd<Node>) -> SmallVec<[Rc<Brain>; 1]> {
    WORLD.with(|world| {
        world
            .by_agent
            .borrow()
            .get(&node_ref(agent))
            .into_iter()
            .flatten()
            .copied()
            .filter_map(brain_of)
            .collect()
    })
}

/// The blackboards of the trees that drive `agent`.
pub fn boards_of(agent: &Gd<Node>) -> SmallVec<[Rc<Board>; 1]> {
    brains_of(agent)
        .iter()
        .filter_map(|brain| brain.board())
        .collect()
}

/// Notes that `tree` drives another agent, or none.
fn reassign(tree: NodeRef, old: Option<NodeRef>, new: Option<NodeRef>) {
    WORLD.with(|world| {
        let mut by_agent = world.by_agent.borrow_mut();
        if let Some(old) = old
            && let Some(trees) = by_agent.get_mut(&old)
        {
            // Godot frees children last first.
            trees
                .iter()
                .rposition(|known| *known == tree)
                .map(|index| trees.remove(index));
            if trees.is_empty() {
                by_agent.remove(&old);
            }
        }
        if let Some(new) = new {
            by_agent.entry(new).or_default().push(tree);
        }
    });
}

/// Makes a tree tick at its next turn. Any thread may call it.
pub fn wake(tree: NodeRef) {
    if !is_main_thread() {
        WOKEN_ELSEWHERE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(tree);
    } else if let Some(brain) = brain_of(tree) {
        brain.wake();
    }
}

/// Moves the trees that run `resource` to its newest version without errors.
pub fn reload(mut resource: Gd<BehaviourTreeResource>) {
    let Some(program) = BehaviourTreeResource::program(&mut resource) else {
        return;
    };
    for brain in with_scheduler(Scheduler::agents) {
        if brain.is_outdated_by(&resource, &program) {
            brain.request(Change::Restart);
        }
    }
}
