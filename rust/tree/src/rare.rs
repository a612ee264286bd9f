//! Fields that few agents use.

use std::cell::OnceCell;
use std::ops::{Deref, DerefMut};

/// A `T` that takes one word until it is first used. Reading it counts as a use, unless by [`Self::peek`].
#[derive(Default)]
pub struct Rare<T>(OnceCell<Box<T>>);

impl<T> Rare<T> {
    /// Its value, if it has been used.
    #[inline]
    pub fn peek(&self) -> Option<&T> {
        self.0.get().map(Box::as_ref)
    }
}

impl<T: Default> Deref for Rare<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.get_or_init(Box::default)
    }
}

impl<T: Default> DerefMut for Rare<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_init(Box::default);
        self.0.get_mut().expect("it has just been made")
    }
}
