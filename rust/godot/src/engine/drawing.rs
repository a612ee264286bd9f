//! Flat shapes on the ground of a level of either kind, drawn afresh on each update.

use std::f32::consts::TAU;

use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::canvas_item_material::LightMode;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{
    ArrayMesh, CanvasItemMaterial, MeshInstance2D, MeshInstance3D, RenderingServer,
    StandardMaterial3D,
};
use godot::obj::IndexEnum;

use super::prelude::*;

const RING_SEGMENTS: usize = 48;
/// Above a game's own transparent things.
pub const TOP_PRIORITY: i32 = 100;

/// Coloured triangles, in the level's metres.
#[derive(Default)]
pub struct Drawing {
    corners: Vec<Vec3>,
    colours: Vec<Color>,
}

impl Drawing {
    pub fn triangle(&mut self, corners: [Vec3; 3], colour: Color) {
        self.shaded(corners.map(|corner| (corner, colour)));
    }

    /// A triangle with a colour for each corner.
    pub fn shaded(&mut self, corners: [(Vec3, Color); 3]) {
        if corners.iter().all(|(corner, _)| corner.is_finite()) {
            self.corners.extend(corners.map(|(corner, _)| corner));
            self.colours.extend(corners.map(|(_, colour)| colour));
        }
    }

    /// A level ribbon through `points`. A line would be one pixel wide.
    pub fn ribbon(&mut self, points: &[Vec3], width: f32, colour: Color) {
        for leg in points.windows(2) {
            let side = (leg[1] - leg[0]).cross(Vec3::Y).normalize_or_zero() * width / 2.0;
            self.triangle([leg[0] - side, leg[0] + side, leg[1] + side], colour);
            self.triangle([leg[0] - side, leg[1] + side, leg[1] - side], colour);
        }
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, width: f32, colour: Color) {
        let point = |index: usize| {
            let (sin, cos) = (TAU * index as f32 / RING_SEGMENTS as f32).sin_cos();
            centre + Vec3::new(cos, 0.0, sin) * radius
        };
        let points = Vec::from_iter((0..=RING_SEGMENTS).map(point));
        self.ribbon(&points, width, colour);
    }

    /// A closed line that fades to either side, so that it needs no antialiasing.
    pub fn outline(&mut self, corners: &[Vec3], width: f32, colour: Color) {
        let corner = |index: usize| corners[index % corners.len()];
        let side = |index| {
            (corner(index + 1) - corner(index))
                .cross(Vec3::Y)
                .normalize_or_zero()
        };
        let mitre = |index: usize| {
            let mean = side(index + corners.len() - 1).midpoint(side(index));
            mean / mean.length_squared().max(0.25) * width
        };
        let clear = colour.with_alpha(0.0);
        for index in 0..corners.len() {
            for sign in [1.0, -1.0] {
                let [from, to] = [index, index + 1].map(|at| (corner(at), colour));
                let [by_from, by_to] =
                    [index, index + 1].map(|at| (corner(at) + mitre(at) * sign, clear));
                self.shaded([from, to, by_to]);
                self.shaded([from, by_to, by_from]);
            }
        }
    }

    /// Replaces what `canvas`, from [`add_canvas`], shows.
    pub fn show_on(self, canvas: &Spatial) {
        let Ok(mut mesh) = canvas.node().get("mesh").try_to::<Gd<ArrayMesh>>() else {
            return;
        };
        mesh.clear_surfaces();
        let corners = self.corners.iter().copied();
        let corners = match canvas.clone() {
            Spatial::Two(mut canvas) => {
                // Unlike a node at the top level, it keeps its owner's place in the order of drawing.
                let owner = canvas.get_parent().and_then(|it| it.as_a::<Node2D>());
                let pose = owner.map(|owner| owner.get_global_transform());
                if let Some(pose) = pose.filter(|pose| pose.determinant().is_normal()) {
                    canvas.set_transform(pose.affine_inverse());
                }
                canvas.queue_redraw();
                PackedVector2Array::from_iter(corners.map(to_pixels)).to_variant()
            }
            Spatial::Three(_) => PackedVector3Array::from_iter(corners.map(to_godot)).to_variant(),
        };
        if !self.corners.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &corners);
            let colours = PackedColorArray::from(self.colours);
            arrays.set(ArrayType::COLOR.to_index(), &colours.to_variant());
            mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        }
    }
}

/// Gives `owner` a hidden child to draw on, which no light changes. It stays at the world's origin.
pub fn add_canvas(owner: &Spatial, is_on_top: bool) -> Spatial {
    let canvas = match owner {
        Spatial::Two(_) => Spatial::Two(flat_canvas(is_on_top).upcast()),
        Spatial::Three(_) => Spatial::Three(solid_canvas(is_on_top).upcast()),
    };
    add_hidden(&owner.node(), &canvas.node());
    canvas
}

/// Adds a child that neither the scene dock nor `get_children()` shows.
pub fn add_hidden(parent: &Gd<Node>, child: &Gd<Node>) {
    (parent.clone().add_child_ex(child))
        .internal(InternalMode::BACK)
        .done();
}

fn flat_canvas(is_on_top: bool) -> Gd<MeshInstance2D> {
    let mut material = CanvasItemMaterial::new_gd();
    material.set_light_mode(LightMode::UNSHADED);
    let mut canvas = MeshInstance2D::new_alloc();
    canvas.set_mesh(&ArrayMesh::new_gd());
    canvas.set_material(&material);
    if is_on_top {
        canvas.set_z_as_relative(false);
        canvas.set_z_index(RenderingServer::CANVAS_ITEM_Z_MAX);
    }
    canvas
}

fn solid_canvas(is_on_top: bool) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
    if is_on_top {
        material.set_render_priority(TOP_PRIORITY);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::DISABLE_FOG, true);
    }
    let mut canvas = MeshInstance3D::new_alloc();
    canvas.set_mesh(&ArrayMesh::new_gd());
    canvas.set_material_override(&material);
    canvas.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    canvas.set_ignore_occlusion_culling(is_on_top);
    canvas.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    canvas.set_as_top_level(true);
    canvas
}
