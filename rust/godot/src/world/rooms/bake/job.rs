//! One bake: reading the level, the work on other threads, and putting the result in the scene.

use glam::Vec3Swizzles;
use godot::classes::NavigationLink3D;
use prowl_world::bake::{self, Found, TooLarge};
use prowl_world::rooms::{self, Link, Triangle};

use super::changes::Changes;
use super::doors::Doors;
use super::geometry::{Scenery, bounds_of_faces};
use super::navmesh::{self, BORDER, Navmesh};
use super::nodes::Holder;
use super::plan::{self, Drawing};
use super::thread::Background;
use super::{is_baked, navmesh_3d};
use crate::engine::prelude::*;
use crate::world::rooms::placing::global_of;
use crate::world::rooms::{GraphNode, RoomNode, graph_of};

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
    navmesh: Option<Navmesh>,
}

/// The root of all that is in the graph's world.
pub(super) fn level_of(graph: &Gd<Node>) -> Option<Gd<Node>> {
    let edited = graph.get_tree_or_null()?.get_edited_scene_root();
    edited
        .filter(|_| is_editor_hint())
        .or_else(|| Some(graph.get_viewport()?.upcast()))
}

fn holder_in(mut part: Gd<Node>, dimension: Dimension) -> Spatial {
    let known = (part.get_node_or_null(PART_HOLDER)).and_then(|holder| Spatial::of(&holder));
    known.unwrap_or_else(|| {
        let holder = match dimension {
            Dimension::Two => Spatial::Two(Node2D::new_alloc()),
            Dimension::Three => Spatial::Three(Node3D::new_alloc()),
        };
        let mut node = holder.node();
        node.set_name(PART_HOLDER);
        part.add_child(&node);
        node.set_owner(part.get_tree().get_edited_scene_root().as_ref());
        holder
    })
}

/// What is to be read of a level.
struct Scope<'a> {
    graph: &'a Gd<Node>,
    level: &'a Gd<Node>,
    part: Option<&'a Gd<Node>>,
    /// The layers of the colliders that count.
    mask: u32,
    /// Those of the game's own doors.
    leaves: Vec<Gd<Node>>,
}

/// What has been read.
enum Geometry {
    Two(Drawing),
    Three(Vec<Triangle>),
}

impl Scope<'_> {
    /// With the box round it. A part's doorways may be in the walls of its neighbours, so those come too.
    fn read_3d(&self) -> Option<(Geometry, Aabb)> {
        let under = |root| Scenery::under(root, self.graph, self.mask, &self.leaves);
        let own = under(self.part.unwrap_or(self.level));
        let mut faces = own.solid_faces();
        let is_solid = !faces.is_empty();
        if !is_solid {
            faces = own.drawn_faces();
        }
        let bounds = bounds_of_faces(&faces)?;
        if self.part.is_some() {
            let near = bounds.grow(BORDER);
            let others = under(self.level).without(&own).near(near);
            let others = if is_solid {
                others.solid_faces()
            } else {
                others.faces()
            };
            let is_near =
                |face: &Triangle| bounds_of_faces(&[*face]).is_some_and(|own| own.intersects(near));
            faces.extend(others.into_iter().filter(is_near));
        }
        Some((Geometry::Three(faces), bounds))
    }

    fn read_2d(&self) -> Option<(Geometry, Aabb)> {
        let mut done: foldhash::HashSet<u64> = self.leaves.iter().map(id_of).collect();
        let mut read = |root| {
            let nodes = plan::scenery(root, self.graph);
            let new = nodes
                .iter()
                .filter(|node| !is_baked(node) && done.insert(id_of(*node)));
            Drawing::of(new, self.mask)
        };
        let mut drawing = read(self.part.unwrap_or(self.level));
        let (least, most) = drawing.plan().bounds()?;
        if self.part.is_some() {
            drawing.add_near(read(self.level), (least - BORDER, most + BORDER));
        }
        let [corner, size] = [least, most - least].map(|at| Vector3::new(at.x, 0.0, at.y));
        Some((Geometry::Two(drawing), Aabb::new(corner, size)))
    }
}

