//! What is worked out about a node when its tree is compiled.

use std::ops::{Deref, DerefMut};

use super::{Builder, Field};
use crate::declare::{FieldKind, FieldSpec};
use crate::syntax::Item;

/// What is known about a node before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// False if it never succeeds.
    pub may_succeed: bool,
    /// False if it never fails.
    pub may_fail: bool,
    /// Whether it is made of conditions alone, so that it can be rechecked.
    pub is_condition: bool,
}

impl Traits {
    /// An action that may end either way.
    pub const ACTION: Self = Self::action(true, true);
    /// A condition that may answer either way.
    pub const CONDITION: Self = Self {
        is_condition: true,
        ..Self::ACTION
    };

    /// An action that may end in these ways.
    pub const fn action(may_succeed: bool, may_fail: bool) -> Self {
        Self {
            may_succeed,
            may_fail,
            is_condition: false,
        }
    }

    /// A condition whose answer may be known.
    pub fn condition(answer: Option<bool>) -> Self {
        Self {
            may_succeed: answer != Some(false),
            may_fail: answer != Some(true),
            is_condition: true,
        }
    }

    /// With success and failure swapped.
    pub fn inverted(self) -> Self {
        Self {
            may_succeed: self.may_fail,
            may_fail: self.may_succeed,
            ..self
        }
    }
}

/// Something that a node's `analyse` works out, the same for every agent.
#[derive(Clone, Debug)]
pub struct Analysed<T>(T);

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

impl<T: Default> Field for Analysed<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(_: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        Self(T::default())
    }
}
