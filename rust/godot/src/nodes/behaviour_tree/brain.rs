//! One `BehaviourTree` at run time, as plain data that ticks without binding the node.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use godot::prelude::*;
use prowl_tools::trace::Tap;
use prowl_tree::blackboard::{Board, NodeRef, View};
use prowl_tree::program::{NodeId, NodeInfo, Program};
use prowl_tree::runtime::{Instance, Rest, Status, Surroundings, Time};
use prowl_tree::save::{SavedAgent, SavedBoard};
use prowl_tree::scheduler::{Agent, Clock, Ticket};

use super::world::{self, with_scheduler};
use super::{BehaviourTree, Settings, inspector, signals};
use crate::engine::scene::{describe, lookup, node_ref};
use crate::nodes::host::{Listener, NodeHost};
use crate::tree::blackboard::board_of;
use crate::tree::resource::BehaviourTreeResource;

/// Changes that one call applies. More means that exit handlers keep asking for new ones.
const MAX_CHANGES: usize = 32;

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
}

/// A tree that is ready to tick.
#[repr(C)]
struct Mind {
    view: Rc<View>,
    instance: Instance,
}

impl Mind {
    #[inline]
    fn surroundings<'a>(
        &'a self,
        host: &'a mut NodeHost,
        time: Time,
        tap: &'a mut Option<Tap>,
    ) -> Surroundings<'a> {
        let surroundings = Surroundings::new(&*self.view, host, time);
        match tap {
            Some(tap) => surroundings.observed_by(tap),
            None => surroundings,
        }
    }
}

/// What the node was set to at the last restart.
struct Setup {
    agent: Option<NodeRef>,
    board: Rc<Board>,
    resource: Option<InstanceId>,
    _agent_watch: Option<Box<Listener>>,
}

// In this order, the check for a disturbance reads only the start.
#[repr(C)]
pub struct Brain {
    /// The recorders that watch it.
    tap: RefCell<Option<Tap>>,
    mind: RefCell<Option<Mind>>,
    /// Whether its agent has been seen ready.
    has_started: Cell<bool>,
    changes: RefCell<VecDeque<Change>>,
    tree: NodeRef,
    /// `None` once it has left the scene tree.
    ticket: Cell<Option<Ticket>>,
    /// Borrowed for as long as nodes, and so scripts, may be running.
    host: RefCell<Option<NodeHost>>,
    setup: RefCell<Option<Setup>>,
}

impl Agent for Brain {
    #[inline]
    fn is_disturbed(&self, changed: u64) -> bool {
        // The extra tick decides nothing, but keeps the values in a recorder's reasons current.
        self.is_tapped()
            || self
                .mind
                .borrow()
                .as_ref()
                .is_some_and(|mind| mind.instance.is_disturbed(changed, &*mind.view))
    }

    fn tick(&self, time: Time) -> Option<Rest> {
        let rest = {
            let (mind, mut host) = (self.mind.borrow(), self.host.try_borrow_mut().ok()?);
            let (Some(mind), Some(host)) = (&*mind, &mut *host) else {
                return Some(Rest::FOR_EVER);
            };
            if !self.has_started.get() {
                host.agent_node()
                    .filter(|agent| agent.is_inside_tree() && agent.is_node_ready())?;
                self.has_started.set(true);
            }
            let mut tap = self.tap.borrow().clone();
            let status = mind.instance.tick(mind.surroundings(host, time, &mut tap));
            if status != Status::Running {
                signals::announce_finish(self.tree, status == Status::Success);
            }
            mind.instance.rest()
        };
        Some(if self.apply_changes() {
            Rest::NONE
        } else {
            rest
        })
    }
}

impl Brain {
    pub(super) fn register(tree: NodeRef) -> Rc<Self> {
        let brain = Rc::new(Self {
            mind: RefCell::default(),
            host: RefCell::default(),
            has_started: Cell::new(false),
            tap: RefCell::default(),
            changes: RefCell::default(),
            tree,
            ticket: Cell::new(None),
            setup: RefCell::default(),
        });
        brain.ticket.set(Some(with_scheduler(|scheduler| {
            scheduler.add(brain.clone())
        })));
        brain
    }

    pub(super) fn retire(&self) {
        self.request(Change::Halt);
        if let Some(ticket) = self.ticket.take() {
            with_scheduler(|scheduler| scheduler.remove(ticket));
        }
        world::reassign(self.tree, self.agent(), None);
    }

    /// Applies `change` now or, during a tick, when that ends.
    pub fn request(&self, change: Change) {
        self.changes.borrow_mut().push_back(change);
        self.apply_changes();
    }

    pub fn wake(&self) {
        self.schedule(|scheduler, ticket| scheduler.wake(ticket));
    }

