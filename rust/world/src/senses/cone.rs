//! The ground on which a pair of eyes would see someone, as walls cut it.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::Vec3;

use super::sight::{Eye, Vision};

/// Radians between the rays that look for walls. They keep to the compass and not to the cone, so
/// that a thin post does not flicker as the eyes turn.
const SPACING: f32 = TAU / 180.0;
/// How often the gap between two rays is halved to find a corner. That leaves 1 cm at 20 m.
const HALVINGS: u32 = 6;
/// Metres by which the outline may stray between two rays.
const TOLERANCE: f32 = 0.02;
/// The most rays that one outline spends on corners.
const MOST_EXTRA_RAYS: u32 = 600;

/// What is in view along one level direction from the eyes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spoke {
    /// A level unit vector.
    pub way: Vec3,
    /// Metres at which the view begins. It is above 0 only for eyes that are high up.
    pub near: f32,
    /// Metres at which it ends. It is never less than `near`.
    pub far: f32,
    /// Whether a wall ends it.
    is_cut: bool,
}

impl Spoke {
    fn end(&self) -> Vec3 {
        self.way * self.far
    }

    /// Whether it ends on the straight wall that cuts both `others`.
    fn is_in_line_with(&self, others: [&Self; 2]) -> bool {
        let (start, along) = (others[0].end(), others[1].end() - others[0].end());
        let expected = start.cross(along).y / self.way.cross(along).y;
        others
            .iter()
            .all(|other| other.is_cut && other.begins_like(self))
            && self.is_cut
            && (expected - self.far).abs() <= TOLERANCE
    }

    /// Whether there is no corner between the two, as far as they alone can tell.
    fn joins(&self, next: &Self) -> bool {
        let is_arc =
            !self.is_cut && !next.is_cut && (self.far - next.far).abs() <= 10.0 * TOLERANCE;
        (is_arc || self.end().distance(next.end()) <= TOLERANCE) && self.begins_like(next)
    }

    fn begins_like(&self, other: &Self) -> bool {
        (self.near - other.near).abs() <= 10.0 * TOLERANCE
    }
}

/// Eyes, and the height of those whom they look for.
#[derive(Clone, Copy, Debug)]
pub struct Cone {
    /// Its `range` is how far the cone goes.
    pub vision: Vision,
    /// Where the eyes are.
    pub eye: Eye,
    /// Metres from the eyes up to a target's head, and to its knees. Both are 0 in 2D.
    pub rises: [f32; 2],
}

impl Cone {
    /// A whole turn of spokes, of which the last is the first again. `reach` gives how far a line
    /// from the eyes to a point gets.
    pub fn spokes(&self, reach: impl FnMut(Vec3) -> Vec3) -> Vec<Spoke> {
        let mut sweep = Sweep {
            cone: self,
            reach,
            spokes: Vec::new(),
            rays_left: MOST_EXTRA_RAYS,
        };
        let first = sweep.spoke(0.0);
        sweep.spokes.push(first);
        let steps = (TAU / SPACING).round() as u32;
        // A cone that is narrower than the spacing would slip between two rays.
        let ahead = self.eye.forward.z.atan2(self.eye.forward.x).rem_euclid(TAU);
        let mut from = 0.0;
        for step in 1..=steps {
            let to = step as f32 * SPACING;
            if from < ahead && ahead < to {
                let middle = sweep.spoke(ahead);
                sweep.go_to(middle, [from, ahead], HALVINGS);
                from = ahead;
            }
            let next = if step == steps {
                first
            } else {
                sweep.spoke(to)
            };
            sweep.go_to(next, [from, to], HALVINGS);
            from = to;
        }
        sweep.spokes
    }

    /// The level distances along `way` between which someone would be seen, with no walls.
    fn span(&self, way: Vec3) -> [f32; 2] {
        let level = |reach: f32, rise: f32| (reach * reach - rise * rise).max(0.0).sqrt();
        let spans = self.rises.into_iter().flat_map(|rise| {
            let touch = [0.0, level(self.vision.touch_range, rise)];
            let seen = self.seen_along(way, rise, level(self.vision.range, rise));
            seen.into_iter().flatten().chain([touch])
        });
        let spans = spans.filter(|[near, far]| near < far);
        let whole = spans.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])]);
        whole.unwrap_or_default()
    }

    /// Where the line along `way` at the height `rise` is inside the cone, up to `limit`.
    fn seen_along(&self, way: Vec3, rise: f32, limit: f32) -> [Option<[f32; 2]>; 2] {
        let (forward, half) = (self.eye.forward, self.vision.field_of_view / 2.0);
        if self.vision.is_flat || rise.abs() < 1e-3 {
            let is_inside = half >= PI || forward.dot(way) >= half.cos();
            return [is_inside.then_some([0.0, limit]), None];
        }
        // The upright plane along `way` cuts a wedge from the cone. Its angles count towards the line.
        let (along, towards) = (forward.dot(way), forward.y * rise.signum());
        let cosine = half.cos() / along.hypot(towards).max(1e-6);
        let (middle, spread) = (towards.atan2(along), cosine.clamp(-1.0, 1.0).acos());
        [middle, middle + TAU].map(|middle| {
            let shallowest = (middle - spread).max(rise.abs().atan2(limit));
            let steepest = (middle + spread).min(FRAC_PI_2);
            let distance = |angle: f32| (rise.abs() * angle.cos() / angle.sin()).clamp(0.0, limit);
            (shallowest < steepest).then(|| [steepest, shallowest].map(distance))
        })
    }
}

