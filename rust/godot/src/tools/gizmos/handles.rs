//! Dragging a room's sides, top and corners.

use godot::classes::Camera3D;

use crate::engine::prelude::*;
use crate::world::rooms::{Changes, Room3D};

/// Metres to which a drag is rounded, and in the least size.
const STEP: f32 = 0.05;
const SIDES: [Vector3; 4] = [
    Vector3::RIGHT,
    Vector3::LEFT,
    Vector3::BACK,
    Vector3::FORWARD,
];
const DRAGGED: [&str; 4] = ["transform", "size", "outlines", "height"];

/// In the room's space: the top first, and then each corner of its outlines or each side of its box.
pub(super) fn of(room: &Gd<Room3D>) -> Vec<Vector3> {
    let (rings, size) = (room.bind().rings(), room.get("size").to::<Vector3>());
    let top = Vector3::UP * room.get("height").to::<f32>();
    let has_floors = room.get("floors").booleanize();
    match (has_floors, rings.is_empty(), size.x > 0.0 && size.z > 0.0) {
        (false, false, _) => std::iter::once(top)
            .chain(rings.concat().into_iter().map(to_godot))
            .collect(),
        (false, true, true) => std::iter::once(top)
            .chain(SIDES.map(|side| side * size / 2.0))
            .collect(),
        _ => vec![top],
    }
}

pub(super) fn state(room: &Gd<Room3D>) -> Variant {
    DRAGGED
        .iter()
        .map(|property| room.get(*property))
        .collect::<VarArray>()
        .to_variant()
}

pub(super) fn drag(
    mut room: Gd<Room3D>,
    handle: usize,
    camera: &Gd<Camera3D>,
    pointer: Vector2,
) -> Option<()> {
    let (at, to_room) = (
        *of(&room).get(handle)?,
        room.get_global_transform().affine_inverse(),
    );
    let (eye, way) = (
        to_room * camera.project_ray_origin(pointer),
        to_room.basis * camera.project_ray_normal(pointer),
    );
    let facing = if handle == 0 {
        Vector3::new(way.x, 0.0, way.z).try_normalized()?
    } else {
        Vector3::UP
    };
    let point = Plane::from_point_normal(at, facing)
        .intersect_ray(eye, way.try_normalized()?)?
        .snapped(Vector3::splat(STEP));
    let mut rings = room.bind().rings();
    if handle == 0 {
        room.set("height", &point.y.max(0.5).to_variant());
    } else if let Some(corner) = rings.iter_mut().flatten().nth(handle - 1) {
        *corner = to_core(point).with_y(corner.y);
        room.set("outlines", &super::reshape::outlines(&rings));
    } else {
        let (side, size) = (SIDES[handle - 1], room.get("size").to::<Vector3>());
        let growth = (point - at)
            .dot(side)
            .max(2.0 * STEP - size.dot(side.abs()));
        room.set("size", &(size + side.abs() * growth).to_variant());
        room.translate_object_local(side * growth / 2.0);
    }
    Some(())
}

/// Ends a drag that began at the `state` given.
pub(super) fn commit(mut room: Gd<Room3D>, before: &Variant, is_cancelled: bool) -> Option<()> {
    let mut changes = Changes::default();
    DRAGGED
        .iter()
        .for_each(|property| changes.set(&room, property, room.get(*property)));
    for (property, value) in DRAGGED
        .iter()
        .zip(before.try_to::<VarArray>().ok()?.iter_shared())
    {
        room.set(*property, &value);
    }
    (!is_cancelled).then(|| changes.apply("Reshape Room", &room.upcast()))
}
