//! What agents know: values under keys.
//!
//! A [`Board`] holds the values. A tree reads them through a [`View`], which mirrors the keys of
//! its [`Layout`] in numbered slots, so that a tick never looks up a name.

mod board;
mod components;
mod key;
mod layout;
mod slots;
mod units;
mod value;
mod view;
mod writer;

pub use board::{Board, Entry, Origin};
pub use components::Components;
pub use key::{Key, KeyMap};
pub use layout::{Layout, Place, Slot, SlotInfo, WrongType};
pub use units::Units;
pub use value::{NodeRef, Opaque, Scalar, Text, Value, ValueType};
pub use view::{Alarm, AlarmPanel, Follower, View};
pub use writer::{CachedKey, Destination, Writer};

/// The values of one agent's slots.
pub trait Memory {
    /// The value in `slot`.
    fn read(&self, slot: Slot) -> Value;

    /// The value in `slot` if it is a flag or a float. It is quicker, as it clones nothing.
    #[inline]
    fn peek(&self, slot: Slot) -> Scalar {
        self.read(slot).scalar()
    }

    /// Stores a value. [`Value::Unset`] erases.
    fn write(&self, slot: Slot, value: Value) -> Result<(), WrongType>;

    /// A change of the float in `slot` matters to nobody while it stays from `low` to `high`.
    fn allow(&self, _slot: Slot, _low: f64, _high: f64) {}

    /// Takes back all that [`allow`](Self::allow) said.
    fn allow_nothing(&self) {}

    /// Tells whoever follows the agent's private keys that one has changed.
    #[doc(hidden)]
    fn announce(&self, _place: &Place, _value: &Value) {}

    /// The units of a key that the caller of a subtree, which is chosen at run time, has declared.
    #[doc(hidden)]
    fn callers_units(&self, _slot: Slot) -> Option<Units> {
        None
    }

    /// Reads by name, for a subtree that is chosen at run time.
    fn read_key(&self, key: &Key) -> Value;

    /// Writes by name, for a subtree that is chosen at run time.
    fn write_key(&self, key: &Key, value: Value) -> Result<(), WrongType>;
}

#[cfg(test)]
mod tests;
