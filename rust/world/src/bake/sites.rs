//! The parts of a level that have walls or ledges. The open ground between them costs nothing.

use foldhash::HashSet;
use glam::{IVec2, Vec2, Vec3Swizzles};

use super::DOORWAY_VIEW;
use crate::rooms::Triangle;

/// Metres along a side of the squares by which walls are grouped.
const TILE: f32 = 8.0;
/// Metres of ground that are kept round the walls.
const MARGIN: f32 = 4.0;
/// Metres from the origin beyond which a face is ignored.
const FARTHEST: f32 = 1e5;

/// A box, seen from above, and the faces that reach into it.
pub(super) struct Site {
    pub least: Vec2,
    pub most: Vec2,
    pub faces: Vec<Triangle>,
}

impl Site {
    pub fn area(&self) -> f32 {
        (self.most - self.least).element_product()
    }

    fn meets(&self, (least, most): (Vec2, Vec2)) -> bool {
        self.least.cmple(most).all() && least.cmple(self.most).all()
    }
}

pub(super) fn bounds(face: &Triangle) -> (Vec2, Vec2) {
    let [a, b, c] = face.map(Vec3Swizzles::xz);
    (a.min(b).min(c), a.max(b).max(c))
}

pub(super) fn is_upright([a, b, c]: &Triangle) -> bool {
    let normal = (*c - *a).cross(*b - *a);
    normal.y.abs() < 0.5 * normal.length()
}

/// Enough of a level to judge the gaps near `point`.
pub(super) fn around(faces: &[Triangle], point: glam::Vec3) -> Site {
    let mut site = Site {
        least: point.xz() - DOORWAY_VIEW,
        most: point.xz() + DOORWAY_VIEW,
        faces: Vec::new(),
    };
    site.faces = faces
        .iter()
        .filter(is_near)
        .filter(|face| site.meets(bounds(face)))
        .copied()
        .collect();
    site
}

fn is_near(face: &&Triangle) -> bool {
    face.iter()
        .all(|corner| corner.abs().cmplt([FARTHEST; 3].into()).all())
}

pub(super) fn of(faces: &[Triangle]) -> Vec<Site> {
    let faces: Vec<_> = faces.iter().filter(is_near).collect();
    // The sides of a slab of ground have nothing beyond them, so only what rises over some floor counts.
    let flats = faces.iter().filter(|face| !is_upright(face));
    let level = flats
        .max_by(|a, b| score(a).total_cmp(&score(b)))
        .map_or(f32::MIN, |face| face[0].y);
    let is_skirt = |face: &Triangle| {
        let (least, most) = bounds(face);
        face.iter().all(|corner| corner.y <= level) && least.distance(most) > 10.0 * TILE
    };
    let mut tiles = HashSet::default();
    for face in faces
        .iter()
        .filter(|face| is_upright(face) && !is_skirt(face))
    {
        for [from, to] in [[0, 1], [1, 2]].map(|ends| ends.map(|end| face[end].xz())) {
            let steps = (from.distance(to) / TILE).ceil().max(1.0);
            let along = (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps));
            tiles.extend(along.map(|point| (point / TILE).floor().as_ivec2()));
        }
    }
    let mut sites: Vec<Site> = Vec::new();
    for (least, most) in groups(tiles) {
        let mut site = Site {
            least: least.as_vec2() * TILE - MARGIN,
            most: (most + 1).as_vec2() * TILE + MARGIN,
            faces: Vec::new(),
        };
        while let Some(other) = sites
            .iter()
            .position(|other| other.meets((site.least, site.most)))
        {
            let other = sites.swap_remove(other);
            (site.least, site.most) = (site.least.min(other.least), site.most.max(other.most));
        }
        sites.push(site);
    }
    let boxes: Vec<_> = (0..)
        .zip(&sites)
        .map(|(index, site)| (index, site.least, site.most))
        .collect();
    let grid = crate::rooms::Grid::<u32>::new(&boxes);
    for face in faces {
        let (least, most) = bounds(face);
        let mut near: Vec<_> = grid.within(least, most).collect();
        near.sort_unstable();
        near.dedup();
        for site in near {
            let site = &mut sites[site as usize];
            if site.meets((least, most)) {
                site.faces.push(*face);
            }
        }
    }
    sites
}

/// Orders flat faces by their size, and then by their height.
fn score([a, b, c]: &Triangle) -> f32 {
    (*c - *a).cross(*b - *a).length().sqrt() + a.y * 0.01
}

/// The least and greatest tile of each group of tiles that touch, in a fixed order.
fn groups(mut tiles: HashSet<IVec2>) -> Vec<(IVec2, IVec2)> {
    let mut order: Vec<_> = tiles.iter().copied().collect();
    order.sort_unstable_by_key(IVec2::to_array);
    let mut groups = Vec::new();
    for first in order {
        if !tiles.remove(&first) {
            continue;
        }
        let (mut pending, mut group) = (vec![first], (first, first));
        while let Some(tile) = pending.pop() {
            group = (group.0.min(tile), group.1.max(tile));
            let around = (0..9).map(|index| tile + IVec2::new(index % 3 - 1, index / 3 - 1));
            pending.extend(around.filter(|next| tiles.remove(next)));
        }
        groups.push(group);
    }
    groups
}
