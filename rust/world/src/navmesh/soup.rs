//! Turning loose polygons into joined triangles.

use foldhash::HashMap;
use glam::{IVec2, Vec3, Vec3Swizzles};

use super::{NONE, NavMesh, share_along};

/// Metres within which two vertices of one region are the same.
const WELD: f32 = 0.01;
/// Metres of height by which the two sides of a seam may differ.
const STEP: f32 = 0.4;
/// Metres across the thinnest triangle that is kept.
const THINNEST: f32 = 0.004;
/// Metres from the origin beyond which single precision cannot hold a step.
const FARTHEST: f32 = 1e6;
/// Metres along the side of a bucket of border vertices.
const BUCKET: f32 = 2.0;

/// Convex polygons, in any winding, from which to [build](Self::build) a mesh.
#[derive(Default)]
pub struct Soup {
    /// Each with the number of its region.
    vertices: Vec<(Vec3, u32)>,
    numbers: HashMap<[i32; 3], u32>,
    triangles: Vec<[u32; 3]>,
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
        }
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
        let margin = if margin > WELD {
            margin.min(BUCKET)
        } else {
            WELD
        };
        self.drop_slivers();
        self.weld_borders(margin);
        self.drop_slivers();
        self.split_borders(margin);
        self.drop_slivers();
        let corners: Vec<_> = self
            .triangles
            .iter()
            .map(|&triangle| self.corners(triangle))
            .collect();
        (!corners.is_empty()).then(|| NavMesh::new(corners, self.neighbours()))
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
        let mut triangles = std::mem::take(&mut self.triangles);
        triangles.retain(|&triangle| self.width(triangle) > THINNEST);
        self.triangles = triangles;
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
        for (triangle, neighbours) in std::mem::take(&mut self.triangles)
            .into_iter()
            .zip(neighbours)
        {
            let mut pieces = vec![triangle];
            for edge in (0..3).filter(|&edge| neighbours[edge] == NONE) {
                let (mut start, end) = (triangle[edge], triangle[(edge + 1) % 3]);
                for vertex in self
                    .vertices_on(start, end, &border, margin)
                    .filter(|vertex| !triangle.contains(vertex))
                {
                    split(&mut pieces, start, end, vertex);
                    start = vertex;
                }
            }
            self.triangles.extend(pieces);
        }
    }

    /// The border vertices between the ends of an edge, in order.
    fn vertices_on(
        &self,
        start: u32,
        end: u32,
        border: &BorderVertices,
        margin: f32,
    ) -> impl Iterator<Item = u32> + use<> {
        let ((start, region), (end, _)) =
            (self.vertices[start as usize], self.vertices[end as usize]);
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
