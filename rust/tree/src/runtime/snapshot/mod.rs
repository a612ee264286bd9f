//! An instance's state as data, which outlasts edits of its tree.

mod reload;
mod restore;
mod runs;
mod version_1;

use std::sync::Arc;

use prowl_random::Random;
pub use reload::Handover;
use serde::{Deserialize, Serialize};

use super::look::Pass;
use super::{Instance, Look, Surroundings};
use crate::blackboard::{Text, Value};
use crate::host::Host;
use crate::outline::TreeOutline;
use crate::saved_value::SavedValue;

/// Everything of one agent's tree but its blackboard and its clock. Nodes go by their numbers in
/// the outline, and what is as it started is left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Snapshot {
    /// The tree that it was taken from. Agents that are saved together may keep it once for all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outline: Option<Arc<TreeOutline>>,
    seed: u64,
    random: Random,
    running: Vec<u32>,
    /// The running nodes that may not be interrupted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holding: Vec<u32>,
    locals: Vec<SavedLocal>,
    private: Vec<SavedKey>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Note>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nested: Vec<SavedNested>,
    #[serde(skip_serializing)]
    version_1: Option<version_1::ByPosition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLocal {
    node: u32,
    field: Text,
    /// Whom it is about, if the node has one for each child.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    child: Option<u32>,
    value: Number,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Number {
    Bits(u64),
    Float(f64),
}

/// A private key, or a node's scratch space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedKey {
    owner: Option<u32>,
    name: Text,
    value: SavedValue,
}

/// What a node saved for itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Note {
    node: u32,
    value: SavedValue,
}

/// A subtree that was chosen at run time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedNested {
    node: u32,
    choice: SavedValue,
    has_started: bool,
    tree: Snapshot,
}

impl Snapshot {
    fn take(cx: &mut Look<'_>) -> Self {
        let mut snapshot = Self::of_own_state(cx, SavedValue::new);
        let program = cx.program;
        for (node, _) in program.nodes() {
            cx.node = node;
            if let Some(note) = program.steps[node.index()].behaviour.save(cx) {
                let value = SavedValue::new(&note, cx.surroundings.host);
                snapshot.notes.push(Note {
                    node: node.0,
                    value,
                });
            }
        }
        for (node, mapping) in &program.mappings {
            cx.node = *node;
            let tree = cx.within(mapping, |inner| Self::take(inner));
            if let Some((tree, (choice, has_started))) = tree.zip(cx.choice()) {
                snapshot.nested.push(SavedNested {
                    node: node.0,
                    choice: SavedValue::new(&choice, cx.surroundings.host),
                    has_started,
                    tree,
                });
            }
        }
        snapshot
    }

    /// Without what its nodes keep in the host, or in other trees.
    fn of_own_state(cx: &mut Look<'_>, save: fn(&Value, &mut dyn Host) -> SavedValue) -> Self {
        let (instance, program) = (cx.instance, cx.program);
        let nodes = 0..program.steps.len() as u32;
        let mut private = Vec::new();
        for (slot, _) in program.layout.slots().filter(|(_, info)| !info.is_shared) {
            let value = cx.surroundings.memory.read(slot);
            if instance.has_written(slot, &value) {
                let key = &program.outline.keys[slot.index()];
                private.push(SavedKey {
                    owner: key.owner,
                    name: key.name.clone(),
                    value: save(&value, cx.surroundings.host),
                });
            }
        }
        let locals = program.locals.iter().zip(cx.locals);
        Self {
            outline: Some(program.outline.clone()),
            seed: instance.seed.get(),
            random: instance.random.get(),
            running: nodes.clone().filter(|&node| cx.running.get(node)).collect(),
            holding: nodes.filter(|&node| cx.holding.get(node)).collect(),
            locals: locals
                .filter_map(|(info, word)| SavedLocal::new(info, word.get()))
                .collect(),
            private,
            ..Self::default()
        }
    }
}

impl SavedLocal {
    fn new(info: &super::LocalInfo, word: u64) -> Option<Self> {
        (word != 0).then(|| Self {
            node: info.node.0,
            field: info.field.clone(),
            child: info.child.map(|child| child.0),
            value: match info.is_float {
                true => Number::Float(f64::from_bits(word)),
                false => Number::Bits(word),
            },
        })
    }
}

impl Instance {
    /// Its state now. Take it between ticks.
    pub fn snapshot(&self, surroundings: Surroundings<'_>) -> Snapshot {
        Snapshot::take(&mut self.context(surroundings, Pass::FIRST))
    }

    /// Goes on from `snapshot`, without entering the nodes that were running. Abort it first.
    /// Gives a line for each thing that has no place in its tree any more.
    pub fn resume(&self, snapshot: &Snapshot, surroundings: Surroundings<'_>) -> Vec<String> {
        snapshot.restore(&mut self.context(surroundings, Pass::FIRST))
    }
}

#[cfg(test)]
mod tests;
