//! Saved state: an agent in mid-action, or a blackboard alone.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use prowl_save::{DecodeError, Tag};
use serde::{Deserialize, Serialize};

use crate::blackboard::{Alarm, Board, Entry, Key, Origin, Value, View};
use crate::host::Host;
use crate::outline::TreeOutline;
use crate::runtime::{Handover, Instance, Program, Snapshot, Surroundings, Time};
use crate::saved_value::SavedValue;
use crate::scheduler::Clock;

const AGENT_TAG: &Tag = b"PRWT";
const BOARD_TAG: &Tag = b"PRWB";

/// What was written to a board itself. Defaults are left out, so that new ones take their place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedBoard {
    /// A default that was erased is here as unset.
    values: BTreeMap<String, SavedValue>,
    /// Defaults that an earlier tree has left, and so no tree will give again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    leftovers: BTreeMap<String, SavedValue>,
    /// Version 1 has every default instead, and does not name those that were erased.
    #[serde(default, skip_serializing)]
    version_1_defaults: Option<BTreeMap<String, SavedValue>>,
}

impl SavedBoard {
    /// The values on `board` now.
    pub fn new(board: &Board, host: &mut dyn Host) -> Self {
        Self::of(board, |value| SavedValue::new(value, host))
    }

    fn of(board: &Board, mut save: impl FnMut(&Value) -> SavedValue) -> Self {
        let mut erased = board.starting_entries();
        let (mut values, mut leftovers) = (BTreeMap::new(), BTreeMap::new());
        for (key, entry) in board.entries() {
            let is_as_it_started = erased.remove(&key).is_some_and(|start| start == entry);
            if entry.origin == Origin::Written || may_have_changed_in_place(&entry.value) {
                values.insert(key.to_string(), save(&entry.value));
            } else if !is_as_it_started {
                leftovers.insert(key.to_string(), save(&entry.value));
            }
        }
        values.extend(
            erased
                .keys()
                .map(|key| (key.to_string(), save(&Value::Unset))),
        );
        Self {
            values,
            leftovers,
            version_1_defaults: None,
        }
    }

    /// Replaces the values on `board`. A node that no longer exists leaves its key unset. Gives a
    /// line for each value that no longer fits its key.
    pub fn restore(&self, board: &Board, host: &mut dyn Host) -> Vec<String> {
        self.restore_for(None, board, host)
    }

    /// `trees` are the board's tree as it was and as it is, whose keys may have been renamed or added.
    fn restore_for(
        &self,
        trees: Option<(&Arc<TreeOutline>, &Program)>,
        board: &Board,
        host: &mut dyn Host,
    ) -> Vec<String> {
        let mut values: BTreeMap<_, _> = self
            .values
            .iter()
            .map(|(key, value)| (key.clone(), value.to_value(host)))
            .collect();
        let mut entries = board.starting_entries();
        // Of each key that the tree had, the name that it has now.
        let names: Option<Vec<_>> = trees.map(|(old, program)| {
            let keys = program.keys_from(old).into_iter();
            keys.map(|(key, slot)| (key, &program.layout().info(slot).key))
                .collect()
        });
        if let Some(defaults) = &self.version_1_defaults {
            let was_there = |key: &Key| {
                names
                    .as_ref()
                    .is_none_or(|names| names.iter().any(|(old, _)| old == key))
            };
            entries.retain(|key, entry| {
                let is_erased = was_there(key) && !defaults.contains_key(key.as_str());
                entry.origin == Origin::Initial || !is_erased
            });
        }
        let old_defaults = self.version_1_defaults.iter().flatten();
        let unclaimed = old_defaults.filter(|(key, _)| !entries.contains_key(&Key::new(key)));
        for (key, value) in Vec::from_iter(unclaimed.chain(&self.leftovers)) {
            let (value, origin) = (value.to_value(host), Origin::Default);
            entries.extend(
                value
                    .is_set()
                    .then(|| (Key::new(key), Entry { value, origin })),
            );
        }
        let renamed = board.extras().renamed.clone();
        let own = names.iter().flatten().map(|(old, new)| (old, *new));
        for (old, new) in own.chain(renamed.iter().map(|(old, new)| (old, new))) {
            if let Some(value) = values.get(old.as_str()).cloned() {
                values.entry(new.to_string()).or_insert(value);
            }
        }
        let mut losses = Vec::new();
        for (name, mut value) in values {
            let key = Key::new(&name);
            match board.fit(&key, &mut value) {
                _ if !value.is_set() => _ = entries.remove(&key),
                Ok(()) => {
                    _ = entries.insert(
                        key,
                        Entry {
                            value,
                            origin: Origin::Written,
                        },
                    )
                }
                Err(error) => losses.push(format!("{error}, and has its default")),
            }
        }
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|a, b| a.0.as_str().cmp(b.0.as_str()));
        board.restore(entries);
        // A renamed key that is shared was loaded with the parent board, which knows no tree.
        for (old, new) in names.iter().flatten().filter(|(old, new)| old != *new) {
            losses.extend(
                board
                    .rename_shared(old, new)
                    .err()
                    .map(|error| error.to_string()),
            );
        }
        losses
    }

    /// As bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        prowl_save::encode(BOARD_TAG, self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        prowl_save::decode(BOARD_TAG, bytes)
    }
}

