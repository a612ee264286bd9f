//! Drawing a 3D crowd in square tiles, each of which the engine culls and gives a level of detail.

use glam::{Vec2, Vec3A};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{MultiMesh, MultiMeshInstance3D};
use prowl_crowd::Pose;

use super::batch::Batch;
use super::model::PosedMesh;
use crate::engine::prelude::*;

/// Metres along the side of a tile.
const TILE: f32 = 20.0;
/// Tiles along each side of the pattern, which repeats.
const SIDE: usize = 16;

pub struct Tiles {
    mesh: PosedMesh,
    /// Whether it has clips to fade between, which a member's colour tells of.
    fades: bool,
    /// Whether it casts shadows, and its LOD bias.
    style: (bool, f32),
    batches: Vec<Option<Batch<MultiMeshInstance3D>>>,
}

/// What one tile is given on one frame.
struct Filling<'a> {
    rows: &'a mut [f32],
    count: usize,
    least: Vec3A,
    most: Vec3A,
}

impl Tiles {
    pub(super) fn new(mesh: PosedMesh, fades: bool, style: (bool, f32)) -> Self {
        Self {
            mesh,
            fades,
            style,
            batches: std::iter::repeat_with(|| None).take(SIDE * SIDE).collect(),
        }
    }

    /// Takes over the nodes of the looks that it replaces.
    pub fn succeed(&mut self, old: Self) {
        let width = self.width();
        self.batches = old.batches;
        (self.batches.iter_mut().flatten())
            .for_each(|batch| batch.set_mesh(&self.mesh.mesh, self.fades, width));
    }

    pub fn set_style(&mut self, style: (bool, f32)) {
        self.style = style;
        let nodes = self.batches.iter().flatten().filter_map(Batch::node);
        nodes.for_each(|mut node| apply_style(&mut node, style));
    }

    pub fn first(&self) -> Option<Gd<MultiMesh>> {
        Some(self.batches[0].as_ref()?.multimesh.clone())
    }

    fn width(&self) -> usize {
        if self.fades { 20 } else { 16 }
    }

    pub fn draw<I: Iterator<Item = Pose>>(
        &mut self,
        adopt: &mut Vec<Gd<Node>>,
        poses: impl Fn() -> I,
        is_whole: bool,
    ) {
        let width = self.width();
        let mut tallies = self.fill(poses(), is_whole);
        let mut has_room = true;
        for (index, &(count, _)) in tallies.iter().enumerate() {
            if self.batches[index].is_none() && (count > 0 || is_whole && index == 0) {
                self.batches[index] = Some(self.new_batch(adopt));
            }
            if let Some(batch) = &mut self.batches[index] {
                has_room &= batch.rows().len() >= count * width;
                batch.fit(count);
            }
        }
        if !has_room {
            tallies = self.fill(poses(), is_whole);
        }
        for (batch, (count, bounds)) in self.batches.iter_mut().zip(tallies) {
            batch.iter_mut().for_each(|batch| batch.show(count, bounds));
        }
    }

    /// Writes as many members as there is room for. Gives how many each tile has, and the box round them.
    fn fill(&mut self, poses: impl Iterator<Item = Pose>, is_whole: bool) -> Vec<(usize, Aabb)> {
        let (width, mask) = (self.width(), if is_whole { 0 } else { SIDE - 1 });
        let mut fillings = Vec::from_iter(self.batches.iter_mut().map(|batch| Filling {
            rows: batch.as_mut().map(Batch::rows).unwrap_or_default(),
            count: 0,
            least: Vec3A::MAX,
            most: Vec3A::MIN,
        }));
        // The sum is positive wherever a navmesh can be.
        let tile = |metres: f32| (metres * (1.0 / TILE) + 65536.0) as i32 as usize & mask;
        poses.for_each(|pose| {
            let (at, Vec2 { x, y: z }) = (pose.position, pose.heading);
            let filling = &mut fillings[tile(at.z) * SIDE + tile(at.x)];
            if let Some(row) = filling
                .rows
                .get_mut(filling.count * width..(filling.count + 1) * width)
            {
                // A row-major transform with -Z forwards, perhaps a colour, and the custom data.
                row[..12]
                    .copy_from_slice(&[-z, 0.0, -x, at.x, 0.0, 1.0, 0.0, at.y, x, 0.0, -z, at.z]);
                row[12..16].copy_from_slice(&[
                    pose.last_clip.0.into(),
                    pose.last_clip.1,
                    1.0 - pose.fade,
                    1.0,
                ]);
                row[width - 4..].copy_from_slice(&[
                    pose.clip.0.into(),
                    pose.clip.1,
                    pose.flash,
                    pose.variety,
                ]);
            }
            filling.count += 1;
            (filling.least, filling.most) =
                (filling.least.min(at.into()), filling.most.max(at.into()));
        });
        let tally = |Filling {
                         count, least, most, ..
                     }| {
            let bounds = Aabb::new(to_godot(least.into()), to_godot((most - least).into()));
            (count, bounds.grow(self.mesh.reach))
        };
        fillings.into_iter().map(tally).collect()
    }

    fn new_batch(&self, adopt: &mut Vec<Gd<Node>>) -> Batch<MultiMeshInstance3D> {
        let mut node = MultiMeshInstance3D::new_alloc();
        node.set_as_top_level(true);
        apply_style(&mut node, self.style);
        let mut batch = Batch::new(node, adopt, TransformFormat::TRANSFORM_3D);
        batch.set_mesh(&self.mesh.mesh, self.fades, self.width());
        batch
    }
}

fn apply_style(node: &mut Gd<MultiMeshInstance3D>, (casts_shadows, lod_bias): (bool, f32)) {
    node.set_lod_bias(lod_bias);
    node.set_cast_shadows_setting(match casts_shadows {
        true => ShadowCastingSetting::ON,
        false => ShadowCastingSetting::OFF,
    });
}
