//! Turning loose polygons into joined triangles.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{NONE, NavMesh, Region, share_along};

/// Metres within which two vertices of one region are the same.
const WELD: f32 = 0.01;
/// Metres of height by which the two sides of a seam may differ.
pub(super) const STEP: f32 = 0.4;
/// Metres across the thinnest triangle that is kept.
const THINNEST: f32 = 0.004;
/// Metres from the origin beyond which single precision cannot hold a step.
const FARTHEST: f32 = 1e6;
/// Metres along the side of a bucket of border vertices.
const BUCKET: f32 = 2.0;
/// Stands for the region of ground that is built already, which a patch joins and may not move.
const SETTLED: u32 = u32::MAX;
/// Stands for the triangle beyond a sealed edge.
const OUTSIDE: u32 = NONE - 1;

/// Convex polygons, in any winding, from which to [build](Self::build) a mesh.
#[derive(Default)]
pub struct Soup {
    /// Each with the number of its region.
    vertices: Vec<(Vec3, u32)>,
    numbers: HashMap<[i32; 3], u32>,
    triangles: Vec<[u32; 3]>,
    /// Each triangle's region, and whether it is settled.
    owners: Vec<(u32, bool)>,
    /// Those that have been described.
    pub(super) regions: BTreeMap<u32, Region>,
    /// The edges of settled triangles that are no border.
    sealed: HashSet<(u32, u32)>,
}

/// A triangle that has been joined to the others.
pub(super) struct Face {
    pub corners: [Vec3; 3],
    pub neighbours: [Option<u32>; 3],
    pub region: u32,
}

impl Soup {
    /// Adds one polygon of a region. One with a vertex that is not finite is left out.
    pub fn add(&mut self, region: u32, polygon: &[Vec3]) {
        if !polygon
            .iter()
            .all(|vertex| vertex.abs().cmplt(Vec3::splat(FARTHEST)).all())
        {
            return;
        }
        let numbers: Vec<u32> = polygon
            .iter()
            .map(|&vertex| self.number(vertex, region))
            .collect();
        for pair in numbers.windows(2).skip(1) {
            let mut triangle = [numbers[0], pair[0], pair[1]];
            if self.width(triangle) < 0.0 {
                triangle.reverse();
            }
            self.triangles.push(triangle);
            self.owners.push((region, false));
        }
    }

    /// Says where a region is and what it costs. One that is not described is at rest, and plain.
    pub fn describe(&mut self, number: u32, region: Region) {
        self.regions.insert(number, region);
    }

    /// Adds a triangle of a built mesh, before any polygon. Only its borders can be joined.
    pub(super) fn add_settled(&mut self, region: u32, corners: [Vec3; 3], is_border: [bool; 3]) {
        let triangle = corners.map(|vertex| self.number(vertex, SETTLED));
        let inner = (0..3).filter(|&edge| !is_border[edge]);
        (self.sealed).extend(inner.map(|edge| (triangle[edge], triangle[(edge + 1) % 3])));
        self.triangles.push(triangle);
        self.owners.push((region, true));
    }

    /// Each triangle's region and corners.
    pub(super) fn triangles(&self) -> impl Iterator<Item = (u32, [Vec3; 3])> {
        let triangles = self.owners.iter().zip(&self.triangles);
        triangles.map(|(owner, &triangle)| (owner.0, self.corners(triangle)))
    }

    /// Moves everything up by so many metres, or down.
    pub fn raise(&mut self, height: f32) {
        self.vertices
            .iter_mut()
            .for_each(|vertex| vertex.0.y += height);
    }

    /// The middles of up to `count` triangles, from all over.
    pub fn samples(&self, count: usize) -> impl Iterator<Item = Vec3> {
        let chosen = self
            .triangles
            .iter()
            .step_by(self.triangles.len().div_ceil(count.max(1)).max(1));
        chosen.map(|&triangle| self.corners(triangle).iter().sum::<Vec3>() / 3.0)
    }

    /// The mesh, unless there is no ground at all. Borders of different regions that are within
    /// `margin` metres of each other are joined.
    pub fn build(mut self, margin: f32) -> Option<NavMesh> {
        let faces = self.join(margin);
        let corners: Vec<_> = faces.iter().map(|face| face.corners).collect();
        let beyond = |face: &Face| face.neighbours.map(|next| next.unwrap_or(NONE));
        let (neighbours, owners) = faces.iter().map(|face| (beyond(face), face.region)).unzip();
        (!corners.is_empty()).then(|| NavMesh::new(corners, neighbours, owners, self.regions))
    }

