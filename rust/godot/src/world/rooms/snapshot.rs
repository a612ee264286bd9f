//! The navigation regions and links that a building stands on.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::Affine3A;
use godot::classes::{
    GridMap, NavigationLink2D, NavigationLink3D, NavigationRegion3D, NavigationServer2D,
    NavigationServer3D,
};
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::{Extent, Link};

use super::DoorNode;
use super::placing::map_of;
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;

/// Metres, or parts of a unit vector, by which two placings may differ and be the same.
const TOLERANCE: f32 = 0.005;

pub(super) fn is_same(one: Affine3A, other: Affine3A) -> bool {
    one.abs_diff_eq(other, TOLERANCE)
}

/// Enough of a map to tell when it must be surveyed again.
#[derive(Default)]
pub(super) struct MapSnapshot {
    /// The vertices of each, where it is, and its node.
    regions: Vec<(PackedVector3Array, Affine3A, u64)>,
    /// In place of them the whole ground, where it may be made of cells: in 2D, and with a grid map.
    mesh: Option<Arc<NavMesh>>,
    /// All but the doors' own.
    pub links: Vec<Link>,
}

/// The links of a map. The two servers have no class in common.
macro_rules! links_of {
    ($map:expr, $Server:ident, $Link:ident, $to_metres:ident) => {{
        let server = $Server::singleton();
        let link = |link| {
            let owner = server.link_get_owner_id(link);
            if !server.link_get_enabled(link) || DoorNode::lookup(owner).is_some() {
                return None;
            }
            // The server hears of a move a frame late.
            let ends = match present::<$Link>(owner) {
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
                ends: ends.map($to_metres),
                layers: server.link_get_navigation_layers(link),
                one_way: !server.link_is_bidirectional(link),
            })
        };
        server
            .map_get_links($map)
            .iter_shared()
            .filter_map(link)
            .collect()
    }};
}

impl MapSnapshot {
    /// That of the world which `anchor` is in.
    pub fn of(anchor: &Spatial) -> Self {
        let Some(map) = map_of(anchor) else {
            return Self::default();
        };
        if let Spatial::Two(anchor) = anchor {
            return Self {
                regions: Vec::new(),
                mesh: navmesh_of(anchor, u32::MAX),
                links: links_of!(map, NavigationServer2D, NavigationLink2D, to_metres),
            };
        }
        let server = NavigationServer3D::singleton();
        let region = |region| {
            let node = present::<NavigationRegion3D>(server.region_get_owner_id(region))?;
            let mesh = node.get_navigation_mesh().filter(|_| node.is_enabled())?;
            (mesh.get_polygon_count() > 0).then(|| {
                (
                    mesh.get_vertices(),
                    affine(node.get_global_transform()),
                    id_of(&node),
                )
            })
        };
        let all = server.map_get_regions(map);
        let is_cell = |region| present::<GridMap>(server.region_get_owner_id(region)).is_some();
        let has_cells = all.iter_shared().any(is_cell);
        Self {
            regions: (all.iter_shared().take_while(|_| !has_cells))
                .filter_map(region)
                .collect(),
            mesh: has_cells
                .then(|| navmesh_of(&anchor.node(), u32::MAX))
                .flatten(),
            links: links_of!(map, NavigationServer3D, NavigationLink3D, to_core),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.regions.is_empty() && self.mesh.is_none()
    }

    /// Whether `other` has the same meshes and links, wherever they are.
    pub fn has_parts_of(&self, other: &Self) -> bool {
        let meshes = [self, other].map(|ground| ground.regions.iter().map(|region| &region.0));
        let links =
            [self, other].map(|ground| ground.links.iter().map(|link| (link.one_way, link.layers)));
        let ([own_meshes, meshes], [own_links, links]) = (meshes, links);
        let sizes =
            [self, other].map(|ground| ground.mesh.as_ref().map(|mesh| mesh.triangle_count()));
        sizes[0] == sizes[1] && own_meshes.eq(meshes) && own_links.eq(links)
    }

    /// Where it differs from `later`. `None` if that may be anywhere.
    pub fn changes_to(&self, later: &Self) -> Option<Vec<Extent>> {
        let patch = match (&self.mesh, &later.mesh) {
            (Some(old), Some(new)) if Arc::ptr_eq(old, new) => None,
            (Some(old), Some(new)) => Extent::round(<[Vec3; 2]>::from(new.change_since(old)?)),
            (None, None) if self.is_empty() == later.is_empty() => None,
            _ => return None,
        };
        Some(
            [
                self.missing_from(later),
                later.missing_from(self),
                Vec::from_iter(patch),
            ]
            .concat(),
        )
    }

    /// Where it has regions and links that `other` has not, or has elsewhere.
    fn missing_from(&self, other: &Self) -> Vec<Extent> {
        let regions: HashMap<_, _> = other
            .regions
            .iter()
            .map(|region| (region.2, region))
            .collect();
        let name = |link: &Link| {
            (
                link.ends.map(|end| (end / TOLERANCE).round().as_ivec3()),
                link.layers,
                link.one_way,
            )
        };
        let links: HashSet<_> = other.links.iter().map(name).collect();
        let regions = self.regions.iter().filter_map(|(vertices, placed, id)| {
            let is_kept = (regions.get(id))
                .is_some_and(|twin| is_same(twin.1, *placed) && twin.0 == *vertices);
            let corners = vertices.as_slice().iter();
            (!is_kept).then(|| {
                Extent::round(corners.map(|&corner| placed.transform_point3(to_core(corner))))
            })?
        });
        let links = self
            .links
            .iter()
            .filter(|link| !links.contains(&name(link)));
        regions
            .chain(links.filter_map(|link| Extent::round(link.ends)))
            .collect()
    }

    /// Whether `motion` takes each part to where it is in `later`.
    pub fn is_carried_to(&self, later: &Self, motion: Affine3A) -> bool {
        let ends = [self, later].map(|ground| ground.links.iter().flat_map(|link| link.ends));
        let [before, after] = ends;
        let follows = |(old, new): (&Arc<NavMesh>, &Arc<NavMesh>)| {
            let mut regions = old.regions().values().zip(new.regions().values());
            old.is_joined_as(new)
                && regions.all(|(old, new)| is_same(motion * old.placement, new.placement))
        };
        (self.mesh.as_ref().zip(later.mesh.as_ref())).is_none_or(follows)
            && (self.regions.iter().zip(&later.regions))
                .all(|(old, new)| is_same(motion * old.1, new.1))
            && (before.zip(after))
                .all(|(old, new)| motion.transform_point3(old).abs_diff_eq(new, TOLERANCE))
    }
}
