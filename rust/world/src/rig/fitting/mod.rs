//! Fitting a character to its model: where the model stands, how big the body is, where the eyes
//! are, which clip is which, and when the blow lands.
//!
//! All of it is in the body's space, in metres.

mod blow;
mod clips;
mod figure;
mod placement;

pub use blow::blow_share;
pub use clips::{Casting, ClipInfo, Role};
pub use figure::{Figure, Landmark, Rigging};
pub use placement::{Capsule, Placement, Stand};

/// One line of the report: what was chosen, or what could not be found.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What it is about.
    pub topic: &'static str,
    /// Whole sentences.
    pub text: String,
    /// Whether the user may have to see to it.
    pub is_gap: bool,
}

impl Finding {
    /// Something that was chosen, or left as it was.
    pub fn chosen(topic: &'static str, text: impl Into<String>) -> Self {
        Self {
            topic,
            text: text.into(),
            is_gap: false,
        }
    }

    /// Something that could not be found, or must not be changed.
    pub fn gap(topic: &'static str, text: impl Into<String>) -> Self {
        Self {
            is_gap: true,
            ..Self::chosen(topic, text)
        }
    }
}

#[cfg(test)]
mod tests;
