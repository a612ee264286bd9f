use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::{Board, Entry, Key, Layout, Memory, Origin, Place, Scalar, Slot, Value, WrongType};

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
    board: Rc<Board>,
    alarm: Option<Alarm>,
    /// The floats that ring no alarm, for the first slots that were allowed any.
    allowed: [Cell<Allowance>; 2],
    /// Whether the board has left it the only copy of each shared key.
    has_loan: Cell<bool>,
    /// During a loan, where each slot's value came from.
    origins: SmallVec<[Cell<Origin>; 16]>,
    values: RefCell<SmallVec<[Value; 6]>>,
    follower: OnceCell<Follower>,
}

/// A slot, and the least and the most that it may hold.
type Allowance = (Slot, f64, f64);
const NO_ALLOWANCE: Allowance = (Slot(u32::MAX), 0.0, 0.0);

/// Is told of each new value of a private key.
pub type Follower = Rc<dyn Fn(&Place, &Value)>;

impl View {
    /// Fills the board's unset keys with the layout's defaults, and starts mirroring it.
    pub fn attach(board: &Rc<Board>, layout: &Arc<Layout>, alarm: Option<Alarm>) -> Rc<Self> {
        let defaults = layout.slots().map(|(_, info)| info.default.clone());
        let view = Rc::new(Self {
            values: RefCell::new(defaults.collect()),
            allowed: [NO_ALLOWANCE; 2].map(Cell::new),
            has_loan: Cell::new(false),
            origins: smallvec![Cell::new(Origin::Default); layout.slots().len()],
            layout: layout.clone(),
            board: board.clone(),
            alarm,
            follower: OnceCell::new(),
        });
        board.add_view(&view);
        view
    }

    /// The board behind it.
    pub fn board(&self) -> &Rc<Board> {
        &self.board
    }

    /// Has changes of private keys announced, unless they are already.
    pub fn follow_private_keys(&self, follower: Follower) {
        self.follower.get_or_init(|| follower);
    }

    pub(crate) fn follower(&self) -> Option<Follower> {
        self.follower.get().cloned()
    }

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

    pub(super) fn has_loan(&self) -> bool {
        self.has_loan.get()
    }

    /// Begins a loan. A slot that is not among `origins` holds its default.
    pub(super) fn borrow_keys(&self, origins: impl IntoIterator<Item = (Slot, Origin)>) {
        for (slot, origin) in origins {
            self.origins[slot.index()].set(origin);
        }
        self.has_loan.set(true);
    }

    pub(super) fn end_loan(&self) {
        self.has_loan.set(false);
    }

    /// The board's entries that it has borrowed.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Key, Entry)> {
        self.layout.shared_slots().filter_map(|(slot, info)| {
            let (value, origin) = (self.read(slot), self.origins[slot.index()].get());
            (value.is_set()).then(|| (info.key.clone(), Entry { value, origin }))
        })
    }

    /// Writes `key`, which it has borrowed. A flag or a number in place of another needs no check.
    #[inline]
    pub(super) fn write_lent(&self, slot: Slot, key: &Key, value: Value) -> Result<(), WrongType> {
        let Some(has_changed) = value.overwrite(&mut self.values.borrow_mut()[slot.index()]) else {
            return self.replace_lent(slot, key, value);
        };
        self.origins[slot.index()].set(Origin::Written);
        if has_changed {
            if let Some(alarm) = self.alarm.as_ref().filter(|_| !self.allows(slot, &value)) {
                alarm.ring(slot);
            }
            self.board.notify(key, &value);
        }
        // It owns nothing, and dropping it would cost a call.
        std::mem::forget(value);
        Ok(())
    }

    #[inline(never)]
    fn replace_lent(&self, slot: Slot, key: &Key, mut value: Value) -> Result<(), WrongType> {
        self.layout.info(slot).fit(&mut value)?;
        self.origins[slot.index()].set(Origin::Written);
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
        let mut allowed = self.allowed.iter().map(Cell::get);
        allowed.any(|(own, low, high)| own == slot && (low..=high).contains(&number))
    }

    #[inline]
    fn store(&self, slot: Slot, value: Value) {
        // Dropping the old value may run a script, so it outlives the borrow.
        let _old = std::mem::replace(&mut self.values.borrow_mut()[slot.index()], value);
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
        self.values.borrow()[slot.index()].clone()
    }

    #[inline]
    fn peek(&self, slot: Slot) -> Scalar {
        self.values.borrow()[slot.index()].scalar()
    }

    fn write(&self, slot: Slot, mut value: Value) -> Result<(), WrongType> {
        let info = self.layout.info(slot);
        if info.is_shared {
            return match self.has_loan() {
                true => self.write_lent(slot, &info.key, value),
                false => self.board.set(&info.key, value),
            };
        }
        info.fit(&mut value)?;
        let is_news = self.follower.get().is_some() && self.read(slot) != value;
        self.store(slot, value);
        if is_news {
            self.announce(&Place::Private(0, slot), &self.read(slot));
        }
        Ok(())
    }

    fn announce(&self, place: &Place, value: &Value) {
        self.follower.get().inspect(|tell| tell(place, value));
    }

    fn allow(&self, slot: Slot, low: f64, high: f64) {
        let place_of = |slot| self.allowed.iter().find(|place| place.get().0 == slot);
        if let Some(place) = place_of(slot).or_else(|| place_of(NO_ALLOWANCE.0)) {
            place.set((slot, low, high));
        }
    }

    #[inline]
    fn allow_nothing(&self) {
        (self.allowed.iter()).for_each(|place| place.set(NO_ALLOWANCE));
    }

    fn read_key(&self, key: &Key) -> Value {
        self.board.get(key)
    }

    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        self.board.set(key, value)
    }
}
