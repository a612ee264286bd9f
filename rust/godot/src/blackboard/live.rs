//! The boards behind `Blackboard` nodes.
//!
//! They are found by the node's id, because binding a node costs more than a whole write.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_core::blackboard::{Board, Key, Value};

use super::{Blackboard, bindings};
use crate::value::{to_value, to_variant};

thread_local! {
    static BOARDS: RefCell<HashMap<InstanceId, Rc<Board>>> = RefCell::default();
    static CHANGED: RefCell<Option<StringName>> = const { RefCell::new(None) };
}

/// Nodes that were freed on other threads.
static FREED_ELSEWHERE: Mutex<Vec<InstanceId>> = Mutex::new(Vec::new());

/// A node's claim on its board.
pub struct Lease(InstanceId);

impl Drop for Lease {
    fn drop(&mut self) {
        if is_main_thread() {
            release(self.0);
        } else {
            FREED_ELSEWHERE
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(self.0);
        }
    }
}

fn release(id: InstanceId) {
    if let Some(board) = BOARDS.with_borrow_mut(|boards| boards.remove(&id)) {
        bindings::unbind_all(&board);
        board.release_children();
    }
}

/// The node's board, made on first use. `None` on a worker thread.
#[inline]
pub fn board_of(node: &Gd<Blackboard>) -> Option<Rc<Board>> {
    let known = BOARDS.with_borrow(|boards| boards.get(&node.instance_id_unchecked()).cloned());
    known.or_else(|| is_main_thread().then(|| open(node.clone())))
}

#[cold]
fn open(mut node: Gd<Blackboard>) -> Rc<Board> {
    let freed = std::mem::take(
        &mut *FREED_ELSEWHERE
            .lock()
            .unwrap_or_else(PoisonError::into_inner),
    );
    freed.into_iter().for_each(release);

    let (id, board) = (node.instance_id(), Board::new());
    BOARDS.with_borrow_mut(|boards| boards.insert(id, board.clone()));
    let (initial, early, parent) = {
        let mut node = node.bind_mut();
        node.lease = Some(Lease(id));
        // Scenes share their exported values, and agents must not.
        let initial =
            (!node.initial_values.is_empty()).then(|| node.initial_values.duplicate_deep());
        (initial, node.early_values.take(), node.get_parent_board())
    };
    for values in [initial, early].into_iter().flatten() {
        for (key, value) in values.iter_shared() {
            let key = Key::new(&key.to_string());
            board.reserve(&key);
            super::write(&board, &key, to_value(&value), &node);
        }
    }
    if let Some(parent) = parent {
        board.set_parent(board_of(&parent));
    }
    let (weak, node) = (Rc::downgrade(&board), node.upcast::<Object>());
    board.listen(move |key, value| {
        bindings::push(&weak, key, value);
        announce(&node, key, value);
    });
    board
}

fn announce(node: &Gd<Object>, key: &Key, value: &Value) {
    let signal = CHANGED.with_borrow_mut(|name| {
        let name = name.get_or_insert_with(|| "value_changed".into());
        (node.is_instance_valid() && node.has_connections(&*name)).then(|| name.clone())
    });
    if let Some(signal) = signal {
        node.clone().emit_signal(
            &signal,
            &[
                StringName::from(key.as_str()).to_variant(),
                to_variant(value),
            ],
        );
    }
}

pub fn shut_down() {
    BOARDS.take();
    CHANGED.take();
    bindings::shut_down();
}
