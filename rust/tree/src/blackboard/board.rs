use std::cell::{RefCell, RefMut};
use std::mem::discriminant;
use std::rc::{Rc, Weak};

use smallvec::SmallVec;

use super::{Key, KeyMap, Memory, Slot, SlotInfo, Value, View, WrongType};
use crate::rare::Rare;

/// A value on a board.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    /// Never unset.
    pub value: Value,
    /// Where it came from.
    pub origin: Origin,
}

/// Where a value came from. A save keeps only what was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A tree's default, which gives way to a parent board's value whenever that arrives.
    Default,
    /// What a designer gave this board to start with.
    Initial,
    /// A write in play.
    Written,
}

type Listener = Rc<dyn Fn(&Key, &Value)>;
type Followers<T> = RefCell<SmallVec<[Weak<T>; 1]>>;

/// Values under keys, which any number of trees may share.
///
/// A key that a parent board holds is shared: it is read there and written there. Any other key
/// stays on this board. A key's type comes from the trees that are looking at it.
#[derive(Default)]
pub struct Board {
    /// The view that it has [lent](Self::lend) keys to.
    borrower: RefCell<Weak<View>>,
    listener: RefCell<Option<Listener>>,
    entries: Rare<RefCell<KeyMap<Entry>>>,
    parent: Rare<RefCell<Option<Rc<Board>>>>,
    views: Followers<View>,
    children: Rare<Followers<Board>>,
    extras: Rare<RefCell<Extras>>,
}

/// What few boards have.
#[derive(Default)]
pub(crate) struct Extras {
    /// Keys that its children share with it even while they are unset.
    reserved: KeyMap<()>,
    /// What [`set_initial`](Board::set_initial) has stored.
    initial: Vec<(Key, Value)>,
    /// The old and the new name of each key that its children's trees have renamed.
    pub renamed: Vec<(Key, Key)>,
}

impl Entry {
    fn new(value: &Value, origin: Origin) -> Self {
        let value = value.clone();
        Self { value, origin }
    }
}

impl Board {
    /// An empty board.
    pub fn new() -> Rc<Self> {
        Rc::default()
    }

    /// Sets what is called after a write changes a value that this board shows.
    /// The listener may use the board freely.
    pub fn listen(&self, listener: impl Fn(&Key, &Value) + 'static) {
        self.listener.replace(Some(Rc::new(listener)));
        if let Some(view) = self.borrower().upgrade() {
            view.note_listener();
        }
    }

    pub(super) fn has_listener(&self) -> bool {
        self.listener.borrow().is_some()
    }

    pub(super) fn borrower(&self) -> Weak<View> {
        self.borrower.borrow().clone()
    }

    /// Adds a listener to the one that it has.
    pub fn listen_too(&self, listener: impl Fn(&Key, &Value) + 'static) {
        let first = self.listener.take();
        self.listen(move |key, value| {
            first.iter().for_each(|first| first(key, value));
            listener(key, value);
        });
    }

    /// Each blackboard key of the trees that see this board, or its children.
    pub fn declared_keys(&self) -> Vec<SlotInfo> {
        let mut keys = Vec::new();
        for view in each(&self.views) {
            let all = view.layout().slots().map(|(_, info)| info);
            keys.extend(all.filter(|info| info.is_shared).cloned());
        }
        keys.extend(each(&self.children).flat_map(|child| child.declared_keys()));
        keys
    }

    /// The value under `key`, here or on a parent.
    pub fn get(&self, key: &Key) -> Value {
        if let Some((view, slot)) = self.loan_of(key) {
            return view.read(slot);
        }
        let sharer = self.sharer(key);
        let entries = sharer.as_deref().unwrap_or(self).entries.borrow();
        entries
            .get(key)
            .map_or(Value::Unset, |entry| entry.value.clone())
    }

    /// Gives a parent's key that a tree has renamed its old value, now and whenever that parent is loaded.
    pub(crate) fn rename_shared(&self, old: &Key, new: &Key) -> Result<(), WrongType> {
        let Some(holder) = self.sharer(old) else {
            return Ok(());
        };
        let rename = (old.clone(), new.clone());
        if !holder.extras().renamed.contains(&rename) {
            holder.extras().renamed.push(rename);
        }
        let origin_of = |key| Some(holder.entries.borrow().get(key)?.origin);
        let is_written = |key| origin_of(key) == Some(Origin::Written);
        match is_written(old) && !is_written(new) {
            true => holder.set(new, holder.get(old)),
            false => Ok(()),
        }
    }

    /// Stores `value`, or erases the key when that is unset. On an error the old value stays.
    #[inline]
    pub fn set(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        match self.loan_of(key) {
            Some((view, slot)) => view.write_lent(slot, key, &value),
            None => self.set_anywhere(key, value),
        }
    }

    /// As [`set`](Self::set), for a value that the game starts with.
    pub fn set_initial(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        self.set(key, value)?;
        self.recall();
        if let Some(entry) = self.entries.borrow_mut().get_mut(key)
            && entry.origin == Origin::Written
        {
            entry.origin = Origin::Initial;
            let initial = &mut self.extras().initial;
            initial.retain(|(known, _)| known != key);
            initial.push((key.clone(), entry.value.clone()));
        }
        self.lend();
        Ok(())
    }

