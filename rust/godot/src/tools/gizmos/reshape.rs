//! Merging and splitting rooms, and fitting a door to its opening.

use glam::Vec3Swizzles;
use prowl_world::bake::{Ring, split};

use crate::engine::prelude::*;
use crate::world::rooms::{Changes, Door, Room3D, graph_of, opening_near};

pub(super) fn outlines(rings: &[Ring]) -> Variant {
    let ring = |ring: &Ring| {
        ring.iter()
            .copied()
            .map(to_godot)
            .collect::<PackedVector3Array>()
    };
    rings.iter().map(ring).collect::<Array<_>>().to_variant()
}

/// The floor of `room`, however it is marked, in the space of `frame`.
fn rings_in(frame: &Gd<Room3D>, room: &Gd<Room3D>) -> Vec<Ring> {
    let local = |point: Vector3| to_core(frame.to_local(point));
    let rings = room.bind().rings();
    if rings.is_empty() || room.get("floors").booleanize() {
        let floor = room.bind().describe().floor;
        return floor
            .triangles()
            .map(|face| face.map(|corner| local(to_godot(corner))).to_vec())
            .collect();
    }
    let moved = |ring: &Ring| {
        ring.iter()
            .map(|corner| local(room.to_global(to_godot(*corner))))
            .collect()
    };
    rings.iter().map(moved).collect()
}

fn set_floor(room: &Gd<Room3D>, rings: &[Ring], changes: &mut Changes) {
    changes.set(
        room,
        "floors",
        Array::<Option<Gd<Node3D>>>::new().to_variant(),
    );
    changes.set(room, "outlines", outlines(rings));
}

/// The first takes the floors of the others, which go. So do the archways between them.
pub(super) fn merge(rooms: &[Gd<Room3D>]) {
    let Some((first, others)) = rooms.split_first() else {
        return;
    };
    if let Some(parent) = others.iter().find(|room| room.get_child_count() > 0) {
        return godot_warn!(
            "{} has children, which merging would delete. Move them out, or select it first.",
            parent.get_name()
        );
    }
    let mut changes = Changes::default();
    set_floor(
        first,
        &rooms
            .iter()
            .flat_map(|room| rings_in(first, room))
            .collect::<Vec<_>>(),
        &mut changes,
    );
    others.iter().for_each(|room| changes.remove(room));
    let is_merged = |place: prowl_world::rooms::Place| {
        rooms
            .iter()
            .any(|room| place.map(|id| id.0) == Some(id_of(room)))
    };
    for door in graph_of(&first.clone().upcast())
        .iter()
        .flat_map(|graph| graph.doors())
    {
        let node = lookup::<Door>(door.id.0)
            .filter(|node| node.get_child_count() == 0 && node.get_script().is_none());
        node.filter(|_| is_merged(door.front) && is_merged(door.back))
            .inspect(|node| changes.remove(node));
    }
    changes.apply("Merge Rooms", &first.clone().upcast());
}

/// Along a door that stands in it or, with none, across its length.
pub(super) fn split_room(room: &Gd<Room3D>) -> Option<()> {
    let (rings, id) = (rings_in(room, room), id_of(room));
    let corners = || rings.iter().flatten().copied();
    let (least, most) = (corners().reduce(Vec3::min)?, corners().reduce(Vec3::max)?);
    let graph = graph_of(&room.clone().upcast());
    let mut doors = graph.iter().flat_map(|graph| graph.doors());
    let inner =
        doors.find(|door| !door.is_linked() && door.front.is_some_and(|front| front.0 == id));
    let [point, ahead] = match inner.map(|door| door.doorway) {
        Some(way) => {
            [way.centre, way.centre + way.normal].map(|at| to_core(room.to_local(to_godot(at))))
        }
        None => {
            let size = (most - least).xz();
            [Vec3::ZERO, if size.x > size.y { Vec3::X } else { Vec3::Z }]
                .map(|way| least.midpoint(most) + way)
        }
    };
    let [kept, other] = split(&rings, point, ahead - point);
    let mut half = Room3D::new_alloc();
    half.set_name(&room.get_name());
    half.set("outlines", &outlines(&other));
    for property in ["transform", "height", "safe"] {
        half.set(property, &room.get(property));
    }
    let mut changes = Changes::default();
    set_floor(room, &kept, &mut changes);
    changes.add(&room.get_parent()?, half.upcast());
    changes.apply("Split Room", &room.clone().upcast());
    Some(())
}

/// Moves `door` into the opening that it is near, if there is one. Its front stays on the same side.
pub(super) fn snap(door: &Gd<Door>) -> Option<()> {
    let (node, old) = (door.clone().upcast::<Node>(), door.bind().doorway());
    let way = opening_near(&node, old.centre)?;
    let side = if way.normal.dot(old.normal) < -0.01 {
        -1.0
    } else {
        1.0
    };
    let basis = Basis::from_cols(
        to_godot(way.across() * side),
        Vector3::UP,
        to_godot(way.normal * side),
    );
    let parent = door
        .get_parent_node_3d()
        .map_or(Transform3D::IDENTITY, |parent| {
            parent.get_global_transform()
        });
    let mut changes = Changes::default();
    changes.set(
        door,
        "transform",
        (parent.affine_inverse() * Transform3D::new(basis, to_godot(way.centre))).to_variant(),
    );
    for (property, metres) in [("width", way.width), ("height", way.height)] {
        changes.set(
            door,
            property,
            ((f64::from(metres) * 100.0).round() / 100.0).to_variant(),
        );
    }
    changes.apply("Snap Door", &node);
    Some(())
}
