//! The `Blackboard` node.

mod bindings;
mod boards;
mod misspelling;
mod scope;

use std::rc::Rc;
use std::sync::OnceLock;

pub use bindings::Bindings;
pub use boards::{BareBoard, KeyWriter, board_of, known_board};
pub use misspelling::report_misspellings;
use prowl_tree::blackboard::{Board, Key, Place, Value, WrongType};
use prowl_tree::save::SavedBoard;
use scope::Scope;
pub use scope::ScopedBoard;

use crate::engine::identity::Session;
use crate::engine::internals::{SetValue, describe_members, register_set_value};
use crate::engine::prelude::*;
use crate::engine::saving::{refuse, warn_of_losses};
use crate::tree::scene_host::SceneHost;
use crate::tree::value::{to_key, to_value, to_variant};

/// What an NPC knows: values under keys, which its tree reads and writes.
///
/// A key that a tree declares has that type. Any other key holds any value. Writing a key wakes
/// the trees that depend on it.
#[derive(GodotClass)]
#[cfg_attr(not(feature = "prefixed"), class(init, tool, base = Node))]
#[cfg_attr(feature = "prefixed", class(init, tool, base = Node, rename = ProwlBlackboard))]
pub struct Blackboard {
    base: Base<Node>,
    /// A board to share with others, such as a squad's. Keys that it holds are read and written
    /// there, and all other keys stay on this board.
    #[export]
    #[var(get = get_parent_board, set = assign_parent_board)]
    parent_board: Option<Gd<Blackboard>>,
    /// The values that it starts with, by key. A null shares a key that starts unset.
    #[export]
    #[var(get = get_initial_values, set = set_initial_values)]
    initial_values: PhantomVar<VarDictionary>,
    /// For each key, the property that it stands for, as a path such as `..:health`. See `bind_property`.
    #[export]
    #[var(get = get_bindings, set = set_bindings)]
    bindings: PhantomVar<VarDictionary>,
    /// Made when first needed, since most boards have none.
    presets: OnceLock<Box<Presets>>,
    /// Set once its values are on the main thread.
    handle: Option<boards::BoardHandle>,
}

/// What a board is given before it is used.
#[derive(Default)]
struct Presets {
    initial_values: VarDictionary,
    bindings: VarDictionary,
    /// Values that a worker thread wrote while it built the scene.
    early_values: VarDictionary,
}

node_setters!(Blackboard {
    parent_board: Blackboard
});

#[godot_api]
impl Blackboard {
    /// A value has changed, here or on a parent board. `value` is null if it was erased.
    #[signal]
    fn value_changed(key: StringName, value: Variant);

    /// The value under `key`, or `default` if it is unset or a freed object.
    #[func(gd_self)]
    pub fn get_value(
        this: Gd<Self>,
        key: StringName,
        #[opt(default = OptionalArg::default())] default: OptionalArg,
    ) -> Variant {
        let found = match boards::known_entry(this.instance_id_unchecked(), &key) {
            Some((board, key)) => read(&board, &key),
            None => Self::find(&this, &key),
        };
        if found.is_nil() { default.0 } else { found }
    }

    /// Whether `key` has a value, here or on a parent board. A freed object does not count.
    #[func(gd_self)]
    fn has_value(this: Gd<Self>, key: StringName) -> bool {
        !Self::get_value(this, key, OptionalArg::default()).is_nil()
    }

    /// Makes `key` unset. Its default does not come back until a tree starts.
    #[func(gd_self)]
    fn erase_value(this: Gd<Self>, key: StringName) {
        Self::store(this, key, Value::Unset);
    }

    /// The keys that have a value on this board itself, sorted.
    #[func(gd_self)]
    fn get_keys(this: Gd<Self>) -> PackedStringArray {
        let entries = main_thread_board(&this)
            .map(|board| board.entries())
            .unwrap_or_default();
        let set = (entries.into_iter()).filter(|(_, entry)| !to_variant(&entry.value).is_nil());
        let mut keys: Vec<_> = set.map(|(key, _)| key).collect();
        if let Some(scope) = Scope::of(this.instance_id()) {
            keys.extend(scope.aliases());
            keys.retain(|key| !scope.get(key).is_nil());
            keys.sort_by(|a, b| a.as_str().cmp(b.as_str()));
            keys.dedup();
        }
        keys.iter().map(|key| GString::from(key.as_str())).collect()
    }

    /// Makes `key` stand for a property of `object`, such as `"health"` or `"position:y"`.
    /// The key follows the property, and writing the key sets it.
    #[func(gd_self)]
    fn bind_property(this: Gd<Self>, key: StringName, object: Variant, property: GString) {
        let Some((this, key)) = real_entry(&this, &key) else {
            return godot_error!(
                "{}: the key \"{key}\" is private to its tree, so it cannot be bound. Move it to `blackboard`.",
                describe(&real(this))
            );
        };
        match object.try_to::<Gd<Object>>() {
            Ok(object) => bindings::bind(&this, &key, &object, &property.to_string()),
            Err(_) => godot_error!(
                "{}: bind_property needs a living object for the key \"{key}\".",
                describe(&this)
            ),
        }
    }

