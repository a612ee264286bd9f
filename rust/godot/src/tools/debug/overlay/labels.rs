//! The overlay's labels, which keep their size on the screen.

use godot::classes::base_material_3d::BillboardMode;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::control::MouseFilter;
use godot::classes::label_3d::DrawFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{Label, Label3D, LabelSettings, ThemeDb};
use godot::global::HorizontalAlignment;

use super::spacing::Spacing;
use crate::engine::drawing::TOP_PRIORITY;
use crate::engine::prelude::*;

/// The sizes of font of a label and of a tag.
const SIZES_2D: [i32; 2] = [14, 10];
const SIZES_3D: [i32; 2] = [32, 18];
/// The share of a label's height above the ground by which it is moved up the screen, in 2D.
const RISE: f32 = 0.4;

pub(super) struct Note {
    pub at: Vec3,
    pub text: String,
    pub colour: Color,
    pub is_tag: bool,
}

impl Note {
    fn size_in(&self, font_size: i32) -> Option<Vector2> {
        let font = ThemeDb::singleton().get_fallback_font()?;
        Some(
            font.get_multiline_string_size_ex(&self.text)
                .font_size(font_size)
                .done(),
        )
    }
}

/// Replaces those under `canvas`. The earlier ones keep their places.
pub(super) fn show_labels(canvas: &Spatial, notes: &[Note]) {
    let (mut parent, mut spacing) = (canvas.node(), Spacing::default());
    while (parent.get_child_count() as usize) < notes.len() {
        let mut label = match canvas {
            Spatial::Two(_) => new_flat_label().upcast::<Node>(),
            Spatial::Three(_) => new_label().upcast(),
        };
        label.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        parent.add_child(&label);
    }
    for (index, mut label) in parent.get_children().iter_shared().enumerate() {
        let shown = notes.get(index).and_then(|note| {
            match_class! { label.clone(),
                label @ Label => write_flat(label, note, &mut spacing),
                label @ Label3D => write(label, note, &mut spacing),
                _ => None,
            }
        });
        label.set("visible", &shown.is_some().to_variant());
    }
}

/// `None` if there is no room for it.
fn write(mut label: Gd<Label3D>, note: &Note, spacing: &mut Spacing) -> Option<()> {
    label.set_font_size(SIZES_3D[usize::from(note.is_tag)]);
    label.set_position(to_godot(note.at));
    label.set_text(&note.text);
    label.set_modulate(note.colour);
    // A label of fixed size is drawn as if it were one unit from the camera, so it is measured on that plane.
    let pixel = label.get_pixel_size();
    let measure = || {
        let camera = label.get_viewport()?.get_camera_3d()?;
        let seen = camera.get_camera_transform().affine_inverse() * to_godot(note.at);
        let scale = match camera.get_projection() {
            ProjectionType::ORTHOGONAL => camera.get_size() / 2.0,
            _ => -seen.z,
        };
        let size = note.size_in(label.get_font_size())? * pixel;
        (seen.z < 0.0).then(|| Rect2::new(Vector2::new(seen.x, -seen.y) / scale - size / 2.0, size))
    };
    if let Some(wanted) = measure() {
        let fall = spacing.make_room(wanted, !note.is_tag)?;
        label.set_offset(Vector2::new(0.0, -fall / pixel));
    }
    Some(())
}

/// As [`write`].
fn write_flat(mut label: Gd<Label>, note: &Note, spacing: &mut Spacing) -> Option<()> {
    let font_size = SIZES_2D[usize::from(note.is_tag)];
    label.get_label_settings()?.set_font_size(font_size);
    label.set_text(&note.text);
    label.set_modulate(note.colour);
    let to_screen = Some(label.get_canvas_transform()).filter(|it| it.determinant().is_normal())?;
    let (size, rise) = (
        note.size_in(font_size)?,
        note.at.y * RISE * pixels_per_metre(),
    );
    let middle = to_screen * to_pixels(note.at) + Vector2::UP * rise * to_screen.b.length();
    let fall = spacing.make_room(Rect2::new(middle - size / 2.0, size), !note.is_tag)?;
    let to_level = to_screen.affine_inverse();
    label.set_size(size);
    label.set_position(to_level * (middle - size / 2.0 + Vector2::DOWN * fall).round());
    label.set_rotation(to_level.rotation());
    label.set_scale(to_level.scale());
    Some(())
}

fn new_label() -> Gd<Label3D> {
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    label.set_pixel_size(0.001);
    label.set_outline_size(10);
    label.set_render_priority(TOP_PRIORITY + 2);
    label.set_outline_render_priority(TOP_PRIORITY + 1);
    label.set_ignore_occlusion_culling(true);
    label
}

fn new_flat_label() -> Gd<Label> {
    let mut settings = LabelSettings::new_gd();
    settings.set_font(ThemeDb::singleton().get_fallback_font().as_ref());
    settings.set_line_spacing(0.0);
    settings.set_outline_size(5);
    settings.set_outline_color(Color::BLACK);
    let mut label = Label::new_alloc();
    label.set_label_settings(&settings);
    label.set_horizontal_alignment(HorizontalAlignment::CENTER);
    label.set_mouse_filter(MouseFilter::IGNORE);
    label.set_use_parent_material(true);
    label
}
