//! Keys that stand for properties. Properties do not announce their changes, so they are polled.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use foldhash::HashMap;
use godot::prelude::*;
use prowl_tree::blackboard::{Board, Key, Value};

use super::{Blackboard, main_thread_board};
use crate::engine::scene::{describe, lookup};
use crate::engine::state::global;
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

#[derive(Default)]
struct Bindings {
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
    unbind(&board, &key);
    let binding =
        global::<Bindings>()
            .borrow_mut()
            .add(&board, key, object.instance_id(), property);
    binding.pull();
}

pub(super) fn unbind(board: &Rc<Board>, key: &Key) {
    remove(board, |binding| binding.key == *key);
}

pub(super) fn unbind_all(board: &Rc<Board>) {
    remove(board, |_| true);
}

fn remove(board: &Rc<Board>, is_ended: impl Fn(&Binding) -> bool) {
    let bindings = global::<Bindings>();
    let Bindings { all, by_board, .. } = &mut *bindings.borrow_mut();
    let Some(mut own) = by_board.remove(&Rc::as_ptr(board)) else {
        return;
    };
    for ended in own.extract_if(.., |binding| is_ended(binding)) {
        all.remove(&ended.serial);
    }
    if !own.is_empty() {
        by_board.insert(Rc::as_ptr(board), own);
    }
}

/// Reads every bound property into its key.
pub fn refresh_all_bindings() {
    let all: Vec<_> = global::<Bindings>()
        .borrow()
        .all
        .values()
        .cloned()
        .collect();
    all.iter().for_each(|binding| binding.pull());
}

/// Reads the bound properties of `board` and its parents.
#[inline]
pub fn refresh_bindings_of(board: &Rc<Board>) {
    if !global::<Bindings>().borrow().all.is_empty() {
        for board in std::iter::successors(Some(board.clone()), |board| board.parent()) {
            of(Rc::as_ptr(&board))
                .iter()
                .for_each(|binding| binding.pull());
        }
    }
}

/// Passes a key's new value on to its property.
#[inline]
pub(super) fn push(board: &Weak<Board>, key: &Key, value: &Value) {
    for binding in of(board.as_ptr())
        .iter()
        .filter(|binding| binding.key == *key && value.is_set())
    {
        if let Some(object) = lookup::<Object>(binding.object) {
            binding.sync(|| properties::set(&object, &binding.property.to_string(), value));
        }
    }
}

#[inline]
fn of(board: *const Board) -> Vec<Rc<Binding>> {
    let own = global::<Bindings>().borrow().by_board.get(&board).cloned();
    own.unwrap_or_default()
}

impl Bindings {
    fn add(
        &mut self,
        board: &Rc<Board>,
        key: Key,
        object: InstanceId,
        property: &str,
    ) -> Rc<Binding> {
        self.made += 1;
        let binding = Rc::new(Binding {
            board: Rc::downgrade(board),
            key,
            object,
            property: property.into(),
            is_syncing: Cell::new(false),
            has_reported: Cell::new(false),
            serial: self.made,
        });
        self.all.insert(self.made, binding.clone());
        let own = self.by_board.entry(Rc::as_ptr(board)).or_default();
        own.push(binding.clone());
        binding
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
