//! What is wrong with a level, in words that say what to do.

use glam::Vec3Swizzles;
use godot::classes::NavigationServer3D;
use prowl_world::rooms::{self, DoorId, RoomGraph, RoomId};

use super::bodies::agents_of;
use super::leaves::leaves_of;
use super::{Door, Room3D, graph_of};
use crate::engine::prelude::*;
use crate::world::navmesh::ways::find_way;

/// The group of every 3D mover, whose body must fit the doors.
pub(crate) const MOVERS: &str = "_prowl_movers";

pub(super) const NO_GRAPH: &str = "Add a RoomGraph to the level, to link its rooms and doors.";

const NARROW: &str = "Nor is there solid floor for a body 0.7 m wide, with steps of at most 0.3 m. Clear or \
    widen the way and bake again, or add a NavigationLink3D.";

/// What the checks share.
struct Inspection<'a> {
    graph: &'a RoomGraph,
    /// The navigation map, if it has anything on it yet.
    map: Option<Rid>,
    /// The name and radius of the widest agent.
    widest: Option<(StringName, f32)>,
}

pub(super) fn for_room(room: &Gd<Room3D>) -> PackedStringArray {
    let id = RoomId(id_of(room));
    inspect(&room.clone().upcast(), |level| {
        level.room(id, &level.graph.largest_part())
    })
}

pub(super) fn for_door(door: &Gd<Door>) -> PackedStringArray {
    inspect(&door.clone().upcast(), |level| {
        level.door(DoorId(id_of(door)))
    })
}

/// The warnings of every room and door, each led by its name.
pub(super) fn for_level(node: &Gd<Node>) -> PackedStringArray {
    inspect(node, |level| {
        if level.graph.rooms().is_empty() {
            return vec!["There are no rooms. Press Bake rooms, or add a Room3D for each. Otherwise they are baked when the level starts.".to_owned()];
        }
        let connected = level.graph.largest_part();
        let (rooms, doors) = (level.graph.rooms().iter(), level.graph.doors().iter());
        let rooms = rooms.map(|room| (room.id.0, level.room(room.id, &connected)));
        let doors = doors.map(|door| (door.id.0, level.door(door.id)));
        let mut all = Vec::new();
        for (id, warnings) in rooms.chain(doors) {
            let name = lookup::<Node>(id)
                .map(|node| node.get_name())
                .unwrap_or_default();
            all.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
        all
    })
}

fn inspect(node: &Gd<Node>, check: impl FnOnce(&Inspection) -> Vec<String>) -> PackedStringArray {
    let Some(world) = node
        .get_viewport()
        .and_then(|viewport| viewport.find_world_3d())
    else {
        return PackedStringArray::new();
    };
    let Some(graph) = graph_of(node) else {
        return [GString::from(NO_GRAPH)].into();
    };
    let map = world.get_navigation_map();
    let widest = agents_of(node)
        .into_iter()
        .map(|body| (body.get_name(), bulk_or_person(&body).radius))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    check(&Inspection {
        graph: &graph,
        map: is_ready(map).then_some(map),
        widest,
    })
    .iter()
    .map(GString::from)
    .collect()
}

impl Inspection<'_> {
    fn room(&self, id: RoomId, connected: &[rooms::Place]) -> Vec<String> {
        let warning = if self.graph.room(id).is_none_or(|room| room.floor.is_empty()) {
            "This room has no floor. List its pieces in Floors, put them under it, or give it a Size."
        } else if !connected.contains(&Some(id)) {
            "This room is unreachable: no door, floor or link leads to it from the rest of the level. \
             Add a door, or for a ladder or a jump, a NavigationLink3D."
        } else {
            return Vec::from_iter(self.split(id));
        };
        vec![warning.to_owned()]
    }

    fn door(&self, id: DoorId) -> Vec<String> {
        let (Some(door), Some(node)) = (self.graph.door(id), lookup::<Door>(id.0)) else {
            return Vec::new();
        };
        let mut warnings = Vec::new();
        if !door.is_linked() {
            let found = if door.front.is_some() {
                "the same room is on both sides"
            } else {
                "no room is on either side"
            };
            warnings.push(format!(
                "This door is unlinked: {found}. Put its origin on the threshold, with its Z axis through the wall."
            ));
        }
        let needs_leaf = matches!(node.bind().kind, Door::KIND_HINGED | Door::KIND_SLIDING);
        if needs_leaf && leaves_of(&node.upcast()).is_empty() {
            warnings.push(
                "This door has nothing to move. Add a child named Leaf, or set Kind to Archway."
                    .to_owned(),
            );
        }
        if let Some((name, radius)) = &self.widest {
            warnings.extend(too_narrow(door.doorway.width, &name.to_string(), *radius));
        }
        let sides = [("front", door.front), ("back", door.back)];
        let sides = sides.into_iter().filter(|_| door.is_linked());
        warnings.extend(
            sides.filter_map(|(side, place)| self.doorstep(side, place, door.entry_in(place))),
        );
        warnings
    }

    fn doorstep(&self, side: &str, place: rooms::Place, entry: Vec3) -> Option<String> {
        let below = self.graph.room_at(entry).filter(|_| place.is_none());
        if let Some(below) = below.and_then(|room| lookup::<Node>(room.0)) {
            return Some(format!(
                "This door's {side} leads outside, though it is high up in {0}. If it opens on {0}, make that room \
                 tall enough to hold the door.",
                below.get_name()
            ));
        }
        // A level may end at its outer doors.
        self.map
            .filter(|&map| place.is_some() && !is_on_ground(self.graph, map, entry))
            .map(|_| format!("The entry point at this door's {side} is off the navmesh. {NARROW}"))
    }

    /// Names a door of the room that cannot be walked to from its first.
    fn split(&self, id: RoomId) -> Option<String> {
        let (map, place) = (self.map?, Some(id));
        let mut doors = (self.graph.doors_of(place)).filter(|door| {
            !door.is_open_way() && is_on_ground(self.graph, map, door.entry_in(place))
        });
        let first = doors.next()?;
        let apart = doors.find(|door| {
            let (from, to) = (first.entry_in(place), door.entry_in(place));
            !can_walk(self.graph, map, from, to) && !can_walk(self.graph, map, to, from)
        })?;
        let [first, apart] = [first, apart].map(|door| Some(lookup::<Node>(door.id.0)?.get_name()));
        Some(format!(
            "No navmesh leads from {} to {} in this room. {NARROW}",
            first?, apart?
        ))
    }
}