    pub(super) fn join(&mut self, margin: f32) -> Vec<Face> {
        let margin = usable(margin);
        for &(region, _) in self.owners.iter().filter(|owner| !owner.1) {
            self.regions.entry(region).or_default();
        }
        self.drop_slivers();
        self.weld_borders(margin);
        self.drop_slivers();
        self.split_borders(margin);
        self.drop_slivers();
        let face = |((region, corners), neighbours): (_, [u32; 3])| Face {
            corners,
            neighbours: neighbours.map(|next| (next < OUTSIDE).then_some(next)),
            region,
        };
        self.triangles().zip(self.neighbours()).map(face).collect()
    }

    fn number(&mut self, vertex: Vec3, region: u32) -> u32 {
        *self
            .numbers
            .entry((vertex / WELD).round().as_ivec3().to_array())
            .or_insert_with(|| {
                self.vertices.push((vertex, region));
                self.vertices.len() as u32 - 1
            })
    }

    fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize].0)
    }

    /// Metres across, seen from above. Negative if it is wound the wrong way.
    fn width(&self, triangle: [u32; 3]) -> f32 {
        let [a, b, c] = self.corners(triangle).map(Vec3::xz);
        (b - a).perp_dot(c - a) / a.distance(b).max(b.distance(c)).max(c.distance(a))
    }

    fn drop_slivers(&mut self) {
        let triangles = self.triangles.iter().zip(&self.owners);
        let kept = triangles.filter(|(triangle, _)| self.width(**triangle) > THINNEST);
        (self.triangles, self.owners) = kept.map(|(triangle, owner)| (*triangle, *owner)).unzip();
    }

    /// For each triangle, the one beyond each edge. Where triangles overlap, the first wins.
    fn neighbours(&self) -> Vec<[u32; 3]> {
        let mut neighbours = vec![[NONE; 3]; self.triangles.len()];
        let mut unmatched = HashMap::default();
        for (index, triangle) in self.triangles.iter().enumerate() {
            for edge in 0..3 {
                let (start, end) = (triangle[edge], triangle[(edge + 1) % 3]);
                if let Some((other, other_edge)) = unmatched.remove(&(end, start)) {
                    let theirs: &mut [u32; 3] = &mut neighbours[other];
                    theirs[other_edge] = index as u32;
                    neighbours[index][edge] = other as u32;
                } else {
                    if self.sealed.contains(&(start, end)) {
                        neighbours[index][edge] = OUTSIDE;
                    }
                    unmatched.entry((start, end)).or_insert((index, edge));
                }
            }
        }
        neighbours
    }

    fn border(&self, neighbours: &[[u32; 3]]) -> BorderVertices {
        let mut border = BorderVertices::default();
        for (triangle, neighbours) in self.triangles.iter().zip(neighbours) {
            for edge in (0..3).filter(|&edge| neighbours[edge] == NONE) {
                let bucket = bucket_of(self.vertices[triangle[edge] as usize].0);
                border.0.entry(bucket).or_default().push(triangle[edge]);
            }
        }
        border
    }

    /// Whether `vertex` is near enough to `point`, in `region`, to close a seam.
    fn meets(&self, vertex: u32, point: Vec3, region: u32, margin: f32) -> bool {
        let (position, own_region) = self.vertices[vertex as usize];
        let reach = if own_region == region { WELD } else { margin };
        position.xz().distance(point.xz()) <= reach && (position.y - point.y).abs() <= STEP
    }

    fn weld_borders(&mut self, margin: f32) {
        let border = self.border(&self.neighbours());
        let mut replacements: Vec<u32> = (0..self.vertices.len() as u32).collect();
        for &vertex in border.0.values().flatten() {
            let (position, region) = self.vertices[vertex as usize];
            if region == SETTLED {
                continue;
            }
            let twins = border
                .around(position, position)
                .filter(|&other| self.meets(other, position, region, margin));
            replacements[vertex as usize] = twins.min().unwrap_or(vertex);
        }
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = replacements[*vertex as usize];
        }
    }

    /// Splits each border edge at the vertices of others that lie on it, so that the pieces match.
    fn split_borders(&mut self, margin: f32) {
        let neighbours = self.neighbours();
        let border = self.border(&neighbours);
        let triangles = std::mem::take(&mut self.triangles).into_iter();
        let owners = std::mem::take(&mut self.owners);
        for ((triangle, neighbours), owner) in triangles.zip(neighbours).zip(owners) {
            let mut pieces = vec![triangle];
            for edge in (0..3).filter(|&edge| neighbours[edge] == NONE) {
                let (mut start, end) = (triangle[edge], triangle[(edge + 1) % 3]);
                for vertex in self
                    .vertices_on(start, end, owner, &border, margin)
                    .filter(|vertex| !triangle.contains(vertex))
                {
                    if owner.1 {
                        self.move_onto(vertex, start, end);
                    }
                    split(&mut pieces, start, end, vertex);
                    start = vertex;
                }
            }
            self.owners.extend(pieces.iter().map(|_| owner));
            self.triangles.extend(pieces);
        }
    }

    /// Has a new vertex give way to a settled edge, which so keeps its shape however often it is joined.
    fn move_onto(&mut self, vertex: u32, start: u32, end: u32) {
        let [start, end] = [start, end].map(|end| self.vertices[end as usize].0);
        let (position, region) = &mut self.vertices[vertex as usize];
        if *region != SETTLED {
            *position = start.lerp(end, share_along(start.xz(), end.xz(), position.xz()));
        }
    }

    /// The border vertices between the ends of an edge, in order.
    fn vertices_on(
        &self,
        start: u32,
        end: u32,
        (owner, is_settled): (u32, bool),
        border: &BorderVertices,
        margin: f32,
    ) -> impl Iterator<Item = u32> + use<> {
        let ((start, region), (end, _)) =
            (self.vertices[start as usize], self.vertices[end as usize]);
        let region = if region == SETTLED && !is_settled {
            owner
        } else {
            region
        };
        let mut found: Vec<(f32, u32)> = (border.around(start.min(end), start.max(end)))
            .map(|vertex| {
                (
                    share_along(start.xz(), end.xz(), self.vertices[vertex as usize].0.xz()),
                    vertex,
                )
            })
            .filter(|&(share, vertex)| {
                0.0 < share
                    && share < 1.0
                    && self.meets(vertex, start.lerp(end, share), region, margin)
            })
            .collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        found.into_iter().map(|(_, vertex)| vertex)
    }
}

