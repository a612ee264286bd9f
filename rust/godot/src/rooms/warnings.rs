//! What is wrong with a level, in words that say what to do.

use glam::{Vec3, Vec3Swizzles};
use godot::classes::NavigationServer3D;
use godot::prelude::*;
use prowl_core::motion::is_near;
use prowl_core::rooms::{self, DoorId, RoomGraph, RoomId};

use super::leaves::leaves_of;
use super::{Door, Room3D, graph_of};
use crate::convert::{to_core, to_godot};
use crate::scene::{id_of, node_of};
use crate::shapes::bulk_or_person;

/// The group of every 3D mover, whose body must fit the doors.
pub(crate) const MOVERS: &str = "_prowl_movers";

pub(super) const NO_GRAPH: &str = "Add a RoomGraph to the level, to link its rooms and doors.";

/// What the checks share.
struct Survey<'a> {
    graph: &'a RoomGraph,
    /// The navigation map, if it has anything on it yet.
    map: Option<Rid>,
    /// The name and radius of the widest agent.
    widest: Option<(StringName, f32)>,
}

pub(super) fn for_room(room: &Gd<Room3D>) -> PackedStringArray {
    let id = RoomId(id_of(room));
    survey(&room.clone().upcast(), |survey| {
        survey.room(id, &survey.graph.largest_part())
    })
}

pub(super) fn for_door(door: &Gd<Door>) -> PackedStringArray {
    survey(&door.clone().upcast(), |survey| {
        survey.door(DoorId(id_of(door)))
    })
}

/// The warnings of every room and door, each led by its name.
pub(super) fn for_level(node: &Gd<Node>) -> PackedStringArray {
    survey(node, |survey| {
        if survey.graph.rooms().is_empty() {
            return vec!["There are no rooms. Add a Room3D for each.".to_owned()];
        }
        let connected = survey.graph.largest_part();
        let rooms = survey
            .graph
            .rooms()
            .iter()
            .map(|room| (room.id.0, survey.room(room.id, &connected)));
        let doors = survey
            .graph
            .doors()
            .iter()
            .map(|door| (door.id.0, survey.door(door.id)));
        let mut all = Vec::new();
        for (id, warnings) in rooms.chain(doors) {
            let name = node_of::<Node>(id)
                .map(|node| node.get_name())
                .unwrap_or_default();
            all.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
        }
        all
    })
}

fn survey(node: &Gd<Node>, check: impl FnOnce(&Survey) -> Vec<String>) -> PackedStringArray {
    let Some(world) = node
        .get_viewport()
        .and_then(|viewport| viewport.find_world_3d())
    else {
        return PackedStringArray::new();
    };
    let Some(graph) = graph_of(node) else {
        return [GString::from(NO_GRAPH)].into();
    };
    let (server, map) = (NavigationServer3D::singleton(), world.get_navigation_map());
    let has_navmesh = server.map_get_iteration_id(map) > 0
        && server
            .map_get_closest_point_owner(map, Vector3::ZERO)
            .is_valid();
    let movers = node.get_tree().get_nodes_in_group(MOVERS);
    let bodies = movers
        .iter_shared()
        .filter_map(|mover| mover.get_parent()?.try_cast::<Node3D>().ok());
    let widest = bodies
        .filter(|body| body.get_world_3d().as_ref() == Some(&world))
        .map(|body| (body.get_name(), bulk_or_person(&body).radius))
        .max_by(|a, b| a.1.total_cmp(&b.1));
    check(&Survey {
        graph: &graph,
        map: has_navmesh.then_some(map),
        widest,
    })
    .iter()
    .map(GString::from)
    .collect()
}

impl Survey<'_> {
    fn room(&self, id: RoomId, connected: &[rooms::Place]) -> Vec<String> {
        let warning = if self.graph.room(id).is_none_or(|room| room.floor.is_empty()) {
            "This room has no floor. List its pieces in Floors, put them under it, or give it a Size."
        } else if !connected.contains(&Some(id)) {
            "This room is unreachable: no doors lead to it from the rest of the level. Add a Door; \
             an archway serves for an opening with no leaf."
        } else {
            return Vec::new();
        };
        vec![warning.to_owned()]
    }

    fn door(&self, id: DoorId) -> Vec<String> {
        let (Some(door), Some(node)) = (self.graph.door(id), node_of::<Door>(id.0)) else {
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
        if let Some((name, radius)) = self
            .widest
            .as_ref()
            .filter(|(_, radius)| 2.0 * radius >= door.doorway.width)
        {
            warnings.push(format!(
                "This door is {:.2} m wide, which seals it to {name}, whose radius is {radius:.2} m. Widen it or slim the collider.",
                door.doorway.width
            ));
        }
        if let Some(map) = self.map.filter(|_| door.is_linked()) {
            warnings.extend(navmesh_warning(door, map));
        }
        warnings
    }
}

fn navmesh_warning(door: &rooms::Door, map: Rid) -> Option<String> {
    let mut server = NavigationServer3D::singleton();
    let entries = [door.entry_in(door.front), door.entry_in(door.back)];
    let is_off = |entry: Vec3| {
        !is_near(
            to_core(server.map_get_closest_point(map, to_godot(entry))),
            entry,
            0.3,
        )
    };
    if let Some((side, _)) = ["front", "back"]
        .iter()
        .zip(entries)
        .find(|&(_, entry)| is_off(entry))
    {
        return Some(format!(
            "The entry point at this door's {side} is off the navmesh. Clear the floor there and bake again, \
             or change Entry Distance."
        ));
    }
    let path = server.map_get_path(map, to_godot(entries[0]), to_godot(entries[1]), true);
    let path: Vec<Vec3> = path
        .as_slice()
        .iter()
        .map(|&point| to_core(point))
        .collect();
    let passes = path
        .windows(2)
        .any(|leg| door.doorway.is_crossed_by(leg[0], leg[1]));
    let arrives = path
        .last()
        .is_some_and(|end| end.xz().distance(entries[1].xz()) < 0.5);
    (!passes || !arrives).then(|| {
        "The bake seals this door, so only agents that cross it as a door get through. Set the NavigationMesh's \
         Agents > Radius to 0.25 m, which suits a 1.2 m door, and bake again. If it stays sealed, keep its leaves \
         out of the bake, and lower the agent height or cell size."
            .to_owned()
    })
}
