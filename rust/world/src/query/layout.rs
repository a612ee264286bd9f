//! Patterns of points on the ground plane, as offsets in metres. Each is lazy, so that one with too
//! many points can be refused without making them.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rooms::Doorway;

/// The least metres between two points.
const CLOSEST: f32 = 0.01;
/// Metres along the wall from a jamb, and then out from the wall, at which someone may lie in wait.
const BESIDE_JAMB: [(f32, f32); 3] = [(0.8, 0.7), (1.5, 0.7), (1.2, 1.4)];

/// Circles round one centre, or arcs of them.
#[derive(Clone, Copy, Debug)]
pub struct Ring {
    /// Of the outermost, in metres.
    pub radius: f32,
    /// No circle is smaller, in metres.
    pub inner_radius: f32,
    /// Metres between circles, and at most between the points of each.
    pub spacing: f32,
    /// The radians that each spans.
    pub arc: f32,
    /// The unit vector towards the middle of each arc.
    pub heading: Vec2,
}

impl Ring {
    /// The outermost first.
    pub fn points(self) -> impl Iterator<Item = Vec2> {
        let (spacing, arc) = (self.spacing.max(CLOSEST), self.arc.clamp(0.0, TAU));
        let inner = ((self.radius - self.inner_radius.max(0.0)) / spacing + 1e-3) as usize;
        (0..=inner).flat_map(move |circle| {
            let radius = (self.radius - circle as f32 * spacing).max(0.0);
            let count = ((radius * arc / spacing).ceil() as usize).max(1);
            (0..count).map(move |index| {
                let angle = arc * ((index as f32 + 0.5) / count as f32 - 0.5);
                Vec2::from_angle(angle).rotate(self.heading) * radius
            })
        })
    }
}

/// The points of a square grid that lie within `radius` of its middle.
pub fn grid(radius: f32, spacing: f32) -> impl Iterator<Item = Vec2> {
    let spacing = spacing.max(CLOSEST);
    let steps = move |metres: f32| {
        let most = (metres / spacing + 1e-3) as i32;
        (-most..=most).map(move |step| step as f32 * spacing)
    };
    steps(radius).flat_map(move |y| {
        let half_row = (radius * radius - y * y).max(0.0).sqrt();
        steps(half_row).map(move |x| Vec2::new(x, y))
    })
}

/// From the middle of `doorway`: points by the wall on both hands, on the side that `point` is on.
pub fn beside_doorway(doorway: &Doorway, point: Vec3) -> impl Iterator<Item = Vec2> + use<> {
    let (out, across, jamb) = (
        doorway.side_of(point).xz(),
        doorway.across().xz(),
        doorway.width / 2.0,
    );
    let on =
        move |hand: f32| BESIDE_JAMB.map(|(along, off)| across * hand * (jamb + along) + out * off);
    [1.0, -1.0].into_iter().flat_map(on)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RING: Ring = Ring {
        radius: 4.0,
        inner_radius: 2.0,
        spacing: 1.0,
        arc: TAU,
        heading: Vec2::X,
    };

    #[test]
    fn a_ring_fills_its_band_and_an_arc_keeps_to_its_heading() {
        let radii = Vec::from_iter(RING.points().map(|point| point.length().round() as i32));
        let counts = [4, 3, 2].map(|radius| radii.iter().filter(|&&other| other == radius).count());
        assert_eq!((counts, radii.len()), ([26, 19, 13], 58));
        let arc = Ring {
            arc: 1.0,
            heading: Vec2::Y,
            ..RING
        };
        assert!(
            arc.points()
                .all(|point| point.angle_to(Vec2::Y).abs() < 0.5)
        );
    }

    #[test]
    fn a_grid_is_round_and_has_its_middle() {
        assert_eq!(grid(2.0, 1.0).count(), 13);
        assert_eq!(Vec::from_iter(grid(0.5, 1.0)), [Vec2::ZERO]);
    }

    #[test]
    fn absurd_sizes_give_their_first_points_at_once() {
        for size in [0.0, 1e30, f32::INFINITY, f32::NAN] {
            for spacing in [0.0, 1.0, f32::INFINITY, f32::NAN] {
                let ring = Ring {
                    radius: size,
                    spacing,
                    ..RING
                };
                assert!(
                    ring.points().take(9).count() > 0 && grid(size, spacing).take(9).count() > 0
                );
            }
        }
    }

    #[test]
    fn one_who_waits_by_a_door_is_clear_of_it_and_on_the_near_side() {
        let doorway = Doorway::new(Vec3::ZERO, Vec3::Z);
        let mut points = beside_doorway(&doorway, Vec3::NEG_Z);
        assert!(points.all(|point| point.y < -0.5 && point.x.abs() > doorway.width / 2.0 + 0.5));
    }
}
