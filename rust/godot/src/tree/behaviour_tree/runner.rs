//! One `BehaviourTree` at run time, as plain data that ticks without binding the node.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use prowl_tools::trace::RecorderObserver;
use prowl_tree::blackboard::{Board, Value, View};
use prowl_tree::declare::{NodeId, NodeInfo};
use prowl_tree::host::Host;
use prowl_tree::rare::Rare;
use prowl_tree::runtime::{Instance, KeyScope, Program, Rest, Site, Status, Surroundings, Time};
use prowl_tree::save::{self, SavedAgent, SavedBoard};
use prowl_tree::scheduler::{Clock, Scheduled, Scheduler, Ticket};

use super::running::{self, with_scheduler};
use super::{BehaviourTree, Settings, inspector, signals};
use crate::engine::connection::Connection;
use crate::engine::logging::warn_once;
use crate::engine::prelude::*;
use crate::engine::saving::warn_of_losses;
use crate::tree::blackboard::Bindings;
use crate::tree::resource::BehaviourTreeResource;

/// Changes that one call applies. More means that exit handlers keep asking for new ones.
const MAX_CHANGES: usize = 32;

/// Makes the host of each tree that starts. The library sets it, as a host knows the layers above.
#[derive(Default)]
pub struct HostFactory(pub Option<fn(HostContext) -> Box<dyn Host>>);

/// What a host is made for.
pub struct HostContext {
    pub agent: NodeRef,
    /// The `BehaviourTree`.
    pub tree: NodeRef,
    pub board: Rc<Board>,
}

/// A structural change. One that is asked for during a tick waits for its end.
pub enum Change {
    /// Exit the running nodes.
    Halt,
    /// Exit them, and start afresh with these settings.
    Start(Box<Settings>),
    /// Exit them, and start afresh from the node's present settings.
    Restart,
    /// Exit them, and go on from a saved state.
    Load(Box<SavedAgent>),
    /// Go on in this edited version of the tree.
    Reload(Arc<Program>),
}

/// A tree that is ready to tick.
#[repr(C)]
struct Loaded {
    view: Rc<View>,
    instance: Instance,
}

impl Loaded {
    #[inline]
    fn surroundings<'a>(
        &'a self,
        host: &'a mut dyn Host,
        time: Time,
        observer: &'a mut Option<RecorderObserver>,
    ) -> Surroundings<'a> {
        let surroundings = Surroundings::new(&*self.view, host, time);
        match observer {
            Some(observer) => surroundings.observed_by(observer),
            None => surroundings,
        }
    }
}

/// What the node was set to at the last restart.
struct Setup {
    agent: Option<NodeRef>,
    board: Rc<Board>,
    resource: Option<InstanceId>,
    _agent_watch: Option<Box<Connection>>,
}

/// A script of an earlier start, after the states of its calls that are still awaiting.
type KeptScript = (Vec<InstanceId>, Box<dyn Any>);

// In this order, the check for a disturbance reads only the start.
#[repr(C)]
pub struct Runner {
    /// The recorders that watch it.
    observer: Rare<RefCell<Option<RecorderObserver>>>,
    loaded: RefCell<Option<Loaded>>,
    /// Whether its agent has been seen ready.
    has_started: Cell<bool>,
    is_ticking: Cell<bool>,
    changes: RefCell<Rare<VecDeque<Change>>>,
    tree: NodeRef,
    /// `None` once it has left the scene tree.
    ticket: Cell<Option<Ticket>>,
    /// Borrowed for as long as nodes, and so scripts, may be running.
    host: RefCell<Option<Box<dyn Host>>>,
    setup: RefCell<Option<Setup>>,
    kept: Rare<RefCell<Vec<KeptScript>>>,
}

impl Scheduled for Runner {
    #[inline]
    fn is_disturbed(&self, changed: u64) -> bool {
        // The extra tick decides nothing, but keeps the values in a recorder's reasons current.
        self.is_observed()
            || self
                .loaded
                .borrow()
                .as_ref()
                .is_some_and(|loaded| loaded.instance.is_disturbed(changed, &*loaded.view))
    }

