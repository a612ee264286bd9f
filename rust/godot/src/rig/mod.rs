//! Skeleton modifiers, animation and sound.

mod animator;
mod bend;
mod collider;
mod head_look;
mod mixer;
mod presentation;
mod skeleton;
mod skin;
mod sound;

pub(crate) use collider::unbending_height;
