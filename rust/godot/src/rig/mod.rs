//! Skeleton modifiers, animation and sound.
