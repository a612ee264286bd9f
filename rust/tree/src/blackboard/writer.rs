//! Writing to many boards on every frame. Such a write's time goes in waiting for memory, so these
//! remember the way to the value.

use std::cell::Cell;
use std::ops::Deref;
use std::rc::{Rc, Weak};

use super::{Board, Key, Layout, Slot, Value, View, WrongType};

/// A key that remembers its slot in the last tree that it was written for.
pub struct CachedKey {
    key: Key,
    /// The serial number of that tree's layout, and what it answered.
    last: Cell<(u64, Option<Slot>)>,
}

impl CachedKey {
    /// The key of that name.
    pub fn new(name: &str) -> Self {
        Self {
            key: Key::new(name),
            last: Cell::new((u64::MAX, None)),
        }
    }

    #[inline]
    fn slot_in(&self, layout: &Layout) -> Option<Slot> {
        if self.last.get().0 != layout.serial() {
            self.look_up(layout);
        }
        self.last.get().1
    }

    #[cold]
    fn look_up(&self, layout: &Layout) {
        self.last.set((layout.serial(), layout.find(self)));
    }
}

impl Deref for CachedKey {
    type Target = Key;

    #[inline]
    fn deref(&self) -> &Key {
        &self.key
    }
}

/// A board, and the view that it was last seen to have lent its keys to.
pub struct Writer {
    board: Rc<Board>,
    borrower: Weak<View>,
}

/// Where a write goes. Use it at once.
pub enum Destination {
    /// To the only copy of the key.
    Lent(Rc<View>, Slot),
    /// To a board, which knows what else to do.
    Board(Rc<Board>),
}

impl Writer {
    /// One for `board`.
    pub fn new(board: Rc<Board>) -> Self {
        let borrower = Weak::new();
        Self { board, borrower }
    }

    /// What it writes to.
    #[inline]
    pub fn board(&self) -> &Rc<Board> {
        &self.board
    }

    /// Where `key` is. The write is apart, as its listeners may use whatever holds this.
    #[inline(always)]
    pub fn find(&mut self, key: &CachedKey) -> Destination {
        match self.borrower.upgrade() {
            Some(view) if view.has_loan() => match key.slot_in(view.layout()) {
                Some(slot) => Destination::Lent(view, slot),
                None => Destination::Board(self.board.clone()),
            },
            _ => Destination::Board(self.renew()),
        }
    }

    #[inline(never)]
    fn renew(&mut self) -> Rc<Board> {
        self.borrower = self.board.borrower();
        self.board.clone()
    }
}

impl Destination {
    /// As [`Board::set`], for the key that it was found for. A value that has just been made is slow to move.
    #[inline(always)]
    pub fn set(self, key: &Key, value: &Value) -> Result<(), WrongType> {
        match self {
            Self::Lent(view, slot) => view.write_lent(slot, key, value),
            Self::Board(board) => board.set(key, value.clone()),
        }
    }
}
