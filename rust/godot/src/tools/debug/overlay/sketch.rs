//! Flat shapes and labels that show through walls, drawn afresh on each update.

use std::f32::consts::TAU;

use godot::classes::base_material_3d::{BillboardMode, CullMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ArrayMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::spacing::Spacing;

const RING_SEGMENTS: usize = 48;
/// Sizes of font.
const LABEL_SIZE: i32 = 32;
const TAG_SIZE: i32 = 18;
/// Above a game's own transparent things.
const PRIORITY: i32 = 100;

/// What is to be drawn, in global metres.
#[derive(Default)]
pub(super) struct Sketch {
    corners: Vec<Vector3>,
    colours: Vec<Color>,
    labels: Vec<(Vector3, String, Color)>,
    /// Small labels that mean nothing away from their points, the most wanted first.
    tags: Vec<(Vector3, String, Color)>,
}

impl Sketch {
    pub(super) fn triangle(&mut self, corners: [Vector3; 3], colour: Color) {
        if corners.iter().all(|corner| corner.is_finite()) {
            self.corners.extend(corners);
            self.colours.extend([colour; 3]);
        }
    }

    /// A level ribbon through `points`. A line would be one pixel wide.
    pub(super) fn ribbon(&mut self, points: &[Vector3], width: f32, colour: Color) {
        for leg in points.windows(2) {
            let side = (leg[1] - leg[0]).cross(Vector3::UP).normalized_or_zero() * width / 2.0;
            self.triangle([leg[0] - side, leg[0] + side, leg[1] + side], colour);
            self.triangle([leg[0] - side, leg[1] + side, leg[1] - side], colour);
        }
    }

    pub(super) fn ring(&mut self, centre: Vector3, radius: f32, width: f32, colour: Color) {
        let point = |index: usize| {
            centre
                + Vector3::FORWARD.rotated(Vector3::UP, TAU * index as f32 / RING_SEGMENTS as f32)
                    * radius
        };
        self.ribbon(
            &(0..=RING_SEGMENTS).map(point).collect::<Vec<_>>(),
            width,
            colour,
        );
    }

    pub(super) fn label(&mut self, at: Vector3, text: String, colour: Color) {
        if at.is_finite() {
            self.labels.push((at, text, colour));
        }
    }

    /// Unlike a label, it is left out if it would cover another.
    pub(super) fn tag(&mut self, at: Vector3, text: String, colour: Color) {
        self.tags
            .extend(at.is_finite().then_some((at, text, colour)));
    }

    /// Replaces what `canvas`, from [`add_canvas`], shows.
    pub(super) fn show_on(self, canvas: &mut Gd<MeshInstance3D>) {
        let Some(Ok(mut mesh)) = canvas.get_mesh().map(Gd::try_cast::<ArrayMesh>) else {
            return;
        };
        mesh.clear_surfaces();
        if !self.corners.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(
                ArrayType::VERTEX.to_index(),
                &PackedVector3Array::from(self.corners).to_variant(),
            );
            arrays.set(
                ArrayType::COLOR.to_index(),
                &PackedColorArray::from(self.colours).to_variant(),
            );
            mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        }
        while (canvas.get_child_count() as usize) < self.labels.len() + self.tags.len() {
            canvas.add_child(&new_label());
        }
        // The faintest give way, and of equals the first drawn: an agent's caption comes last.
        let mut labels = self.labels;
        labels.sort_by(|a, b| a.2.a.total_cmp(&b.2.a));
        let tags = self.tags.into_iter().map(|tag| (tag, true));
        let mut wanted = labels
            .into_iter()
            .rev()
            .map(|label| (label, false))
            .chain(tags);
        let mut spacing = Spacing::on_screen_of(canvas);
        for mut label in canvas
            .get_children()
            .iter_shared()
            .filter_map(|child| child.try_cast::<Label3D>().ok())
        {
            let next = wanted.next();
            label.set_visible(next.is_some());
            if let Some(((at, text, colour), is_tag)) = next {
                label.set_font_size(if is_tag { TAG_SIZE } else { LABEL_SIZE });
                label.set_position(at);
                label.set_text(&text);
                label.set_modulate(colour);
                if let Some(spacing) = &mut spacing {
                    spacing.keep_clear(&mut label, !is_tag);
                }
            }
        }
    }
}

/// Gives `owner` a hidden child to draw on, which stays at the world's origin.
pub(super) fn add_canvas(owner: &mut Gd<Node3D>) -> Gd<MeshInstance3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_render_priority(PRIORITY);
    for flag in [
        Flags::ALBEDO_FROM_VERTEX_COLOR,
        Flags::SRGB_VERTEX_COLOR,
        Flags::DISABLE_DEPTH_TEST,
        Flags::DISABLE_FOG,
    ] {
        material.set_flag(flag, true);
    }
    let mut canvas = MeshInstance3D::new_alloc();
    canvas.set_mesh(&ArrayMesh::new_gd());
    canvas.set_material_override(&material);
    canvas.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    canvas.set_ignore_occlusion_culling(true);
    canvas.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    canvas.set_as_top_level(true);
    owner
        .add_child_ex(&canvas)
        .internal(InternalMode::BACK)
        .done();
    canvas
}

fn new_label() -> Gd<Label3D> {
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    label.set_pixel_size(0.001);
    label.set_outline_size(10);
    label.set_render_priority(PRIORITY + 2);
    label.set_outline_render_priority(PRIORITY + 1);
    label.set_ignore_occlusion_culling(true);
    label.set_auto_translate_mode(godot::classes::node::AutoTranslateMode::DISABLED);
    label
}