struct Sweep<'a, F> {
    cone: &'a Cone,
    reach: F,
    spokes: Vec<Spoke>,
    rays_left: u32,
}

impl<F: FnMut(Vec3) -> Vec3> Sweep<'_, F> {
    fn spoke(&mut self, bearing: f32) -> Spoke {
        let way = Vec3::new(bearing.cos(), 0.0, bearing.sin());
        let ([near, far], eye) = (self.cone.span(way), self.cone.eye.position);
        let end = eye + way * far + Vec3::Y * self.cone.rises[0];
        let hit = (far > 0.0)
            .then(|| (self.reach)(end))
            .filter(|&point| point != end);
        let far = hit.map_or(far, |point| (point - eye).dot(way).max(0.0).min(far));
        Spoke {
            way,
            near: near.min(far),
            far,
            is_cut: hit.is_some(),
        }
    }

    /// Adds `next`, after those that it takes to get there from the last. `bearings` are those two's.
    fn go_to(&mut self, next: Spoke, bearings: [f32; 2], halvings: u32) {
        let [before, last] = [2, 1].map(|back| self.spokes[self.spokes.len().saturating_sub(back)]);
        let is_plain = last.joins(&next) || next.is_in_line_with([&before, &last]);
        if is_plain || halvings == 0 || self.rays_left == 0 {
            return self.spokes.push(next);
        }
        self.rays_left -= 1;
        let bearing = bearings[0].midpoint(bearings[1]);
        let middle = self.spoke(bearing);
        if middle.is_in_line_with([&last, &next]) {
            return self.spokes.extend([middle, next]);
        }
        self.go_to(middle, [bearings[0], bearing], halvings - 1);
        self.go_to(next, [bearing, bearings[1]], halvings - 1);
    }
}

/// The triangles that fill `spokes` from `from` to `to` metres out, as offsets from the eyes.
pub fn fill_of(spokes: &[Spoke], from: f32, to: f32) -> impl Iterator<Item = [Vec3; 3]> {
    let ends =
        move |spoke: &Spoke| [from, to].map(|at| spoke.way * at.clamp(spoke.near, spoke.far));
    let halves = spokes.windows(2).flat_map(move |pair| {
        let ([a, b], [c, d]) = (ends(&pair[0]), ends(&pair[1]));
        [[a, b, d], [a, d, c]]
    });
    halves.filter(|[a, b, c]| (*b - *a).cross(*c - *a).length_squared() > 1e-14)
}

/// The edges of `spokes`, as closed rings of offsets from the eyes. Eyes that see all round from
/// high up have a second, round their blind spot.
pub fn rims_of(spokes: &[Spoke]) -> Vec<Vec<Vec3>> {
    let turn = spokes.split_last().map_or(spokes, |(_, turn)| turn);
    let (near, far) = (|it: &Spoke| it.way * it.near, Spoke::end);
    let rings: Vec<Vec<_>> = match turn.iter().position(|spoke| spoke.far <= spoke.near) {
        None => vec![
            turn.iter().map(far).collect(),
            turn.iter().map(near).collect(),
        ],
        Some(gap) => [&turn[gap..], &turn[..gap]]
            .concat()
            .split(|spoke| spoke.far <= spoke.near)
            .map(|run| (run.iter().map(far).chain(run.iter().rev().map(near))).collect())
            .collect(),
    };
    let rings = rings.into_iter().map(|ring| corners_of(&ring));
    rings.filter(|ring| ring.len() > 2).collect()
}

