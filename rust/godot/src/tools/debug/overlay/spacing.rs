//! Keeps labels from covering each other on the screen, as those of two storeys would from above.

use godot::prelude::*;

/// The labels placed so far, with y down.
#[derive(Default)]
pub(super) struct Spacing {
    taken: Vec<Rect2>,
}

impl Spacing {
    /// How far down a label must go from where it is `wanted` to be clear of those before it. `None`
    /// if it must move, and may not.
    pub(super) fn make_room(&mut self, wanted: Rect2, may_move: bool) -> Option<f32> {
        let mut place = wanted;
        // They are in order from the top, so one pass clears them all.
        for other in &self.taken {
            if other.intersects_exclude_borders(place) {
                place.position.y = other.end().y;
            }
        }
        (may_move || place == wanted).then_some(())?;
        let is_above = |other: &Rect2| other.position.y < place.position.y;
        self.taken
            .insert(self.taken.partition_point(is_above), place);
        Some(place.position.y - wanted.position.y)
    }
}
