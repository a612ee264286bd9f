//! Flat shapes and labels that show through walls.

use std::ops::{Deref, DerefMut};

use super::labels::{Note, show_labels};
use crate::engine::drawing::Drawing;
use crate::engine::prelude::*;

/// What is to be drawn, in global metres.
#[derive(Default)]
pub(super) struct Sketch {
    drawing: Drawing,
    labels: Vec<Note>,
    /// Small labels that mean nothing away from their points, the most wanted first.
    tags: Vec<Note>,
}

impl Deref for Sketch {
    type Target = Drawing;

    fn deref(&self) -> &Drawing {
        &self.drawing
    }
}

impl DerefMut for Sketch {
    fn deref_mut(&mut self) -> &mut Drawing {
        &mut self.drawing
    }
}

impl Sketch {
    pub(super) fn label(&mut self, at: Vec3, text: String, colour: Color) {
        let note = Note {
            at,
            text,
            colour,
            is_tag: false,
        };
        self.labels.extend(at.is_finite().then_some(note));
    }

    /// Unlike a label, it is left out if it would cover another.
    pub(super) fn tag(&mut self, at: Vec3, text: String, colour: Color) {
        let note = Note {
            at,
            text,
            colour,
            is_tag: true,
        };
        self.tags.extend(at.is_finite().then_some(note));
    }

    /// Replaces what `canvas` shows.
    pub(super) fn show_on(mut self, canvas: &Spatial) {
        self.drawing.show_on(canvas);
        // The faintest give way, and of equals the first drawn: an agent's caption comes last.
        (self.labels).sort_by(|a, b| a.colour.a.total_cmp(&b.colour.a));
        self.labels.reverse();
        self.labels.append(&mut self.tags);
        show_labels(canvas, &self.labels);
    }
}
