//! The light of a 2D level: lamps that are pictures, and the outlines that shade them.

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::occlusion::crossing;

/// Samples along each side of a picture, by which its aim is judged.
const SAMPLES: u32 = 16;
/// How much of a picture's light must go one way for it to be a beam. An even half disc has 0.64.
const BEAMED: f32 = 0.7;

/// How bright each cell of a lamp's picture is, from 0 to 1.
#[derive(Debug, PartialEq)]
pub struct Picture {
    size: UVec2,
    /// Row by row.
    cells: Vec<f32>,
}

impl Picture {
    /// `brightness` is asked for the middle of each cell, in a picture that goes from 0 to 1.
    pub fn new(size: UVec2, brightness: impl FnMut(Vec2) -> f32) -> Self {
        let cells = middles(size).map(brightness).collect();
        Self { size, cells }
    }

    /// One that fades evenly from its middle to its rim.
    pub fn round() -> Self {
        let fade = |at: Vec2| (1.0 - 2.0 * at.distance(Vec2::splat(0.5))).max(0.0);
        Self::new(UVec2::splat(32), fade)
    }

    fn at(&self, point: Vec2) -> f32 {
        if !(point.cmpge(Vec2::ZERO).all() && point.cmplt(Vec2::ONE).all()) {
            return 0.0;
        }
        let cell = (point * self.size.as_vec2()).as_uvec2();
        let index = (cell.y * self.size.x + cell.x) as usize;
        self.cells.get(index).copied().unwrap_or(0.0)
    }
}

fn middles(size: UVec2) -> impl Iterator<Item = Vec2> {
    let cells = (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
    cells.map(move |cell| (cell.as_vec2() + 0.5) / size.as_vec2())
}

/// A picture that is laid on the ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Glow {
    /// Lamps share it.
    pub picture: Arc<Picture>,
    /// From the picture, which goes from 0 to 1, to the ground's `(x, z)`.
    pub placed: Affine2,
}

impl Glow {
    /// From 0 to 1.
    pub fn at(&self, point: Vec3) -> f32 {
        (self.picture).at(self.placed.inverse().transform_point2(point.xz()))
    }

    /// Unit vectors along the middle of its beam and to either side, if nearly all its light goes
    /// one way from `source`.
    pub fn beam(&self, source: Vec3) -> Vec<Vec3> {
        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for at in middles(UVec2::splat(SAMPLES)) {
            let way = (self.placed.transform_point2(at) - source.xz()).normalize_or_zero();
            sum += way * self.picture.at(at);
            total += self.picture.at(at);
        }
        let focus = sum.length() / total;
        if focus.is_nan() || focus < BEAMED {
            return Vec::new();
        }
        let spread = focus.min(1.0).acos();
        let turned = |angle| Vec2::from_angle(angle).rotate(sum.normalize());
        let ways = [0.0, spread, -spread].map(turned);
        ways.map(|way| Vec3::new(way.x, 0.0, way.y)).to_vec()
    }
}

/// Which edges of an outline stop light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    /// All, from either side.
    Both,
    /// Those that go clockwise round the lamp, as a screen shows them.
    Clockwise,
    /// The others.
    Anticlockwise,
}

/// Whether the line through `corners` stops the light that goes from `lamp` to `point`.
pub fn shades(corners: &[Vec2], is_closed: bool, sides: Sides, lamp: Vec2, point: Vec2) -> bool {
    let closing = corners.first().filter(|_| is_closed);
    let ends = corners.iter().skip(1).chain(closing);
    corners.iter().zip(ends).any(|(&start, &end)| {
        let turn = (start - lamp).perp_dot(end - lamp);
        let counts = match sides {
            Sides::Both => true,
            Sides::Clockwise => turn > 0.0,
            Sides::Anticlockwise => turn < 0.0,
        };
        counts && crossing(lamp, point, &[start, end], false).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn laid(picture: Picture, angle: f32) -> Glow {
        let placed = Affine2::from_scale_angle_translation(Vec2::splat(8.0), angle, Vec2::ZERO);
        Glow {
            picture: Arc::new(picture),
            placed: placed * Affine2::from_translation(Vec2::splat(-0.5)),
        }
    }

    #[test]
    fn a_round_glow_fades_to_its_rim_and_is_no_beam() {
        let glow = laid(Picture::round(), 1.0);
        assert!((glow.at(Vec3::X * 2.0) - 0.5).abs() < 0.05);
        assert_eq!([Vec3::X * 9.0, Vec3::NAN].map(|at| glow.at(at)), [0.0; 2]);
        assert!(glow.beam(Vec3::ZERO).is_empty());
        let unlit = laid(Picture::new(UVec2::ZERO, |_| 1.0), 0.0);
        assert!(unlit.beam(Vec3::ZERO).is_empty());
    }

    #[test]
    fn a_wedge_is_a_beam_along_its_middle() {
        let wedge = |at: Vec2| f32::from((at - 0.5).to_angle().abs() < 0.5);
        let glow = laid(Picture::new(UVec2::splat(64), wedge), 1.0);
        let beam = glow.beam(Vec3::ZERO);
        assert!((beam[0].xz().to_angle() - 1.0).abs() < 0.05);
        assert!(beam.len() == 3 && beam.iter().all(|&way| glow.at(way * 3.0) == 1.0));
    }

    #[test]
    fn an_outline_shades_what_is_behind_it_or_with_its_far_sides_alone_not_itself() {
        let square = [[2.0, -1.0], [4.0, -1.0], [4.0, 1.0], [2.0, 1.0]].map(Vec2::from);
        let is_shaded =
            |closed, sides, x, y| shades(&square, closed, sides, Vec2::ZERO, Vec2::new(x, y));
        assert!(is_shaded(true, Sides::Both, 5.0, 0.0) && is_shaded(true, Sides::Both, 3.0, 0.0));
        assert!(is_shaded(true, Sides::Both, 4.0, 1.99) && !is_shaded(true, Sides::Both, 4.0, 2.1));
        assert!(
            !is_shaded(true, Sides::Both, 1.0, 0.0) && !is_shaded(false, Sides::Both, 3.0, 0.0)
        );
        assert!(is_shaded(true, Sides::Clockwise, 5.0, 0.0));
        assert!(!is_shaded(true, Sides::Clockwise, 3.0, 0.0));
        assert!(is_shaded(true, Sides::Anticlockwise, 3.0, 0.0));
    }
}
