//! One bake: reading the level, the work on other threads, and putting the result in the scene.

use godot::classes::{NavigationLink3D, NavigationMesh};
use prowl_world::bake::{self, Found, TooLarge};
use prowl_world::rooms::{self, Link, Triangle};

use super::changes::Changes;
use super::doors::Doors;
use super::geometry::{Scenery, bounds_of_faces};
use super::navmesh;
use super::nodes::Holder;
use super::thread::Background;
use crate::engine::prelude::*;
use crate::world::rooms::{RoomGraph, graph_of};

/// Metres from a link within which no other is made.
const BESIDE_LINK: f32 = 2.5;
/// The name of the node that holds what is baked for a part of a level.
const PART_HOLDER: &str = "BakedRooms";

pub(super) struct Job {
    /// The level's root, or the part that is baked.
    scope: InstanceId,
    holder: InstanceId,
    /// Where the holder was when the level was read.
    placed: Transform3D,
    bounds: Aabb,
    rooms: Background<Result<Vec<Found>, TooLarge>>,
    navmesh: Option<Gd<NavigationMesh>>,
}

/// The root of all that is in the graph's world.
pub(super) fn level_of(graph: &Gd<Node>) -> Option<Gd<Node>> {
    let edited = graph.get_tree_or_null()?.get_edited_scene_root();
    edited
        .filter(|_| is_editor_hint())
        .or_else(|| Some(graph.get_viewport()?.upcast()))
}

fn holder_in(mut part: Gd<Node>) -> Gd<Node3D> {
    part.try_get_node_as(PART_HOLDER).unwrap_or_else(|| {
        let mut holder = Node3D::new_alloc();
        holder.set_name(PART_HOLDER);
        part.add_child(&holder);
        holder.set_owner(part.get_tree().get_edited_scene_root().as_ref());
        holder
    })
}

impl Job {
    /// `None` if there is nothing to bake.
    pub fn start(graph: &Gd<RoomGraph>, part: Option<Gd<Node>>) -> Option<Self> {
        let (node, mask) = (
            graph.clone().upcast::<Node>(),
            graph.bind().bake_collision_mask,
        );
        let level = level_of(&node)?;
        let leaves = Doors::of(graph, &level).leaves();
        let own = Scenery::under(part.as_ref().unwrap_or(&level), &node, mask, &leaves);
        let mut faces = own.solid_faces();
        let is_solid = !faces.is_empty();
        if !is_solid {
            faces = own.drawn_faces();
        }
        let bounds = bounds_of_faces(&faces)?;
        if part.is_some() {
            // Its doorways may be in the walls of its neighbours.
            let near = bounds.grow(navmesh::BORDER);
            let others = Scenery::under(&level, &node, mask, &leaves)
                .without(&own)
                .near(near);
            let others = if is_solid {
                others.solid_faces()
            } else {
                others.faces()
            };
            let is_near =
                |face: &Triangle| bounds_of_faces(&[*face]).is_some_and(|own| own.intersects(near));
            faces.extend(others.into_iter().filter(is_near));
        }
        let holder = part
            .clone()
            .map_or_else(|| graph.clone().upcast(), holder_in);
        let scope = part.clone().unwrap_or(level);
        let holder = Holder::of(holder, &scope);
        let map = graph.get_world_3d()?.get_navigation_map();
        let has_navmesh = navmesh::is_covered(map, bounds, holder.region().as_ref(), |_| true);
        let (marked, is_part) = (marks(&node, &holder)?, part.is_some());
        Some(Self {
            scope: scope.instance_id(),
            holder: holder.node.instance_id(),
            placed: holder.node.get_global_transform(),
            bounds,
            navmesh: (!has_navmesh).then(|| navmesh::start(&faces, bounds, is_part)),
            rooms: Background::start(move || find(&faces, marked, is_part.then_some(bounds))),
        })
    }

