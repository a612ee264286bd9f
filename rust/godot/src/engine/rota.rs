//! One loop that steps the parts of all NPCs, at the end of each physics frame's processing.
//!
//! A call from the engine into a node costs more than most steps do. So a part keeps its state as plain
//! data, which this loop steps, and its node only passes on its notifications. The loop runs on the
//! main thread, whatever the node's thread group, and no script can override it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::Engine;
use godot::obj::WithBaseField;

use super::connection::Connection;
use super::prelude::*;

/// The notifications of the editor's Suspend button, which Godot gives no public names.
const SUSPENDED: i32 = 9003;
const UNSUSPENDED: i32 = 9004;

/// What the loop steps.
pub trait Stepped: 'static {
    fn shift(&self) -> &Shift;

    /// It may run scripts.
    fn step(self: Rc<Self>, delta: f32);
}

/// Whether something is at work.
#[derive(Default)]
pub struct Shift {
    /// Its place in the order of steps, while its node is in the scene tree.
    place: Cell<Option<u64>>,
    is_paused: Cell<bool>,
    is_awake: Cell<bool>,
}

#[derive(Default)]
struct Rota {
    awake: BTreeMap<u64, Rc<dyn Stepped>>,
    places: u64,
    /// The physics frame of the last round.
    frame: Option<u64>,
    is_in_round: bool,
    driver: Option<Connection>,
}

impl Shift {
    /// Whether its node is in the scene tree and can process.
    pub fn is_on(&self) -> bool {
        self.place.get().is_some() && !self.is_paused.get()
    }

    /// Ends its steps, until [`wake`].
    pub fn rest(&self) {
        if let Some(place) = self.place.get().filter(|_| self.is_awake.take()) {
            global::<Rota>().borrow_mut().awake.remove(&place);
        }
    }
}

/// Call it with each notification of the `node` that `worker` belongs to.
pub fn follow(worker: &Rc<impl Stepped>, what: i32, node: impl FnOnce() -> Gd<Node>) {
    let shift = worker.shift();
    match (NodeNotification::from(what), what) {
        (NodeNotification::ENTER_TREE, _) => {
            let node = node();
            shift.place.set(Some(take_place(&node)));
            shift.is_paused.set(!node.can_process());
            wake(worker);
        }
        (NodeNotification::EXIT_TREE, _) => {
            shift.rest();
            shift.place.set(None);
        }
        (NodeNotification::PAUSED | NodeNotification::UNPAUSED, _)
        | (_, SUSPENDED | UNSUSPENDED) => shift.is_paused.set(!node().can_process()),
        _ => {}
    }
}

/// Has `worker` stepped on each frame, if its node is in the scene tree.
pub fn wake(worker: &Rc<impl Stepped>) {
    let shift = worker.shift();
    if let Some(place) = shift.place.get()
        && !shift.is_awake.replace(true)
    {
        (global::<Rota>().borrow_mut().awake).insert(place, worker.clone());
    }
}

/// The number of the round of steps that is under way. Only a signal's handler moves anything during
/// one, so what is read of the scene holds until it ends.
pub fn round() -> Option<u64> {
    let rota = global::<Rota>();
    let rota = rota.borrow();
    rota.frame.filter(|_| rota.is_in_round)
}

fn take_place(node: &Gd<Node>) -> u64 {
    let rota = global::<Rota>();
    let mut rota = rota.borrow_mut();
    rota.driver.get_or_insert_with(|| {
        if Engine::singleton().is_in_physics_frame() {
            queue_round();
        }
        Connection::new(&node.get_tree(), "physics_frame", |_| queue_round())
    });
    rota.places += 1;
    rota.places
}

fn queue_round() {
    Callable::from_sync_fn("Prowl", |_: &[&Variant]| run_round()).call_deferred(&[]);
}

fn run_round() {
    let (rota, frame) = (global::<Rota>(), Some(physics_frame()));
    let is_new = std::mem::replace(&mut rota.borrow_mut().frame, frame) != frame;
    let Some(root) = scene_tree().filter(|_| is_new).and_then(|it| it.get_root()) else {
        return;
    };
    let delta = root.get_physics_process_delta_time() as f32;
    let awake = Vec::from_iter(rota.borrow().awake.values().cloned());
    rota.borrow_mut().is_in_round = true;
    for worker in awake {
        if worker.shift().is_on() {
            worker.step(delta);
        }
    }
    rota.borrow_mut().is_in_round = false;
}

/// Calls a node now and then, at no cost to the frames between.
#[derive(Default)]
pub struct Metronome(Rc<Beat>);

type Job = Rc<dyn Fn(f32)>;

#[derive(Default)]
struct Beat {
    shift: Shift,
    /// Seconds.
    interval: Cell<f32>,
    /// Seconds since the last beat.
    waited: Cell<f32>,
    is_hurried: Cell<bool>,
    job: RefCell<Option<Job>>,
}

impl Metronome {
    /// Call it with each notification of `node`. Every `interval` seconds, `job` is given the node,
    /// unbound, and the seconds that have passed.
    pub fn follow<T: WithBaseField + Inherits<Node>>(
        &self,
        node: &T,
        what: NodeNotification,
        interval: f32,
        job: fn(Gd<T>, f32),
    ) {
        match what {
            NodeNotification::ENTER_TREE => {
                let node = node.to_gd();
                self.0.interval.set(interval);
                (self.0.job).replace(Some(Rc::new(move |seconds| job(node.clone(), seconds))));
            }
            NodeNotification::EXIT_TREE => _ = self.0.job.take(),
            _ => {}
        }
        follow(&self.0, what.into(), || node.to_gd().upcast());
    }

    /// Seconds since the last beat.
    pub fn waited(&self) -> f32 {
        self.0.waited.get()
    }

    pub fn set_waited(&self, seconds: f32) {
        self.0.waited.set(seconds);
    }

    /// Has the job done on the next frame: with 0 seconds, unless a beat is due then.
    pub fn hurry(&self) {
        self.0.is_hurried.set(true);
    }
}

impl Stepped for Beat {
    fn shift(&self) -> &Shift {
        &self.shift
    }

    fn step(self: Rc<Self>, delta: f32) {
        self.waited.set(self.waited.get() + delta);
        let is_due = self.waited.get() + 1e-4 >= self.interval.get();
        if self.is_hurried.take() || is_due {
            let job = self.job.borrow().clone();
            let seconds = if is_due { self.waited.take() } else { 0.0 };
            job.inspect(|job| job(seconds));
        }
    }
}
