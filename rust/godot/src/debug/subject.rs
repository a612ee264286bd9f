//! An agent that can be watched.

use std::rc::Rc;

use godot::prelude::*;
use prowl_core::blackboard::{Key, Memory, NodeRef, Slot, Value};
use prowl_core::runtime::Instance;
use prowl_core::trace::{SharedRecorder, Tap};

use crate::host::{node_ref, object};
use crate::server::{brain_of, brains_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    /// A `BehaviourTree`.
    Tree(NodeRef),
}

impl Subject {
    /// The tree that `node` is, or that drives it.
    pub(super) fn of(node: &Gd<Node>) -> Option<Self> {
        let brain = brain_of(node_ref(node)).or_else(|| brains_of(node).first().cloned());
        brain.map(|brain| Self::Tree(brain.tree()))
    }

    /// How messages name it.
    pub(super) fn id(self) -> String {
        match self {
            Self::Tree(tree) => tree.0.to_string(),
        }
    }

    pub(super) fn from_id(id: &str) -> Option<Self> {
        Some(Self::Tree(NodeRef(id.parse().ok()?)))
    }

    /// The node that stands for it in the scene.
    pub(super) fn node(self) -> Option<Gd<Node>> {
        match self {
            Self::Tree(tree) => brain_of(tree)?
                .agent()
                .and_then(object)
                .or_else(|| object(tree)),
        }
    }

    pub(super) fn name(self) -> String {
        let Some(node) = self.node() else {
            return String::new();
        };
        match self {
            Self::Tree(tree) => match object(tree).filter(|_| brains_of(&node).len() > 1) {
                Some(tree) => format!("{}/{}", node.get_name(), tree.get_name()),
                None => node.get_name().to_string(),
            },
        }
    }

    /// Shows its state and its clock, in seconds, to `inspector`, which must run no script.
    pub(super) fn inspect<T>(
        self,
        inspector: impl FnOnce(&Instance, &dyn Memory, f64) -> T,
    ) -> Option<T> {
        match self {
            Self::Tree(tree) => {
                brain_of(tree)?.inspect(|instance, view, now| inspector(instance, &**view, now))
            }
        }
    }

    /// Brings `recorder` up to date, and gives whether the agent is still there.
    pub(super) fn sample(self, recorder: &SharedRecorder) -> bool {
        let keys = self.board_keys();
        let sampled = self.inspect(|instance, memory, now| {
            let mut recorder = recorder.lock();
            recorder.sample(instance, memory, now);
            recorder.add_keys(keys, memory);
        });
        sampled.is_some()
    }

    pub(super) fn set_tap(self, tap: Option<Tap>) {
        match self {
            Self::Tree(tree) => brain_of(tree)
                .into_iter()
                .for_each(|brain| brain.set_tap(tap.clone())),
        }
    }

    /// A tree that leaves the scene tree and comes back has a new brain.
    pub(super) fn lacks_tap(self) -> bool {
        match self {
            Self::Tree(tree) => brain_of(tree).is_some_and(|brain| !brain.is_tapped()),
        }
    }

    /// Writes `key`, through `slot` if the tree declares it.
    pub(super) fn write(self, key: &Key, slot: Option<Slot>, value: Value) -> Result<(), String> {
        let gone = || "the agent has gone".to_owned();
        match self {
            Self::Tree(tree) => {
                // The board's listeners are scripts, so the brain is let go of first.
                let view =
                    brain_of(tree).and_then(|brain| brain.inspect(|_, view, _| Rc::clone(view)));
                let view = view.ok_or_else(gone)?;
                let written = match slot {
                    Some(slot) => view.write(slot, value),
                    None => view.write_key(key, value),
                };
                written.map_err(|error| error.to_string())
            }
        }
    }

    /// The keys on its board and on those above, whether or not its tree declares them.
    fn board_keys(self) -> Vec<Key> {
        let board = match self {
            Self::Tree(tree) => brain_of(tree).and_then(|brain| brain.board()),
        };
        let boards = std::iter::successors(board, |board| board.parent());
        boards
            .flat_map(|board| board.entries())
            .map(|(key, _)| key)
            .collect()
    }
}
