//! The `Blackboard` of a script whose file has private or mapped keys. It holds no values: it stands
//! for the agent's own board and the tree's private slots, under the names that the file uses.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use foldhash::HashMap;
use prowl_tree::blackboard::{Board, Follower, Key, Place, Value, WrongType};
use prowl_tree::runtime::KeyScope;

use super::boards::{BoardHandle, board_of};
use super::{Blackboard, read};
use crate::engine::internals::BusySignal;
use crate::engine::prelude::*;
use crate::engine::state::{find_global, post};
use crate::tree::value::{to_value, to_variant};

/// Shows a script's keys to the work that it is given, unless its tree has gone.
pub type KeyFinder = Box<dyn Fn(&mut dyn FnMut(&KeyScope))>;

/// Owns the node, which is in no scene.
pub struct ScopedBoard(InstanceId);

pub(super) struct Scope {
    node: std::sync::Weak<ScopedBoard>,
    /// The agent's own `Blackboard`, and its values.
    pub(super) real: (InstanceId, Rc<Board>),
    /// The `BehaviourTree` whose private keys it sees.
    tree: NodeRef,
    keys: KeyFinder,
}

#[derive(Default)]
struct Scopes {
    by_node: HashMap<InstanceId, Rc<Scope>>,
    /// By the real board's node.
    audiences: HashMap<InstanceId, Weak<Audience>>,
}

/// The scopes that stand for one board, which pass its changes on.
pub struct Audience {
    scopes: RefCell<Vec<Weak<Scope>>>,
    value_changed: BusySignal,
}

impl ScopedBoard {
    /// One that stands for `real`, and for the private keys of `tree`, whose changes it learns of
    /// through the follower that comes with it.
    pub fn new(
        real: &Gd<Blackboard>,
        tree: NodeRef,
        keys: KeyFinder,
    ) -> Option<(Arc<Self>, Follower)> {
        let real = super::real(real.clone());
        let real = (real.instance_id(), board_of(&real)?);
        let mut node = Blackboard::new_alloc();
        let id = node.instance_id();
        node.set_name("Blackboard");
        node.bind_mut().handle = Some(BoardHandle(id));
        let (owner, audience) = (Arc::new(Self(id)), Audience::of(&real));
        let scope = Rc::new(Scope {
            node: Arc::downgrade(&owner),
            real,
            tree,
            keys,
        });
        let mut scopes = audience.scopes.borrow_mut();
        if scopes.len() == scopes.capacity() {
            scopes.retain(|scope| scope.strong_count() > 0);
        }
        scopes.push(Rc::downgrade(&scope));
        drop(scopes);
        global::<Scopes>().borrow_mut().by_node.insert(id, scope);
        let follower = move |place: &Place, value: &Value| audience.tell(Some(tree), place, value);
        Some((owner, Rc::new(follower)))
    }

    pub fn node(&self) -> Option<Gd<Blackboard>> {
        lookup(self.0)
    }
}

impl Drop for ScopedBoard {
    fn drop(&mut self) {
        let id = self.0;
        post(move || {
            let _scope = find_global::<Scopes>().map(|all| all.borrow_mut().by_node.remove(&id));
            lookup::<Blackboard>(id).into_iter().for_each(Gd::free);
        });
    }
}

impl Audience {
    fn of((node, board): &(InstanceId, Rc<Board>)) -> Rc<Self> {
        let all = global::<Scopes>();
        let all = &mut all.borrow_mut().audiences;
        if let Some(known) = all.get(node).and_then(Weak::upgrade) {
            return known;
        }
        if all.len() == all.capacity() {
            all.retain(|_, audience| audience.strong_count() > 0);
            all.reserve(all.len());
        }
        let audience = Rc::new(Self {
            scopes: RefCell::default(),
            value_changed: BusySignal::new("value_changed"),
        });
        all.insert(*node, Rc::downgrade(&audience));
        let told = audience.clone();
        board.listen_too(move |key, value| told.tell(None, &Place::Board(key.clone()), value));
        audience
    }

    /// A private key concerns only the scopes of its own `tree`.
    fn tell(&self, tree: Option<NodeRef>, place: &Place, value: &Value) {
        let scopes = (0..).map_while(|index| self.scopes.borrow().get(index).map(Weak::upgrade));
        for scope in scopes.flatten() {
            // Held, as a listener may restart the tree, and so end the script.
            let node = scope.node.upgrade();
            let node = node.filter(|_| tree.is_none_or(|tree| tree == scope.tree));
            if let Some(node) = node.filter(|node| self.value_changed.is_listened_to(node.0)) {
                for name in scope.names_of(place) {
                    let name = StringName::from(name.as_str()).to_variant();
                    (self.value_changed).emit(node.0, || [name, to_variant(value)]);
                }
            }
        }
    }
}

impl Scope {
    /// That of a node which stands for another board.
    pub(super) fn of(node: InstanceId) -> Option<Rc<Self>> {
        find_global::<Scopes>()?
            .borrow()
            .by_node
            .get(&node)
            .cloned()
    }

    fn with_keys<T>(&self, work: impl FnOnce(&KeyScope) -> T) -> Option<T> {
        let (mut work, mut result) = (Some(work), None);
        (self.keys)(&mut |keys| result = work.take().map(|work| work(keys)));
        result
    }

    pub(super) fn place(&self, key: &Key) -> Place {
        let place = self.with_keys(|keys| keys.place(key));
        place.unwrap_or_else(|| Place::Board(key.clone()))
    }

    pub(super) fn get(&self, key: &Key) -> Variant {
        if let Place::Board(key) = self.place(key)
            && let found = read(&self.real.1, &key)
            && !found.is_nil()
        {
            return found;
        }
        let read = |keys: &KeyScope| {
            let value = keys.read(key);
            let variant = to_variant(&value);
            // From now on this copy of a private array is the one that scripts change in place.
            if matches!(value, Value::Array(_) | Value::Dictionary(_))
                && matches!(keys.place(key), Place::Private(..))
            {
                _ = keys.write(key, to_value(&variant));
            }
            variant
        };
        self.with_keys(read).unwrap_or_default()
    }

    pub(super) fn set(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        let written = self.with_keys(|keys| keys.write(key, value.clone()));
        written.unwrap_or_else(|| self.real.1.set(key, value))
    }

    /// The names that may mean something else here than on the real board, sorted.
    pub(super) fn aliases(&self) -> Vec<Key> {
        let mut names = self.with_keys(|keys| keys.aliases()).unwrap_or_default();
        names.sort_by(|a, b| a.as_str().cmp(b.as_str()));
        names.dedup();
        names
    }

    fn names_of(&self, place: &Place) -> Vec<Key> {
        let mut names = self.aliases();
        if let Place::Board(key) = place
            && !names.contains(key)
        {
            names.push(key.clone());
        }
        names.retain(|name| self.place(name) == *place);
        names
    }
}
