//! Floors as level rings. A ring inside another on the same level is a hole.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::rooms::Triangle;

/// The corners of a closed line, in order. It lies at the height of the first.
pub type Ring = Vec<Vec3>;

/// Metres by which two rings may differ in height and be on one level.
const SAME_LEVEL: f32 = 0.02;

/// What `rings` enclose, facing up.
pub fn triangles_of(rings: &[Ring]) -> Vec<Triangle> {
    let mut rings: Vec<_> = rings
        .iter()
        .filter(|ring| ring.len() > 2 && ring.iter().all(|corner| corner.is_finite()))
        .collect();
    rings.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    let levels = rings.chunk_by(|a, b| b[0].y - a[0].y <= SAME_LEVEL);
    levels.flat_map(fill).collect()
}

/// Sweeps along z. The strip between two edges lasts for as long as they are neighbours.
fn fill(rings: &[&Ring]) -> Vec<Triangle> {
    let level = rings[0][0].y;
    let sides = rings
        .iter()
        .flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1)));
    let upwards = |(a, b): (&Vec3, &Vec3)| {
        if a.z < b.z {
            [a.xz(), b.xz()]
        } else {
            [b.xz(), a.xz()]
        }
    };
    let mut edges: Vec<[Vec2; 2]> = sides.map(upwards).filter(|[a, b]| a.y < b.y).collect();
    edges.sort_by(|a, b| a[0].y.total_cmp(&b[0].y));
    let mut stops: Vec<_> = edges.iter().flatten().map(|end| end.y).collect();
    stops.sort_by(f32::total_cmp);
    stops.dedup();
    let at = |edge: usize, z: f32| {
        let [a, b] = edges[edge];
        Vec3::new(a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y), level, z)
    };
    let (mut active, mut next, mut triangles) = (Vec::<usize>::new(), 0, Vec::new());
    let mut open = std::collections::BTreeMap::<[usize; 2], f32>::new();
    for (index, &z) in stops.iter().enumerate() {
        while edges.get(next).is_some_and(|edge| edge[0].y <= z) {
            active.push(next);
            next += 1;
        }
        active.retain(|edge| edges[*edge][1].y > z);
        let middle = stops.get(index + 1).map_or(z, |after| after.midpoint(z));
        active.sort_by(|a, b| at(*a, middle).x.total_cmp(&at(*b, middle).x));
        let strips = active
            .as_chunks()
            .0
            .iter()
            .map(|pair| (*pair, open.remove(pair).unwrap_or(z)))
            .collect();
        for ([left, right], start) in std::mem::replace(&mut open, strips) {
            let [a, b, c, d] = [at(left, start), at(right, start), at(right, z), at(left, z)];
            triangles.extend([[a, b, c], [a, c, d]]);
        }
    }
    triangles
}

/// The parts of `rings` in front of, and behind, the upright plane through `point` with that `normal`.
pub fn split(rings: &[Ring], point: Vec3, normal: Vec3) -> [Vec<Ring>; 2] {
    [1.0, -1.0].map(|side| {
        let depth = |corner: Vec3| (corner - point).xz().dot(normal.xz()) * side;
        let clip = |ring: &Ring| {
            let mut part = Ring::new();
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                part.extend((depth(from) >= 0.0).then_some(from));
                if depth(from) * depth(to) < 0.0 {
                    part.push(from.lerp(to, depth(from) / (depth(from) - depth(to))));
                }
            }
            (part.len() > 2).then_some(part)
        };
        rings.iter().filter_map(clip).collect()
    })
}
