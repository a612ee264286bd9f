use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::slots::Slots;
use super::{Board, Entry, Key, Layout, Memory, Origin, Place, Scalar, Slot, Value, WrongType};
use crate::rare::Rare;

/// One mask of changed slots for each agent, side by side so that a scheduler scans them quickly.
pub type AlarmPanel = Rc<RefCell<Vec<u64>>>;

/// Where a view notes which of its slots changed.
#[derive(Clone)]
pub struct Alarm {
    pub(crate) panel: AlarmPanel,
    pub(crate) index: usize,
}

impl Alarm {
    #[inline]
    fn ring(&self, slot: Slot) {
        self.panel.borrow_mut()[self.index] |= slot.bit();
    }
}

/// A tree's window on a [`Board`], which keeps it current for as long as it lives.
// In this order, the usual write reads only the start, and its own slot.
#[repr(C)]
pub struct View {
    layout: Arc<Layout>,
    /// Whether the board has left it the only copy of each shared key.
    has_loan: Cell<bool>,
    /// During a loan, whether the board must hear of changes.
    has_listener: Cell<bool>,
    /// The first slots that were allowed to drift.
    drifting: [Cell<u32>; 2],
    /// For each of `drifting`, the least and the most that ring no alarm.
    allowed: [Cell<(f64, f64)>; 2],
    /// Their origins count only during a loan.
    slots: RefCell<Slots>,
    alarm: Option<Alarm>,
    board: Rc<Board>,
    follower: Rare<OnceCell<Follower>>,
}

const NO_SLOT: u32 = u32::MAX;

/// Is told of each new value of a private key.
pub type Follower = Rc<dyn Fn(&Place, &Value)>;

impl View {
    /// Fills the board's unset keys with the layout's defaults, and starts mirroring it.
    pub fn attach(board: &Rc<Board>, layout: &Arc<Layout>, alarm: Option<Alarm>) -> Rc<Self> {
        let view = Rc::new(Self {
            slots: RefCell::new(Slots::new(layout)),
            drifting: [NO_SLOT; 2].map(Cell::new),
            allowed: Default::default(),
            has_listener: Cell::new(false),
            has_loan: Cell::new(false),
            layout: layout.clone(),
            board: board.clone(),
            alarm,
            follower: Rare::default(),
        });
        board.add_view(&view);
        view
    }

    /// The board behind it.
    pub fn board(&self) -> &Rc<Board> {
        &self.board
    }

    /// Reads what a tick would read first, and so starts to bring that into the cache.
    #[inline]
    pub fn preload(&self) {
        let is_set = |slot| self.slots.borrow().get(Slot(slot)).0.is_set();
        std::hint::black_box((self.has_loan(), is_set(2), is_set(4)));
    }

    /// Has changes of private keys announced, unless they are already.
    pub fn follow_private_keys(&self, follower: Follower) {
        self.follower.get_or_init(|| follower);
    }

    pub(crate) fn follower(&self) -> Option<Follower> {
        self.follower.peek()?.get().cloned()
    }

    #[inline]
    pub(super) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Values that were on the board first and do not fit. The tree reads them as unset.
    pub fn misfits(&self) -> impl Iterator<Item = WrongType> {
        let shared = self.layout.shared_slots().filter(|_| !self.has_loan());
        shared.filter_map(|(_, info)| info.fit(&mut self.board.get(&info.key)).err())
    }

    pub(super) fn refresh(&self) {
        for (_, info) in self.layout.shared_slots() {
            self.show(&info.key, &self.board.get(&info.key));
        }
    }

    #[inline]
    pub(super) fn fit(&self, key: &Key, value: &mut Value) -> Result<(), WrongType> {
        self.layout
            .find(key)
            .map_or(Ok(()), |slot| self.layout.info(slot).fit(value))
    }

    #[inline]
    pub(super) fn show(&self, key: &Key, value: &Value) {
        if let Some(slot) = self.layout.find(key) {
            let mut value = value.clone();
            let fits = self.layout.info(slot).value_type.fit(&mut value);
            self.store(slot, if fits { value } else { Value::Unset });
        }
    }

    #[inline]
    pub(super) fn has_loan(&self) -> bool {
        self.has_loan.get()
    }