    /// Does `work` on its place in the scheduler, if it still has one.
    pub fn schedule<T>(
        &self,
        work: impl FnOnce(&prowl_tree::scheduler::Scheduler<Self>, Ticket) -> T,
    ) -> Option<T> {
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

    pub fn agent(&self) -> Option<NodeRef> {
        self.setup.borrow().as_ref()?.agent
    }

    pub fn visit_running(&self, visit: &mut dyn FnMut(&NodeInfo)) {
        if let Some(mind) = &*self.mind.borrow() {
            mind.instance.visit_running(visit);
        }
    }

    /// Every tree in the scene tree, in order of registration.
    pub fn all() -> Vec<Rc<Self>> {
        with_scheduler(prowl_tree::scheduler::Scheduler::agents)
    }

    /// Its `BehaviourTree`.
    pub fn tree(&self) -> NodeRef {
        self.tree
    }

    #[inline]
    pub fn is_tapped(&self) -> bool {
        self.tap.borrow().is_some()
    }

    /// Has its ticks recorded, or no longer. It wakes, so that a recorder learns why it sleeps.
    pub fn set_tap(&self, tap: Option<Tap>) {
        self.tap.replace(tap);
        self.wake();
    }

    /// Shows its state and its clock, in seconds, to `inspector`, which must run no script.
    pub fn inspect<T>(&self, inspector: impl FnOnce(&Instance, &Rc<View>, f64) -> T) -> Option<T> {
        let mind = self.mind.try_borrow().ok()?;
        let mind = mind.as_ref()?;
        Some(inspector(&mind.instance, &mind.view, self.clock().now))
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
            && self
                .mind
                .borrow()
                .as_ref()
                .is_none_or(|mind| mind.instance.program().fingerprint() != program.fingerprint())
    }

    /// Its state, unless it is in the middle of a tick.
    pub fn save(&self) -> Option<SavedAgent> {
        let saved = {
            let (mind, mut host) = (self.mind.borrow(), self.host.try_borrow_mut().ok()?);
            let (host, board) = (host.as_mut()?, self.board()?);
            crate::tree::blackboard::refresh_shown_on(&board);
            let tree = mind.as_ref().map(|mind| {
                mind.instance
                    .snapshot(Surroundings::new(&*mind.view, host, self.time()))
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
        let has_changes = !self.changes.borrow().is_empty();
        if has_changes && let Ok(mut host) = self.host.try_borrow_mut() {
            self.drain_changes(&mut host);
        }
        has_changes
    }

    #[cold]
    fn drain_changes(&self, host: &mut Option<NodeHost>) {
        for _ in 0..MAX_CHANGES {
            let Some(change) = self.changes.borrow_mut().pop_front() else {
                self.changes.take();
                return self.wake();
            };
            self.halt(host);
            match change {
                _ if self.ticket.get().is_none() => {}
                Change::Halt => {}
                Change::Start(settings) => self.start(*settings, host),
                Change::Restart => self.restart(host),
                Change::Load(saved) => self.load(&saved, host),
            }
        }
        self.changes.take();
        godot_error!(
            "A BehaviourTree was restarted or swapped over and over by its own handlers, so the last requests were dropped."
        );
    }

    fn halt(&self, host: &mut Option<NodeHost>) {
        self.has_started.set(false);
        if let (Some(mind), Some(host)) = (&*self.mind.borrow(), host)
            && mind.instance.is_running(NodeId::ROOT)
        {
            let mut tap = self.tap.borrow().clone();
            mind.instance
                .abort(mind.surroundings(host, self.time(), &mut tap));
            signals::announce_stop(self.tree);
        }
    }

    fn restart(&self, host: &mut Option<NodeHost>) {
        if let Some(settings) = self.node().and_then(|mut tree| tree.bind_mut().settings()) {
            self.start(settings, host);
        }
    }

    fn start(&self, settings: Settings, host: &mut Option<NodeHost>) {
        // The old view goes first, so that its keys' types no longer bind the board.
        self.mind.take();
        self.tap.borrow().iter().for_each(Tap::restarted);
        let Settings {
            agent,
            blackboard,
            mut resource,
            seed,
            is_under_agent,
            has_new_keys,
        } = settings;
        if has_new_keys && let Some(tree) = self.node() {
            inspector::apply_keys(&tree, &blackboard);
        }
        let Some(board) = board_of(&blackboard) else {
            return;
        };
        let agent_ref = agent.as_ref().map(node_ref);
        if agent_ref != self.agent() {
            world::reassign(self.tree, self.agent(), agent_ref);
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
        *host = Some(NodeHost::new(
            agent_ref.unwrap_or(NodeRef(0)),
            self.tree,
            &blackboard,
            board.clone(),
        ));
        self.schedule(|scheduler, ticket| scheduler.set_clock(ticket, Clock::default()));

        let Some(program) = resource.as_mut().and_then(BehaviourTreeResource::program) else {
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
        self.mind.replace(Some(Mind {
            instance: Instance::new(program, seed),
            view,
        }));
    }

    fn load(&self, saved: &SavedAgent, host: &mut Option<NodeHost>) {
        self.restart(host);
        let (Some(board), Some(new_host)) = (self.board(), host.as_mut()) else {
            return;
        };
        saved.board.restore(&board, new_host);
        let time = Time {
            now: saved.clock.now,
            delta: 0.0,
        };
        let has_resumed = match (&*self.mind.borrow(), &saved.tree) {
            (Some(mind), Some(snapshot)) => mind
                .instance
                .resume(snapshot, Surroundings::new(&*mind.view, new_host, time)),
            (mind, snapshot) => mind.is_none() && snapshot.is_none(),
        };
        if has_resumed {
            self.schedule(|scheduler, ticket| scheduler.set_clock(ticket, saved.clock));
        } else {
            godot_warn!(
                "{}: the tree has changed since this state was saved, so it restarts. Its blackboard was loaded.",
                self.describe()
            );
            self.restart(host);
        }
    }

    /// A tree that is not under its agent would not otherwise notice the agent go.
    fn halt_when_leaving(&self, agent: Gd<Node>) -> Listener {
        let tree = self.tree;
        Listener::new(agent.upcast(), "tree_exiting", move |_| {
            if let Some(brain) = world::brain_of(tree) {
                brain.request(Change::Halt);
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
