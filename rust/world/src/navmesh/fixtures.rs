//! Meshes for tests.

use glam::Vec3;
use prowl_random::Random;

use super::{NavMesh, Soup};

/// A level rectangle from one corner, as (x, z), to the other.
pub fn rectangle(least: (f32, f32), most: (f32, f32), height: f32) -> [Vec3; 4] {
    [least, (most.0, least.1), most, (least.0, most.1)].map(|(x, z)| Vec3::new(x, height, z))
}

/// Square tiles of two metres, wherever `is_open` says so of their column and row.
pub fn tiles(side: u32, mut is_open: impl FnMut(u32, u32) -> bool) -> NavMesh {
    let mut soup = Soup::default();
    for (column, row) in (0..side * side).map(|tile| (tile % side, tile / side)) {
        let (x, z) = (column as f32 * 2.0, row as f32 * 2.0);
        if is_open(column, row) {
            soup.add(0, &rectangle((x, z), (x + 2.0, z + 2.0), 0.0));
        }
    }
    soup.build(0.0).unwrap()
}

/// 40 m square, with a wall from x = 20 to 22 that ends at z = 30.
pub fn walled_yard() -> NavMesh {
    tiles(20, |column, row| column != 10 || row >= 15)
}

/// 40 m square, with a quarter of its tiles missing.
pub fn ruin(seed: u64) -> NavMesh {
    let mut random = Random::new(seed);
    tiles(20, |_, _| random.unit() > 0.25)
}
