//! The boards behind `Blackboard` nodes.
//!
//! They are found by the node's id, because binding a node costs more than a whole write.

use std::rc::Rc;

use foldhash::HashMap;
use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tree::blackboard::{Board, Key};

use super::{Blackboard, bindings};
use crate::engine::internals::{self, Name};
use crate::engine::state::{global, post, run_posted};
use crate::tree::value::{to_value, to_variant};

#[derive(Default)]
struct Boards(HashMap<InstanceId, Rc<Board>>);

/// A node's claim on its board.
pub struct BoardHandle(InstanceId);

impl Drop for BoardHandle {
    fn drop(&mut self) {
        let id = self.0;
        post(move || release(id));
    }
}

fn release(id: InstanceId) {
    let board = global::<Boards>().borrow_mut().0.remove(&id);
    if let Some(board) = board {
        bindings::unbind_all(&board);
        board.release_children();
    }
}

/// The node's board, made on first use. `None` on a worker thread.
#[inline]
pub fn board_of(node: &Gd<Blackboard>) -> Option<Rc<Board>> {
    known_board(node.instance_id_unchecked())
        .or_else(|| is_main_thread().then(|| open(node.clone())))
}

/// The board of a node that has been used on this thread before.
#[inline]
pub fn known_board(node: InstanceId) -> Option<Rc<Board>> {
    global::<Boards>().borrow().0.get(&node).cloned()
}

/// A `Blackboard` whose empty board is ready. Call it on the main thread.
pub fn new_ready() -> Gd<Blackboard> {
    Gd::from_init_fn(|base: Base<Node>| {
        let id = base.to_init_gd().instance_id_unchecked();
        signal_changes(&register(id), id);
        Blackboard {
            base,
            parent_board: None,
            initial_values: PhantomVar::default(),
            bindings: PhantomVar::default(),
            presets: Default::default(),
            handle: Some(BoardHandle(id)),
        }
    })
}

fn register(id: InstanceId) -> Rc<Board> {
    // Boards that are freed on other threads must not pile up, even if no tree ever steps.
    run_posted();
    let board = Board::new();
    global::<Boards>().borrow_mut().0.insert(id, board.clone());
    board
}

#[cold]
fn open(mut node: Gd<Blackboard>) -> Rc<Board> {
    let id = node.instance_id();
    let board = register(id);
    let (values, parent) = {
        let mut node = node.bind_mut();
        node.handle = Some(BoardHandle(id));
        // Scenes share their exported values, and agents must not.
        let values = node.presets.get_mut().map(|presets| {
            [
                presets.initial_values.duplicate_deep(),
                std::mem::take(&mut presets.early_values),
            ]
        });
        (values, node.get_parent_board())
    };
    for values in values.into_iter().flatten() {
        for (key, value) in values.iter_shared() {
            let key = Key::new(&key.to_string());
            board.reserve(&key);
            super::write(&board, &key, to_value(&value), &node);
        }
    }
    if let Some(parent) = parent {
        board.set_parent(board_of(&parent));
    }
    signal_changes(&board, id);
    board
}

fn signal_changes(board: &Rc<Board>, node: InstanceId) {
    let weak = Rc::downgrade(board);
    board.listen(move |key, value| {
        bindings::push(&weak, key, value);
        internals::emit(node, Name::ValueChanged, || {
            [
                StringName::from(key.as_str()).to_variant(),
                to_variant(value),
            ]
        });
    });
}
