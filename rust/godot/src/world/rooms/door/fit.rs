//! Sizes the parts of a ready-made door to its opening.

use godot::classes::{BoxShape3D, CollisionShape3D, MeshInstance3D};

use crate::engine::prelude::*;
use crate::world::rooms::leaves::leaves_of;

/// The metadata that marks a door whose parts are laid out as the ready-made ones are.
const MARK: &str = "_prowl_resizes";
/// Metres from the opening's edge to the middle of a jamb or the lintel.
const FRAME: f32 = 0.045;
/// Metres by which the lintel is longer than the opening.
const OVERHANG: f32 = 0.2;
/// Metres from a leaf's free edge to its handle.
const HANDLE_INSET: f32 = 0.13;
/// Metres from the floor to a handle, on a door that is tall enough.
const HANDLE_HEIGHT: f32 = 1.0;

/// Whether `door` is ready-made, and its frame is not of that size.
pub(super) fn needs_fitting(door: &Gd<Node>, width: f32, height: f32) -> bool {
    let place = |path| Some(door.try_get_node_as::<Node3D>(path)?.get_position());
    let frame = || place("Frame/RightJamb").zip(place("Frame/Lintel"));
    door.has_meta(MARK)
        && frame().is_some_and(|(jamb, lintel)| {
            (jamb.x - FRAME - width / 2.0)
                .abs()
                .max((lintel.y - FRAME - height).abs())
                > 1e-3
        })
}

/// The leaves must be shut. Meshes and shapes are shared between doors, so none is changed.
pub(super) fn fit(door: &Gd<Node>, width: f32, height: f32) {
    let (post, middle) = (width / 2.0 + FRAME, height / 2.0);
    let (upright, level) = ([None, Some(height)], [Some(width + OVERHANG), None]);
    lay(door, "Frame/LeftJamb", [-post, middle], upright);
    lay(door, "Frame/RightJamb", [post, middle], upright);
    lay(door, "Frame/Lintel", [0.0, height + FRAME], level);
    let leaves = leaves_of(door);
    let length = width / leaves.len() as f32;
    for mut leaf in leaves {
        let hinge = leaf.get_position();
        let inward = if hinge.x > 0.0 { -1.0 } else { 1.0 };
        leaf.set_position(Vector3::new(-inward * width / 2.0, hinge.y, hinge.z));
        let leaf = leaf.upcast();
        let size = [Some(length), Some(height)];
        for part in ["Panel", "Shape"] {
            lay(&leaf, part, [inward * length / 2.0, middle], size);
        }
        let along = inward * (length - HANDLE_INSET).max(length / 2.0);
        let handle = [along, HANDLE_HEIGHT.min(middle)];
        lay(&leaf, "Handle", handle, [None, None]);
    }
}

/// Moves a part along x and y, and stretches it along those for which a `size` is given.
fn lay(parent: &Gd<Node>, path: &str, [x, y]: [f32; 2], size: [Option<f32>; 2]) {
    let Some(mut part) = parent.try_get_node_as::<Node3D>(path) else {
        return;
    };
    let z = part.get_position().z;
    part.set_position(Vector3::new(x, y, z));
    let resized =
        |old: Vector3| Vector3::new(size[0].unwrap_or(old.x), size[1].unwrap_or(old.y), old.z);
    match_class! { part,
        mut drawn @ MeshInstance3D => {
            let modelled = drawn.get_aabb();
            if modelled.has_volume() {
                let scale = resized(modelled.size * drawn.get_scale()) / modelled.size;
                drawn.set_scale(scale);
            }
        },
        mut collider @ CollisionShape3D => {
            if let Some(old) = collider.get_shape().and_then(|shape| shape.try_cast::<BoxShape3D>().ok()) {
                let mut slab = BoxShape3D::new_gd();
                slab.set_size(resized(old.get_size()));
                collider.set_shape(&slab);
            }
        },
        _ => {}
    }
}
