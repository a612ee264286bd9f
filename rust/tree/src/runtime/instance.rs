use std::cell::{Cell, RefCell};
use std::sync::Arc;

use prowl_random::Random;

use super::flags::Flags;
use super::look::{Look, Pass};
use super::nested::Nested;
use super::watch::Watch;
use super::{Inbox, Observer, Rest, Status, Tick, Time};
use crate::blackboard::{Memory, Slot, Value};
use crate::declare::{NodeId, NodeInfo};
use crate::host::Host;
use crate::rare::Rare;
use crate::runtime::Program;

/// Times that one tick starts again from the root because an uninterruptible node ended.
const MAX_RECONSIDERATIONS: usize = 3;

/// What an instance runs against.
pub struct Surroundings<'a> {
    pub(super) memory: &'a dyn Memory,
    pub(super) host: &'a mut dyn Host,
    pub(super) observer: Option<&'a mut dyn Observer>,
    pub(super) time: Time,
}

impl<'a> Surroundings<'a> {
    /// `memory` must have the layout of the instance's program.
    #[inline]
    pub fn new(memory: &'a dyn Memory, host: &'a mut dyn Host, time: Time) -> Self {
        Self {
            memory,
            host,
            observer: None,
            time,
        }
    }

    /// Sends what happens to `observer`.
    pub fn observed_by(self, observer: &'a mut dyn Observer) -> Self {
        Self {
            observer: Some(observer),
            ..self
        }
    }
}

/// One agent's state in a program. Hosts may read it during a tick, but must not tick it again.
// In this order, the check for a disturbance touches one cache line.
#[repr(C)]
pub struct Instance {
    pub(super) watch: Cell<Watch>,
    pub(super) program: Arc<Program>,
    /// The running flags, the holding flags, then the nodes' locals.
    pub(super) words: Box<[Cell<u64>]>,
    pub(super) seed: Cell<u64>,
    pub(super) random: Cell<Random>,
    /// Added to a node's number to give its site.
    pub(super) first_site: u64,
    /// Each node's site instead, once the tree has been reloaded.
    pub(super) sites: Rare<RefCell<Vec<u64>>>,
    /// The bits of the slots that were given the very value of their default.
    pub(super) given_defaults: Cell<u64>,
    pub(super) nested: Rare<RefCell<Vec<Nested>>>,
    /// The nodes whose fault has been reported.
    pub(super) reported: Rare<RefCell<Vec<NodeId>>>,
}

