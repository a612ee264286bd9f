//! The navigation regions and links that a building stands on.

use glam::Affine3A;
use godot::classes::{NavigationLink3D, NavigationRegion3D, NavigationServer3D};
use prowl_world::rooms::Link;

use super::Door;
use crate::engine::prelude::*;

/// Metres, or parts of a unit vector, by which two placings may differ and be the same.
const TOLERANCE: f32 = 0.005;

pub(super) fn is_same(one: Affine3A, other: Affine3A) -> bool {
    one.abs_diff_eq(other, TOLERANCE)
}

/// Enough of a map to tell when it must be surveyed again.
#[derive(Default)]
pub(super) struct MapSnapshot {
    regions: Vec<(PackedVector3Array, Affine3A)>,
    /// All but the doors' own.
    pub links: Vec<Link>,
}

impl MapSnapshot {
    pub fn of(map: Rid) -> Self {
        let server = NavigationServer3D::singleton();
        let region = |region| {
            let node = present::<NavigationRegion3D>(server.region_get_owner_id(region))?;
            let mesh = node.get_navigation_mesh().filter(|_| node.is_enabled())?;
            (mesh.get_polygon_count() > 0)
                .then(|| (mesh.get_vertices(), affine(node.get_global_transform())))
        };
        let link = |link| {
            let owner = server.link_get_owner_id(link);
            if !server.link_get_enabled(link) || lookup::<Door>(owner).is_some() {
                return None;
            }
            // The server hears of a move a frame late.
            let ends = match present::<NavigationLink3D>(owner) {
                Some(node) => [
                    node.get_global_start_position(),
                    node.get_global_end_position(),
                ],
                None => [
                    server.link_get_start_position(link),
                    server.link_get_end_position(link),
                ],
            };
            Some(Link {
                ends: ends.map(to_core),
                layers: server.link_get_navigation_layers(link),
                one_way: !server.link_is_bidirectional(link),
            })
        };
        Self {
            regions: (server.map_get_regions(map).iter_shared())
                .filter_map(region)
                .collect(),
            links: (server.map_get_links(map).iter_shared())
                .filter_map(link)
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty()
    }

    /// Whether `other` has the same meshes and links, wherever they are.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        let meshes = [self, other].map(|ground| ground.regions.iter().map(|region| &region.0));
        let links =
            [self, other].map(|ground| ground.links.iter().map(|link| (link.one_way, link.layers)));
        let ([own_meshes, meshes], [own_links, links]) = (meshes, links);
        own_meshes.eq(meshes) && own_links.eq(links)
    }

    /// Whether `motion` takes each part to where it is in `later`.
    pub fn is_carried_to(&self, later: &Self, motion: Affine3A) -> bool {
        let ends = [self, later].map(|ground| ground.links.iter().flat_map(|link| link.ends));
        let [before, after] = ends;
        (self.regions.iter().zip(&later.regions)).all(|(old, new)| is_same(motion * old.1, new.1))
            && (before.zip(after))
                .all(|(old, new)| motion.transform_point3(old).abs_diff_eq(new, TOLERANCE))
    }
}
