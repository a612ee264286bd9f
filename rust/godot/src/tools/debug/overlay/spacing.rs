//! Keeps labels from covering each other on the screen, as those of two storeys would from above.

use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Camera3D, Font, Label3D, MeshInstance3D, ThemeDb};
use godot::prelude::*;

/// The labels placed so far. A label of fixed size is drawn as if it were one unit from the camera,
/// so they are measured on that plane, with y down.
pub(super) struct Spacing {
    camera: Gd<Camera3D>,
    font: Gd<Font>,
    taken: Vec<Rect2>,
}

impl Spacing {
    pub(super) fn on_screen_of(canvas: &Gd<MeshInstance3D>) -> Option<Self> {
        Some(Self {
            camera: canvas.get_viewport()?.get_camera_3d()?,
            font: ThemeDb::singleton().get_fallback_font()?,
            taken: Vec::new(),
        })
    }

    /// Moves `label` down until it is clear of those before it or, unless it `may_move`, hides it.
    pub(super) fn keep_clear(&mut self, label: &mut Gd<Label3D>, may_move: bool) {
        let seen = self.camera.get_camera_transform().affine_inverse() * label.get_position();
        if seen.z >= 0.0 {
            return;
        }
        let scale = match self.camera.get_projection() {
            ProjectionType::ORTHOGONAL => self.camera.get_size() / 2.0,
            _ => -seen.z,
        };
        let (text, pixel) = (label.get_text(), label.get_pixel_size());
        let measure = self.font.get_multiline_string_size_ex(&text);
        let size = measure.font_size(label.get_font_size()).done() * pixel;
        let corner = Vector2::new(seen.x, -seen.y) / scale - size / 2.0;
        let mut place = Rect2::new(corner, size);
        // They are in order from the top, so one pass clears them all.
        for other in &self.taken {
            if other.intersects_exclude_borders(place) {
                place.position.y = other.end().y;
            }
        }
        if !may_move && place.position.y != corner.y {
            return label.hide();
        }
        let is_above = |other: &Rect2| other.position.y < place.position.y;
        self.taken
            .insert(self.taken.partition_point(is_above), place);
        label.set_offset(Vector2::new(0.0, (corner.y - place.position.y) / pixel));
    }
}