/// Scripts change the arrays and dictionaries that they share, without writing the key.
fn may_have_changed_in_place(value: &Value) -> bool {
    matches!(value, Value::Opaque(_))
        && matches!(
            value.clone().into_plain(),
            Value::Array(_) | Value::Dictionary(_)
        )
}

/// One agent: its tree, its clock and its blackboard.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAgent {
    /// `None` if it had no tree.
    pub tree: Option<Snapshot>,
    /// Its clock.
    pub clock: Clock,
    /// Its blackboard.
    pub board: SavedBoard,
}

impl SavedAgent {
    /// Puts the values on `board`, and has the agent's tree, which has not started, go on from
    /// there. Gives a line for each thing that could not be kept. Set its clock afterwards.
    pub fn restore(
        &self,
        board: &Board,
        tree: Option<(&Instance, &View)>,
        host: &mut dyn Host,
    ) -> Vec<String> {
        let unknown = Arc::default();
        let trees = tree.map(|(instance, _)| {
            let old = self
                .tree
                .as_ref()
                .and_then(|old| old.outline_for(instance.program()));
            (old.unwrap_or(&unknown), &**instance.program())
        });
        let mut losses = self.board.restore_for(trees, board, host);
        let time = Time {
            now: self.clock.now,
            delta: 0.0,
        };
        match (&self.tree, tree) {
            (Some(snapshot), Some((instance, view))) => {
                losses.extend(instance.resume(snapshot, Surroundings::new(view, host, time)));
            }
            (Some(_), None) => losses.push("it ran a tree, and has none now".to_owned()),
            (None, _) => {}
        }
        losses
    }

    /// As bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        prowl_save::encode(AGENT_TAG, self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let agent: Self = prowl_save::decode(AGENT_TAG, bytes)?;
        agent
            .clock
            .is_valid()
            .then_some(agent)
            .ok_or(DecodeError::Damaged)
    }
}

/// Moves a live agent to `program`, an edited version of its tree, as loading a save would. Only
/// the running nodes that have gone exited, in the `handover`. Gives the new instance and view, and what could not be kept.
pub fn reload(
    (instance, view): (Instance, Rc<View>),
    handover: Handover,
    program: Arc<Program>,
    alarm: Option<Alarm>,
    host: &mut dyn Host,
    time: Time,
) -> (Instance, Rc<View>, Vec<String>) {
    let (board, follower) = (view.board().clone(), view.follower());
    let saved = SavedBoard::of(&board, SavedValue::live);
    // The old view goes first, so that its keys' types no longer bind the board.
    drop(view);
    let view = View::attach(&board, program.layout(), alarm);
    follower
        .into_iter()
        .for_each(|it| view.follow_private_keys(it));
    let losses = saved.restore_for(Some((instance.program().outline(), &program)), &board, host);
    let instance = Instance::new(program, 0);
    instance.take_over(handover, Surroundings::new(&*view, host, time));
    (instance, view, losses)
}
