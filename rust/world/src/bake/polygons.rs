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
