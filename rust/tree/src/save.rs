//! Saved state: an agent in mid-action, or a blackboard alone.

use serde::{Deserialize, Serialize};

use crate::blackboard::{Board, Entry, Key};
use crate::envelope::{self, DecodeError};
use crate::host::Host;
use crate::runtime::Snapshot;
use crate::saved_value::SavedValue;
use crate::scheduler::Clock;

const VERSION: u16 = 1;
const AGENT_TAG: &[u8; 4] = b"PRWT";
const BOARD_TAG: &[u8; 4] = b"PRWB";

/// A board's own values, without its parents'.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedBoard {
    /// Each key, its value, and whether that is still a default.
    entries: Vec<(String, SavedValue, bool)>,
}

impl SavedBoard {
    /// The values on `board` now.
    pub fn new(board: &Board, host: &mut dyn Host) -> Self {
        let store = |(key, entry): (Key, Entry)| {
            (
                key.to_string(),
                SavedValue::new(&entry.value, host),
                entry.is_default,
            )
        };
        Self {
            entries: board.entries().into_iter().map(store).collect(),
        }
    }

    /// Replaces the values on `board`. A node that no longer exists leaves its key unset.
    pub fn restore(&self, board: &Board, host: &mut dyn Host) {
        let entries = self.entries.iter().map(|(key, stored, is_default)| {
            (
                Key::new(key),
                Entry {
                    value: stored.to_value(host),
                    is_default: *is_default,
                },
            )
        });
        board.restore(entries.filter(|(_, entry)| entry.value.is_set()).collect());
    }

    /// As bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::encode(BOARD_TAG, VERSION, self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        envelope::decode(BOARD_TAG, VERSION, bytes)
    }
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
    /// As bytes to store.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::encode(AGENT_TAG, VERSION, self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let agent: Self = envelope::decode(AGENT_TAG, VERSION, bytes)?;
        if agent.clock.is_valid() {
            Ok(agent)
        } else {
            Err(DecodeError::Damaged)
        }
    }
}
