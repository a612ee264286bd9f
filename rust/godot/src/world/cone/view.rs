//! Measuring what one pair of eyes sees of the ground, and drawing that.

use prowl_world::senses::{Cone, POINT_HEIGHTS, Spoke, Vision, fill_of, rims_of};

use crate::engine::drawing::Drawing;
use crate::engine::prelude::*;
use crate::world::senses::Eyes;

/// Metres below the eyes within which a floor is looked for.
const DEEPEST: f32 = 30.0;
/// Metres above the floor at which it is drawn, clear of the floor itself.
const LIFT: f32 = 0.04;
/// The most metres for which it is drawn.
const FARTHEST: f32 = 1000.0;
/// How opaque it is at the end of its range, and where darkness would hide the target, against its start.
const FAR_OPACITY: f32 = 0.45;
const DARK_OPACITY: f32 = 0.3;
/// How opaque its edge is, against its start.
const EDGE_OPACITY: f32 = 2.5;

/// A cone's colours, by how aware its eyes are of a target.
#[derive(Clone, Copy)]
pub(crate) struct Palette {
    pub calm: Color,
    pub wary: Color,
    pub alert: Color,
}

impl Palette {
    pub const USUAL: Self = Self {
        calm: Color::from_rgba(0.45, 0.75, 1.0, 0.3),
        wary: Color::from_rgba(1.0, 0.85, 0.3, 0.35),
        alert: Color::from_rgba(1.0, 0.3, 0.25, 0.4),
    };

    pub fn colour_for(&self, eyes: &Eyes) -> Color {
        let sight = eyes.sight();
        let awareness = sight.strongest().map_or(0.0, |contact| contact.awareness);
        match sight.focus() {
            Some(_) => self.alert,
            // A glimpse must show at once.
            None => self.calm.lerp(self.wary, (2.0 * awareness).min(1.0).into()),
        }
    }
}

/// The ground on which one pair of eyes would see a person who is well lit.
pub(crate) struct View {
    /// On the floor, below the eyes.
    centre: Vec3,
    vision: Vision,
    spokes: Vec<Spoke>,
}

impl View {
    /// It casts rays, and runs no script.
    pub fn of(eyes: &Eyes) -> Option<Self> {
        let sensor = eyes.node().filter(Spatial::can_be_probed)?;
        let (eye, mut vision, mut rays) = (eyes.eye()?, eyes.vision(), eyes.rays()?);
        if eyes.sight().focus().is_some() {
            vision.range = vision.reach();
        }
        vision.range = vision.range.min(FARTHEST);
        let targets = eyes.targets_within(vision.range);
        let (centre, rises) = match sensor {
            Spatial::Two(_) => (eye.position, [0.0; 2]),
            Spatial::Three(_) => {
                let below = eye.position - Vec3::Y * DEEPEST;
                let floor =
                    Some(rays.reach(eye.position, below, &targets)).filter(|&it| it != below);
                let [head, _, knees] = POINT_HEIGHTS;
                let floor = floor.unwrap_or(eye.position - Vec3::Y * head);
                let rises = [head, knees].map(|height| floor.y + height - eye.position.y);
                (floor + Vec3::Y * LIFT, rises)
            }
        };
        let spokes =
            Cone { vision, eye, rises }.spokes(|to| rays.reach(eye.position, to, &targets));
        Some(Self {
            centre,
            vision,
            spokes,
        })
    }

    /// Its edges, as closed rings.
    pub fn rims(&self) -> impl Iterator<Item = Vec<Vec3>> {
        let placed = |rim: Vec<Vec3>| rim.into_iter().map(|at| self.centre + at).collect();
        rims_of(&self.spokes).into_iter().map(placed)
    }

    /// It is faint beyond where a target of this `visibility` would be seen. `edge` is in metres.
    pub fn draw(&self, colour: Color, edge: f32, visibility: f32, drawing: &mut Drawing) {
        let vision = &self.vision;
        let clear = vision.range_in(visibility).max(vision.touch_range);
        for (from, to, opacity) in [(0.0, clear, 1.0), (clear, f32::INFINITY, DARK_OPACITY)] {
            let shaded = |at: Vec3| {
                let farness = (at.length() / vision.range).min(1.0);
                let opacity = opacity * (1.0 + (FAR_OPACITY - 1.0) * farness);
                (self.centre + at, colour.with_alpha(colour.a * opacity))
            };
            fill_of(&self.spokes, from, to).for_each(|corners| drawing.shaded(corners.map(shaded)));
        }
        let ink = colour.with_alpha((colour.a * EDGE_OPACITY).min(1.0));
        for rim in self.rims().filter(|_| edge > 0.0) {
            drawing.outline(&rim, edge, ink);
        }
    }
}
