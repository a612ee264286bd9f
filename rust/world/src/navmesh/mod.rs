//! A navigation mesh, indexed so that thousands of walkers can use it on every frame.
//!
//! A walker keeps the triangle that it stands in, so a step costs three dot products and can never
//! leave the mesh. That is why this is not `landmass` or `polyanya`. The first looks each agent up
//! by scanning an island's polygons, on one thread. The second finds paths only. Neither offers a
//! step along the surface, or one search whose result many walkers share.

mod assembly;
mod funnel;
mod grid;
mod patch;
mod search;
mod soup;
mod surface;

#[cfg(any(test, feature = "testing"))]
pub mod fixtures;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use assembly::{Assembly, Piece, Polygons, soup_of};
pub use funnel::Corners;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use grid::TriangleGrid;
use patch::Version;
use prowl_random::Random;
pub use search::{Costs, MeshLink, Route, RouteField, RouteSearch};
use serde::{Deserialize, Serialize};
pub use soup::Soup;

/// Stands for the triangle beyond a border.
const NONE: u32 = u32::MAX;
/// Metres by which a point may lie outside a triangle and still be in it.
const TOLERANCE: f32 = 1e-3;
/// Metres of height within which two points are on one floor.
const STOREY: f32 = 1.0;

/// A point on the mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MeshPoint {
    /// In world space.
    pub position: Vec3,
    /// Which of the mesh's it is on.
    pub triangle: u32,
}

impl MeshPoint {
    /// Its position seen from above.
    #[inline]
    pub fn flat(&self) -> Vec2 {
        self.position.xz()
    }
}

/// What a game says of one part of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// From its own space to the world's. Whoever stands on it is carried when this changes.
    pub placement: Affine3A,
    /// What a metre of it counts as on a route.
    pub travel_cost: f32,
    /// Metres that coming onto it counts as.
    pub enter_cost: f32,
}

impl Default for Region {
    fn default() -> Self {
        Self {
            placement: Affine3A::IDENTITY,
            travel_cost: 1.0,
            enter_cost: 0.0,
        }
    }
}

/// All that a step reads, in one cache line. Edge `i` runs from corner `i` to the next.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Triangle {
    /// For each edge, the unit normal that points inwards.
    normals: [Vec2; 3],
    offsets: [f32; 3],
    neighbours: [u32; 3],
    /// Height gained for each metre along x and z.
    slope: Vec2,
    /// The height where x and z are 0.
    intercept: f32,
    /// The same for triangles that can be walked between.
    island: u32,
}

impl Triangle {
    fn new(corners: [Vec3; 3], neighbours: [u32; 3]) -> Self {
        let normals =
            [0, 1, 2].map(|i| (corners[(i + 1) % 3] - corners[i]).xz().perp().normalize());
        let up = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let slope = -up.xz() / up.y;
        Self {
            normals,
            offsets: [0, 1, 2].map(|i| normals[i].dot(corners[i].xz())),
            neighbours,
            slope,
            intercept: corners[0].y - slope.dot(corners[0].xz()),
            island: NONE,
        }
    }

    /// Metres by which `point` is inside an edge.
    #[inline]
    fn depth(&self, edge: usize, point: Vec2) -> f32 {
        self.normals[edge].dot(point) - self.offsets[edge]
    }

    #[inline]
    fn contains(&self, point: Vec2, tolerance: f32) -> bool {
        let is_inside = |edge| self.depth(edge, point) >= -tolerance;
        is_inside(0) & is_inside(1) & is_inside(2)
    }

    #[inline]
    fn lift(&self, point: Vec2) -> Vec3 {
        Vec3::new(point.x, self.intercept + self.slope.dot(point), point.y)
    }
}

/// Walkable triangles, and how they join. It may have several storeys.
#[derive(Clone, Debug)]
pub struct NavMesh {
    triangles: Vec<Triangle>,
    corners: Vec<[Vec3; 3]>,
    /// The number of each triangle's region.
    owners: Vec<u32>,
    regions: Arc<BTreeMap<u32, Region>>,
    grid: TriangleGrid,
    version: Version,
}

