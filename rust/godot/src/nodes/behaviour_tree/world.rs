//! The table of every tree that is in a scene tree, and stepping them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use foldhash::HashMap;
use godot::classes::Engine;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tree::blackboard::NodeRef;
use prowl_tree::scheduler::Scheduler;
use smallvec::SmallVec;

use super::brain::{Brain, Change};
use super::{distance, monitors, signals};
use crate::engine::scene::node_ref;
use crate::tree::resource::BehaviourTreeResource;
use crate::tree::upcalls::{self, Boards};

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

pub fn start() {
    upcalls::start(upcalls::Trees {
        wake,
        boards_of,
        reload,
        send_signal: signals::send_signal,
    });
}

/// How many trees there are.
pub(super) fn count() -> usize {
    WORLD.with(|world| world.by_tree.borrow().len())
}

pub fn step(delta: f64) {
    let started = Instant::now();
    let woken = std::mem::take(
        &mut *WOKEN_ELSEWHERE
            .lock()
            .unwrap_or_else(PoisonError::into_inner),
    );
    woken.into_iter().for_each(wake);
    crate::tree::blackboard::refresh_all();
    distance::measure_some();
    let awake = with_scheduler(|scheduler| scheduler.step(delta));
    monitors::record(awake, started.elapsed());
}

/// Steps the trees on each physics frame from now on. It needs no autoload.
fn drive_from(mut scene_tree: Gd<SceneTree>) {
    let tree = scene_tree.clone();
    // The connection ends with the server, before this library goes.
    let Some(server) = Engine::singleton().get_singleton("BehaviourServer") else {
        return;
    };
    let on_frame = Callable::from_linked_fn("BehaviourServer", &server, move |_| {
        crate::tree::resource::hot_reload::poll();
        let is_manual = crate::engine::frames::is_manual();
        if let Some(root) = tree.get_root().filter(|_| !is_manual) {
            step(root.get_physics_process_delta_time());
        }
    });
    scene_tree.connect("physics_frame", &on_frame);
}

pub fn with_scheduler<T>(work: impl FnOnce(&Scheduler<Brain>) -> T) -> T {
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

fn boards_of(agent: &Gd<Node>) -> Boards {
    brains_of(agent)
        .iter()
        .filter_map(|brain| brain.board())
        .collect()
}

/// Notes that `tree` drives another agent, or none.
pub(super) fn reassign(tree: NodeRef, old: Option<NodeRef>, new: Option<NodeRef>) {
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

fn wake(tree: NodeRef) {
    if !is_main_thread() {
        WOKEN_ELSEWHERE
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(tree);
    } else if let Some(brain) = brain_of(tree) {
        brain.wake();
    }
}

fn reload(resource: Gd<Resource>) {
    let Ok(mut resource) = resource.try_cast::<BehaviourTreeResource>() else {
        return;
    };
    let Some(program) = BehaviourTreeResource::program(&mut resource) else {
        return;
    };
    for brain in with_scheduler(Scheduler::agents) {
        if brain.is_outdated_by(&resource, &program) {
            brain.request(Change::Restart);
        }
    }
}