    /// The entries that it would start with now: its trees' defaults, and its initial values.
    pub(crate) fn starting_entries(&self) -> KeyMap<Entry> {
        let mut entries = KeyMap::default();
        let mut add = |key: &Key, value: &Value, origin| {
            let entry = Entry::new(value, origin);
            entries.entry(key.clone()).or_insert(entry);
        };
        for (key, value) in &self.extras().initial {
            add(key, value, Origin::Initial);
        }
        for view in each(&self.views) {
            let shared = view.layout().shared_slots();
            for (_, info) in shared.filter(|(_, info)| info.default.is_set()) {
                add(&info.key, &info.default, Origin::Default);
            }
        }
        entries
    }

    fn set_anywhere(&self, key: &Key, mut value: Value) -> Result<(), WrongType> {
        let sharer = self.sharer(key);
        let holder = sharer.as_deref().unwrap_or(self);
        holder.fit(key, &mut value)?;
        let old = holder.replace(key, &value);
        if old.is_set() && !value.is_set() && !holder.children.borrow().is_empty() {
            holder.reserve(key);
        }
        if old != value {
            let mut affected = Vec::new();
            holder.spread(key, &value, &mut affected);
            holder.notify(key, &value);
            affected
                .iter()
                .for_each(|board| board.notify(key, &board.get(key)));
        }
        Ok(())
    }

    /// Makes its children share `key` with it, even while that is unset. Erasing a shared key does this too.
    pub fn reserve(&self, key: &Key) {
        self.extras().reserved.insert(key.clone(), ());
    }

    /// Swaps a value for another form of itself, without telling listeners.
    pub fn exchange(&self, key: &Key, value: &Value) {
        self.recall();
        let sharer = self.sharer(key);
        let holder = sharer.as_deref().unwrap_or(self);
        if let Some(entry) = holder.entries.borrow_mut().get_mut(key) {
            entry.value = value.clone();
        }
        holder.spread(key, value, &mut Vec::new());
        self.lend();
    }

    /// The board whose keys this one shares.
    pub fn parent(&self) -> Option<Rc<Self>> {
        self.parent.peek()?.borrow().clone()
    }

    /// Shares `parent`'s keys. Returns false, and changes nothing, if that would make a loop.
    pub fn set_parent(self: &Rc<Self>, parent: Option<Rc<Self>>) -> bool {
        if std::iter::successors(parent.clone(), |board| board.parent())
            .any(|board| Rc::ptr_eq(&board, self))
        {
            return false;
        }
        self.recall();
        if let Some(old) = self.parent.replace(parent.clone()) {
            old.children
                .borrow_mut()
                .retain(|child| child.as_ptr() != Rc::as_ptr(self));
        }
        if let Some(parent) = parent {
            parent.recall();
            follow(&parent.children, self);
        }
        self.refresh();
        self.lend();
        true
    }

    /// Stops sharing with the boards that have this one as their parent.
    pub fn release_children(&self) {
        let children = self.children.peek().map(RefCell::take);
        for child in children.iter().flatten().filter_map(Weak::upgrade) {
            child.set_parent(None);
        }
    }

    /// This board's own entries, sorted by key.
    pub fn entries(&self) -> Vec<(Key, Entry)> {
        let mut entries: Vec<_> = self.entries.borrow().clone().into_iter().collect();
        if let Some(view) = self.borrower.borrow().upgrade() {
            entries.extend(view.entries());
        }
        entries.sort_by(|a, b| a.0.as_str().cmp(b.0.as_str()));
        entries
    }

    /// Replaces this board's own entries, as loading a save does.
    pub(crate) fn restore(&self, entries: Vec<(Key, Entry)>) {
        self.recall();
        let old = self.entries.replace(entries.iter().cloned().collect());
        self.refresh();
        let mut erased: Vec<_> = old
            .keys()
            .filter(|key| !self.entries.borrow().contains_key(key))
            .collect();
        erased.sort_by_key(|key| key.as_str());
        self.lend();
        let changed = entries
            .iter()
            .filter(|(key, entry)| old.get(key).is_none_or(|old| old.value != entry.value));
        for key in changed.map(|(key, _)| key).chain(erased) {
            self.notify(key, &self.get(key));
        }
    }

