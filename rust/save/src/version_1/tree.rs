//! A `BehaviourTree` and a `Blackboard`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Vec2, Vec3};

#[derive(Serialize, Deserialize)]
pub struct Agent {
    tree: Option<Snapshot>,
    clock: Clock,
    board: Board,
}

#[derive(Serialize, Deserialize)]
struct Clock {
    now: f64,
    last_tick: Option<f64>,
    last_interval: f32,
    phase: f32,
}

pub type Value = Vec<Token>;

#[derive(Serialize, Deserialize)]
pub enum Token {
    Unset,
    Bool(bool),
    Int(i64),
    Float(f64),
    Vector2(Vec2),
    Vector3(Vec3),
    String(String),
    NodePath(String),
    Array(u64),
    Dictionary(u64),
    Encoded(Vec<u8>),
}

/// Each key, its value, and whether that was still a tree's default.
type Entries = Vec<(String, Value, bool)>;

#[derive(Default, Serialize, Deserialize)]
#[serde(from = "Entries")]
pub struct Board {
    values: BTreeMap<String, Value>,
    version_1_defaults: BTreeMap<String, Value>,
}

impl From<Entries> for Board {
    fn from(entries: Entries) -> Self {
        let mut board = Self::default();
        for (key, value, is_default) in entries {
            // A script may have changed a default array in place.
            let may_have_changed = matches!(
                value.first(),
                Some(Token::Array(_) | Token::Dictionary(_) | Token::Encoded(_))
            );
            if is_default && !may_have_changed {
                board.version_1_defaults.insert(key, value);
            } else {
                board.values.insert(key, value);
            }
        }
        board
    }
}

/// The tree's fingerprint, the seed, the random state, flags and locals, private slots, and notes.
type Positions = (u64, u64, u64, Vec<u64>, Vec<Value>, Vec<(u32, Value)>);

#[derive(Serialize, Deserialize)]
#[serde(from = "Positions")]
pub struct Snapshot {
    seed: u64,
    random: u64,
    notes: Vec<Note>,
    nested: Vec<Nested>,
    version_1: ByPosition,
}

#[derive(Serialize)]
struct Note {
    node: u32,
    value: Value,
}

#[derive(Serialize)]
struct Nested {
    node: u32,
    choice: Value,
    has_started: bool,
    tree: Snapshot,
}

#[derive(Serialize)]
struct ByPosition {
    fingerprint: u64,
    words: Vec<u64>,
    private: Vec<Value>,
}

impl From<Positions> for Snapshot {
    fn from((fingerprint, seed, random, words, private, all_notes): Positions) -> Self {
        let (mut notes, mut nested) = (Vec::new(), Vec::new());
        for (node, mut value) in all_notes {
            match nested_in(&value) {
                Some((has_started, tree)) => nested.push(Nested {
                    node,
                    choice: value.drain(1..value.len() - 2).collect(),
                    has_started,
                    tree,
                }),
                None => notes.push(Note { node, value }),
            }
        }
        Self {
            seed,
            random,
            notes,
            nested,
            version_1: ByPosition {
                fingerprint,
                words,
                private,
            },
        }
    }
}

/// A subtree that was chosen at run time is a note: `[choice, has started, snapshot in hexadecimal]`.
fn nested_in(note: &[Token]) -> Option<(bool, Snapshot)> {
    let [
        Token::Array(3),
        ..,
        Token::Bool(has_started),
        Token::String(hex),
    ] = note
    else {
        return None;
    };
    let byte_at = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
    let bytes: Option<Vec<u8>> = (0..hex.len()).step_by(2).map(byte_at).collect();
    Some((*has_started, postcard::from_bytes(&bytes?).ok()?))
}
