//! Skeleton modifiers, animation and sound.

mod animator;
mod bend;
mod collider;
mod gaits;
mod head_look;
mod mixer;
mod scene;
mod skeleton;
mod skin;
mod sound;
mod stage;