/// Whether `map` has anything on it yet.
fn is_ready(map: Rid) -> bool {
    let server = NavigationServer3D::singleton();
    server.map_get_iteration_id(map) > 0
        && server
            .map_get_closest_point_owner(map, Vector3::ZERO)
            .is_valid()
}

fn is_on_ground(graph: &RoomGraph, map: Rid, point: Vec3) -> bool {
    let nearest = NavigationServer3D::singleton().map_get_closest_point(map, to_godot(point));
    is_beside(to_core(nearest), point, 0.3) || graph.is_on_found_floor(point)
}

fn can_walk(graph: &RoomGraph, map: Rid, from: Vec3, to: Vec3) -> bool {
    let find = |from, to| find_way(map, u32::MAX, from, to).points;
    let path = graph
        .path_by_trails(from, to, find)
        .unwrap_or_else(|| find(from, to));
    path.last().is_some_and(|&end| is_beside(end, to, 0.6))
}

fn is_beside(on_navmesh: Vec3, point: Vec3, within: f32) -> bool {
    on_navmesh.xz().distance(point.xz()) <= within && (on_navmesh.y - point.y).abs() < 1.0
}

fn too_narrow(width: f32, name: &str, radius: f32) -> Option<String> {
    (2.0 * radius >= width).then(|| {
        format!(
            "This door is {width:.2} m wide, which seals it to {name}, whose radius is {radius:.2} m. Widen it, or \
             give the collider a radius under {:.2} m.",
            width / 2.0
        )
    })
}

/// Why `agent` turned back at a door, if the level is at fault.
pub(crate) fn why_shut_out(agent: &Gd<Node3D>, id: DoorId) -> Option<String> {
    let graph = graph_of(&agent.clone().upcast())?;
    let (door, bulk) = (graph.door(id)?, bulk_or_person(agent));
    let name = agent.get_name().to_string();
    too_narrow(door.doorway.width, &name, bulk.radius).or_else(|| {
        let map = Some(agent.get_world_3d()?.get_navigation_map()).filter(|&map| is_ready(map))?;
        let feet = bulk.feet;
        let can_reach = |&entry: &Vec3| can_walk(&graph, map, feet, entry);
        (!door.entries.iter().any(can_reach))
            .then(|| format!("No navmesh leads to this door from {feet:.1}. {NARROW}"))
    })
}