/// The metres across which regions are joined, for a game that asks for `margin`.
pub(super) fn usable(margin: f32) -> f32 {
    if margin > WELD {
        margin.min(BUCKET)
    } else {
        WELD
    }
}

/// Splits whichever of `pieces` has the edge from `start` to `end`.
fn split(pieces: &mut Vec<[u32; 3]>, start: u32, end: u32, vertex: u32) {
    let has_edge = |piece: &&mut [u32; 3]| {
        (0..3).any(|edge| (piece[edge], piece[(edge + 1) % 3]) == (start, end))
    };
    if let Some(piece) = pieces.iter_mut().find(has_edge) {
        let apex = piece[0] ^ piece[1] ^ piece[2] ^ start ^ end;
        *piece = [start, vertex, apex];
        pieces.push([vertex, end, apex]);
    }
}

/// The vertices on the mesh's border, in buckets.
#[derive(Default)]
struct BorderVertices(HashMap<IVec2, Vec<u32>>);

impl BorderVertices {
    /// Those in or next to a box, in no particular order.
    fn around(&self, least: Vec3, most: Vec3) -> impl Iterator<Item = u32> {
        let (least, most) = (bucket_of(least) - 1, bucket_of(most) + 1);
        let is_vast = (most - least).as_i64vec2().element_product() > self.0.len() as i64;
        let rows = (least.y..=most.y).take(if is_vast { 0 } else { usize::MAX });
        let buckets = rows.flat_map(move |row| {
            (least.x..=most.x).filter_map(move |column| self.0.get(&IVec2::new(column, row)))
        });
        buckets
            .chain(self.0.values().take(if is_vast { usize::MAX } else { 0 }))
            .flatten()
            .copied()
    }
}

fn bucket_of(point: Vec3) -> IVec2 {
    (point.xz() / BUCKET).floor().as_ivec2()
}