    fn tick(&self, time: Time) -> Option<Rest> {
        let rest = {
            let (loaded, mut host) = (self.loaded.borrow(), self.host.try_borrow_mut().ok()?);
            let (Some(loaded), Some(host)) = (&*loaded, &mut *host) else {
                return Some(Rest::FOR_EVER);
            };
            if !self.has_started.get() {
                lookup::<Node>(self.agent()?)
                    .filter(|agent| agent.is_inside_tree() && agent.is_node_ready())?;
                self.has_started.set(true);
            }
            let mut observer = self.observer();
            self.is_ticking.set(true);
            let status =
                loaded
                    .instance
                    .tick(loaded.surroundings(&mut **host, time, &mut observer));
            self.is_ticking.set(false);
            if status != Status::Running {
                signals::emit_finished(self.tree, status == Status::Success);
            }
            loaded.instance.rest()
        };
        Some(if self.apply_changes() {
            Rest::NONE
        } else {
            rest
        })
    }

    #[inline]
    fn preload(&self) {
        std::hint::black_box((self.has_started.get(), self.host.try_borrow().is_ok()));
        if let Some(loaded) = &*self.loaded.borrow() {
            loaded.view.preload();
            loaded.instance.preload();
        }
    }
}

impl Runner {
    pub(super) fn register(tree: NodeRef) -> Rc<Self> {
        let runner = Rc::new(Self {
            loaded: RefCell::default(),
            host: RefCell::default(),
            has_started: Cell::new(false),
            is_ticking: Cell::new(false),
            kept: Rare::default(),
            observer: Rare::default(),
            changes: RefCell::default(),
            tree,
            ticket: Cell::new(None),
            setup: RefCell::default(),
        });
        runner.ticket.set(Some(with_scheduler(|scheduler| {
            scheduler.add(runner.clone())
        })));
        runner
    }

    pub(super) fn retire(&self) {
        self.request(Change::Halt);
        if let Some(ticket) = self.ticket.take() {
            with_scheduler(|scheduler| scheduler.remove(ticket));
        }
        running::reassign(self.tree, self.agent(), None);
    }

    /// Applies `change` now or, during a tick, when that ends.
    pub fn request(&self, change: Change) {
        self.changes.borrow_mut().push_back(change);
        self.apply_changes();
    }

    pub fn wake(&self) {
        self.schedule(|scheduler, ticket| scheduler.wake(ticket));
    }

    pub(super) fn send_event(&self, name: &str, value: &Value) {
        let sent = self.inspect(|instance, view, _| instance.send_event(&**view, name, value));
        if let Some(Err(error)) = sent {
            warn_once(&self.describe(), error.to_string());
        }
    }

    /// Does `work` on its place in the scheduler, if it still has one.
    pub fn schedule<T>(&self, work: impl FnOnce(&Scheduler<Self>, Ticket) -> T) -> Option<T> {
        self.ticket
            .get()
            .map(|ticket| with_scheduler(|scheduler| work(scheduler, ticket)))
    }

    pub fn board(&self) -> Option<Rc<Board>> {
        self.setup
            .borrow()
            .as_ref()
            .map(|setup| setup.board.clone())
    }

    /// Its board, unless it may be about to get another.
    pub(super) fn settled_board(&self) -> Option<Rc<Board>> {
        self.board().filter(|_| !self.has_changes())
    }

    pub fn agent(&self) -> Option<NodeRef> {
        self.setup.borrow().as_ref()?.agent
    }

    pub fn visit_running(&self, visit: &mut dyn FnMut(&NodeInfo)) {
        if let Some(loaded) = &*self.loaded.borrow() {
            loaded.instance.visit_running(visit);
        }
    }

    /// Every tree in the scene tree, in order of registration.
    pub fn all() -> Vec<Rc<Self>> {
        with_scheduler(Scheduler::agents)
    }

    /// Its `BehaviourTree`.
    pub fn tree(&self) -> NodeRef {
        self.tree
    }

    #[inline]
    pub fn is_observed(&self) -> bool {
        self.observer().is_some()
    }

    #[inline]
    fn observer(&self) -> Option<RecorderObserver> {
        self.observer.peek()?.borrow().clone()
    }

    #[inline]
    fn has_changes(&self) -> bool {
        (self.changes.borrow().peek()).is_some_and(|changes| !changes.is_empty())
    }

    /// Has its ticks recorded, or no longer. It wakes, so that a recorder learns why it sleeps.
    pub fn set_observer(&self, observer: Option<RecorderObserver>) {
        self.observer.replace(observer);
        self.wake();
    }

    /// Shows its state and its clock, in seconds, to `inspector`, which must run no script.
    pub fn inspect<T>(&self, inspector: impl FnOnce(&Instance, &Rc<View>, f64) -> T) -> Option<T> {
        let loaded = self.loaded.try_borrow().ok()?;
        let loaded = loaded.as_ref()?;
        Some(inspector(&loaded.instance, &loaded.view, self.clock().now))
    }

