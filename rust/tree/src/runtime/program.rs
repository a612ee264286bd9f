//! A compiled tree: flat, immutable, and shared by every agent that runs it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Aliases, Behaviour, Inbox, Mapping};
use crate::blackboard::{Key, KeyMap, Layout, Slot, Text};
use crate::declare::{NodeId, NodeInfo};
use crate::expr::{Formula, Shortcut};
use crate::outline::{Matching, TreeOutline};

/// The part of a node that ticks touch.
pub(crate) struct CompiledNode {
    pub(crate) behaviour: Box<dyn Behaviour>,
    /// One past its last descendant.
    pub(crate) end: u32,
}

/// One word of an agent's state.
pub(crate) struct LocalInfo {
    pub(crate) node: NodeId,
    pub(crate) field: Text,
    /// Whom it is about, if the node has one for each child.
    pub(crate) child: Option<NodeId>,
    pub(crate) is_float: bool,
    pub(crate) is_in_version_1: bool,
}

/// A tree with its subtrees expanded and its keys resolved to slots.
pub struct Program {
    pub(crate) steps: Box<[CompiledNode]>,
    pub(crate) tests: Box<[Formula]>,
    /// For each test, a quicker way to its answer.
    pub(crate) shortcuts: Box<[Option<Shortcut>]>,
    /// For each slot's bit, the bits of the first 64 tests that read it.
    pub(crate) tests_reading: [u64; 64],
    /// For each word of state that an agent has.
    pub(crate) locals: Box<[LocalInfo]>,
    /// The place among those of each node's field, and child if it has one for each.
    pub(crate) local_places: BTreeMap<(NodeId, Text, Option<NodeId>), usize>,
    /// For each node that chooses a subtree at run time, the slots that stand for its keys.
    pub(crate) mappings: BTreeMap<NodeId, Mapping>,
    /// Of the state machines that have events, in order.
    pub(crate) inboxes: Box<[Inbox]>,
    /// Those of each node that runs a script.
    pub(crate) aliases: BTreeMap<NodeId, Aliases>,
    pub(crate) outline: Arc<TreeOutline>,
    /// The last other outline that was matched to it, as many agents come from the same one.
    pub(crate) last_matching: Mutex<Option<(Arc<TreeOutline>, Arc<Matching>)>>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) nodes: Box<[NodeInfo]>,
    pub(crate) signals: Box<[Text]>,
    pub(crate) fingerprint: u64,
    /// The private slots that version 1 had, in order.
    pub(crate) version_1_slots: Box<[Slot]>,
    pub(crate) as_released: Option<Arc<Program>>,
}

impl Program {
    /// The words that hold one bit for each node.
    #[inline]
    pub(super) fn flag_words(&self) -> usize {
        self.steps.len().div_ceil(64)
    }

    /// Its keys.
    #[doc(hidden)]
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// One node.
    #[doc(hidden)]
    pub fn node(&self, id: NodeId) -> &NodeInfo {
        &self.nodes[id.index()]
    }

    /// Every node, parents first.
    #[doc(hidden)]
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, &NodeInfo)> {
        self.nodes
            .iter()
            .enumerate()
            .map(|(index, info)| (NodeId(index as u32), info))
    }

    /// The names of the signals that it sends, sorted.
    #[doc(hidden)]
    pub fn signals(&self) -> &[Text] {
        &self.signals
    }

    /// What a save remembers of it.
    #[doc(hidden)]
    pub fn outline(&self) -> &Arc<TreeOutline> {
        &self.outline
    }

    /// The same tree with version 1's ready-made trees, if that is another.
    #[doc(hidden)]
    pub fn as_released(&self) -> Option<&Self> {
        self.as_released.as_deref()
    }

    /// Each blackboard key of an `old` version of it that lives on, perhaps under another name.
    #[doc(hidden)]
    pub fn keys_from(&self, old: &Arc<TreeOutline>) -> KeyMap<Slot> {
        let matching = self.matching_from(old);
        let keys = matching.shared_keys();
        keys.map(|(name, slot)| (Key::new(name), slot)).collect()
    }

    pub(crate) fn matching_from(&self, old: &Arc<TreeOutline>) -> Arc<Matching> {
        let mut last = self
            .last_matching
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| !Arc::ptr_eq(known, old) && known != old);
        let matched = || (old.clone(), Arc::new(Matching::between(old, &self.outline)));
        last.get_or_insert_with(matched).1.clone()
    }

    /// Differs between trees that differ in more than comments and spacing.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }
}

impl std::fmt::Debug for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list()
            .entries(self.nodes.iter().map(NodeInfo::title))
            .finish()
    }
}