/// `ring`, less the points that add nothing to its shape.
fn corners_of(ring: &[Vec3]) -> Vec<Vec3> {
    let mut corners = Vec::from_iter(ring.first().copied());
    for (index, &point) in ring.iter().enumerate().skip(1) {
        let last = corners[corners.len() - 1];
        let (to_point, to_next) = (point - last, ring[(index + 1) % ring.len()] - last);
        let share = to_point.dot(to_next) / to_next.length_squared().max(1e-12);
        if to_point.distance(to_next * share.clamp(0.0, 1.0)) > TOLERANCE / 8.0 {
            corners.push(point);
        }
    }
    corners
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, Vec3Swizzles};
    use prowl_random::Random;

    use super::*;

    type Wall = [Vec2; 2];

    fn reach(walls: &[Wall], to: Vec3) -> Vec3 {
        let hits = walls.iter().filter_map(|&[a, b]| {
            let (line, along) = (to.xz(), b - a);
            let [share, on_wall] = [along, line].map(|v| a.perp_dot(v) / line.perp_dot(along));
            ((0.0..=1.0).contains(&share) && (0.0..=1.0).contains(&on_wall)).then_some(share)
        });
        to * hits.fold(1.0, f32::min)
    }

    fn cone(degrees: f32, forward: Vec3, rises: [f32; 2]) -> Cone {
        let vision = Vision {
            range: 10.0,
            field_of_view: degrees.to_radians(),
            ..Vision::default()
        };
        let eye = Eye {
            position: Vec3::ZERO,
            forward: forward.normalize(),
        };
        Cone { vision, eye, rises }
    }

    fn area(spokes: &[Spoke], from: f32, to: f32) -> f32 {
        let of = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).length() / 2.0;
        fill_of(spokes, from, to).map(of).sum()
    }

    fn covers(spokes: &[Spoke], point: Vec3) -> bool {
        fill_of(spokes, 0.0, f32::INFINITY).any(|[a, b, c]| {
            let sides = [(a, b), (b, c), (c, a)].map(|(p, q)| (q - p).cross(point - p).y);
            sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
        })
    }

    #[test]
    fn in_the_open_it_is_a_sector_with_the_disc_of_touch() {
        for degrees in [0.5_f32, 90.0, 270.0, 360.0] {
            let spokes = cone(degrees, Vec3::new(1.0, 0.0, 0.33), [0.0; 2]).spokes(|to| to);
            let half = degrees.to_radians() / 2.0;
            let whole = half * 100.0 + (PI - half) * 1.44;
            assert!((area(&spokes, 0.0, 99.0) / whole - 1.0).abs() < 0.01);
            assert!((area(&spokes, 0.0, 4.0) + area(&spokes, 4.0, 99.0) - whole).abs() < 0.1);
            assert_eq!(rims_of(&spokes).len(), 1);
        }
    }

    #[test]
    fn corners_are_found_to_the_centimetre_with_few_rays() {
        let corners = [[4.0, 1.0], [3.0, 1.0], [3.0, 2.1], [7.0, 9.0]].map(Vec2::from);
        let nook = [[5.0, -6.0], [5.0, -2.3], [8.0, 0.0], [8.0, -3.0]].map(Vec2::from);
        let walls = [
            [corners[0], corners[1]],
            [corners[1], corners[2]],
            [nook[0], nook[1]],
            [nook[2], nook[3]],
        ];
        let mut rays = 0;
        let spokes = cone(120.0, Vec3::X, [0.0; 2]).spokes(|to| {
            rays += 1;
            reach(&walls, to)
        });
        let rim = rims_of(&spokes).concat();
        for corner in [corners[0], corners[1], corners[2], nook[1]] {
            let is_at = |point: &Vec3| point.xz().distance(corner) < 0.025;
            assert!(rim.iter().any(is_at), "{corner}");
        }
        assert!(rays < 260 && rim.len() < 100, "{rays} {}", rim.len());
    }

    #[test]
    fn it_covers_what_the_eyes_would_see_and_no_more() {
        let mut rng = Random::new(3);
        let mut within = |most: f32| (rng.unit() as f32 * 2.0 - 1.0) * most;
        let (mut seen, mut unseen) = (0, 0);
        for trial in 0..60 {
            let rise = [0.0, -0.15, -2.0][trial % 3];
            let pitch = if rise < -1.0 { within(0.5) - 0.6 } else { 0.0 };
            let forward = Vec3::new(within(1.0), pitch, within(1.0));
            let cone = cone(100.0 + within(70.0), forward, [rise; 2]);
            let walls = [(); 4].map(|()| {
                let start = Vec2::new(within(8.0), within(8.0));
                [start, start + start.perp().normalize() * 2.0 + within(1.0)]
            });
            let spokes = cone.spokes(|to| reach(&walls, to));
            let is_seen = |at: Vec3| {
                cone.vision.strength(cone.eye, at.with_y(rise)) > 0.0 && reach(&walls, at) == at
            };
            for _ in 0..100 {
                let at = Vec3::new(within(11.0), 0.0, within(11.0));
                let round = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
                if round
                    .iter()
                    .all(|&by| is_seen(at + by * 0.08) == is_seen(at))
                {
                    assert_eq!(covers(&spokes, at), is_seen(at), "{trial}: {at}");
                    *(if is_seen(at) { &mut seen } else { &mut unseen }) += 1;
                }
            }
        }
        assert!(seen > 400 && unseen > 400, "{seen} {unseen}");
    }

    #[test]
    fn a_camera_on_a_ceiling_is_blind_at_its_foot() {
        let camera = cone(40.0, Vec3::new(1.0, -1.0, 0.0), [-2.0, -3.0]);
        let spokes = camera.spokes(|to| to);
        assert!(covers(&spokes, Vec3::X * 2.0 + 0.01) && !covers(&spokes, Vec3::X * 0.5 + 0.01));
        assert_eq!(rims_of(&spokes).len(), 1);
    }

    #[test]
    fn a_thicket_costs_a_bounded_number_of_rays() {
        let (mut rng, mut rays) = (Random::new(1), 0);
        cone(360.0, Vec3::X, [0.0; 2]).spokes(|to| {
            rays += 1;
            to * rng.unit() as f32
        });
        assert!(rays <= 181 + MOST_EXTRA_RAYS);
    }
}