    /// Shows `work` the keys of a script node. A change that a listener asks for waits until that ends.
    pub fn with_keys_at(&self, site: Site, work: &mut dyn FnMut(&KeyScope)) {
        {
            let _busy = self.host.try_borrow_mut();
            if let Ok(Some(loaded)) = self.loaded.try_borrow().as_deref() {
                loaded.instance.with_keys_at(site, &*loaded.view, work);
            }
        }
        self.apply_changes();
    }

    /// Its clock, in seconds.
    pub fn now(&self) -> f64 {
        self.clock().now
    }

    /// Whether it is in a tick that no script has asked for.
    pub fn is_ticked_by_engine(&self) -> bool {
        self.is_ticking.get() && running::is_stepped_by_engine()
    }

    /// Keeps `script` alive while any of `calls` is, but no longer than the tree is in the scene.
    pub fn keep_for(&self, calls: Vec<InstanceId>, script: Box<dyn Any>) {
        let mut kept = self.kept.take();
        kept.push((calls, script));
        kept.retain(|(calls, _)| calls.iter().any(|call| call.lookup_validity()));
        self.kept.borrow_mut().append(&mut kept);
    }

    /// Whether it runs `resource`, in another version than `program`.
    pub(super) fn is_outdated_by(
        &self,
        resource: &Gd<BehaviourTreeResource>,
        program: &Program,
    ) -> bool {
        let runs_it = self
            .setup
            .borrow()
            .as_ref()
            .is_some_and(|setup| setup.resource == Some(resource.instance_id()));
        runs_it
            && self.loaded.borrow().as_ref().is_none_or(|loaded| {
                loaded.instance.program().fingerprint() != program.fingerprint()
            })
    }

    /// Its state, unless it is in the middle of a tick.
    pub fn save(&self) -> Option<SavedAgent> {
        let saved = {
            let (loaded, mut host) = (self.loaded.borrow(), self.host.try_borrow_mut().ok()?);
            let (host, board) = (host.as_deref_mut()?, self.board()?);
            Bindings::shared().refresh(&board);
            let tree = loaded.as_ref().map(|loaded| {
                loaded
                    .instance
                    .snapshot(Surroundings::new(&*loaded.view, host, self.time()))
            });
            SavedAgent {
                tree,
                clock: self.clock(),
                board: SavedBoard::new(&board, host),
            }
        };
        self.apply_changes();
        Some(saved)
    }

    /// Gives whether there were any.
    #[inline]
    fn apply_changes(&self) -> bool {
        let has_changes = self.has_changes();
        if has_changes && let Ok(mut host) = self.host.try_borrow_mut() {
            self.drain_changes(&mut host);
        }
        has_changes
    }

    #[cold]
    fn drain_changes(&self, host: &mut Option<Box<dyn Host>>) {
        for _ in 0..MAX_CHANGES {
            let Some(change) = self.changes.borrow_mut().pop_front() else {
                self.changes.take();
                return self.wake();
            };
            if !matches!(change, Change::Reload(_)) {
                self.halt(host);
            }
            match change {
                _ if self.ticket.get().is_none() => {}
                Change::Halt => {}
                Change::Start(settings) => self.start(*settings, host),
                Change::Restart => self.restart(host),
                Change::Load(saved) => self.load(&saved, host),
                Change::Reload(program) => self.reload(program, host),
            }
        }
        self.changes.take();
        godot_error!(
            "A BehaviourTree was restarted or swapped over and over by its own handlers, so the last requests were dropped."
        );
    }

    fn halt(&self, host: &mut Option<Box<dyn Host>>) {
        self.has_started.set(false);
        if let (Some(loaded), Some(host)) = (&*self.loaded.borrow(), host)
            && loaded.instance.is_running(NodeId::ROOT)
        {
            let mut observer = self.observer();
            loaded
                .instance
                .abort(loaded.surroundings(&mut **host, self.time(), &mut observer));
            signals::emit_stopped(self.tree);
        }
    }

    fn restart(&self, host: &mut Option<Box<dyn Host>>) {
        if let Some(settings) = self.node().and_then(|mut tree| tree.bind_mut().settings()) {
            self.start(settings, host);
        }
    }

