//! The outermost points of a skinned mesh: enough to know how tall any pose is.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::{Humanoid, Pose};

/// With this many, the outline of a hat's brim is within a centimetre of the real one.
const DIRECTIONS: usize = 96;

/// One bone's pull on a vertex.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    /// The bone's index.
    pub bone: usize,
    /// Its share. A vertex's shares add up to 1.
    pub weight: f32,
    /// Where the vertex lies in the bone's space.
    pub position: Vec3,
}

/// A vertex of a skinned mesh.
pub type Vertex = SmallVec<[Influence; 4]>;

/// For each bone, the vertices that stick out furthest.
#[derive(Clone, Debug, Default)]
pub struct SkinOutline {
    /// The strongest influence comes first.
    vertices: Vec<Vertex>,
}

impl SkinOutline {
    /// Keeps the outermost of `vertices`. Influences of bones that `rest` lacks are ignored.
    pub fn new(rest: &Pose, vertices: impl IntoIterator<Item = Vertex>) -> Self {
        let mut by_bone: BTreeMap<usize, Vec<Vertex>> = BTreeMap::new();
        for mut vertex in vertices {
            vertex.retain(|pull| {
                pull.weight > 0.0 && pull.position.is_finite() && rest.bones().contains(&pull.bone)
            });
            vertex.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            if let Some(strongest) = vertex.first() {
                by_bone.entry(strongest.bone).or_default().push(vertex);
            }
        }
        Self {
            vertices: by_bone
                .values()
                .flat_map(|flesh| outermost(flesh))
                .collect(),
        }
    }

    /// Leaves out the forearms, the hands and what they hold: no crouch would lower a raised spear.
    pub fn without_hands(mut self, rest: &Pose, body: &Humanoid) -> Self {
        let is_carried = |bone| {
            rest.lineage(bone)
                .skip(1)
                .any(|above| body.upper_arms.contains(&above))
        };
        self.vertices.retain(|vertex| !is_carried(vertex[0].bone));
        self
    }

    /// What follows the `wanted` bones most.
    pub(super) fn of_bones(&self, wanted: impl Fn(usize) -> bool) -> Self {
        let vertices = self.vertices.iter().filter(|vertex| wanted(vertex[0].bone));
        Self {
            vertices: vertices.cloned().collect(),
        }
    }

    /// Whether there was no mesh to measure.
    pub fn is_empty(&self) -> bool {
        self.vertices.is_empty()
    }

    /// The height of the highest point in the world, or minus infinity when empty.
    pub fn top(&self, pose: &Pose, to_world: Affine3A) -> f32 {
        self.heights(pose, to_world)
            .fold(f32::NEG_INFINITY, f32::max)
    }

    pub(super) fn heights(&self, pose: &Pose, to_world: Affine3A) -> impl Iterator<Item = f32> {
        self.points(pose, to_world).map(|point| point.y)
    }

    pub(super) fn points(&self, pose: &Pose, to_world: Affine3A) -> impl Iterator<Item = Vec3> {
        let globals = pose.globals();
        self.vertices.iter().map(move |vertex| {
            let pulls = vertex
                .iter()
                .map(|pull| globals[pull.bone].transform_point3(pull.position) * pull.weight);
            to_world.transform_point3(pulls.sum())
        })
    }

    /// The points that follow `bone` most, in its space.
    pub(super) fn flesh(&self, bone: usize) -> impl Iterator<Item = Vec3> {
        let strongest = self.vertices.iter().map(|vertex| vertex[0]);
        strongest
            .filter(move |pull| pull.bone == bone)
            .map(|pull| pull.position)
    }
}

fn outermost(flesh: &[Vertex]) -> Vec<Vertex> {
    let points: Vec<Vec3> = flesh.iter().map(|vertex| vertex[0].position).collect();
    let mut chosen: Vec<usize> = (0..DIRECTIONS)
        .filter_map(|i| {
            let direction = spiral(i);
            let reaches = points.iter().map(|point| point.dot(direction)).enumerate();
            reaches
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(|(index, _)| index)
        })
        .collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen
        .into_iter()
        .map(|index| flesh[index].clone())
        .collect()
}

/// The `i`th of [`DIRECTIONS`] directions spread evenly over a sphere.
fn spiral(i: usize) -> Vec3 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let y = 1.0 - 2.0 * i as f32 / (DIRECTIONS - 1) as f32;
    let (sin, cos) = (i as f32 * GOLDEN_ANGLE).sin_cos();
    let radius = (1.0 - y * y).max(0.0).sqrt();
    Vec3::new(radius * sin, y, radius * cos)
}

#[cfg(test)]
mod tests {
    use glam::Quat;
    use smallvec::smallvec;

    use super::*;
    use crate::rig::Joint;

    fn one_bone(rotation: Quat) -> Pose {
        Pose::new([(
            None,
            Joint {
                position: Vec3::ZERO,
                rotation,
                scale: Vec3::ONE,
            },
        )])
    }

    #[test]
    fn a_tilted_brim_is_measured_to_a_centimetre() {
        let brim = (0..720).map(|i| {
            let position = Quat::from_rotation_y(i as f32 / 100.0) * Vec3::X * 0.3;
            smallvec![Influence {
                bone: 0,
                weight: 1.0,
                position
            }]
        });
        let outline = SkinOutline::new(&one_bone(Quat::IDENTITY), brim);
        assert!(outline.vertices.len() <= DIRECTIONS);
        for step in 0..50 {
            let tilt = Quat::from_rotation_x(1.0) * Quat::from_rotation_y(step as f32);
            let top = outline.top(&one_bone(tilt), Affine3A::IDENTITY);
            assert!((top - 0.3 * 1.0f32.sin()).abs() < 0.01, "{top}");
        }
    }

    #[test]
    fn bad_influences_are_ignored() {
        let bad = [
            (7, 1.0, Vec3::Y),
            (0, f32::NAN, Vec3::Y),
            (0, 1.0, Vec3::NAN),
        ]
        .map(|(bone, weight, position)| {
            smallvec![Influence {
                bone,
                weight,
                position
            }]
        });
        assert!(SkinOutline::new(&one_bone(Quat::IDENTITY), bad).is_empty());
    }
}
