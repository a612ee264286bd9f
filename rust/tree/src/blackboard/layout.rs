use std::sync::atomic::{AtomicU64, Ordering};

use super::{Key, KeyMap, Value, ValueType};

/// The number of a key within a [`Layout`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slot(pub(crate) u32);

impl Slot {
    /// Its position in [`Layout::slots`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Its bit in a mask of changed slots. Slots 64 apart share one, which only costs a needless wake.
    #[inline]
    pub fn bit(self) -> u64 {
        1 << (self.0 % 64)
    }
}

/// Where one agent keeps a value, whatever its name in a subtree.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// On its blackboard.
    Board(Key),
    /// In a slot of its own tree, which has the number 0, or of one that it chose at run time.
    Private(u64, Slot),
}

/// One declared key.
#[derive(Clone, Debug)]
pub struct SlotInfo {
    /// Its name. Empty for a node's scratch space.
    pub key: Key,
    /// What it may hold.
    pub value_type: ValueType,
    /// Its value until something is written.
    pub default: Value,
    /// Whether it lives on the blackboard. Otherwise it is private to one agent's tree.
    pub is_shared: bool,
}

impl SlotInfo {
    /// Makes `value` fit this key, or says why it cannot.
    #[inline]
    pub fn fit(&self, value: &mut Value) -> Result<(), WrongType> {
        if self.value_type.fit(value) {
            return Ok(());
        }
        Err(WrongType {
            key: self.key.clone(),
            expected: self.value_type,
            found: value.clone(),
        })
    }
}

/// A value that does not fit its key.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("key \"{key}\" holds {expected} values, so it cannot take {found}")]
pub struct WrongType {
    key: Key,
    expected: ValueType,
    found: Value,
}

/// The keys of a tree and its subtrees.
#[derive(Debug)]
pub struct Layout {
    slots: Vec<SlotInfo>,
    shared: KeyMap<Slot>,
    serial: u64,
}

impl Default for Layout {
    fn default() -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self {
            slots: Vec::new(),
            shared: KeyMap::default(),
            serial: MADE.fetch_add(1, Ordering::Relaxed),
        }
    }
}

impl Layout {
    /// A number that no other has had. Its address may have been another's.
    #[inline]
    pub(super) fn serial(&self) -> u64 {
        self.serial
    }

    pub(crate) fn add(&mut self, info: SlotInfo) -> Slot {
        let slot = Slot(self.slots.len() as u32);
        if info.is_shared {
            self.shared.insert(info.key.clone(), slot);
        }
        self.slots.push(info);
        slot
    }

    pub(crate) fn info_mut(&mut self, slot: Slot) -> &mut SlotInfo {
        &mut self.slots[slot.index()]
    }

    /// The slot of a key that lives on the blackboard.
    #[inline]
    pub fn find(&self, key: &Key) -> Option<Slot> {
        self.shared.get(key).copied()
    }

    /// What is declared in `slot`.
    #[inline]
    pub fn info(&self, slot: Slot) -> &SlotInfo {
        &self.slots[slot.index()]
    }

    /// Every slot, in order of declaration.
    pub fn slots(&self) -> impl ExactSizeIterator<Item = (Slot, &SlotInfo)> + Clone {
        (0..self.slots.len() as u32).map(Slot).zip(&self.slots)
    }

    /// Those whose keys live on the blackboard.
    pub fn shared_slots(&self) -> impl Iterator<Item = (Slot, &SlotInfo)> + Clone {
        self.slots().filter(|(_, info)| info.is_shared)
    }
}