impl Instance {
    /// An agent that has not started. The same `seed` gives the same random choices.
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self {
            watch: Cell::new(Watch::new(Rest::NONE)),
            words: vec![Cell::new(0); 2 * program.flag_words() + program.locals.len()].into(),
            program,
            seed: Cell::new(seed),
            random: Cell::new(Random::new(seed)),
            first_site: 0,
            sites: Rare::default(),
            given_defaults: Cell::new(0),
            nested: Rare::default(),
            reported: Rare::default(),
        }
    }

    /// What it runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Ticks the root. One that has finished starts again.
    #[inline]
    pub fn tick(&self, surroundings: Surroundings<'_>) -> Status {
        surroundings.memory.allow_nothing();
        let mut cx = self.context(surroundings, Pass::FIRST);
        cx.begin();
        let mut status = cx.run(NodeId::ROOT);
        for _ in 0..MAX_RECONSIDERATIONS {
            if status != Status::Running || !cx.pass.must_reconsider {
                break;
            }
            (cx.pass.must_reconsider, cx.pass.is_repeat) = (false, true);
            status = cx.run(NodeId::ROOT);
        }
        Inbox::clear_idle(&mut cx);
        self.watch.set(cx.pass.watch);
        cx.end();
        status
    }

    /// Exits every running node, uninterruptible ones too.
    pub fn abort(&self, surroundings: Surroundings<'_>) {
        let mut cx = self.context(surroundings, Pass::FIRST);
        cx.begin();
        cx.abort(NodeId::ROOT);
        Inbox::clear_idle(&mut cx);
        cx.end();
        self.watch.set(Watch::new(Rest::NONE));
    }

    /// How long it may sleep after its last tick.
    #[inline]
    pub fn rest(&self) -> Rest {
        self.watch.get().rest
    }

    /// Whether it must wake because the slots with these bits have changed.
    #[inline]
    pub fn is_disturbed(&self, changed: u64, memory: &impl Memory) -> bool {
        let watch = self.watch.get();
        let is_disturbed = watch.is_disturbed(changed, &self.program, memory);
        if !is_disturbed {
            watch.allow_drift(changed, &self.program, memory);
        }
        is_disturbed
    }

    /// Reads what a tick would read first, and so starts to bring that into the cache.
    #[inline]
    pub fn preload(&self) {
        let word = |index| self.words.get(index).map_or(0, Cell::get);
        std::hint::black_box(word(0) ^ word(8) ^ word(16));
    }

    /// Whether `node` has entered and not yet exited.
    #[inline]
    pub fn is_running(&self, node: NodeId) -> bool {
        self.running().get(node.0)
    }

    /// Whether `node` is running, and may not be interrupted.
    pub fn is_holding(&self, node: NodeId) -> bool {
        Flags(&self.words[self.program.flag_words()..]).get(node.0)
    }

    /// Notes a write, so that a save can tell a value that was chosen from a default that is the same.
    #[inline]
    pub fn note_write(&self, slot: Slot, value: &Value) {
        if value.is_set() && *value == self.program.layout.info(slot).default {
            self.given_defaults.update(|bits| bits | slot.bit());
        }
    }

    /// Whether the `value` in `slot` was written, so that a new default must not replace it.
    pub fn has_written(&self, slot: Slot, value: &Value) -> bool {
        let default = &self.program.layout.info(slot).default;
        value != default || (value.is_set() && self.given_defaults.get() & slot.bit() != 0)
    }

    #[inline]
    pub(super) fn site_of(&self, node: NodeId) -> u64 {
        let moved = (self.sites.peek()).and_then(|sites| sites.borrow().get(node.index()).copied());
        moved.unwrap_or(self.first_site.wrapping_add(node.0.into()))
    }

    /// Visits the trees that its nodes have chosen at run time.
    pub fn visit_nested(&self, visit: &mut dyn FnMut(NodeId, &Self)) {
        for nested in self.nested.borrow().iter() {
            visit(nested.owner, &nested.instance);
        }
    }

    /// Visits the running nodes, parents first, through subtrees of any kind.
    pub fn visit_running(&self, visit: &mut dyn FnMut(&NodeInfo)) {
        for (id, info) in self.program.nodes().filter(|(id, _)| self.is_running(*id)) {
            visit(info);
            if let Some(nested) = self
                .nested
                .borrow()
                .iter()
                .find(|nested| nested.owner == id)
            {
                nested.instance.visit_running(visit);
            }
        }
    }

    #[inline]
    pub(super) fn context<'a, 'w: 'a>(
        &'a self,
        surroundings: Surroundings<'w>,
        pass: Pass,
    ) -> Tick<'a> {
        let observer = surroundings
            .observer
            .map(|observer| observer as &mut dyn Observer);
        let surroundings = Surroundings {
            memory: surroundings.memory,
            host: surroundings.host,
            observer,
            time: surroundings.time,
        };
        let (running, rest) = self.words.split_at(self.program.flag_words());
        let (holding, locals) = rest.split_at(self.program.flag_words());
        let (running, holding) = (Flags(running), Flags(holding));
        Tick(Look {
            instance: self,
            program: &self.program,
            running,
            holding,
            locals,
            surroundings,
            node: NodeId::ROOT,
            pass,
        })
    }

    #[inline]
    fn running(&self) -> Flags<'_> {
        Flags(&self.words[..self.program.flag_words()])
    }
}
