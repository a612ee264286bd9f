//! The faces of a convex shape that is known only by its corners.

use glam::Vec3;

use super::Triangle;

/// More corners than this are thinned out, since the work grows with their fourth power.
const MOST_CORNERS: usize = 64;
/// Metres within which a corner lies in a face.
const FLAT: f32 = 1e-3;

/// The triangles that enclose `corners`, facing outwards.
pub fn hull(corners: &[Vec3]) -> Vec<Triangle> {
    let stride = corners.len().div_ceil(MOST_CORNERS).max(1);
    let corners: Vec<Vec3> = corners.iter().copied().step_by(stride).collect();
    let (mut normals, mut faces) = (Vec::<Vec3>::new(), Vec::new());
    for (first, &a) in corners.iter().enumerate() {
        for (second, &b) in corners.iter().enumerate().skip(first + 1) {
            let planes = corners[second + 1..]
                .iter()
                .filter_map(|&c| (b - a).cross(c - a).try_normalize());
            for normal in planes.flat_map(|normal| [normal, -normal]) {
                let is_outermost = corners
                    .iter()
                    .all(|&corner| (corner - a).dot(normal) <= FLAT);
                if is_outermost && normals.iter().all(|known| known.dot(normal) < 0.9999) {
                    normals.push(normal);
                    let in_face = corners
                        .iter()
                        .filter(|&&corner| (corner - a).dot(normal) >= -FLAT);
                    faces.extend(fan(in_face.copied().collect(), normal));
                }
            }
        }
    }
    faces
}

/// Cuts a convex polygon, whose corners come in any order, into triangles.
fn fan(mut corners: Vec<Vec3>, normal: Vec3) -> Vec<Triangle> {
    let middle = corners.iter().sum::<Vec3>() / corners.len() as f32;
    let right = normal.any_orthonormal_vector();
    let angle = |corner: &Vec3| {
        (*corner - middle)
            .dot(right.cross(normal))
            .atan2((*corner - middle).dot(right))
    };
    corners.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
    corners
        .windows(2)
        .skip(1)
        .map(|edge| [corners[0], edge[0], edge[1]])
        .collect()
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;
    use crate::rooms::Floor;

    #[test]
    fn the_top_of_a_wedge_is_its_slope() {
        let side = |x| [vec3(x, 0.0, 0.0), vec3(x, 0.0, 4.0), vec3(x, 2.0, 4.0)];
        let mut floor = Floor::default();
        floor.add_tops(&hull(&[side(0.0), side(2.0)].concat()), 3.0);
        assert_eq!(floor.area(), 8.0);
        assert!(floor.centre().abs_diff_eq(vec3(1.0, 1.0, 2.0), 1e-5));
    }
}
