//! What a visual editor needs of a tree file.

pub mod layout;
