//! Subtrees that are chosen at run time. Each runs in an instance of its own, within the caller's tick.

use std::cell::RefCell;
use std::sync::Arc;

use prowl_random::Random;

use super::{
    Event, EventError, Handover, Inbox, Instance, Look, Observer, Outlook, Status, Surroundings,
    Tick,
};
use crate::blackboard::{Key, KeyMap, Layout, Memory, Place, Slot, Units, Value, WrongType};
use crate::declare::NodeId;
use crate::runtime::{Program, Trees};
use crate::syntax::Span;

/// Such subtrees within each other. It also stops one that chooses itself.
const MAX_NESTING: u8 = 8;

/// The slots that stand for a subtree's keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct Mapping {
    pub(crate) slots: KeyMap<Slot>,
    /// The private slots that hold literals.
    pub(crate) literals: Vec<Slot>,
    /// Those of the keys that a subtree which is chosen at run time gets from its callers.
    pub(crate) units: KeyMap<Units>,
    /// Where the file names each key.
    pub(crate) places: Vec<(Key, Span)>,
}

impl Mapping {
    pub(crate) fn slot(&self, key: &Key) -> Option<Slot> {
        self.slots.get(key).copied()
    }
}

pub(super) struct Nested {
    pub(super) owner: NodeId,
    /// The value that named the tree.
    pub(super) choice: Value,
    pub(super) instance: Instance,
    private: RefCell<Box<[Value]>>,
    /// Until it starts, its defaults are not on the blackboard.
    pub(super) has_started: bool,
}

/// Finds a nested tree's shared keys by name in its caller's memory.
pub(super) struct NestedMemory<'a> {
    nested: &'a Nested,
    mapping: &'a Mapping,
    outer: &'a dyn Memory,
}

impl<'a> NestedMemory<'a> {
    pub(super) fn new(nested: &'a Nested, mapping: &'a Mapping, outer: &'a dyn Memory) -> Self {
        Self {
            nested,
            mapping,
            outer,
        }
    }

    fn layout(&self) -> &Layout {
        &self.nested.instance.program.layout
    }
}

impl Memory for NestedMemory<'_> {
    fn read(&self, slot: Slot) -> Value {
        let info = self.layout().info(slot);
        if !info.is_shared {
            return self.nested.private.borrow()[slot.index()].clone();
        }
        match self.read_key(&info.key) {
            Value::Unset if !self.nested.has_started => info.default.clone(),
            mut value => info.fit(&mut value).map_or(Value::Unset, |()| value),
        }
    }

    fn write(&self, slot: Slot, mut value: Value) -> Result<(), WrongType> {
        let info = self.layout().info(slot);
        info.fit(&mut value)?;
        if info.is_shared {
            return self.write_key(&info.key, value);
        }
        let old = std::mem::replace(
            &mut self.nested.private.borrow_mut()[slot.index()],
            value.clone(),
        );
        if old != value {
            let place = Place::Private(self.nested.instance.first_site, slot);
            self.announce(&place, &value);
        }
        Ok(())
    }

    fn callers_units(&self, slot: Slot) -> Option<Units> {
        let info = self.layout().info(slot);
        let units = self.mapping.units.get(&info.key);
        units.copied().filter(|_| info.is_shared)
    }

    fn announce(&self, place: &Place, value: &Value) {
        self.outer.announce(place, value);
    }

    fn read_key(&self, key: &Key) -> Value {
        self.mapping
            .slot(key)
            .map_or_else(|| self.outer.read_key(key), |slot| self.outer.read(slot))
    }

    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        match self.mapping.slot(key) {
            Some(slot) => self.outer.write(slot, value),
            None => self.outer.write_key(key, value),
        }
    }
}