    fn start(&self, settings: Settings, host: &mut Option<Box<dyn Host>>) {
        // The old view goes first, so that its keys' types no longer bind the board.
        self.loaded.take();
        self.observer().iter().for_each(RecorderObserver::restarted);
        let Settings {
            agent,
            board,
            mut resource,
            seed,
            is_under_agent,
            has_new_keys,
        } = settings;
        if has_new_keys && let Some(tree) = self.node() {
            inspector::apply_keys(&tree, &board);
        }
        let agent_ref = agent.as_ref().map(node_ref);
        if agent_ref != self.agent() {
            running::reassign(self.tree, self.agent(), agent_ref);
        }
        let _agent_watch = agent
            .filter(|_| !is_under_agent)
            .map(|agent| Box::new(self.halt_when_leaving(agent)));
        self.setup.replace(Some(Setup {
            agent: agent_ref,
            board: board.clone(),
            resource: resource.as_ref().map(Gd::instance_id_unchecked),
            _agent_watch,
        }));
        let context = HostContext {
            agent: agent_ref.unwrap_or(NodeRef(0)),
            tree: self.tree,
            board: board.clone(),
        };
        let factory = global::<HostFactory>().borrow().0;
        *host = factory.map(|new_host| new_host(context));
        self.schedule(|scheduler, ticket| scheduler.set_clock(ticket, Clock::default()));

        let follow = |resource| BehaviourTreeResource::follow(resource, running::reload_outdated);
        let Some(program) = resource.as_mut().and_then(follow) else {
            return;
        };
        let view = View::attach(
            &board,
            program.layout(),
            self.schedule(|scheduler, ticket| scheduler.alarm(ticket)),
        );
        for misfit in view.misfits() {
            godot_error!(
                "{}: {misfit}. The tree reads the key as unset.",
                self.describe()
            );
        }
        self.loaded.replace(Some(Loaded {
            instance: Instance::new(program, seed),
            view,
        }));
    }

    fn load(&self, saved: &SavedAgent, host: &mut Option<Box<dyn Host>>) {
        self.restart(host);
        let (Some(board), Some(new_host)) = (self.board(), host.as_deref_mut()) else {
            return;
        };
        let losses = {
            let loaded = self.loaded.borrow();
            let tree = loaded
                .as_ref()
                .map(|loaded| (&loaded.instance, &*loaded.view));
            saved.restore(&board, tree, new_host)
        };
        self.schedule(|scheduler, ticket| scheduler.set_clock(ticket, saved.clock));
        self.node().inspect(|tree| warn_of_losses(tree, losses));
    }

    /// One that had no tree without errors, has nothing to keep.
    fn reload(&self, program: Arc<Program>, host: &mut Option<Box<dyn Host>>) {
        let Some(live_host) = host.as_deref_mut() else {
            return self.restart(host);
        };
        // The scripts that exit still have their keys.
        let handover = self.loaded.borrow().as_ref().map(|loaded| {
            let surroundings = Surroundings::new(&*loaded.view, live_host, self.time());
            loaded.instance.hand_over(&program, surroundings)
        });
        let Some((handover, Loaded { instance, view })) = handover.zip(self.loaded.take()) else {
            return self.restart(host);
        };
        self.observer().iter().for_each(RecorderObserver::restarted);
        let alarm = self.schedule(|scheduler, ticket| scheduler.alarm(ticket));
        let (instance, view, losses) = save::reload(
            (instance, view),
            handover,
            program,
            alarm,
            live_host,
            self.time(),
        );
        self.loaded.replace(Some(Loaded { view, instance }));
        self.node().inspect(|tree| warn_of_losses(tree, losses));
    }

    /// A tree that is not under its agent would not otherwise notice the agent go.
    fn halt_when_leaving(&self, agent: Gd<Node>) -> Connection {
        let tree = self.tree;
        Connection::new(&agent, "tree_exiting", move |_| {
            if let Some(runner) = running::runner_of(tree) {
                runner.request(Change::Halt);
            }
        })
    }

    fn node(&self) -> Option<Gd<BehaviourTree>> {
        lookup(self.tree)
    }

    fn describe(&self) -> String {
        self.node()
            .map_or_else(|| "a freed node".to_owned(), |tree| describe(&tree))
    }

    fn clock(&self) -> Clock {
        self.schedule(|scheduler, ticket| scheduler.clock(ticket))
            .unwrap_or_default()
    }

    fn time(&self) -> Time {
        Time {
            now: self.clock().now,
            delta: 0.0,
        }
    }
}
