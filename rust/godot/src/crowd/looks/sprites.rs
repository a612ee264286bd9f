//! Drawing a 2D crowd from the top of the screen down, so that the nearer cover the farther.

use glam::Vec2;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{MultiMesh, MultiMeshInstance2D, RenderingServer};
use prowl_crowd::Pose;

use super::batch::Batch;
use super::sheet::{Facing, Sheet};
use crate::engine::prelude::*;

/// A 2×4 transform, and the custom data.
const WIDTH: usize = 12;
/// Metres of the screen's height in which members count as level, when they are sorted among other sprites.
const BAND: f32 = 0.25;
/// The most such bands. They widen to make that enough.
const MOST_BANDS: f32 = 200.0;

pub struct Sprites {
    sheet: Sheet,
    bands: Vec<Batch<MultiMeshInstance2D>>,
    sorted: Vec<Pose>,
}

impl Sprites {
    pub(super) fn new(sheet: Sheet) -> Self {
        Self {
            sheet,
            bands: Vec::new(),
            sorted: Vec::new(),
        }
    }

    /// Takes over the nodes of the looks that it replaces.
    pub fn succeed(&mut self, old: Self) {
        self.bands = old.bands;
        self.bands
            .iter_mut()
            .for_each(|band| dress(band, &self.sheet));
    }

    pub fn first(&self) -> Option<Gd<MultiMesh>> {
        Some(self.bands.first()?.multimesh.clone())
    }

    pub fn draw(
        &mut self,
        crowd: &Gd<Node2D>,
        adopt: &mut Vec<Gd<Node>>,
        poses: impl Iterator<Item = Pose>,
        is_whole: bool,
    ) {
        self.sorted.clear();
        self.sorted.extend(poses);
        (self.sorted).sort_unstable_by(|a, b| a.position.z.total_cmp(&b.position.z));
        let ends = self.sorted.first().zip(self.sorted.last());
        let height = ends.map_or(0.0, |(top, bottom)| bottom.position.z - top.position.z);
        let band = (crowd.is_y_sort_enabled() && !is_whole).then(|| BAND.max(height / MOST_BANDS));
        let number = |pose: &Pose| band.map(|band| (pose.position.z / band).floor());
        let mut groups = self.sorted.chunk_by(|a, b| number(a) == number(b));
        let placed =
            Some(crowd.get_global_transform()).filter(|placed| placed.determinant() != 0.0);
        let to_own = placed.map_or(Transform2D::IDENTITY, |placed| placed.affine_inverse());
        for index in 0.. {
            let members = groups.next().unwrap_or_default();
            if index == self.bands.len() {
                if index > 0 && members.is_empty() {
                    break;
                }
                let node = MultiMeshInstance2D::new_alloc();
                self.bands
                    .push(Batch::new(node, adopt, TransformFormat::TRANSFORM_2D));
                dress(&mut self.bands[index], &self.sheet);
            }
            let level = band.and(members.get(members.len() / 2));
            let origin = level.map_or(Vector2::ZERO, |middle| to_pixels(middle.position));
            fill(&mut self.bands[index], members, origin, &self.sheet);
            if let Some(mut node) = self.bands[index].node() {
                node.set_transform(to_own.translated_local(origin));
            }
        }
    }
}

fn dress(band: &mut Batch<MultiMeshInstance2D>, sheet: &Sheet) {
    band.set_mesh(&sheet.quad, false, WIDTH);
    if let Some(mut node) = band.node() {
        node.set_texture(&sheet.atlas);
        node.set_material(&sheet.material);
    }
}

/// Has `band`, which is put at `origin`, show `members`.
fn fill(band: &mut Batch<MultiMeshInstance2D>, members: &[Pose], origin: Vector2, sheet: &Sheet) {
    band.fit(members.len());
    let (mut least, mut most) = (Vector2::INF, -Vector2::INF);
    for (row, pose) in band
        .rows()
        .as_chunks_mut::<WIDTH>()
        .0
        .iter_mut()
        .zip(members)
    {
        let (at, ([column, line], is_flipped)) =
            (to_pixels(pose.position) - origin, sheet.frame_of(pose));
        let Vec2 { x, y } = if sheet.facing == Facing::Turn {
            pose.heading
        } else {
            Vec2::X
        };
        let flip = if is_flipped { -1.0 } else { 1.0 };
        *row = [
            x * flip,
            -y,
            0.0,
            at.x,
            y,
            x,
            0.0,
            at.y,
            column,
            line,
            pose.flash,
            pose.variety,
        ];
        (least, most) = (least.coord_min(at), most.coord_max(at));
    }
    let bounds = Rect2::new(least, most - least).grow(sheet.reach);
    if let Some(node) = band.node().filter(|_| !members.is_empty()) {
        // The canvas would go on culling it by the box that it first had.
        let mut server = RenderingServer::singleton();
        server
            .canvas_item_set_custom_rect_ex(node.get_canvas_item(), true)
            .rect(bounds)
            .done();
    }
    let solid = |flat: Vector2| Vector3::new(flat.x, flat.y, 0.0);
    band.show(
        members.len(),
        Aabb::new(solid(bounds.position), solid(bounds.size)),
    );
}
