//! Keys that stand for properties. Properties do not announce their changes, so they are polled.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use foldhash::HashMap;
use prowl_tree::blackboard::{Board, Key, Value};

use super::{Blackboard, main_thread_board};
use crate::engine::prelude::*;
use crate::tree::properties;
use crate::tree::value::{to_key, to_value};

struct Binding {
    board: Weak<Board>,
    key: Key,
    object: InstanceId,
    property: NodePath,
    /// The key and the property are being brought into line, so the echo must be ignored.
    is_syncing: Cell<bool>,
    has_reported: Cell<bool>,
    serial: u64,
}

/// The bindings of every board.
#[derive(Clone)]
pub struct Bindings(Rc<RefCell<Table>>);

#[derive(Default)]
struct Table {
    /// In the order that they were made, so that runs repeat.
    all: BTreeMap<u64, Rc<Binding>>,
    by_board: HashMap<*const Board, Vec<Rc<Binding>>>,
    made: u64,
}

pub(super) fn bind_exported(node: &Gd<Blackboard>) {
    let exported = node.bind().get_bindings();
    for (key, path) in exported.iter_shared() {
        let (key, path) = (StringName::from(&key.to_string()), path.to_string());
        let (owner, property) = path.split_once(':').unwrap_or_default();
        match node.get_node_or_null(owner) {
            Some(object) => bind(node, &key, &object.upcast(), property),
            None => godot_error!(
                "{}: the key \"{key}\" is bound to \"{path}\", which is not there. Write a node's path and a property, as in \"..:health\".",
                describe(node)
            ),
        }
    }
}

pub(super) fn bind(node: &Gd<Blackboard>, key: &StringName, object: &Gd<Object>, property: &str) {
    let Some(board) = main_thread_board(node) else {
        return;
    };
    if let Err(why) = properties::get(object, property) {
        return godot_error!("{}: cannot bind the key \"{key}\": {why}.", describe(node));
    }
    let key = Key::clone(&to_key(key));
    let bindings = Bindings::shared();
    bindings.unbind(&board, Some(&key));
    let mut table = bindings.0.borrow_mut();
    table.made += 1;
    let binding = Rc::new(Binding {
        board: Rc::downgrade(&board),
        key,
        object: object.instance_id(),
        property: property.into(),
        is_syncing: Cell::new(false),
        has_reported: Cell::new(false),
        serial: table.made,
    });
    table.all.insert(binding.serial, binding.clone());
    table
        .by_board
        .entry(Rc::as_ptr(&board))
        .or_default()
        .push(binding.clone());
    drop(table);
    binding.pull();
}

impl Bindings {
    pub fn shared() -> Self {
        Self(global())
    }

    /// Reads every bound property into its key.
    pub fn refresh_all(&self) {
        let all: Vec<_> = self.0.borrow().all.values().cloned().collect();
        all.iter().for_each(|binding| binding.pull());
    }

    /// Reads the bound properties of `board` and its parents.
    #[inline]
    pub fn refresh(&self, board: &Rc<Board>) {
        if !self.0.borrow().all.is_empty() {
            for board in std::iter::successors(Some(board.clone()), |board| board.parent()) {
                let own = self.of(Rc::as_ptr(&board));
                own.iter().for_each(|binding| binding.pull());
            }
        }
    }

    /// Passes a key's new value on to its property.
    #[inline]
    pub(super) fn push(&self, board: &Weak<Board>, key: &Key, value: &Value) {
        if self.0.borrow().all.is_empty() {
            return;
        }
        for binding in self.of(board.as_ptr()) {
            if binding.key == *key
                && value.is_set()
                && let Some(object) = lookup::<Object>(binding.object)
            {
                binding.sync(|| properties::set(&object, &binding.property.to_string(), value));
            }
        }
    }

    /// Ends the binding of `key`, or with `None` all those of `board`.
    pub(super) fn unbind(&self, board: &Rc<Board>, key: Option<&Key>) {
        let Table { all, by_board, .. } = &mut *self.0.borrow_mut();
        let Some(mut own) = by_board.remove(&Rc::as_ptr(board)) else {
            return;
        };
        for ended in own.extract_if(.., |binding| key.is_none_or(|key| binding.key == *key)) {
            all.remove(&ended.serial);
        }
        if !own.is_empty() {
            by_board.insert(Rc::as_ptr(board), own);
        }
    }

    #[inline]
    fn of(&self, board: *const Board) -> Vec<Rc<Binding>> {
        let by_board = &self.0.borrow().by_board;
        by_board.get(&board).cloned().unwrap_or_default()
    }
}

impl Binding {
    /// The key of a freed object is unset.
    fn pull(&self) {
        let Some(board) = self.board.upgrade() else {
            return;
        };
        self.sync(|| {
            let object = lookup::<Object>(self.object);
            let value = object.map_or(Value::Unset, |object| {
                to_value(&object.get_indexed(&self.property))
            });
            if matches!(value, Value::Opaque(_))
                && value.clone().into_plain() == board.get(&self.key).into_plain()
            {
                return Ok(());
            }
            board
                .set(&self.key, value)
                .map_err(|error| error.to_string())
        });
    }

    fn sync(&self, work: impl FnOnce() -> Result<(), String>) {
        if self.is_syncing.replace(true) {
            return;
        }
        if let Err(why) = work()
            && !self.has_reported.replace(true)
        {
            godot_error!(
                "The key \"{}\" is bound to the property \"{}\", but {why}.",
                self.key,
                self.property
            );
        }
        self.is_syncing.set(false);
    }
}
