//! What a node remembers for each agent. All of it is saved and loaded with the agent.

use std::marker::PhantomData;

use crate::blackboard::Slot;

/// A type that fits in 64 bits. State starts as zero bits.
pub trait Word: Copy {
    /// Whether its bits are those of an `f64`, which a save shows as one.
    const IS_FLOAT: bool;
    /// Its bits.
    fn to_word(self) -> u64;
    /// The value of any bits, since a save may hold any.
    fn from_word(word: u64) -> Self;
}

macro_rules! word {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Word for $type {
            const IS_FLOAT: bool = matches!(stringify!($type).as_bytes(), b"f64");

            #[inline]
            fn to_word(self) -> u64 {
                $to(self)
            }

            #[inline]
            fn from_word(word: u64) -> Self {
                $from(word)
            }
        }
    )*};
}

word! {
    u64: u64::from, u64::from;
    i64: i64::cast_unsigned, u64::cast_signed;
    f64: f64::to_bits, f64::from_bits;
    f32: |number: f32| u64::from(number.to_bits()), |word| f32::from_bits(word as u32);
    bool: u64::from, |word| word != 0;
    usize: |index| index as u64, |word| word as usize;
    Option<bool>: |answer: Option<bool>| answer.map_or(0, |truth| 1 + u64::from(truth)), |word| (word != 0).then_some(word == 2);
}

/// One number or flag. It starts at zero and keeps its value between runs of the node.
#[derive(Clone, Copy, Debug)]
pub struct Local<T>(pub(crate) u32, pub(crate) PhantomData<T>);

/// A [`Local`] for each child. Declare it after the children.
#[derive(Clone, Copy, Debug)]
pub struct PerChild<T> {
    pub(crate) first: Local<T>,
}

impl<T> PerChild<T> {
    /// The one for the child at `index`, which must exist.
    pub fn at(&self, index: usize) -> Local<T> {
        Local(self.first.0 + index as u32, PhantomData)
    }
}

/// Room for any one value, such as a position, a node or an array. It starts unset.
#[derive(Clone, Copy, Debug)]
pub struct Scratch(pub(crate) Slot);
