use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::{Board, Key, Layout, Memory, Place, Scalar, Slot, Value, WrongType};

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
pub struct View {
    values: RefCell<SmallVec<[Value; 6]>>,
    /// The floats that ring no alarm, for the first slots that were allowed any. It never grows.
    allowed: RefCell<SmallVec<[(Slot, f64, f64); 2]>>,
    layout: Arc<Layout>,
    board: Rc<Board>,
    alarm: Option<Alarm>,
    follower: OnceCell<Follower>,
}

/// Is told of each new value of a private key.
pub type Follower = Rc<dyn Fn(&Place, &Value)>;

impl View {
    /// Fills the board's unset keys with the layout's defaults, and starts mirroring it.
    pub fn attach(board: &Rc<Board>, layout: &Arc<Layout>, alarm: Option<Alarm>) -> Rc<Self> {
        let defaults = layout.slots().map(|(_, info)| info.default.clone());
        let view = Rc::new(Self {
            values: RefCell::new(defaults.collect()),
            allowed: RefCell::default(),
            layout: layout.clone(),
            board: board.clone(),
            alarm,
            follower: OnceCell::new(),
        });
        let shared = layout.shared_slots().map(|(_, info)| info);
        // A new agent's board needs nothing compared, and nobody told.
        if !board.fill_if_blank(shared.clone()) {
            shared.for_each(|info| board.fill_default(&info.key, &info.default));
            view.refresh();
        }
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
        let shared = self.layout.shared_slots();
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

    /// As [`Value::overwrite`]. A slot that already holds the type needs no check.
    #[inline]
    pub(super) fn overwrite(&self, key: &Key, value: &Value) -> Option<bool> {
        let slot = self.layout.find(key)?;
        let has_changed = value.overwrite(&mut self.values.borrow_mut()[slot.index()])?;
        if has_changed
            && let Some(alarm) = &self.alarm
            && !self.allows(slot, value)
        {
            alarm.ring(slot);
        }
        Some(has_changed)
    }

    #[inline]
    fn allows(&self, slot: Slot, value: &Value) -> bool {
        let &Value::Float(number) = value else {
            return false;
        };
        let allowed = self.allowed.borrow();
        allowed
            .iter()
            .any(|&(own, low, high)| own == slot && (low..=high).contains(&number))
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
            return self.board.set(&info.key, value);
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
        let mut allowed = self.allowed.borrow_mut();
        allowed.retain(|(own, ..)| *own != slot);
        if allowed.len() < allowed.inline_size() {
            allowed.push((slot, low, high));
        }
    }

    #[inline]
    fn allow_nothing(&self) {
        self.allowed.borrow_mut().clear();
    }

    fn read_key(&self, key: &Key) -> Value {
        self.board.get(key)
    }

    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        self.board.set(key, value)
    }
}