impl Job {
    /// `None` if there is nothing to bake.
    pub fn start(graph: &GraphNode, part: Option<Gd<Node>>) -> Option<Self> {
        let (node, spatial) = (graph.node(), graph.spatial());
        let level = level_of(&node)?;
        let scope = Scope {
            graph: &node,
            level: &level,
            part: part.as_ref(),
            mask: graph.bind().bake_collision_mask,
            leaves: Doors::of(graph, &level).leaves(),
        };
        let (geometry, bounds) = match spatial.dimension() {
            Dimension::Two => scope.read_2d(),
            Dimension::Three => scope.read_3d(),
        }?;
        let holder = part
            .clone()
            .map(|part| holder_in(part, spatial.dimension()));
        let scope = part.clone().unwrap_or(level);
        let holder = Holder::of(holder.unwrap_or(spatial.clone()), &scope);
        let own = holder.region();
        let needs_navmesh =
            !navmesh::is_covered(&spatial, bounds, |other| own.as_ref() != Some(other));
        let ((rooms, doors), part) = (marks(&node, &holder)?, part.map(|_| bounds));
        let marked = move || rooms::RoomGraph::new(rooms, doors);
        let (navmesh, rooms) = match geometry {
            Geometry::Two(drawing) => {
                let ends = part.map(|part| {
                    [part.position, part.end()]
                        .map(|at| to_core(at).xz())
                        .into()
                });
                let plan = drawing.plan();
                (
                    needs_navmesh
                        .then(|| Navmesh::start_2d(&plan, drawing.ground(), ends))
                        .flatten(),
                    Background::start(move || Ok(within(part, plan.bake(&marked())?))),
                )
            }
            Geometry::Three(faces) => (
                needs_navmesh
                    .then(|| Navmesh::Three(navmesh_3d::start(&faces, bounds, part.is_some()))),
                Background::start(move || Ok(within(part, bake::bake(&faces, &marked())?))),
            ),
        };
        Some(Self {
            scope: scope.instance_id(),
            holder: holder.spatial.node().instance_id(),
            placed: global_of(&holder.spatial),
            bounds,
            navmesh,
            rooms,
        })
    }

    pub fn is_done(&self) -> bool {
        self.rooms.is_done() && !self.navmesh.as_ref().is_some_and(Navmesh::is_baking)
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// Does nothing if what it was for has gone.
    pub fn finish(mut self, graph: &GraphNode) -> Option<()> {
        let (node, scope) = (graph.node(), present::<Node>(self.scope)?);
        let holder = Holder::of(Spatial::present(self.holder)?, &scope);
        let mut changes = Changes::default();
        let mesh = self
            .navmesh
            .take()
            .and_then(|mesh| mesh.finish(&graph.spatial()));
        holder.set_navmesh(mesh, self.placed, &mut changes);
        match self.rooms.result()? {
            Ok(mut found) => {
                let (doors, makes_links) =
                    (Doors::of(graph, &level_of(&node)?), graph.bind().bake_links);
                let replaceable = holder.replaceable();
                let links = descendants_of::<NavigationLink3D>(&level_of(&node)?)
                    .filter(|link| !replaceable.contains(&id_of(link)));
                let motion = self.placed * global_of(&holder.spatial).affine_inverse();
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
    let rooms =
        rooms.filter_map(|room| Some(RoomNode::of(&present::<Node>(room.id.0)?)?.describe()));
    let doors = all
        .doors()
        .iter()
        .filter(|door| !door.is_open_way() && !replaceable.contains(&door.id.0));
    Some((rooms.collect(), doors.cloned().collect()))
}

fn within(part: Option<Aabb>, mut found: Vec<Found>) -> Vec<Found> {
    if let Some(part) = part.map(|part| part.grow(0.5)) {
        found.retain(|found| part.contains_point(to_godot(found.landmark().point)));
    }
    found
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
