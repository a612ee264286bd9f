//! The gizmos of the 3D view.

use godot::classes::{
    Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin,
};

use super::figures::{figure_of, has_figure};
use super::handles::{self, Handle};
use super::plugin;
use crate::engine::prelude::*;

/// Metres to which a drag is rounded.
const STEP: f32 = 0.05;

/// Draws rooms, doors with their links and entry points, the slots of places, and the cones of sight sensors.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub(super) struct ProwlGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

fn node_of(gizmo: Option<Gd<EditorNode3DGizmo>>) -> Option<Gd<Node3D>> {
    gizmo?.get_node_3d()
}

fn drag(node: &Gd<Node3D>, handle: usize, camera: &Gd<Camera3D>, pointer: Vector2) -> Option<()> {
    let (handle, at) = *handles::of(&node.spatial()).get(handle)?;
    let to_node = node.get_global_transform().affine_inverse();
    let (eye, way) = (
        to_node * camera.project_ray_origin(pointer),
        to_node.basis * camera.project_ray_normal(pointer),
    );
    let facing = match handle {
        Handle::Top => Vector3::new(way.x, 0.0, way.z).try_normalized()?,
        _ => Vector3::UP,
    };
    let point = Plane::from_point_normal(to_godot(at), facing)
        .intersect_ray(eye, way.try_normalized()?)?
        .snapped(Vector3::splat(STEP));
    handles::drag(&node.spatial(), handle, to_core(point))
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for ProwlGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Prowl".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| has_figure(&node.upcast()))
    }

    fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, handle: i32, _: bool) -> GString {
        if handle == 0 { "Height" } else { "Floor" }.into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _: i32, _: bool) -> Variant {
        node_of(gizmo)
            .map(|room| handles::state(&room.upcast()))
            .unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        handle: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        if let Some((room, camera)) = node_of(gizmo).zip(camera) {
            drag(&room, handle as usize, &camera, pointer);
            room.clone().update_gizmos();
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _: i32,
        _: bool,
        before: Variant,
        is_cancelled: bool,
    ) {
        node_of(gizmo).and_then(|room| handles::commit(room.upcast(), &before, is_cancelled));
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d().filter(|node| node.is_inside_tree()) else {
            return;
        };
        let placed = node.get_global_transform();
        if placed.basis.determinant().abs() < 1e-9 {
            return;
        }
        let Some((colour, lines)) = figure_of(&node.spatial()) else {
            return;
        };
        let is_selected = plugin::selected().contains(&node);
        let colour = if is_selected && colour != "sight" {
            &format!("selected {colour}")
        } else {
            colour
        };
        let handles = handles::of(&node.spatial()).into_iter();
        let handles = PackedVector3Array::from_iter(handles.map(|(_, at)| to_godot(at)));
        let material = self.base().get_material("handles");
        if let Some(material) = material.filter(|_| is_selected && !handles.is_empty()) {
            gizmo.add_handles(&handles, &material, &PackedInt32Array::new());
        }
        let to_local = placed.affine_inverse();
        let points: PackedVector3Array = lines
            .iter()
            .flatten()
            .map(|&point| to_local * to_godot(point))
            .collect();
        if let Some(material) = self
            .base()
            .get_material_ex(colour)
            .gizmo(&gizmo)
            .done()
            .filter(|_| !points.is_empty())
        {
            gizmo.add_lines(&points, &material);
            gizmo.add_collision_segments(&points);
        }
    }
}
