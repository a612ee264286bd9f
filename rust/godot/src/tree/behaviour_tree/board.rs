//! A tree's board. Its `Blackboard` node is much of an agent's memory, so that is made only on demand.

use std::rc::Rc;

use godot::classes::node::InternalMode;
use prowl_tree::blackboard::{Board, Destination, Value};

use super::{BehaviourTree, Change, runner_of};
use crate::engine::internals::{SetValue, describe_members, object_ids, register_set_value};
use crate::engine::prelude::*;
use crate::tree::blackboard::{
    self, BareBoard, Blackboard, KeyWriter, board_of, known_board, write_named,
};
use crate::tree::value::{to_key, to_value};

/// The board that a tree has until it is assigned another.
#[derive(Default)]
pub(super) enum OwnBoard {
    #[default]
    None,
    Bare(BareBoard),
    Node(InstanceId),
}

describe_members!(
    BehaviourTree,
    r#"
<method name="set_value">
  <return type="void" />
  <param index="0" name="key" type="StringName" />
  <param index="1" name="value" type="Variant" />
  <description>
  As [code]blackboard.set_value[/code], but quicker, as it needs no node for the board. It also works before the tree enters the scene tree.
  </description>
</method>
"#
);

pub fn register_methods() {
    register_set_value::<BehaviourTree>();
}

impl SetValue for BehaviourTree {
    const CLASS: &str = "BehaviourTree";

    #[inline]
    fn set_value(id: InstanceId, name: &StringName, value: &Variant) {
        let value = to_value(value);
        if let Some(writer) = KeyWriter::of(name)
            && let Some(to) = destination(&writer, id)
        {
            writer.write(to, &value, id);
        } else {
            write_slowly(id, name, value);
        }
    }
}

/// Where the key is for a tree or a `Blackboard`, if that can be found with no bind.
#[inline(always)]
fn destination(writer: &KeyWriter, node: InstanceId) -> Option<Destination> {
    (writer.find(node)).or_else(|| running_board(node).map(Destination::Board))
}

/// `None` if the node is neither a tree nor a `Blackboard`.
#[inline(never)]
fn write_slowly(node: InstanceId, name: &StringName, value: Value) -> Option<()> {
    match lookup::<BehaviourTree>(node) {
        Some(tree) => {
            if let Some(board) = board_for_script(&tree) {
                write_named(board, name, value, &tree);
            }
        }
        None => Blackboard::store(lookup(node)?, name.clone(), value),
    }
    Some(())
}

/// Writes a key for each of `nodes`, which are trees or boards. Gives the place of the first that is neither.
pub fn write_each(
    nodes: &AnyArray,
    name: &StringName,
    values: impl Iterator<Item = Value>,
) -> Option<usize> {
    let (mut writer, mut first_stranger) = (KeyWriter::of(name), None);
    for (index, (id, value)) in object_ids(nodes).into_iter().zip(values).enumerate() {
        if let (Some(id), Some(writer)) = (id, &writer)
            && let Some(to) = destination(writer, id)
        {
            writer.write(to, &value, id);
        } else if id.and_then(|id| write_slowly(id, name, value)).is_some() {
            writer = KeyWriter::of(name);
        } else {
            first_stranger.get_or_insert(index);
        }
    }
    first_stranger
}

pub(super) fn read(tree: &Gd<BehaviourTree>, name: &StringName) -> Option<Variant> {
    let found = blackboard::read(&board_for_script(tree)?, &to_key(name));
    Some(found).filter(|found| !found.is_nil())
}

fn running_board(tree: InstanceId) -> Option<Rc<Board>> {
    runner_of(NodeRef(tree.number()))?.settled_board()
}

fn board_for_script(tree: &Gd<BehaviourTree>) -> Option<Rc<Board>> {
    let id = tree.instance_id_unchecked();
    known_board(id).or_else(|| running_board(id)).or_else(|| {
        if !is_main_thread() {
            report_thread(tree);
            return None;
        }
        Call::anywhere("BehaviourTree.set_value or get_value")
            .require(!is_editor_hint(), "a running game")?;
        tree.clone().bind_mut().board()
    })
}

/// The `Blackboard` of `tree`. Its own is made now, if it has a board and no node for that.
pub fn blackboard_of(mut tree: Gd<BehaviourTree>) -> Option<Gd<Blackboard>> {
    // Only a bare board goes by the tree's id. Each bind costs a system call.
    let is_bare = known_board(tree.instance_id_unchecked()).is_some();
    if let Some(node) = is_bare.then(|| tree.bind_mut().make_own_node()).flatten() {
        adopt(&mut tree, &node);
        return node.is_instance_valid().then_some(node);
    }
    let this = tree.bind();
    if matches!(this.own_board, OwnBoard::Bare(_)) {
        report_thread(&tree);
    }
    this.known_blackboard()
}

fn adopt(tree: &mut Gd<BehaviourTree>, board: &Gd<Blackboard>) {
    let add = |tree: &mut Node, board: &Gd<Blackboard>| {
        tree.add_child_ex(board).internal(InternalMode::BACK).done();
    };
    // Godot refuses a new child while it tells the others that they enter or are ready.
    if tree.get_child_count_ex().include_internal(true).done() == 0 {
        return add(tree, board);
    }
    let (tree, board) = (tree.instance_id(), board.instance_id());
    let add_later = move |_: &[&Variant]| match (lookup::<Node>(tree), lookup(board)) {
        (Some(mut tree), Some(board)) => add(&mut tree, &board),
        (None, Some(board)) => board.free(),
        (_, None) => {}
    };
    Callable::from_sync_fn("Prowl", add_later).call_deferred(&[]);
}

impl BehaviourTree {
    /// Its `Blackboard`, if that is a node already.
    pub fn known_blackboard(&self) -> Option<Gd<Blackboard>> {
        living(&self.blackboard).or_else(|| match self.own_board {
            OwnBoard::Node(own) => lookup(own),
            _ => None,
        })
    }

    /// Its values. It makes a board of its own if it needs one. Call it on the main thread.
    pub(super) fn board(&mut self) -> Option<Rc<Board>> {
        if let Some(node) = self.known_blackboard() {
            return board_of(&node);
        }
        if let OwnBoard::Bare(bare) = &self.own_board {
            return bare.board();
        }
        let bare = BareBoard::new(self.base().instance_id_unchecked());
        let board = bare.board();
        self.own_board = OwnBoard::Bare(bare);
        board
    }

    pub(super) fn assign_blackboard(&mut self, blackboard: Option<Gd<Blackboard>>) {
        // A bare board goes by this node's id, and so would still take its writes.
        if blackboard.is_some()
            && let Some(own) = self.make_own_node()
        {
            let mut this = self.to_gd();
            let _reentrant = self.base_mut();
            adopt(&mut this, &own);
        }
        let before = self.known_blackboard();
        self.blackboard = blackboard.filter(
            |new| !matches!(self.own_board, OwnBoard::Node(own) if own == new.instance_id_unchecked()),
        );
        if self.known_blackboard() != before {
            self.are_keys_applied = false;
            self.request(Change::Restart);
        }
        self.base_mut().update_configuration_warnings();
    }

    /// `None` unless its own board is bare. A worker thread cannot reach that, and drops it.
    fn make_own_node(&mut self) -> Option<Gd<Blackboard>> {
        match std::mem::take(&mut self.own_board) {
            OwnBoard::Bare(bare) => {
                let node = is_main_thread().then(|| bare.into_node())?;
                self.own_board = OwnBoard::Node(node.instance_id_unchecked());
                Some(node)
            }
            other => {
                self.own_board = other;
                None
            }
        }
    }
}
