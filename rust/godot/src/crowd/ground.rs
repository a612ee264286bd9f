//! The core's index of each world's navigation map, shared by all who walk on it.

use std::cell::RefCell;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Vec3;
use godot::classes::{
    NavigationRegion3D, NavigationServer3D, PhysicsRayQueryParameters3D, World3D,
};
use godot::prelude::*;
use prowl_core::host::Ground;
use prowl_core::host::ground::Footing;
use prowl_core::navmesh::{NavMesh, Soup};

use crate::convert::{to_core, to_godot};
use crate::host::NodeHost;

/// The most metres by which a baked navmesh floats above its floor.
const MOST_FLOAT: f32 = 1.0;
/// Metres from an agent's origin within which the ground that it stands on is looked for.
const UNDERFOOT: f32 = 2.0;

#[derive(Default)]
struct Index {
    /// The map's iteration when it was last looked at.
    iteration: u32,
    /// Each region and its own iteration. A change of links alone leaves them as they are.
    regions: Vec<(Rid, u32, Transform3D)>,
    mesh: Option<Arc<NavMesh>>,
}

thread_local! {
    /// By map and navigation layers.
    static INDEXES: RefCell<HashMap<(u64, u32), Index>> = RefCell::default();
}

/// The ground of `node`'s world on those navigation `layers`, once there is any.
pub fn navmesh_of(node: &Gd<Node3D>, layers: u32) -> Option<Arc<NavMesh>> {
    let world = node.is_inside_tree().then(|| node.get_world_3d())??;
    let (server, map) = (NavigationServer3D::singleton(), world.get_navigation_map());
    let (key, iteration) = ((map.to_u64(), layers), server.map_get_iteration_id(map));
    INDEXES.with_borrow_mut(|indexes| {
        if !indexes.contains_key(&key) {
            let maps = server.get_maps();
            indexes.retain(|&(map, _), _| maps.contains(Rid::new(map)));
        }
        let index = indexes.entry(key).or_default();
        if std::mem::replace(&mut index.iteration, iteration) != iteration {
            let regions = server.map_get_regions(map);
            let used = regions.iter_shared().filter(|&region| {
                server.region_get_enabled(region)
                    && server.region_get_navigation_layers(region) & layers != 0
            });
            let regions: Vec<_> = used
                .map(|region| {
                    (
                        region,
                        server.region_get_iteration_id(region),
                        server.region_get_transform(region),
                    )
                })
                .collect();
            if regions != index.regions {
                index.mesh = build(&regions, &world).map(Arc::new);
                index.regions = regions;
            }
        }
        index.mesh.clone()
    })
}

fn build(regions: &[(Rid, u32, Transform3D)], world: &Gd<World3D>) -> Option<NavMesh> {
    let (server, mut soup) = (NavigationServer3D::singleton(), Soup::default());
    for (number, &(region, _, transform)) in (0..).zip(regions) {
        let owner = InstanceId::try_from_i64(server.region_get_owner_id(region).cast_signed());
        let node =
            owner.and_then(|owner| Gd::<NavigationRegion3D>::try_from_instance_id(owner).ok());
        let Some(mesh) = node.and_then(|node| node.get_navigation_mesh()) else {
            continue;
        };
        let vertices = mesh.get_vertices();
        for polygon in (0..mesh.get_polygon_count()).map(|index| mesh.get_polygon(index)) {
            let corners = polygon
                .as_slice()
                .iter()
                .map(|&vertex| Some(to_core(transform * vertices.get(vertex as usize)?)));
            soup.add(
                number,
                &corners.collect::<Option<Vec<_>>>().unwrap_or_default(),
            );
        }
    }
    soup.raise(-float_of(&soup, world).unwrap_or(0.0));
    let map = world.get_navigation_map();
    soup.build(if server.map_get_use_edge_connections(map) {
        server.map_get_edge_connection_margin(map)
    } else {
        0.0
    })
}

/// Metres by which the navmesh usually lies above the colliders under it.
fn float_of(soup: &Soup, world: &Gd<World3D>) -> Option<f32> {
    let mut space = world.get_direct_space_state()?;
    let gap = |point: Vec3| {
        let ray = PhysicsRayQueryParameters3D::create(
            to_godot(point + Vec3::Y * 0.05),
            to_godot(point - Vec3::Y * MOST_FLOAT),
        )?;
        Some(
            point.y
                - space
                    .intersect_ray(&ray)
                    .get("position")?
                    .try_to::<Vector3>()
                    .ok()?
                    .y,
        )
    };
    let mut gaps: Vec<f32> = soup.samples(32).filter_map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    gaps.get(gaps.len() / 2).copied()
}

impl Ground for NodeHost {
    fn footing(&mut self) -> Option<Footing> {
        let agent = self.agent_node()?;
        let layers = self
            .component::<godot::classes::NavigationAgent3D>()
            .map_or(1, |navigator| navigator.get_navigation_layers());
        let agent = agent.try_cast::<Node3D>().ok()?;
        let mesh = navmesh_of(&agent, layers)?;
        Some(Footing {
            spot: mesh.nearest(to_core(agent.get_global_position()), UNDERFOOT)?,
            mesh,
        })
    }
}
