//! What the overlay draws of places.

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::places::{AnyPlace, PLACES};
use crate::world::roster::members_of;

const FREE: Color = Color::from_rgb(0.3, 0.9, 0.9);
const TAKEN: Color = Color::from_rgb(1.0, 0.85, 0.3);
const SHUT: Color = Color::from_rgb(0.6, 0.6, 0.65);

/// Each slot in the world of `viewer`, with the way that it faces and a line to whoever has it.
pub(super) fn places(viewer: &Spatial, sketch: &mut Sketch) {
    for node in members_of(viewer, &PLACES.into()) {
        let Some(place) = AnyPlace::with_id(node.id()) else {
            continue;
        };
        let (is_open, remark) = match &place {
            AnyPlace::Usable(place) if !place.bind().enabled => {
                (false, Some("disabled".to_owned()))
            }
            AnyPlace::Usable(place) if place.bind().is_resting() => {
                (false, Some("resting".to_owned()))
            }
            AnyPlace::Usable(_) => (true, None),
            AnyPlace::Hiding(place) => {
                let hider = place.bind().occupant();
                (
                    true,
                    hider.map(|hider| format!("hides {}", hider.node().get_name())),
                )
            }
        };
        for (number, slot) in place.slots().into_iter().enumerate() {
            let holder = place.holder_of(number).and_then(Spatial::present);
            let colour = match (&holder, is_open) {
                (Some(_), _) => TAKEN,
                (None, true) => FREE,
                (None, false) => SHUT,
            };
            let at = slot.position;
            sketch.ring(at, 0.3, 0.06, colour);
            sketch.ribbon(&[at, at + slot.facing * 0.55], 0.06, colour);
            if let Some(holder) = holder {
                sketch.ribbon(&[holder.origin(), at], 0.04, TAKEN);
            }
        }
        if let Some(remark) = remark {
            let text = format!("{}: {remark}", node.node().get_name());
            sketch.label(node.origin() + Vec3::Y, text, FREE.with_alpha(0.9));
        }
    }
}
