//! What the overlay draws of light and clues.

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::clues::ClueSensor;
use crate::world::senses::meters_near;

const CLUE: Color = Color::from_rgb(0.3, 0.95, 0.9);
const LIGHT: Color = Color::from_rgb(1.0, 0.95, 0.7);

/// A ring for each clue that waits, and a line to the one that comes first.
pub(super) fn waiting(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let sensor = component::<ClueSensor>(&agent.node(), Among::Children)?;
    let sensor = sensor.bind();
    for open in sensor.curiosity().open() {
        let at = open.clue.position;
        let text = format!("{} {:.0}%", open.clue.kind, open.interest * 100.0);
        sketch.ring(at, 0.5, 0.08, CLUE);
        sketch.label(at + Vec3::Y * 0.9, text, CLUE);
    }
    let first = sensor.curiosity().current()?.clue.position;
    sketch.ribbon(&[agent.origin(), first], 0.04, CLUE);
    Some(())
}

/// The level of each meter in the world of `overlay`, and where its torches' beams fall.
pub(super) fn light(overlay: &Spatial, sketch: &mut Sketch) {
    for meter in meters_near(overlay) {
        let meter = meter.bind();
        if let Some(body) = meter.body() {
            let text = format!("light {:.0}%", meter.level() * 100.0);
            sketch.label(body.origin(), text, LIGHT);
        }
        for patch in meter.patches() {
            sketch.ring(patch, 0.15, 0.05, LIGHT);
        }
    }
}
