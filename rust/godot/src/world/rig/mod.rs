//! Skeleton modifiers, animation and sound.

pub(crate) mod animator;
pub(crate) mod bend;
mod collider;
pub(crate) mod compass;
pub(crate) mod mixer;
pub(crate) mod skeleton;
pub(crate) mod skin;
pub(crate) mod sound;

pub(crate) use collider::unbending_height;