    pub(crate) fn extras(&self) -> RefMut<'_, Extras> {
        self.extras.borrow_mut()
    }

    #[inline]
    fn is_alone(&self) -> bool {
        self.parent().is_none() && (self.children.peek()).is_none_or(|all| all.borrow().is_empty())
    }

    fn fill_default(&self, key: &Key, value: &Value) {
        if value.is_set() && !self.entries.borrow().contains_key(key) {
            let entry = Entry::new(value, Origin::Default);
            self.entries.borrow_mut().insert(key.clone(), entry);
            self.spread(key, &self.get(key), &mut Vec::new());
        }
    }

    /// Fills its unset keys with the defaults that a new `view` starts with, and keeps that current.
    pub(super) fn add_view(&self, view: &Rc<View>) {
        self.recall();
        let is_first = self.is_alone() && each(&self.views).next().is_none();
        // A new agent's board needs nothing compared, and nobody told.
        if is_first && (self.entries.peek()).is_none_or(|all| all.borrow().is_empty()) {
            follow(&self.views, view);
            view.borrow_keys([]);
            self.borrower.replace(Rc::downgrade(view));
            return;
        }
        for (_, info) in view.layout().shared_slots() {
            self.fill_default(&info.key, &info.default);
        }
        view.refresh();
        follow(&self.views, view);
        self.lend();
    }

    /// Most boards share nothing and have one view. That then holds the only copy of each of its
    /// keys, which saves a write most of its cache misses, and an agent the map.
    fn lend(&self) {
        let mut views = each(&self.views);
        let (Some(view), None, true) = (views.next(), views.next(), self.is_alone()) else {
            return;
        };
        let mut entries = self.entries.borrow_mut();
        let slots = view.layout().shared_slots();
        let is_shown_as_it_is = |(slot, info): (Slot, &SlotInfo)| {
            let own = entries.get(&info.key).map(|entry| &entry.value);
            discriminant(own.unwrap_or(&Value::Unset)) == discriminant(&view.read(slot))
        };
        if !view.has_loan() && slots.clone().all(is_shown_as_it_is) {
            view.borrow_keys(
                slots.filter_map(|(slot, info)| Some((slot, entries.remove(&info.key)?.origin))),
            );
            entries.shrink_to_fit();
            self.borrower.replace(Rc::downgrade(&view));
        }
    }

    /// Ends the loan, if there is one.
    fn recall(&self) {
        if let Some(view) = self.borrower.take().upgrade() {
            self.take_back(&view);
        }
    }

    pub(super) fn take_back(&self, view: &View) {
        self.entries.borrow_mut().extend(view.entries());
        view.end_loan();
    }

    /// Where `key` is, if it has been lent.
    #[inline]
    fn loan_of(&self, key: &Key) -> Option<(Rc<View>, Slot)> {
        let view = self.borrower.borrow().upgrade()?;
        let slot = view.layout().find(key)?;
        Some((view, slot))
    }

    /// The ancestor that holds `key` for this board, if one does.
    #[inline]
    fn sharer(&self, key: &Key) -> Option<Rc<Self>> {
        let parent = self.parent().filter(|_| !self.has_own_value(key))?;
        parent.sharer(key).or_else(|| {
            let holds = parent.entries.borrow().contains_key(key)
                || parent.extras().reserved.contains_key(key);
            holds.then_some(parent)
        })
    }

    fn has_own_value(&self, key: &Key) -> bool {
        self.entries
            .borrow()
            .get(key)
            .is_some_and(|entry| entry.origin != Origin::Default)
    }

    fn replace(&self, key: &Key, value: &Value) -> Value {
        let mut entries = self.entries.borrow_mut();
        let new = Entry::new(value, Origin::Written);
        let old = match entries.get_mut(key) {
            Some(entry) if value.is_set() => Some(std::mem::replace(entry, new)),
            None if value.is_set() => entries.insert(key.clone(), new),
            _ => entries.remove(key),
        };
        old.map_or(Value::Unset, |entry| entry.value)
    }

    pub(crate) fn fit(&self, key: &Key, value: &mut Value) -> Result<(), WrongType> {
        each(&self.views).try_for_each(|view| view.fit(key, value))?;
        each(&self.children)
            .filter(|child| !child.has_own_value(key))
            .try_for_each(|child| child.fit(key, value))
    }

    /// Shows `value` to every view that sees `key` through this board.
    fn spread(&self, key: &Key, value: &Value, affected: &mut Vec<Rc<Self>>) {
        each(&self.views).for_each(|view| view.show(key, value));
        for child in each(&self.children).filter(|child| !child.has_own_value(key)) {
            let shown = if value.is_set() {
                value.clone()
            } else {
                child.get(key)
            };
            child.spread(key, &shown, affected);
            affected.push(child);
        }
    }

    fn refresh(&self) {
        each(&self.views).for_each(|view| view.refresh());
        each(&self.children).for_each(|child| child.refresh());
    }

    #[inline(never)]
    pub(super) fn notify(&self, key: &Key, value: &Value) {
        let listener = self.listener.borrow().clone();
        if let Some(listener) = listener {
            listener(key, value);
        }
    }
}

/// Adds a follower. Dead ones are swept only when the list is full, so leaving costs nothing.
fn follow<T>(followers: &Followers<T>, follower: &Rc<T>) {
    let mut followers = followers.borrow_mut();
    if followers.len() == followers.capacity() {
        followers.retain(|follower| follower.strong_count() > 0);
        let alive = followers.len();
        followers.reserve(alive);
    }
    followers.push(Rc::downgrade(follower));
}

/// The living followers. No borrow is held between them.
#[inline]
fn each<T>(followers: &Followers<T>) -> impl Iterator<Item = Rc<T>> {
    (0..)
        .map_while(|index| followers.borrow().get(index).map(Weak::upgrade))
        .flatten()
}
