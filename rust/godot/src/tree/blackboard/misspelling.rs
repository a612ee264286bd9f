//! Warns of a `set_value` whose key is a slip of the finger away from one that a tree declares.
//!
//! Only a name that is not in [`Keys`] comes here, so other writes pay nothing. A suspect is kept out
//! of there until the trees have had their next step. If it is there by then, a script has read it.

use std::rc::Rc;

use godot::classes::Os;
use godot::prelude::*;
use prowl_tree::blackboard::{Board, CachedKey, Key, Value};
use prowl_tree::diagnostic::is_slip_for;

use crate::engine::logging::warn_once;
use crate::engine::state::{find_global, global};
use crate::tree::value::{Keys, to_key};

/// Beyond this many in one step, the game is making keys up.
const MAX_SUSPECTS: usize = 32;

struct Suspect {
    name: StringName,
    meant: Key,
    board: String,
}

#[derive(Default)]
struct Suspects(Vec<Suspect>);

/// The core's key for a `name` that is being given `value`, on a board that `describe` describes.
/// `aliases` gives the further names that the writer knows.
pub(super) fn key_to_write(
    (name, value): (&StringName, &Value),
    board: &Board,
    aliases: impl FnOnce() -> Vec<Key>,
    describe: impl FnOnce() -> String,
) -> Rc<CachedKey> {
    if let Some(known) = global::<Keys>().borrow().find(name) {
        return known;
    }
    let key = CachedKey::new(&name.to_string());
    let suspects = global::<Suspects>();
    let is_suspect = suspects.borrow().0.iter().any(|it| it.name == *name);
    if !is_suspect {
        let is_wanted =
            suspects.borrow().0.len() < MAX_SUSPECTS && Os::singleton().is_debug_build();
        let meant = is_wanted.then(|| meant(&key, value, board, aliases()));
        let Some(meant) = meant.flatten() else {
            return to_key(name);
        };
        let (name, board) = (name.clone(), describe());
        suspects.borrow_mut().0.push(Suspect { name, meant, board });
    }
    Rc::new(key)
}

fn meant(key: &Key, value: &Value, board: &Board, aliases: Vec<Key>) -> Option<Key> {
    let declared = board.declared_keys();
    if declared.iter().any(|info| info.key == *key) || aliases.contains(key) {
        return None;
    }
    let fitting = (declared.into_iter()).filter(|info| info.fit(&mut value.clone()).is_ok());
    let mut known = fitting.map(|info| info.key).chain(aliases);
    known.find(|known| is_slip_for(key.as_str(), known.as_str()))
}

/// Call it after each step.
pub fn report_misspellings() {
    let suspects = find_global::<Suspects>().map(|all| all.take().0);
    for Suspect { name, meant, board } in suspects.into_iter().flatten() {
        if global::<Keys>().borrow().find(&name).is_none() {
            to_key(&name);
            let problem = format!(
                "set_value wrote the key \"{name}\", which no tree here declares; did you mean \"{meant}\"? \
                If it is a key of its own, declare it in the tree's `blackboard`."
            );
            warn_once(&board, problem);
        }
    }
}
