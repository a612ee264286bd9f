//! The ground that a room covers.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

use super::Extent;

/// Three corners, clockwise when seen from the front, as in Godot's meshes.
pub type Triangle = [Vec3; 3];

/// The cosine of the steepest slope that is still floor: 60°.
const LEAST_FLATNESS: f32 = 0.5;

/// One triangle of floor and the space above it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Patch {
    pub corners: Triangle,
    /// Metres above the triangle that belong to the room.
    pub height: f32,
    /// Whether it was found on the navmesh, and not marked.
    pub is_found: bool,
    /// Square metres of this patch and all before it, seen from above.
    area_so_far: f32,
}

impl Patch {
    /// The point of the patch that is nearest to `point` when seen from above.
    pub fn nearest(&self, point: Vec2) -> Vec3 {
        let [a, b, c] = self.corners;
        let (ab, ac, ap) = ((b - a).xz(), (c - a).xz(), point - a.xz());
        let span = ab.perp_dot(ac);
        let (u, v) = (ap.perp_dot(ac) / span, ab.perp_dot(ap) / span);
        if u >= 0.0 && v >= 0.0 && u + v <= 1.0 {
            return Vec3::new(point.x, a.y + u * (b.y - a.y) + v * (c.y - a.y), point.y);
        }
        let on_edge = |from: Vec3, to: Vec3| {
            let edge = (to - from).xz();
            let along = (point - from.xz()).dot(edge) / edge.length_squared();
            from.lerp(to, along.clamp(0.0, 1.0))
        };
        let gap = |candidate: Vec3| candidate.xz().distance_squared(point);
        let nearer = |one, other| if gap(other) < gap(one) { other } else { one };
        nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a))
    }

    pub fn extent(&self) -> Extent {
        let [a, b, c] = self.corners.map(Vec3::xz);
        Extent {
            least: a.min(b).min(c),
            most: a.max(b).max(c),
        }
    }
}

/// The walkable surfaces of a room: any shape, at any slope, on any number of storeys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Floor {
    patches: Vec<Patch>,
}

impl Floor {
    /// Metres above its floor that belong to a room, unless it says otherwise.
    pub const DEFAULT_HEIGHT: f32 = 4.0;

    /// A level rectangle whose `size` is along x and z.
    pub fn rectangle(centre: Vec3, size: Vec2) -> Self {
        let corner = |x: f32, z: f32| centre + Vec3::new(x * size.x, 0.0, z * size.y) / 2.0;
        let mut floor = Self::default();
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
        let [a, b, c, d] = corners.map(|(x, z)| corner(x, z));
        floor.add_tops(&[[a, b, c], [a, c, d]], Self::DEFAULT_HEIGHT);
        floor
    }

    /// Adds the faces of a solid that one could stand on. A sheet counts whichever way it faces.
    pub fn add_tops(&mut self, faces: &[Triangle], height: f32) {
        if !self.add_facing(Vec3::Y, faces, height) {
            self.add_facing(Vec3::NEG_Y, faces, height);
        }
    }

    /// Adds the inside of a volume, given its faces.
    pub fn add_volume(&mut self, faces: &[Triangle]) {
        let levels = || faces.iter().flatten().map(|corner| corner.y);
        let height = levels().fold(f32::MIN, f32::max) - levels().fold(f32::MAX, f32::min);
        self.add_facing(Vec3::NEG_Y, faces, height);
    }

    /// Adds ground that the navmesh has shown to be part of the room.
    pub(super) fn add_found(&mut self, corners: Triangle) {
        const HEADROOM: f32 = 2.6;
        self.push(corners, HEADROOM, true);
    }

    /// The same floor, without the ground that was found.
    pub(super) fn marked(&self) -> Self {
        let marked = self.patches.iter().take_while(|patch| !patch.is_found);
        Self {
            patches: marked.cloned().collect(),
        }
    }

    pub(crate) fn extent(&self) -> Option<Extent> {
        self.patches.iter().map(Patch::extent).reduce(Extent::with)
    }

    /// The same floor, after the level has moved.
    pub(crate) fn carried(&self, motion: Affine3A) -> Self {
        let mut floor = self.clone();
        for patch in &mut floor.patches {
            patch.corners = patch.corners.map(|corner| motion.transform_point3(corner));
        }
        floor
    }

    fn add_facing(&mut self, side: Vec3, faces: &[Triangle], height: f32) -> bool {
        let before = self.patches.len();
        for &[a, b, c] in faces {
            let normal = (c - a).cross(b - a);
            if normal.normalize_or_zero().dot(side) >= LEAST_FLATNESS {
                self.push([a, b, c], height, false);
            }
        }
        self.patches.len() > before
    }

    fn push(&mut self, corners: Triangle, height: f32, is_found: bool) {
        let [a, b, c] = corners.map(Vec3::xz);
        let area = (b - a).perp_dot(c - a).abs() / 2.0;
        if area > 1e-6 && area.is_finite() && height.is_finite() {
            let area_so_far = self.area() + area;
            self.patches.push(Patch {
                corners,
                height,
                is_found,
                area_so_far,
            });
        }
    }

    /// Keeps only what reaches down to the lowest large surface, which drops ceilings and the
    /// tops of walls and furniture.
    pub fn keep_lowest(&mut self) {
        const STEP: f32 = 0.5;
        let foot = |patch: &Patch| {
            patch
                .corners
                .iter()
                .fold(f32::MAX, |y, corner| y.min(corner.y))
        };
        let ground = self.patches.iter().map(foot).fold(f32::MAX, f32::min);
        for patch in std::mem::take(&mut self.patches) {
            if foot(&patch) <= ground + STEP {
                self.push(patch.corners, patch.height, patch.is_found);
            }
        }
    }

    /// Whether there is nothing to stand on.
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty()
    }

    /// Square metres, seen from above.
    pub fn area(&self) -> f32 {
        self.patches.last().map_or(0.0, |patch| patch.area_so_far)
    }

    /// The point of the floor nearest to its middle, which in an L-shaped room lies outside.
    pub fn centre(&self) -> Vec3 {
        let (mut sum, mut counted) = (Vec3::ZERO, 0.0);
        for patch in &self.patches {
            sum += patch.corners.iter().sum::<Vec3>() / 3.0 * (patch.area_so_far - counted);
            counted = patch.area_so_far;
        }
        let middle = sum / counted;
        let candidates = self.patches.iter().map(|patch| patch.nearest(middle.xz()));
        candidates
            .min_by(|a, b| {
                a.distance_squared(middle)
                    .total_cmp(&b.distance_squared(middle))
            })
            .unwrap_or_default()
    }

    /// A point of the floor. Three uniform draws from 0 to 1 give a uniform spread.
    pub fn point(&self, u: f32, v: f32, w: f32) -> Vec3 {
        let index = self
            .patches
            .partition_point(|patch| patch.area_so_far < u * self.area());
        let Some(patch) = self.patches.get(index).or(self.patches.last()) else {
            return Vec3::ZERO;
        };
        let (v, w) = if v + w > 1.0 {
            (1.0 - v, 1.0 - w)
        } else {
            (v, w)
        };
        let [a, b, c] = patch.corners;
        a + (b - a) * v + (c - a) * w
    }

    /// The triangles that make up the floor.
    pub fn triangles(&self) -> impl Iterator<Item = Triangle> {
        self.patches.iter().map(|patch| patch.corners)
    }

    pub(super) fn patches(&self) -> &[Patch] {
        &self.patches
    }
}
