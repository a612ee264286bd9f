//! A hierarchy of bones in some posture.

use std::iter::successors;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

/// A bone's transform against its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Joint {
    /// Where the bone starts.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// How it is stretched.
    pub scale: Vec3,
}

impl From<Affine3A> for Joint {
    fn from(transform: Affine3A) -> Self {
        let (scale, rotation, position) = transform.to_scale_rotation_translation();
        Self {
            position,
            rotation,
            scale,
        }
    }
}

impl Joint {
    fn transform(&self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.position)
    }
}

/// Bones, named by their index, and a [`Joint`] for each.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose {
    parents: Arc<[Option<usize>]>,
    joints: Vec<Joint>,
}

impl Pose {
    /// Takes each bone's parent and joint, in any order. A parent that is missing, or that would
    /// close a loop, is dropped.
    pub fn new(bones: impl IntoIterator<Item = (Option<usize>, Joint)>) -> Self {
        let (wanted, joints): (Vec<_>, Vec<_>) = bones.into_iter().unzip();
        let mut parents = vec![None; joints.len()];
        for (bone, parent) in wanted.into_iter().enumerate() {
            let parent = parent.filter(|&parent| parent < joints.len());
            if successors(parent, |&above| parents[above]).all(|above| above != bone) {
                parents[bone] = parent;
            }
        }
        Self {
            parents: parents.into(),
            joints,
        }
    }

    /// This pose, with the given bones moved to transforms in the skeleton's space.
    pub fn with_globals(&self, globals: &[(usize, Affine3A)]) -> Self {
        let mut known: Vec<_> = globals
            .iter()
            .filter(|(bone, _)| self.bones().contains(bone))
            .collect();
        known.sort_by_key(|(bone, _)| self.lineage(*bone).count());
        let mut pose = self.clone();
        for &(bone, global) in known {
            pose.joints[bone] = (pose.parent_space(bone).inverse() * global).into();
        }
        pose
    }

    /// Every bone's joint.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Every bone's joint, to pose by hand.
    pub fn joints_mut(&mut self) -> &mut [Joint] {
        &mut self.joints
    }

    /// Where `bone` starts, in the skeleton's space.
    pub fn position(&self, bone: usize) -> Vec3 {
        self.global(bone).translation.into()
    }

    /// From `bone`'s space to the skeleton's.
    pub fn global(&self, bone: usize) -> Affine3A {
        self.lineage(bone).fold(Affine3A::IDENTITY, |below, above| {
            self.joints[above].transform() * below
        })
    }

    pub(super) fn globals(&self) -> Vec<Affine3A> {
        self.bones().map(|bone| self.global(bone)).collect()
    }

    pub(super) fn bones(&self) -> std::ops::Range<usize> {
        0..self.joints.len()
    }

    /// `bone`, then its parent, and so on to the root.
    pub(super) fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        successors(Some(bone), |&below| self.parents[below])
    }

    /// Whether `bone` is `ancestor` or hangs from it.
    pub(super) fn is_under(&self, bone: usize, ancestor: usize) -> bool {
        self.lineage(bone).any(|above| above == ancestor)
    }

    pub(super) fn children(&self, parent: usize) -> impl Iterator<Item = usize> + '_ {
        self.bones()
            .filter(move |&bone| self.parents[bone] == Some(parent))
    }

    /// `root` and all that hangs from it.
    pub(super) fn branch(&self, root: usize) -> impl Iterator<Item = usize> + '_ {
        self.bones().filter(move |&bone| self.is_under(bone, root))
    }

    pub(super) fn common_ancestor(&self, a: usize, b: usize) -> Option<usize> {
        self.lineage(a).find(|&above| self.is_under(b, above))
    }

    /// The bones below `ancestor` that lead to `end`, `end` included.
    pub(super) fn chain(&self, ancestor: usize, end: usize) -> Vec<usize> {
        let mut chain: Vec<_> = self
            .lineage(end)
            .take_while(|&bone| bone != ancestor)
            .collect();
        chain.reverse();
        chain
    }

    /// Turns `bone` about its own start by a rotation given in the skeleton's space.
    pub(super) fn rotate(&mut self, bone: usize, rotation: Quat) {
        let basis = self.parent_space(bone).matrix3;
        let axis = (basis.inverse() * rotation.xyz()).normalize_or_zero();
        // Under a mirrored parent the same turn runs the other way round its axis.
        let axis = axis * rotation.xyz().length() * basis.determinant().signum();
        let turned = Quat::from_vec4(axis.extend(rotation.w)) * self.joints[bone].rotation;
        if turned.is_finite() && turned.length_squared() > 0.5 {
            self.joints[bone].rotation = turned.normalize();
        }
    }

    /// Moves `bone` by an offset given in the skeleton's space.
    pub(super) fn shift(&mut self, bone: usize, offset: Vec3) {
        let offset = self.parent_space(bone).matrix3.inverse() * offset;
        if offset.is_finite() {
            self.joints[bone].position += offset;
        }
    }

    fn parent_space(&self, bone: usize) -> Affine3A {
        self.parents[bone].map_or(Affine3A::IDENTITY, |parent| self.global(parent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joint(position: Vec3, scale: Vec3) -> Joint {
        Joint {
            position,
            rotation: Quat::from_rotation_z(0.7),
            scale,
        }
    }

    #[test]
    fn loops_and_missing_parents_are_dropped() {
        let any = joint(Vec3::X, Vec3::ONE);
        let pose = Pose::new([
            (Some(1), any),
            (Some(0), any),
            (Some(2), any),
            (Some(9), any),
        ]);
        assert_eq!(*pose.parents, [Some(1), None, None, None]);
    }

    #[test]
    fn a_turn_is_the_same_under_a_scaled_or_mirrored_parent() {
        for scale in [Vec3::splat(0.01), Vec3::new(-2.0, 2.0, 2.0)] {
            let arm = joint(Vec3::Y, Vec3::ONE);
            let mut pose = Pose::new([
                (None, joint(Vec3::ZERO, scale)),
                (Some(0), arm),
                (Some(1), arm),
            ]);
            let turn = Quat::from_rotation_x(0.9);
            let expected = turn * (pose.position(2) - pose.position(1));
            pose.rotate(1, turn);
            assert!((pose.position(2) - pose.position(1)).abs_diff_eq(expected, 1e-5));
        }
    }

    #[test]
    fn a_bone_under_a_collapsed_parent_is_left_alone() {
        let mut pose = Pose::new([
            (None, joint(Vec3::X, Vec3::ZERO)),
            (Some(0), joint(Vec3::X, Vec3::ONE)),
        ]);
        let before = pose.clone();
        pose.rotate(1, Quat::from_rotation_x(1.0));
        pose.shift(1, Vec3::X);
        assert!(
            pose.joints[1]
                .rotation
                .abs_diff_eq(before.joints[1].rotation, 1e-6)
        );
        assert_eq!(pose.joints[1].position, before.joints[1].position);
    }
}
