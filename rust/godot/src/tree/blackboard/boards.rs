//! The boards behind `Blackboard` nodes, and those of trees that have needed no such node.
//!
//! They are found by the node's id, because binding a node costs more than a whole write.

use std::cell::RefCell;
use std::rc::Rc;

use godot::init::is_main_thread;
use godot::prelude::*;
use prowl_tree::blackboard::{Board, CachedKey, Destination, Key, Value, Writer};

use super::{Bindings, Blackboard, Scope};
use crate::engine::id_map::IdMap;
use crate::engine::identity::OWN_BOARD_NAME;
use crate::engine::internals::BusySignal;
use crate::engine::scene::lookup;
use crate::engine::state::{find_global, global, post, run_posted};
use crate::tree::value::{Keys, to_value, to_variant};

/// It holds all that a write needs, so that a write asks for state only once.
pub(super) struct Boards {
    by_node: IdMap<Writer>,
    keys: Rc<RefCell<Keys>>,
    bindings: Bindings,
    value_changed: Rc<BusySignal>,
    usual_name: StringName,
}

impl Default for Boards {
    fn default() -> Self {
        Self {
            by_node: IdMap::default(),
            keys: global(),
            bindings: Bindings::shared(),
            value_changed: Rc::new(BusySignal::new("value_changed")),
            usual_name: OWN_BOARD_NAME.into(),
        }
    }
}

/// A node's claim on its board.
pub struct BoardHandle(pub(super) InstanceId);

impl Drop for BoardHandle {
    fn drop(&mut self) {
        let id = self.0;
        post(move || release(id));
    }
}

fn release(id: InstanceId) {
    let writer = global::<Boards>().borrow_mut().by_node.remove(&id);
    if let Some(board) = writer.as_ref().map(Writer::board) {
        Bindings::shared().unbind(board, None);
        board.release_children();
    }
}

/// The node's board, made on first use. `None` on a worker thread.
pub fn board_of(node: &Gd<Blackboard>) -> Option<Rc<Board>> {
    let id = node.instance_id_unchecked();
    known_board(id)
        .or_else(|| Some(Scope::of(id)?.real.1.clone()))
        .or_else(|| is_main_thread().then(|| open(node.clone())))
}

/// The board of a node that has been used on this thread before.
#[inline]
pub fn known_board(node: InstanceId) -> Option<Rc<Board>> {
    let boards = find_global::<Boards>()?;
    Some(boards.borrow().by_node.get(&node)?.board().clone())
}

/// As [`known_board`], with the core's key for a `name` that has been used too.
#[inline]
pub(super) fn known_entry(
    node: InstanceId,
    name: &StringName,
) -> Option<(Rc<Board>, Rc<CachedKey>)> {
    let boards = find_global::<Boards>()?;
    let Boards { by_node, keys, .. } = &*boards.borrow();
    Some((
        by_node.get(&node)?.board().clone(),
        keys.borrow().find(name)?,
    ))
}

/// Writes one key, which has been used before, to any number of boards.
pub struct KeyWriter {
    boards: Rc<RefCell<Boards>>,
    key: Rc<CachedKey>,
}

impl KeyWriter {
    /// `None` on a worker thread, and for a name whose spelling has yet to be checked.
    #[inline]
    pub fn of(name: &StringName) -> Option<Self> {
        let boards = find_global::<Boards>()?;
        let key = boards.borrow().keys.borrow().find(name)?;
        Some(Self { boards, key })
    }

    /// Where the key is on the [`known_board`] of `node`.
    #[inline(always)]
    pub fn find(&self, node: InstanceId) -> Option<Destination> {
        let by_node = &mut self.boards.borrow_mut().by_node;
        Some(by_node.get_mut(&node)?.find(&self.key))
    }

    /// A listener may free the node that is blamed for a wrong type, so that is known by its id alone.
    #[inline(always)]
    pub fn write(&self, to: Destination, value: &Value, node: InstanceId) {
        if let Err(error) = to.set(&self.key, value)
            && let Some(node) = lookup::<Node>(node)
        {
            super::report_wrong_type(&error, &node);
        }
    }
}

/// A board with no `Blackboard` node, which goes by the id of its `BehaviourTree`.
pub struct BareBoard(BoardHandle);

impl BareBoard {
    /// Call it on the main thread, as its other methods.
    pub fn new(tree: InstanceId) -> Self {
        register(tree, Board::new());
        Self(BoardHandle(tree))
    }

    pub fn board(&self) -> Option<Rc<Board>> {
        known_board(self.0.0)
    }

    /// Gives it its node, which takes it over.
    pub fn into_node(self) -> Gd<Blackboard> {
        let writer = global::<Boards>().borrow_mut().by_node.remove(&self.0.0);
        new_node(writer.map_or_else(Board::new, |writer| writer.board().clone()))
    }
}

fn new_node(board: Rc<Board>) -> Gd<Blackboard> {
    let mut node = Gd::from_init_fn(|base: Base<Node>| {
        let id = base.to_init_gd().instance_id_unchecked();
        signal_changes(&register(id, board), id);
        Blackboard {
            base,
            parent_board: None,
            initial_values: PhantomVar::default(),
            bindings: PhantomVar::default(),
            presets: Default::default(),
            handle: Some(BoardHandle(id)),
        }
    });
    let name = global::<Boards>().borrow().usual_name.clone();
    node.set_name(&name);
    node
}

fn register(id: InstanceId, board: Rc<Board>) -> Rc<Board> {
    // Boards that are freed on other threads must not pile up, even if no tree ever steps.
    run_posted();
    global::<Boards>()
        .borrow_mut()
        .by_node
        .insert(id, Writer::new(board.clone()));
    board
}

#[cold]
fn open(mut node: Gd<Blackboard>) -> Rc<Board> {
    let id = node.instance_id();
    let board = register(id, Board::new());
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
    let writes = [super::write_initial, super::write];
    for (values, write) in values.into_iter().flatten().zip(writes) {
        for (key, value) in values.iter_shared() {
            let key = Key::new(&key.to_string());
            board.reserve(&key);
            write(&board, &key, to_value(&value), &node);
        }
    }
    if let Some(parent) = parent {
        board.set_parent(board_of(&parent));
    }
    signal_changes(&board, id);
    board
}

fn signal_changes(board: &Rc<Board>, node: InstanceId) {
    let (weak, boards) = (Rc::downgrade(board), global::<Boards>());
    let bindings = boards.borrow().bindings.clone();
    let value_changed = boards.borrow().value_changed.clone();
    board.listen(move |key, value| {
        bindings.push(&weak, key, value);
        value_changed.emit(node, || {
            let name = StringName::from(key.as_str());
            [name.to_variant(), to_variant(value)]
        });
    });
}