    /// Ends a binding. The key keeps its last value.
    #[func(gd_self)]
    fn unbind_property(this: Gd<Self>, key: StringName) {
        if let Some((this, key)) = real_entry(&this, &key)
            && let Some(board) = main_thread_board(&this)
        {
            Bindings::shared().unbind(&board, Some(&to_key(&key)));
        }
    }

    /// This board's own values as bytes, for a board that is shared. A tree's `save_state` includes its own board.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        let this = real(this);
        let _session = Session::open(&this);
        let save =
            |board: Rc<Board>| SavedBoard::new(&board, &mut SceneHost(node_ref(&this))).to_bytes();
        main_thread_board(&this)
            .map(save)
            .unwrap_or_default()
            .into()
    }

    /// Replaces this board's own values with those from `save_state`. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let this = real(this);
        let _session = Session::open(&this);
        let Some(board) = main_thread_board(&this) else {
            return Error::ERR_UNAVAILABLE;
        };
        match SavedBoard::from_bytes(bytes.as_slice()) {
            Ok(saved) => warn_of_losses(
                &this,
                saved.restore(&board, &mut SceneHost(node_ref(&this))),
            ),
            Err(error) => return refuse(&this, error),
        }
        Error::OK
    }

    #[func]
    fn get_initial_values(&self) -> VarDictionary {
        self.presets().initial_values.clone()
    }

    #[func]
    fn set_initial_values(&mut self, values: VarDictionary) {
        self.change_presets(|presets| presets.initial_values = values);
    }

    #[func]
    fn get_bindings(&self) -> VarDictionary {
        self.presets().bindings.clone()
    }

    #[func]
    fn set_bindings(&mut self, bindings: VarDictionary) {
        self.change_presets(|presets| presets.bindings = bindings);
    }

    #[func]
    fn get_parent_board(&self) -> Option<Gd<Blackboard>> {
        match self.stands_for() {
            Some(real) => real.bind().get_parent_board(),
            None => living(&self.parent_board),
        }
    }
}

describe_members!(
    Blackboard,
    r#"
<method name="set_value">
  <return type="void" />
  <param index="0" name="key" type="StringName" />
  <param index="1" name="value" type="Variant" />
  <description>
  Stores [code]value[/code]. Null erases the key. A value of the wrong type is an error, and the old one stays.
  </description>
</method>
"#
);

pub fn start() {
    register_set_value::<Blackboard>();
    // What is made first is found first.
    global::<boards::Boards>();
}

impl SetValue for Blackboard {
    const CLASS: &str = "Blackboard";

    #[inline]
    fn set_value(id: InstanceId, name: &StringName, value: &Variant) {
        let value = to_value(value);
        if let Some(writer) = KeyWriter::of(name)
            && let Some(to) = writer.find(id)
        {
            writer.write(to, &value, id);
        } else if let Some(this) = lookup(id) {
            Self::store(this, name.clone(), value);
        }
    }
}

/// As [`write`], for a name that a script gave, and may have misspelt.
pub fn write_named(
    board: Rc<Board>,
    name: &StringName,
    value: Value,
    writer: &Gd<impl Inherits<Node>>,
) {
    Backing::Board(board).store(name, value, writer);
}

impl Blackboard {
    fn find(this: &Gd<Self>, key: &StringName) -> Variant {
        match Backing::of(this) {
            Some(Backing::Board(board)) => read(&board, &to_key(key)),
            Some(Backing::Scope(scope)) => scope.get(&to_key(key)),
            None if check_thread(this) => {
                let this = this.bind();
                let preset = this.presets.get().and_then(|presets| {
                    let early = presets.early_values.get(key);
                    early.or_else(|| presets.initial_values.get(key))
                });
                preset.unwrap_or_default()
            }
            None => Variant::nil(),
        }
    }

    pub(super) fn store(this: Gd<Self>, key: StringName, value: Value) {
        match Backing::of(&this) {
            Some(backing) => backing.store(&key, value, &real(this)),
            None if check_thread(&this) => this
                .bind()
                .presets()
                .early_values
                .clone()
                .set(&key, &to_variant(&value)),
            None => {}
        }
    }

    /// The agent's own board, if this is a script's.
    fn stands_for(&self) -> Option<Gd<Self>> {
        lookup(Scope::of(self.handle.as_ref()?.0)?.real.0)
    }