    pub fn is_done(&self) -> bool {
        self.rooms.is_done() && !self.navmesh.as_ref().is_some_and(navmesh::is_baking)
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Does nothing if what it was for has gone.
    pub fn finish(mut self, graph: &Gd<RoomGraph>) -> Option<()> {
        let (node, scope) = (graph.clone().upcast::<Node>(), present::<Node>(self.scope)?);
        let holder = Holder::of(present(self.holder)?, &scope);
        let mut changes = Changes::default();
        let mut mesh = self
            .navmesh
            .take()
            .filter(|mesh| mesh.get_polygon_count() > 0);
        if let Some(mesh) = &mut mesh {
            navmesh::finish(mesh);
            navmesh::refine(graph.get_world_3d()?.get_navigation_map());
        }
        holder.set_navmesh(mesh, self.placed, &mut changes);
        match self.rooms.result()? {
            Ok(mut found) => {
                let (doors, makes_links) =
                    (Doors::of(graph, &level_of(&node)?), graph.bind().bake_links);
                let replaceable = holder.replaceable();
                let links = descendants_of::<NavigationLink3D>(&level_of(&node)?)
                    .filter(|link| !replaceable.contains(&id_of(link)));
                let motion = self.placed * holder.node.get_global_transform().affine_inverse();
                let links: Vec<_> = links
                    .map(|link| {
                        [
                            link.get_global_start_position(),
                            link.get_global_end_position(),
                        ]
                        .map(|end| to_core(motion * end))
                    })
                    .collect();
                found.retain(|found| !matches!(found, Found::Link(link) if !makes_links || is_among(link, &links)));
                let left_out = holder.set_found(&found, self.placed, &doors, &mut changes);
                if is_editor_hint() {
                    report(&found, left_out);
                }
            }
            Err(error) => godot_error!("{} cannot find the rooms: {error}.", describe(&node)),
        }
        changes.apply("Bake Rooms", &node);
        Some(())
    }
}

/// The rooms and doors that the bake is to leave as they are.
fn marks(graph: &Gd<Node>, holder: &Holder) -> Option<(Vec<rooms::Room>, Vec<rooms::Door>)> {
    let (all, replaceable) = (graph_of(graph)?, holder.replaceable());
    let rooms = all
        .rooms()
        .iter()
        .filter(|room| !replaceable.contains(&room.id.0));
    let rooms = rooms.filter_map(|room| {
        Some(
            present::<crate::world::rooms::Room3D>(room.id.0)?
                .bind()
                .describe(),
        )
    });
    let doors = all
        .doors()
        .iter()
        .filter(|door| !door.is_open_way() && !replaceable.contains(&door.id.0));
    Some((rooms.collect(), doors.cloned().collect()))
}

fn find(
    faces: &[Triangle],
    (rooms, doors): (Vec<rooms::Room>, Vec<rooms::Door>),
    part: Option<Aabb>,
) -> Result<Vec<Found>, TooLarge> {
    let mut found = bake::bake(faces, &rooms::RoomGraph::new(rooms, doors))?;
    if let Some(part) = part.map(|part| part.grow(0.5)) {
        found.retain(|found| part.contains_point(to_godot(found.landmark().point)));
    }
    Ok(found)
}

fn is_among(link: &Link, others: &[[Vec3; 2]]) -> bool {
    let is_near = |one: Vec3, other: Vec3| one.distance(other) < BESIDE_LINK;
    let [start, end] = link.ends;
    others
        .iter()
        .any(|&[a, b]| is_near(a, start) && is_near(b, end) || is_near(b, start) && is_near(a, end))
}

fn report(found: &[Found], left_out: usize) {
    let count = |kind| {
        found
            .iter()
            .filter(|found| found.landmark().kind == kind)
            .count()
    };
    godot_print!(
        "Prowl found {} rooms, {} doorways and {} drops and jumps, besides what is marked by hand.",
        count(0),
        count(1),
        count(2)
    );
    if left_out > 0 {
        godot_print!(
            "{left_out} of them are left out, as you deleted or moved them. To start afresh, delete all that was baked."
        );
    }
}
