//! Dragging a room's sides, top and corners, and a 2D door's jambs.

use super::reshape::{outlines, rings_of};
use crate::engine::prelude::*;
use crate::world::rooms::{Changes, Door2D, RoomNode};

/// Metres in the least size of a room, and of a door.
const LEAST_SIDE: f32 = 0.1;
const LEAST_WIDTH: f32 = 0.3;
const SIDES: [Vec3; 4] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
/// A node has only some of them.
const DRAGGED: [&str; 5] = ["transform", "size", "outlines", "height", "width"];

#[derive(Clone, Copy)]
pub(super) enum Handle {
    Top,
    /// Its number among all those of a room's outlines.
    Corner(usize),
    /// The way out of that side of a room's box.
    Side(Vec3),
    /// The way to it from a door's middle.
    Jamb(Vec3),
}

/// Each with its place, in metres in the space of `spatial`.
pub(super) fn of(spatial: &Spatial) -> Vec<(Handle, Vec3)> {
    let node = spatial.node();
    let number = |property| node.get(property).try_to::<f32>().ok();
    if is::<Door2D>(&node) {
        let half = number("width").unwrap_or_default() / 2.0;
        return [Vec3::Z, Vec3::NEG_Z]
            .map(|way| (Handle::Jamb(way), way * half))
            .to_vec();
    }
    if RoomNode::of(&node).is_none() {
        return Vec::new();
    }
    let mut handles =
        Vec::from_iter(number("height").map(|height| (Handle::Top, Vec3::Y * height)));
    let (corners, size) = (rings_of(spatial).concat(), size_of(&node));
    match (node.get("floors").booleanize(), corners.is_empty()) {
        (false, false) => handles.extend((0..).map(Handle::Corner).zip(corners)),
        (false, true) if size.x > 0.0 && size.z > 0.0 => {
            handles.extend(SIDES.map(|side| (Handle::Side(side), side * size / 2.0)))
        }
        _ => {}
    }
    handles
}

/// Metres.
fn size_of(room: &Gd<Node>) -> Vec3 {
    let size = room.get("size");
    let metres = size
        .try_to()
        .map(to_core)
        .or_else(|_| size.try_to().map(to_metres));
    metres.unwrap_or_default()
}

pub(super) fn state(node: &Gd<Node>) -> Variant {
    let values = DRAGGED.iter().map(|property| node.get(*property));
    values.collect::<VarArray>().to_variant()
}

/// Takes `handle` to `point`, which is in metres in the space of `spatial`.
pub(super) fn drag(spatial: &Spatial, handle: Handle, point: Vec3) -> Option<()> {
    let (mut node, dimension) = (spatial.node(), spatial.dimension());
    // The opposite side stays where it is.
    let grow = |way: Vec3, length: f32, least: f32| {
        let growth = (point.dot(way) - length / 2.0).max(least - length);
        match spatial.clone() {
            Spatial::Two(mut node) => {
                let shift = node
                    .get_transform()
                    .basis_xform(to_pixels(way * growth / 2.0));
                node.translate(shift);
            }
            Spatial::Three(mut node) => node.translate_object_local(to_godot(way * growth / 2.0)),
        }
        growth
    };
    match handle {
        Handle::Top => node.set("height", &point.y.max(0.5).to_variant()),
        Handle::Corner(number) => {
            let mut rings = rings_of(spatial);
            let corner = rings.iter_mut().flatten().nth(number)?;
            *corner = point.with_y(corner.y);
            node.set("outlines", &outlines(&rings, dimension));
        }
        Handle::Side(way) => {
            let size = size_of(&node);
            let growth = grow(way, size.dot(way.abs()), LEAST_SIDE);
            node.set("size", &dimension.variant(size + way.abs() * growth));
        }
        Handle::Jamb(way) => {
            let width = node.get("width").try_to::<f32>().ok()?;
            node.set(
                "width",
                &(width + grow(way, width, LEAST_WIDTH)).to_variant(),
            );
        }
    }
    Some(())
}

/// Ends a drag that began at the `state` given.
pub(super) fn commit(mut node: Gd<Node>, before: &Variant, is_cancelled: bool) -> Option<()> {
    let (mut changes, before) = (Changes::default(), before.try_to::<VarArray>().ok()?);
    let dragged = Vec::from_iter(DRAGGED.into_iter().zip(before.iter_shared()));
    let changed = Vec::from_iter(
        dragged
            .into_iter()
            .filter(|(property, old)| node.get(*property) != *old),
    );
    for (property, _) in &changed {
        changes.set(&node, property, node.get(*property));
    }
    for (property, old) in &changed {
        node.set(*property, old);
    }
    let name = if is::<Door2D>(&node) {
        "Resize Door"
    } else {
        "Reshape Room"
    };
    (!is_cancelled && !changed.is_empty()).then(|| changes.apply(name, &node))
}