    fn assign_parent_board(&mut self, parent: Option<Gd<Blackboard>>) {
        if let Some(mut real) = self.stands_for() {
            let _reentrant = self.base_mut();
            return real.bind_mut().assign_parent_board(parent);
        }
        let (this, parent) = (self.to_gd(), parent.map(real));
        let mut ancestor = parent.clone();
        while let Some(board) = ancestor {
            if board == this {
                return godot_error!(
                    "{}: that parent_board would make a loop, so it was not set.",
                    describe(&this)
                );
            }
            ancestor = board.bind().get_parent_board();
        }
        self.parent_board = parent.clone();
        if self.handle.is_some() {
            let _reentrant = self.base_mut();
            if let Some(board) = main_thread_board(&this) {
                board.set_parent(parent.as_ref().and_then(board_of));
            }
        }
    }

    /// Only a board with presets needs to hear that it enters the scene tree. A virtual method would
    /// slow every spawn, and give way to a script's `_enter_tree`.
    fn presets(&self) -> &Presets {
        self.presets.get_or_init(|| {
            let mut node = self.base().clone();
            let id = node.instance_id();
            if !is_editor_hint() {
                let on_entering = Callable::from_sync_fn("Prowl", move |_| {
                    if let Some(this) = lookup(id) {
                        bindings::bind_exported(&this);
                    }
                });
                node.connect("tree_entered", &on_entering);
            }
            Box::default()
        })
    }

    fn change_presets(&mut self, change: impl FnOnce(&mut Presets)) {
        self.presets();
        if let Some(presets) = self.presets.get_mut() {
            change(presets);
        }
    }
}

/// Where a node's values are.
enum Backing {
    Board(Rc<Board>),
    Scope(Rc<Scope>),
}

impl Backing {
    /// `None` on a worker thread.
    #[inline]
    fn of(node: &Gd<Blackboard>) -> Option<Self> {
        let id = node.instance_id_unchecked();
        (boards::known_board(id).map(Self::Board))
            .or_else(|| Scope::of(id).map(Self::Scope))
            .or_else(|| board_of(node).map(Self::Board))
    }

    fn store(&self, name: &StringName, value: Value, writer: &Gd<impl Inherits<Node>>) {
        let (board, scope) = match self {
            Self::Board(board) => (board, None),
            Self::Scope(scope) => (&scope.real.1, Some(scope)),
        };
        let aliases = || scope.map(|scope| scope.aliases()).unwrap_or_default();
        let key = misspelling::key_to_write((name, &value), board, aliases, || describe(writer));
        let written = match scope {
            Some(scope) => scope.set(&key, value),
            None => board.set(&key, value),
        };
        if let Err(error) = written {
            report_wrong_type(&error, writer);
        }
    }
}

/// The board that a script's own stands for, and any other itself.
fn real(node: Gd<Blackboard>) -> Gd<Blackboard> {
    let real = Scope::of(node.instance_id_unchecked()).and_then(|scope| lookup(scope.real.0));
    real.unwrap_or(node)
}

/// The same with a key's name there, unless the key is private.
fn real_entry(node: &Gd<Blackboard>, name: &StringName) -> Option<(Gd<Blackboard>, StringName)> {
    match Scope::of(node.instance_id()).map(|scope| scope.place(&to_key(name))) {
        None => Some((node.clone(), name.clone())),
        Some(Place::Board(key)) => Some((real(node.clone()), key.as_str().into())),
        Some(Place::Private(..)) => None,
    }
}

/// Writes a key, and blames `writer` for a wrong type.
pub fn write<T: Inherits<Node>>(board: &Board, key: &Key, value: Value, writer: &Gd<T>) {
    if let Err(error) = board.set(key, value) {
        report_wrong_type(&error, writer);
    }
}

/// As [`write`], for a value that a designer gave the board to start with, which saves leave out.
pub fn write_initial<T: Inherits<Node>>(board: &Board, key: &Key, value: Value, writer: &Gd<T>) {
    if let Err(error) = board.set_initial(key, value) {
        report_wrong_type(&error, writer);
    }
}

fn report_wrong_type<T: Inherits<Node>>(error: &WrongType, writer: &Gd<T>) {
    godot_error!("{}: {error}. The old value stays.", describe(writer));
}

/// The value under `key`, as a script gets it.
pub fn read(board: &Rc<Board>, key: &Key) -> Variant {
    Bindings::shared().refresh(board);
    let value = board.get(key);
    let variant = to_variant(&value);
    // From now on this agent's copy of a default array is the one that scripts change in place.
    if matches!(value, Value::Array(_) | Value::Dictionary(_)) {
        board.exchange(key, &to_value(&variant));
    }
    variant
}

fn main_thread_board(this: &Gd<Blackboard>) -> Option<Rc<Board>> {
    let board = board_of(this);
    if board.is_none() {
        report_thread(this);
    }
    board
}

/// Whether a worker thread may still use the board.
fn check_thread(this: &Gd<Blackboard>) -> bool {
    let is_free = this.bind().handle.is_none();
    if !is_free {
        report_thread(this);
    }
    is_free
}