impl NavMesh {
    fn new(
        corners: Vec<[Vec3; 3]>,
        neighbours: Vec<[u32; 3]>,
        owners: Vec<u32>,
        regions: BTreeMap<u32, Region>,
    ) -> Self {
        let triangles = corners.iter().zip(neighbours);
        let mut mesh = Self {
            triangles: triangles
                .map(|(corners, neighbours)| Triangle::new(*corners, neighbours))
                .collect(),
            grid: TriangleGrid::new(&corners),
            corners,
            owners,
            regions: regions.into(),
            version: Version::fresh(),
        };
        mesh.number_islands();
        mesh
    }

    /// How many triangles it has. Never 0.
    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// The least and the greatest corner of the box around it.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.grid.bounds
    }

    /// Its regions, by their numbers.
    pub fn regions(&self) -> &BTreeMap<u32, Region> {
        &self.regions
    }

    /// The number of the region that a triangle is of.
    #[inline]
    pub fn region_of(&self, triangle: u32) -> u32 {
        self.owners[triangle as usize]
    }

    /// A number that is the same for triangles that can be walked between.
    #[inline]
    pub fn island_of(&self, triangle: u32) -> u32 {
        self.triangle(triangle).island
    }

    /// The triangles whose bounding boxes touch a box, in order.
    pub fn triangles_in(&self, least: Vec3, most: Vec3) -> Vec<u32> {
        let mut found = self.grid.within(least.xz(), most.xz());
        found.retain(|&index| {
            let (low, high) = grid::box_around(&self.corners[index as usize]);
            low.cmple(most).all() && high.cmpge(least).all()
        });
        found
    }

    /// As [`nearest`](Self::nearest), among the islands that it `accepts`.
    pub fn nearest_on(
        &self,
        point: Vec3,
        within: f32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<MeshPoint> {
        self.nearest_where(point, within, |triangle| accepts(triangle.island))
    }

    /// The point of the mesh that is nearest to `point`, if one is `within` so many metres.
    pub fn nearest(&self, point: Vec3, within: f32) -> Option<MeshPoint> {
        self.nearest_where(point, within, |_| true)
    }

    /// As [`nearest`](Self::nearest), among the points that can be walked to from `from`.
    pub fn nearest_reachable(
        &self,
        from: MeshPoint,
        point: Vec3,
        within: f32,
    ) -> Option<MeshPoint> {
        let island = self.triangle(from.triangle).island;
        self.nearest_where(point, within, |triangle| triangle.island == island)
    }

    /// A random point that can be walked to from `centre`, and is within about `radius` of it.
    pub fn scatter(&self, centre: MeshPoint, radius: f32, random: &mut Random) -> MeshPoint {
        let (least, most) = self.bounds();
        let least = least.xz().max(centre.flat() - radius);
        let most = most.xz().min(centre.flat() + radius);
        let island = self.triangle(centre.triangle).island;
        let mut attempt = || {
            let point =
                least + (most - least) * Vec2::new(random.unit() as f32, random.unit() as f32);
            let spots = self.grid.at(point).filter_map(|index| {
                let triangle = self.triangle(index);
                (triangle.island == island && triangle.contains(point, 0.0))
                    .then(|| self.spot(index, point))
            });
            let spots: smallvec::SmallVec<[MeshPoint; 4]> = spots
                .filter(|spot| spot.position.distance(centre.position) <= radius)
                .collect();
            spots.get(random.index(spots.len())).copied()
        };
        (0..64).find_map(|_| attempt()).unwrap_or(centre)
    }

    /// The point of the mesh that is straight above or below `point`, `within` so many metres.
    pub fn spot_over(&self, point: Vec3, within: f32) -> Option<MeshPoint> {
        let over = (self.grid.at(point.xz()))
            .filter(|&index| self.triangle(index).contains(point.xz(), TOLERANCE));
        over.map(|index| self.spot(index, point.xz()))
            .find(|spot| (spot.position.y - point.y).abs() <= within)
    }

    /// Each triangle's corners, and the triangle beyond each of its edges.
    pub(crate) fn faces(&self) -> impl Iterator<Item = ([Vec3; 3], [Option<u32>; 3])> {
        let beyond = |triangle: &Triangle| triangle.neighbours.map(|at| (at != NONE).then_some(at));
        (self.corners.iter().copied()).zip(self.triangles.iter().map(beyond))
    }

    /// The corners of the triangles that may reach into a rectangle, seen from above.
    pub(crate) fn corners_in(&self, least: Vec2, most: Vec2) -> Vec<[Vec3; 3]> {
        let [least, most] = [least.extend(f32::MIN), most.extend(f32::MAX)].map(Vec3::xzy);
        let near = self.triangles_in(least, most).into_iter();
        near.map(|index| self.corners[index as usize]).collect()
    }

    /// Whether `spot`, which may come from a save or from another mesh, is on this one.
    pub fn holds(&self, spot: MeshPoint) -> bool {
        self.triangles
            .get(spot.triangle as usize)
            .is_some_and(|triangle| {
                let height = triangle.lift(spot.flat()).y;
                triangle.contains(spot.flat(), 10.0 * TOLERANCE)
                    && (height - spot.position.y).abs() < 0.01
            })
    }

    #[inline]
    fn triangle(&self, index: u32) -> &Triangle {
        &self.triangles[index as usize]
    }

    #[inline]
    fn spot(&self, triangle: u32, point: Vec2) -> MeshPoint {
        MeshPoint {
            position: self.triangle(triangle).lift(point),
            triangle,
        }
    }

    /// The ends of an edge: the right and then the left, to one who leaves by it.
    #[inline]
    fn edge(&self, triangle: u32, edge: usize) -> (Vec3, Vec3) {
        let corners = &self.corners[triangle as usize];
        (corners[edge], corners[(edge + 1) % 3])
    }

    fn nearest_where(
        &self,
        point: Vec3,
        within: f32,
        accepts: impl Fn(&Triangle) -> bool,
    ) -> Option<MeshPoint> {
        if !point.is_finite() {
            return None;
        }
        let mut nearest = None;
        self.grid
            .visit_outwards(point.xz(), within, |index, limit| {
                if accepts(self.triangle(index)) {
                    let spot = self.spot(index, self.clamp(index, point.xz()));
                    let distance = spot.position.distance(point);
                    if distance <= limit {
                        nearest = Some(spot);
                        return distance;
                    }
                }
                limit
            });
        nearest
    }

    /// The point of a triangle that is nearest to `point`, seen from above.
    fn clamp(&self, triangle: u32, point: Vec2) -> Vec2 {
        if self.triangle(triangle).contains(point, 0.0) {
            return point;
        }
        let [a, b, c] = [0, 1, 2].map(|edge| {
            let (start, end) = self.edge(triangle, edge);
            start
                .xz()
                .lerp(end.xz(), share_along(start.xz(), end.xz(), point))
        });
        let nearer = |a: Vec2, b: Vec2| {
            if a.distance_squared(point) <= b.distance_squared(point) {
                a
            } else {
                b
            }
        };
        nearer(nearer(a, b), c)
    }

    fn number_islands(&mut self) {
        (self.triangles.iter_mut()).for_each(|triangle| triangle.island = NONE);
        let mut open = Vec::new();
        for first in 0..self.triangles.len() as u32 {
            open.push(first);
            while let Some(index) = open.pop() {
                if let Some(triangle) = self
                    .triangles
                    .get_mut(index as usize)
                    .filter(|triangle| triangle.island == NONE)
                {
                    triangle.island = first;
                    open.extend(triangle.neighbours);
                }
            }
        }
    }
}

/// How far from `start` to `end`, from 0 to 1, the point nearest to `point` lies.
#[inline]
pub(crate) fn share_along(start: Vec2, end: Vec2, point: Vec2) -> f32 {
    ((point - start).dot(end - start) / start.distance_squared(end).max(1e-6)).clamp(0.0, 1.0)
}
