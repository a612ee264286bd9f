//! A tree's board. Its `Blackboard` node is much of an agent's memory, so that is made only on demand.

use std::rc::Rc;

use godot::classes::node::InternalMode;
use prowl_tree::blackboard::{Board, Key, Value};

use super::{BehaviourTree, Change, runner_of};
use crate::engine::internals::{SetValue, describe_members, register_set_value};
use crate::engine::prelude::*;
use crate::tree::blackboard::{
    self, BareBoard, Blackboard, board_of, known_board, known_boards, write_named,
};
use crate::tree::value::{to_key, to_value};

/// The board that a tree has until it is assigned another.
#[derive(Default)]
pub(super) enum OwnBoard {
    #[default]
    None,
    Bare(BareBoard),
    Node(Gd<Blackboard>),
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

    fn set_value(id: InstanceId, name: StringName, value: &Variant) {
        if !blackboard::write_quickly(id, &name, value) {
            write_slowly(id, &name, to_value(value));
        }
    }
}

#[inline(never)]
fn write_slowly(id: InstanceId, name: &StringName, value: Value) {
    if let Some(tree) = lookup::<BehaviourTree>(id)
        && let Some(board) = board_for_script(&tree)
    {
        write_named(board, name, value, &tree);
    }
}

/// Writes a key for each of `nodes`, which are trees or boards. Gives the place of the first that is neither.
pub fn write_each(
    nodes: &AnyArray,
    name: &StringName,
    values: impl Iterator<Item = Value>,
) -> Option<usize> {
    // Found all together, the boards' cache misses overlap.
    let ids: Vec<_> = nodes
        .iter_shared()
        .map(|node| node.object_id_unchecked())
        .collect();
    let (mut key, mut first_stranger) = (None, None);
    for (index, ((&id, board), value)) in ids.iter().zip(known_boards(&ids)).zip(values).enumerate()
    {
        let board = board.or_else(|| open_board(id?));
        if let (Some(id), Some(board), Some(key)) = (id, board, &key) {
            blackboard::write_by_id(&board, key, value, id);
            continue;
        }
        if let Some(tree) = id.filter(|&id| lookup::<BehaviourTree>(id).is_some()) {
            write_slowly(tree, name, value);
        } else if let Some(board) = id.and_then(lookup) {
            Blackboard::store(board, name.clone(), value);
        } else {
            first_stranger.get_or_insert(index);
            continue;
        }
        // The first write has checked the spelling.
        key.get_or_insert_with(|| Key::new(&name.to_string()));
    }
    first_stranger
}

pub(super) fn read(tree: &Gd<BehaviourTree>, name: &StringName) -> Option<Variant> {
    let found = blackboard::read(&board_for_script(tree)?, &to_key(name));
    Some(found).filter(|found| !found.is_nil())
}

/// The board of a tree or a `Blackboard`, if it can be found with no bind.
#[inline]
fn open_board(node: InstanceId) -> Option<Rc<Board>> {
    known_board(node).or_else(|| runner_of(NodeRef(node.number()))?.settled_board())
}

fn board_for_script(tree: &Gd<BehaviourTree>) -> Option<Rc<Board>> {
    open_board(tree.instance_id_unchecked()).or_else(|| {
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
    let known = tree.bind().known_blackboard();
    if known.is_some() || !matches!(tree.bind().own_board, OwnBoard::Bare(_)) {
        return known;
    }
    if !is_main_thread() {
        report_thread(&tree);
        return None;
    }
    let node = tree.bind_mut().make_own_node()?;
    adopt(tree.upcast(), &node);
    node.is_instance_valid().then_some(node)
}

fn adopt(tree: Gd<Node>, board: &Gd<Blackboard>) {
    let (tree_id, board_id) = (tree.instance_id(), board.instance_id());
    let add = move || match (lookup::<Node>(tree_id), lookup::<Node>(board_id)) {
        (Some(mut tree), Some(board)) => tree
            .add_child_ex(&board)
            .internal(InternalMode::BACK)
            .done(),
        (None, Some(board)) => board.free(),
        (_, None) => {}
    };
    // Godot refuses a new child while it tells the others that they enter or are ready.
    if tree.get_child_count_ex().include_internal(true).done() == 0 {
        add();
    } else {
        Callable::from_sync_fn("Prowl", move |_| add()).call_deferred(&[]);
    }
}

impl BehaviourTree {
    /// Its `Blackboard`, if that is a node already.
    pub fn known_blackboard(&self) -> Option<Gd<Blackboard>> {
        living(&self.blackboard).or_else(|| match &self.own_board {
            OwnBoard::Node(own) if own.is_instance_valid() => Some(own.clone()),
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
            let this = self.to_gd().upcast();
            let _reentrant = self.base_mut();
            adopt(this, &own);
        }
        let before = self.known_blackboard();
        self.blackboard = blackboard.filter(
            |new| !matches!(&self.own_board, OwnBoard::Node(own) if node_ref(own) == node_ref(new)),
        );
        if self.known_blackboard() != before {
            self.extras.are_applied = false;
            self.request(Change::Restart);
        }
        self.base_mut().update_configuration_warnings();
    }

    /// `None` unless its own board is bare. A worker thread cannot reach that, and drops it.
    fn make_own_node(&mut self) -> Option<Gd<Blackboard>> {
        match std::mem::take(&mut self.own_board) {
            OwnBoard::Bare(bare) => {
                let node = is_main_thread().then(|| bare.into_node())?;
                self.own_board = OwnBoard::Node(node.clone());
                Some(node)
            }
            other => {
                self.own_board = other;
                None
            }
        }
    }
}
