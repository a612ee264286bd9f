//! A compiled tree: flat, immutable, and shared by every agent that runs it.

use std::sync::Arc;

use super::{Behaviour, Migration};
use crate::blackboard::{Layout, Text};
use crate::declare::{NodeId, NodeInfo};
use crate::expr::{Formula, Shortcut};

/// The part of a node that ticks touch.
pub(crate) struct CompiledNode {
    pub(crate) behaviour: Box<dyn Behaviour>,
    /// One past its last descendant.
    pub(crate) end: u32,
}

/// A tree with its subtrees expanded and its keys resolved to slots.
pub struct Program {
    pub(crate) steps: Box<[CompiledNode]>,
    pub(crate) tests: Box<[Formula]>,
    /// For each test, a quicker way to its answer.
    pub(crate) shortcuts: Box<[Option<Shortcut>]>,
    /// For each slot's bit, the bits of the first 64 tests that read it.
    pub(crate) tests_reading: [u64; 64],
    /// For each word of state that an agent has, the node that keeps it.
    pub(crate) word_owners: Box<[Option<NodeId>]>,
    /// For each private slot, its node or its use of a subtree. `None` is the outermost file.
    pub(crate) private_owners: Box<[Option<NodeId>]>,
    pub(crate) layout: Arc<Layout>,
    pub(crate) nodes: Box<[NodeInfo]>,
    pub(crate) signals: Box<[Text]>,
    pub(crate) fingerprint: u64,
    pub(crate) migration: Option<Migration>,
}

impl Program {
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

    /// For states that version 1 saved, if its ready-made trees made this another program.
    #[doc(hidden)]
    pub fn migration(&self) -> Option<&Migration> {
        self.migration.as_ref()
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
