//! What the parts below the trees ask of them. The trees answer through this table, so that
//! modules depend on each other one way.

use std::rc::Rc;
use std::sync::OnceLock;

use godot::prelude::*;
use prowl_tree::blackboard::{Board, NodeRef, Value};
use smallvec::SmallVec;

pub type Boards = SmallVec<[Rc<Board>; 1]>;

pub struct Trees {
    /// Makes a tree tick at its next turn. Any thread may call it.
    pub wake: fn(NodeRef),
    /// The blackboards of the trees that drive an agent.
    pub boards_of: fn(&Gd<Node>) -> Boards,
    /// Moves the trees that run a resource to its newest version without errors.
    pub reload: fn(Gd<Resource>),
    /// Has a tree send a named signal, with its value.
    pub send_signal: fn(NodeRef, &str, &Value) -> Result<(), String>,
}

static TREES: OnceLock<Trees> = OnceLock::new();

pub fn start(trees: Trees) {
    _ = TREES.set(trees);
}

pub fn trees() -> &'static Trees {
    TREES.get().expect("it is set when the library starts")
}
