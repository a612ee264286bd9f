//! Skeleton modifiers, animation and sound.

pub(crate) mod animator;
mod bend;
mod collider;
mod head_look;
pub(crate) mod mixer;
mod skeleton;
mod skin;
pub(crate) mod sound;

pub(crate) use collider::unbending_height;