impl Look<'_> {
    /// What the tree that `choice` names would do.
    pub(crate) fn look_nested(&mut self, choice: Option<Value>, mapping: &Mapping) -> Outlook {
        let Some(program) = choice.as_ref().and_then(|choice| self.load(choice)) else {
            return Outlook::Fails;
        };
        self.choose(choice.unwrap_or_default(), program, mapping);
        self.within(mapping, |inner| inner.look(NodeId::ROOT))
            .unwrap_or(Outlook::Fails)
    }

    pub(super) fn runs_nested(&self, node: NodeId) -> bool {
        self.instance
            .nested
            .borrow()
            .iter()
            .any(|nested| nested.owner == node)
    }

    pub(super) fn load(&mut self, choice: &Value) -> Option<Arc<Program>> {
        if self.pass.nesting >= MAX_NESTING {
            self.fault(&format!("subtrees chosen at run time are nested deeper than the limit of {MAX_NESTING}; does one choose itself?"));
            return None;
        }
        let from = &self.info().path;
        self.poll();
        let Some(trees) = self.part_unwatched::<dyn Trees>() else {
            self.lacks::<dyn Trees>();
            return None;
        };
        trees
            .load_tree(choice, from)
            .map_err(|why| self.fault(&why))
            .ok()
    }

    /// Makes `program` the current node's tree. The one that it has keeps its cooldowns, and an
    /// edited version of that goes on from where it was.
    pub(super) fn choose(&mut self, choice: Value, program: Arc<Program>, mapping: &Mapping) {
        if self.has_chosen(&program) {
            return;
        }
        let was_chosen = self.choice().filter(|(old, _)| *old == choice);
        let handover = was_chosen
            .as_ref()
            .and_then(|_| self.within(mapping, |inner| Handover::take(inner, &program)));
        let first_site = Random::new(self.site().0).fork(program.fingerprint).bits();
        let private = RefCell::new(
            program
                .layout
                .slots()
                .map(|(_, info)| info.default.clone())
                .collect(),
        );
        let instance = Instance {
            first_site,
            ..Instance::new(program, self.instance.seed.get() ^ first_site)
        };
        let _old = self.take_nested();
        self.instance.nested.borrow_mut().push(Nested {
            owner: self.node,
            choice,
            instance,
            private,
            has_started: false,
        });
        if let Some((handover, (_, has_started))) = handover.zip(was_chosen) {
            if has_started {
                self.mark_started();
                self.within(mapping, fill_defaults);
            }
            self.within(mapping, |inner| handover.apply(inner));
        }
    }

    /// The value that named the current node's tree, and whether that has started.
    pub(super) fn choice(&self) -> Option<(Value, bool)> {
        let all = self.instance.nested.borrow();
        let nested = all.iter().find(|nested| nested.owner == self.node)?;
        Some((nested.choice.clone(), nested.has_started))
    }

    fn has_chosen(&self, program: &Program) -> bool {
        self.instance.nested.borrow().iter().any(|nested| {
            nested.owner == self.node && nested.instance.program.fingerprint == program.fingerprint
        })
    }

    fn take_nested(&mut self) -> Option<Nested> {
        let mut all = self.instance.nested.borrow_mut();
        let index = all.iter().position(|nested| nested.owner == self.node)?;
        Some(all.swap_remove(index))
    }

    /// Does `work` inside the current node's tree, if it has one.
    pub(super) fn within<T>(
        &mut self,
        mapping: &Mapping,
        work: impl FnOnce(&mut Tick<'_>) -> T,
    ) -> Option<T> {
        let all = self.instance.nested.borrow();
        let nested = all.iter().find(|nested| nested.owner == self.node)?;
        self.emit(Event::Nests(self.node));
        let memory = NestedMemory::new(nested, mapping, self.surroundings.memory);
        let observer = self
            .surroundings
            .observer
            .as_deref_mut()
            .map(|observer| observer as &mut dyn Observer);
        let surroundings = Surroundings {
            memory: &memory,
            host: &mut *self.surroundings.host,
            observer,
            time: self.surroundings.time,
        };
        let mut inner = nested.instance.context(surroundings, self.pass);
        inner.pass.nesting += 1;
        let result = work(&mut inner);
        inner.pass.nesting -= 1;
        self.pass = inner.pass;
        self.emit(Event::Unnests);
        // Its slots are not the caller's, so they cannot be watched.
        self.poll();
        Some(result)
    }

    pub(super) fn mark_started(&mut self) -> bool {
        let mut all = self.instance.nested.borrow_mut();
        all.iter_mut()
            .find(|nested| nested.owner == self.node)
            .is_some_and(|nested| std::mem::replace(&mut nested.has_started, true))
    }
}

impl Tick<'_> {
    /// Ticks the tree that `choice` names, aborting another one that is running.
    pub(crate) fn run_nested(&mut self, choice: Option<Value>, mapping: &Mapping) -> Status {
        if !self.is_held(self.node) {
            let Some(program) = choice.as_ref().and_then(|choice| self.load(choice)) else {
                return Status::Failure;
            };
            if !self.has_chosen(&program) {
                if self.choice().map(|(old, _)| old) != choice {
                    self.abort_nested(mapping);
                }
                self.choose(choice.unwrap_or_default(), program, mapping);
            }
        }
        let has_started = self.mark_started();
        let ticked = self.within(mapping, |inner| {
            if !has_started {
                fill_defaults(inner);
            }
            let status = inner.run(NodeId::ROOT);
            Inbox::clear_idle(inner);
            (status, inner.is_held(NodeId::ROOT))
        });
        let (status, is_held) = ticked.unwrap_or((Status::Failure, false));
        self.hold(is_held);
        status
    }

    pub(crate) fn abort_nested(&mut self, mapping: &Mapping) {
        self.within(mapping, |inner| {
            inner.abort(NodeId::ROOT);
            Inbox::clear_idle(inner);
        });
    }
}

impl Instance {
    /// Passes an event on to the trees that its running nodes have chosen.
    pub(super) fn deliver_to_nested(
        &self,
        outer: &dyn Memory,
        name: &str,
        value: &Value,
    ) -> Result<bool, EventError> {
        let mut is_taken = false;
        for nested in self
            .nested
            .borrow()
            .iter()
            .filter(|nested| self.is_running(nested.owner))
        {
            let mapping = &self.program.mappings[&nested.owner];
            let memory = NestedMemory {
                nested,
                mapping,
                outer,
            };
            is_taken |= nested.instance.deliver(&memory, name, value)?;
        }
        Ok(is_taken)
    }
}

fn fill_defaults(cx: &mut Tick<'_>) {
    for (slot, info) in
        cx.0.program
            .layout
            .slots()
            .filter(|(_, info)| info.is_shared && info.default.is_set())
    {
        if !cx.surroundings.memory.read_key(&info.key).is_set() {
            cx.reset(slot);
        }
    }
}