    /// Begins a loan. A slot that is not among `origins` holds its default.
    pub(super) fn borrow_keys(&self, origins: impl IntoIterator<Item = (Slot, Origin)>) {
        for (slot, origin) in origins {
            *self.slots.borrow_mut().get_mut(slot).1 = origin;
        }
        self.has_loan.set(true);
        self.note_listener();
    }

    pub(super) fn note_listener(&self) {
        self.has_listener.set(self.board.has_listener());
    }

    pub(super) fn end_loan(&self) {
        self.has_loan.set(false);
    }

    /// The board's entries that it has borrowed.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.layout.shared_slots().filter_map(|(slot, info)| {
            let (value, origin) = (self.read(slot), self.slots.borrow().get(slot).1);
            (value.is_set()).then(|| (info.key.clone(), Entry { value, origin }))
        })
    }

    /// Writes `key`, which it has borrowed. A flag or a number in place of another needs no check.
    #[inline(always)]
    pub(super) fn write_lent(&self, slot: Slot, key: &Key, value: &Value) -> Result<(), WrongType> {
        let mut slots = self.slots.borrow_mut();
        let (old, origin) = slots.get_mut(slot);
        let Some(has_changed) = value.overwrite(old) else {
            drop(slots);
            return self.replace_lent(slot, key, value);
        };
        *origin = Origin::Written;
        drop(slots);
        if has_changed {
            if !self.allows(slot, value)
                && let Some(alarm) = &self.alarm
            {
                alarm.ring(slot);
            }
            if self.has_listener.get() {
                self.board.notify(key, value);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn replace_lent(&self, slot: Slot, key: &Key, value: &Value) -> Result<(), WrongType> {
        let mut value = value.clone();
        self.layout.info(slot).fit(&mut value)?;
        *self.slots.borrow_mut().get_mut(slot).1 = Origin::Written;
        // Dropping the old value may run a script, so it outlives the news.
        let old = self.read(slot);
        if old != value {
            self.store(slot, value.clone());
            self.board.notify(key, &value);
        }
        Ok(())
    }

    #[inline]
    fn allows(&self, slot: Slot, value: &Value) -> bool {
        let &Value::Float(number) = value else {
            return false;
        };
        self.drifting.iter().zip(&self.allowed).any(|(own, range)| {
            let ((low, high), own) = (range.get(), own.get());
            own == slot.0 && (low..=high).contains(&number)
        })
    }

    #[inline]
    fn store(&self, slot: Slot, value: Value) {
        // Dropping the old value may run a script, so it outlives the borrow.
        let _old = std::mem::replace(self.slots.borrow_mut().get_mut(slot).0, value);
        if let Some(alarm) = &self.alarm {
            alarm.ring(slot);
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        if self.has_loan() && Rc::strong_count(&self.board) > 1 {
            self.board.take_back(self);
        }
    }
}

impl Memory for View {
    #[inline]
    fn read(&self, slot: Slot) -> Value {
        self.slots.borrow().get(slot).0.clone()
    }

    #[inline]
    fn peek(&self, slot: Slot) -> Scalar {
        self.slots.borrow().get(slot).0.scalar()
    }

    fn write(&self, slot: Slot, mut value: Value) -> Result<(), WrongType> {
        let info = self.layout.info(slot);
        if info.is_shared {
            return match self.has_loan() {
                true => self.write_lent(slot, &info.key, &value),
                false => self.board.set(&info.key, value),
            };
        }
        info.fit(&mut value)?;
        let is_news = self.follower.peek().is_some() && self.read(slot) != value;
        self.store(slot, value);
        if is_news {
            self.announce(&Place::Private(0, slot), &self.read(slot));
        }
        Ok(())
    }

    fn announce(&self, place: &Place, value: &Value) {
        self.follower().inspect(|tell| tell(place, value));
    }

    fn allow(&self, slot: Slot, low: f64, high: f64) {
        let place_of = |slot| self.drifting.iter().position(|own| own.get() == slot);
        if let Some(place) = place_of(slot.0).or_else(|| place_of(NO_SLOT)) {
            self.drifting[place].set(slot.0);
            self.allowed[place].set((low, high));
        }
    }

    #[inline]
    fn allow_nothing(&self) {
        self.drifting.iter().for_each(|own| own.set(NO_SLOT));
    }

    fn read_key(&self, key: &Key) -> Value {
        self.board.get(key)
    }

    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        self.board.set(key, value)
    }
}
