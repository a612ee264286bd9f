//! Merging and splitting rooms, and fitting a door to its opening.

use glam::{Affine3A, Vec3Swizzles};
use prowl_world::bake::{Ring, split};

use crate::engine::prelude::*;
use crate::world::rooms::{
    Changes, DoorNode, Room2D, Room3D, RoomNode, graph_of, opening_near, transform_value,
};

/// What a room's `outlines` are set to.
pub(super) fn outlines(rings: &[Ring], dimension: Dimension) -> Variant {
    let rings = rings.iter().map(|ring| ring.iter().copied());
    match dimension {
        Dimension::Two => Array::<PackedVector2Array>::from_iter(
            rings.map(|it| it.map(to_pixels).collect::<PackedVector2Array>()),
        )
        .to_variant(),
        Dimension::Three => Array::<PackedVector3Array>::from_iter(
            rings.map(|it| it.map(to_godot).collect::<PackedVector3Array>()),
        )
        .to_variant(),
    }
}

/// The `outlines` of `room`, in metres in its own space.
pub(super) fn rings_of(room: &Spatial) -> Vec<Ring> {
    if let Some(room) = room.node().as_a::<Room3D>() {
        return room.bind().rings();
    }
    let rings = room
        .node()
        .get("outlines")
        .try_to::<Array<PackedVector2Array>>();
    let corners =
        |ring: PackedVector2Array| ring.as_slice().iter().copied().map(to_metres).collect();
    rings
        .unwrap_or_default()
        .iter_shared()
        .map(corners)
        .collect()
}

/// The floor of `room`, however it is marked, in the space of `frame`.
fn rings_in(frame: &RoomNode, room: &RoomNode) -> Vec<Ring> {
    let (to_frame, rings) = (
        frame.spatial().transform().inverse(),
        rings_of(&room.spatial()),
    );
    if rings.is_empty() || room.node().get("floors").booleanize() {
        let local = |face: [Vec3; 3]| {
            face.map(|corner| to_frame.transform_point3(corner))
                .to_vec()
        };
        return room.describe().floor.triangles().map(local).collect();
    }
    let moved = to_frame * room.spatial().transform();
    let moved = |ring: &Ring| ring.iter().map(|&it| moved.transform_point3(it)).collect();
    rings.iter().map(moved).collect()
}

fn set_floor(room: &RoomNode, rings: &[Ring], changes: &mut Changes) {
    let none = match room {
        RoomNode::Two(_) => Array::<Option<Gd<Node2D>>>::new().to_variant(),
        RoomNode::Three(_) => Array::<Option<Gd<Node3D>>>::new().to_variant(),
    };
    changes.set(&room.node(), "floors", none);
    changes.set(
        &room.node(),
        "outlines",
        outlines(rings, room.spatial().dimension()),
    );
}

/// The first takes the floors of the others, which go. So do the archways between them.
pub(super) fn merge(rooms: &[RoomNode]) {
    let Some((first, others)) = rooms.split_first() else {
        return;
    };
    if let Some(parent) = others
        .iter()
        .map(RoomNode::node)
        .find(|room| room.get_child_count() > 0)
    {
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
    others.iter().for_each(|room| changes.remove(&room.node()));
    let is_merged = |place: prowl_world::rooms::Place| {
        rooms
            .iter()
            .any(|room| place.map(|id| id.0) == Some(room.id()))
    };
    for door in graph_of(&first.node())
        .iter()
        .flat_map(|graph| graph.doors())
    {
        let node = DoorNode::lookup(door.id.0)
            .map(|door| door.node())
            .filter(|node| node.get_child_count() == 0 && node.get_script().is_none());
        node.filter(|_| is_merged(door.front) && is_merged(door.back))
            .inspect(|node| changes.remove(node));
    }
    changes.apply("Merge Rooms", &first.node());
}

/// Along a door that stands in it or, with none, across its length.
pub(super) fn split_room(room: &RoomNode) -> Option<()> {
    let (rings, id) = (rings_in(room, room), room.id());
    let (node, to_room) = (room.node(), room.spatial().transform().inverse());
    let corners = || rings.iter().flatten().copied();
    let (least, most) = (corners().reduce(Vec3::min)?, corners().reduce(Vec3::max)?);
    let graph = graph_of(&node);
    let mut doors = graph.iter().flat_map(|graph| graph.doors());
    let inner =
        doors.find(|door| !door.is_linked() && door.front.is_some_and(|front| front.0 == id));
    let [point, ahead] = match inner.map(|door| door.doorway) {
        Some(way) => [way.centre, way.centre + way.normal].map(|at| to_room.transform_point3(at)),
        None => {
            let size = (most - least).xz();
            [Vec3::ZERO, if size.x > size.y { Vec3::X } else { Vec3::Z }]
                .map(|way| least.midpoint(most) + way)
        }
    };
    let [kept, other] = split(&rings, point, ahead - point);
    let mut half = match room {
        RoomNode::Two(_) => Room2D::new_alloc().upcast::<Node>(),
        RoomNode::Three(_) => Room3D::new_alloc().upcast(),
    };
    half.set_name(&node.get_name());
    half.set("outlines", &outlines(&other, room.spatial().dimension()));
    for property in ["transform", "height", "safe"] {
        half.set(property, &node.get(property));
    }
    let mut changes = Changes::default();
    set_floor(room, &kept, &mut changes);
    changes.add(&node.get_parent()?, half);
    changes.apply("Split Room", &node);
    Some(())
}

/// Moves `door` into the opening that it is near, if there is one. Its front stays on the same side.
pub(super) fn snap(door: &DoorNode) -> Option<()> {
    let (node, spatial, old) = (door.node(), door.spatial(), door.bind().doorway());
    let way = opening_near(&node, old.centre)?;
    let side = if way.normal.dot(old.normal) < -0.01 {
        -1.0
    } else {
        1.0
    };
    let (across, front) = (way.across() * side, way.normal * side);
    let [x, z] = match spatial {
        Spatial::Two(_) => [front, front.cross(Vec3::Y)],
        Spatial::Three(_) => [across, front],
    };
    let placed = Affine3A::from_cols(x.into(), Vec3::Y.into(), z.into(), way.centre.into());
    let parent = spatial
        .parent()
        .map_or(Affine3A::IDENTITY, |it| it.transform());
    let local = to_transform(parent.inverse() * placed);
    let mut changes = Changes::default();
    changes.set(
        &node,
        "transform",
        transform_value(spatial.dimension(), local),
    );
    for (property, metres) in [("width", way.width), ("height", way.height)] {
        if !node.get(property).is_nil() {
            let rounded = (f64::from(metres) * 100.0).round() / 100.0;
            changes.set(&node, property, rounded.to_variant());
        }
    }
    changes.apply("Snap Door", &node);
    Some(())
}
