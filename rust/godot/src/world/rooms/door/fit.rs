//! Sizes the parts of a ready-made door to its opening.

use godot::classes::{
    BoxShape3D, CollisionShape2D, CollisionShape3D, MeshInstance3D, RectangleShape2D,
};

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
/// The pixels to a metre at which the 2D doors are drawn. A leaf's `Panel` is a metre long.
const DRAWN_SCALE: f32 = 32.0;
/// Metres in the thickness of a 2D leaf.
const THICKNESS: f32 = 0.1875;

/// Whether `door` is ready-made, and its frame is not of that size.
pub(super) fn needs_fitting(door: &Spatial, width: f32, height: f32) -> bool {
    let misfit = || match door {
        Spatial::Two(door) => {
            let jamb = door.try_get_node_as::<Node2D>("Frame/RightJamb")?;
            let scale = pixels_per_metre();
            let gap = jamb.get_position().y / scale - width / 2.0;
            Some(
                gap.abs()
                    .max((jamb.get_scale().x - scale / DRAWN_SCALE).abs()),
            )
        }
        Spatial::Three(door) => {
            let place = |path| Some(door.try_get_node_as::<Node3D>(path)?.get_position());
            let (jamb, lintel) = place("Frame/RightJamb").zip(place("Frame/Lintel"))?;
            Some(
                (jamb.x - FRAME - width / 2.0)
                    .abs()
                    .max((lintel.y - FRAME - height).abs()),
            )
        }
    };
    door.node().has_meta(MARK) && misfit().is_some_and(|misfit| misfit > 1e-3)
}

/// The leaves must be shut. Meshes and shapes are shared between doors, so none is changed.
pub(super) fn fit(door: &Spatial, width: f32, height: f32) {
    match door.dimension() {
        Dimension::Two => fit_2d(&door.node(), width),
        Dimension::Three => fit_3d(&door.node(), width, height),
    }
}

fn fit_2d(door: &Gd<Node>, width: f32) {
    let (scale, half) = (pixels_per_metre(), width * pixels_per_metre() / 2.0);
    for (path, side) in [("Frame/LeftJamb", -1.0), ("Frame/RightJamb", 1.0)] {
        if let Some(mut jamb) = door.try_get_node_as::<Node2D>(path) {
            jamb.set_position(Vector2::DOWN * side * half);
            jamb.set_scale(Vector2::splat(scale / DRAWN_SCALE));
        }
    }
    let leaves = leaves_as::<Node2D>(door);
    let length = 2.0 * half / leaves.len() as f32;
    for mut leaf in leaves {
        let inward = if leaf.get_position().y > 0.0 {
            -1.0
        } else {
            1.0
        };
        leaf.set_position(Vector2::UP * inward * half);
        if let Some(mut panel) = leaf.try_get_node_as::<Node2D>("Panel") {
            panel.set_scale(Vector2::new(scale, inward * length) / DRAWN_SCALE);
        }
        if let Some(mut collider) = leaf.try_get_node_as::<CollisionShape2D>("Shape") {
            let mut slab = RectangleShape2D::new_gd();
            slab.set_size(Vector2::new(THICKNESS * scale, length));
            collider.set_shape(&slab);
            collider.set_position(Vector2::DOWN * inward * length / 2.0);
        }
    }
}

fn leaves_as<T: Inherits<Node>>(door: &Gd<Node>) -> Vec<Gd<T>> {
    let leaves = leaves_of(door).into_iter();
    leaves.filter_map(|leaf| leaf.node().as_a()).collect()
}

fn fit_3d(door: &Gd<Node>, width: f32, height: f32) {
    let (post, middle) = (width / 2.0 + FRAME, height / 2.0);
    let (upright, level) = ([None, Some(height)], [Some(width + OVERHANG), None]);
    lay(door, "Frame/LeftJamb", [-post, middle], upright);
    lay(door, "Frame/RightJamb", [post, middle], upright);
    lay(door, "Frame/Lintel", [0.0, height + FRAME], level);
    let leaves = leaves_as::<Node3D>(door);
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
