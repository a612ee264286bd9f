//! What a node remembers for each agent. All of it is saved and loaded with the agent.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::{Field, FieldKind, FieldSpec};
use crate::blackboard::{Slot, ValueType};
use crate::compile::Builder;
use crate::syntax::Item;

/// A type that fits in 64 bits. State starts as zero bits.
pub trait Word: Copy {
    /// Its bits.
    fn to_word(self) -> u64;
    /// The value of any bits, since a save may hold any.
    fn from_word(word: u64) -> Self;
}

macro_rules! word {
    ($($type:ty: $to:expr, $from:expr;)*) => {$(
        impl Word for $type {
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
pub struct Local<T>(pub(crate) u32, PhantomData<T>);

impl<T: Word> Field for Local<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        Self(builder.reserve_words(1), PhantomData)
    }
}

/// A [`Local`] for each child. Declare it after the children.
#[derive(Clone, Copy, Debug)]
pub struct PerChild<T> {
    first: Local<T>,
}

impl<T> PerChild<T> {
    /// The one for the child at `index`, which must exist.
    pub fn at(&self, index: usize) -> Local<T> {
        Local(self.first.0 + index as u32, PhantomData)
    }
}

impl<T: Word> Field for PerChild<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        Self {
            first: Local(builder.reserve_words(builder.child_count()), PhantomData),
        }
    }
}

/// Room for any one value, such as a position, a node or an array. It starts unset.
#[derive(Clone, Copy, Debug)]
pub struct Scratch(pub(crate) Slot);

impl Field for Scratch {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        Self(builder.private_slot("", ValueType::Any, Default::default()))
    }
}

/// Something that [`Behaviour::analyse`](crate::runtime::Behaviour::analyse) works out, the same for every agent.
#[derive(Clone, Debug)]
pub struct Analysed<T>(T);

impl<T: Default> Field for Analysed<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(_: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        Self(T::default())
    }
}

impl<T> Deref for Analysed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Analysed<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
