//! Mending a navmesh that was baked from a level's faces.

use foldhash::HashMap;
use glam::{IVec3, Vec3};

/// Which of the `polygons` to keep, so that no more than two share an edge once its ends are rounded
/// to cells of that `size`, as Godot rounds them. Its baker folds a few, and the smallest go.
pub fn unfolded(polygons: &[Vec<Vec3>], size: f32) -> Vec<bool> {
    let area = |corners: &[Vec3]| -> f32 {
        let fan = corners
            .windows(2)
            .map(|side| (side[0] - corners[0]).cross(side[1] - corners[0]).length());
        fan.sum()
    };
    let mut order: Vec<_> = (0..polygons.len())
        .map(|index| (area(&polygons[index]), index))
        .collect();
    order.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut uses, mut is_kept) = (
        HashMap::<[[i32; 3]; 2], u8>::default(),
        vec![false; polygons.len()],
    );
    for (_, index) in order {
        let cells: Vec<_> = polygons[index]
            .iter()
            .map(|corner| IVec3::to_array(&(corner / size).floor().as_ivec3()))
            .collect();
        let edges = || {
            cells
                .iter()
                .zip(cells.iter().cycle().skip(1))
                .map(|(a, b)| [*a.min(b), *a.max(b)])
        };
        is_kept[index] = edges().all(|edge| uses.get(&edge).is_none_or(|count| *count < 2));
        if is_kept[index] {
            edges().for_each(|edge| *uses.entry(edge).or_default() += 1);
        }
    }
    is_kept
}

/// `polygons` of these `vertices`, with the ends of each edge that is shorter than `least` made one.
/// Those that this flattens are left out.
pub fn welded(vertices: &[Vec3], polygons: &[Vec<usize>], least: f32) -> Vec<Vec<usize>> {
    let mut heirs: Vec<usize> = (0..vertices.len()).collect();
    let heir = |heirs: &[usize], mut vertex: usize| {
        while heirs[vertex] != vertex {
            vertex = heirs[vertex];
        }
        vertex
    };
    for polygon in polygons {
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let [from, to] = [from, to].map(|end| heir(&heirs, end));
            if vertices[from].distance(vertices[to]) < least {
                heirs[from.max(to)] = from.min(to);
            }
        }
    }
    let weld = |polygon: &Vec<usize>| {
        let mut corners: Vec<_> = polygon.iter().map(|&at| heir(&heirs, at)).collect();
        corners.dedup();
        corners.truncate(
            corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last()),
        );
        (corners.len() > 2).then_some(corners)
    };
    polygons.iter().filter_map(weld).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sliver_goes_and_its_neighbours_meet() {
        let corners = [(0.0, 0.0), (0.01, 0.0), (0.0, 9.0), (-9.0, 0.0), (9.0, 0.0)];
        let vertices = corners.map(|(x, z)| Vec3::new(x, 0.0, z));
        let polygons = [vec![3, 0, 2], vec![1, 2, 0], vec![1, 4, 2]];
        assert_eq!(welded(&vertices, &polygons, 1.0), [[3, 0, 2], [0, 4, 2]]);
    }
}
