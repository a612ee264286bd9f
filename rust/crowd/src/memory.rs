//! A member's blackboard: a row of slots, some of which the whole crowd shares.

use std::cell::RefCell;

use prowl_tree::blackboard::{Key, Layout, Memory, Slot, Value, WrongType};

use super::SenseKeys;

/// The slots of the [`SenseKeys`] that the tree declares.
#[derive(Clone, Copy, Default)]
pub(super) struct SenseSlots {
    pub target: Option<Slot>,
    pub sees_target: Option<Slot>,
    pub last_seen_position: Option<Slot>,
    pub heard_noise: Option<Slot>,
    pub noise_position: Option<Slot>,
    pub health: Option<Slot>,
}

impl SenseSlots {
    pub fn new(keys: &SenseKeys, layout: &Layout) -> Self {
        let find = |name| layout.find(&Key::new(name));
        Self {
            target: find(&keys.target),
            sees_target: find(&keys.sees_target),
            last_seen_position: find(&keys.last_seen_position),
            heard_noise: find(&keys.heard_noise),
            noise_position: find(&keys.noise_position),
            health: find(&keys.health),
        }
    }
}

pub(super) struct MemberMemory<'a> {
    pub layout: &'a Layout,
    pub own: RefCell<&'a mut [Value]>,
    /// For each slot, the crowd's value if it is shared.
    pub shared: &'a [Option<Value>],
    /// What this member has written to shared slots. The others see that when its turn ends.
    pub pending: RefCell<Vec<(Slot, Value)>>,
}

impl MemberMemory<'_> {
    /// Writes what a sense has found, where the tree has a key of the right type for it.
    #[inline]
    pub fn inform(&self, slot: Option<Slot>, value: impl Into<Value>) {
        if let Some(slot) = slot {
            _ = self.write(slot, value.into());
        }
    }
}

impl Memory for MemberMemory<'_> {
    #[inline]
    fn read(&self, slot: Slot) -> Value {
        let Some(shared) = &self.shared[slot.index()] else {
            return self.own.borrow()[slot.index()].clone();
        };
        let pending = self.pending.borrow();
        let latest = pending.iter().rfind(|(written, _)| *written == slot);
        latest.map_or(shared, |(_, value)| value).clone()
    }

    #[inline]
    fn write(&self, slot: Slot, mut value: Value) -> Result<(), WrongType> {
        self.layout.info(slot).fit(&mut value)?;
        match self.shared[slot.index()] {
            Some(_) => self.pending.borrow_mut().push((slot, value)),
            None => self.own.borrow_mut()[slot.index()] = value,
        }
        Ok(())
    }

    fn read_key(&self, key: &Key) -> Value {
        self.layout
            .find(key)
            .map_or(Value::Unset, |slot| self.read(slot))
    }

    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        self.layout
            .find(key)
            .map_or(Ok(()), |slot| self.write(slot, value))
    }
}
