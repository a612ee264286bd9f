//! Making room for what an agent remembers, under names that outlast edits.

use super::Builder;
use crate::blackboard::{Key, Slot, SlotInfo, Value, ValueType};
use crate::declare::{FieldSpec, NodeId};
use crate::outline::KeyOutline;
use crate::runtime::{KeyOf, LocalInfo, Scratch, Word};

impl Builder<'_> {
    /// A word for the current node's field, or one for each of its children. Gives the first.
    pub(super) fn add_locals<T: Word>(&mut self, spec: &FieldSpec, is_per_child: bool) -> u32 {
        let (first, node) = (self.locals.len(), self.current_id());
        let own = &self.current().info.children;
        let children = match is_per_child {
            true => own.iter().copied().map(Some).collect(),
            false => vec![None],
        };
        self.locals
            .extend(children.into_iter().map(|child| LocalInfo {
                node,
                field: spec.name.into(),
                child,
                is_float: T::IS_FLOAT,
                is_in_version_1: spec.is_in_version_1,
            }));
        first as u32
    }

    pub(super) fn add_scratch(&mut self, spec: &FieldSpec) -> Slot {
        let slot = self.add_slot("", ValueType::Any, Value::Unset, false);
        self.keys[slot.index()].name = spec.name.into();
        if !spec.is_in_version_1 {
            self.version_1_slots.pop();
        }
        slot
    }

    /// The scratch `field` of the nearest node of that `kind` above the current one, which declares
    /// it before its children. With no such node, that is an error.
    #[doc(hidden)]
    pub fn scratch_above(&mut self, kind: &str, field: &str) -> Option<Scratch> {
        let is_owner = |node: &&NodeId| self.drafts[node.index()].info.declaration.name == kind;
        let owner = self
            .lineage
            .iter()
            .rev()
            .find(is_owner)
            .map(|node| node.number());
        let is_it = |key: &KeyOutline| owner.is_some() && key.owner == owner && *key.name == *field;
        let slot = self.keys.iter().rposition(is_it);
        if slot.is_none() {
            let (span, name) = (
                self.current().info.span,
                self.current().info.declaration.name,
            );
            self.error(
                span,
                format!("`{name}` needs `{kind}` above it; put it among the `children` of one"),
            );
        }
        slot.map(|slot| Scratch(Slot(slot as u32)))
    }

    pub(super) fn add_slot(
        &mut self,
        name: &str,
        value_type: ValueType,
        default: Value,
        is_shared: bool,
    ) -> Slot {
        let owner = self.lineage.last().filter(|_| !is_shared);
        self.keys.push(KeyOutline {
            name: name.into(),
            is_shared,
            owner: owner.copied().map(NodeId::number),
            users: Vec::new(),
        });
        let slot = self.layout.add(SlotInfo {
            key: Key::new(name),
            value_type,
            default,
            is_shared,
        });
        self.slot_units.push(self.scope.units);
        self.version_1_slots.extend((!is_shared).then_some(slot));
        slot
    }

    /// Whether `key` is on the blackboard, where it outlasts a restart and others may read it.
    pub(crate) fn is_shared<T>(&self, key: KeyOf<T>) -> bool {
        let known = self.keys.get(key.slot.index());
        known.is_some_and(|key| key.is_shared)
    }

    /// Notes that the current node names the key in `slot`.
    pub(super) fn note_use(&mut self, slot: Slot) {
        let user = self.lineage.last().map(|node| node.0);
        let users = &mut self.keys[slot.index()].users;
        if users.last() != user.as_ref() {
            users.extend(user);
        }
    }
}
