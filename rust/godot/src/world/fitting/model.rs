//! Finding a body's model, and reading what there is to measure of it.

use glam::Affine3A;
use godot::classes::{Animation, CharacterBody3D, Skeleton3D, VisualInstance3D};
use prowl_world::rig::fitting::{Figure, Landmark, Rigging, blow_share};
use prowl_world::rig::{Humanoid, Pose, SkinOutline};

use super::animation::Clips;
use crate::engine::prelude::*;
use crate::world::rig::bend::DoorBendModifier3D;
use crate::world::rig::skeleton;

/// Classes whose bounds are those of a figure, unlike a label's or a light's.
const SOLIDS: [&str; 3] = ["MeshInstance3D", "CSGShape3D", "SpriteBase3D"];
/// Classes under which a mesh only shows what they do.
const AIDS: [&str; 8] = [
    "CollisionShape3D",
    "Area3D",
    "Camera3D",
    "Light3D",
    "SightSensor3D",
    "HearingSensor3D",
    "HuntOverlay3D",
    "SightCone3D",
];
/// The steps into which an attack's clip is cut.
const STEPS: u32 = 60;

pub struct Model {
    /// The body's children that it is made of. There is at least one.
    pub roots: Vec<Gd<Node3D>>,
    /// As it stands now.
    pub figure: Figure,
    pub clips: Option<Clips>,
    bones: Option<Bones>,
}

struct Bones {
    skeleton: Gd<Skeleton3D>,
    rest: Pose,
    stance: Pose,
    outline: SkinOutline,
    humanoid: Option<Humanoid>,
    to_body: Affine3A,
}

/// The child of `body` that has a skeleton or, with none, all that can be seen.
pub fn roots_under(body: &Gd<CharacterBody3D>) -> Vec<Gd<Node3D>> {
    let children = body.get_children();
    let children = children
        .iter_shared()
        .filter_map(|child| child.as_a::<Node3D>());
    let candidates: Vec<_> = children
        .filter(|child| !child.is_queued_for_deletion() && !child.is_set_as_top_level())
        .filter(|child| !AIDS.iter().any(|aid| child.is_class(*aid)))
        .filter(|child| solids(child).next().is_some())
        .collect();
    let rigged = candidates.iter().filter_map(|root| {
        let bones = largest_skeleton(root)?.get_bone_count();
        Some((root, (root.is_visible(), bones)))
    });
    match rigged.rev().max_by_key(|(_, rank)| *rank) {
        Some((root, _)) => vec![root.clone()],
        None => candidates,
    }
}

impl Model {
    pub fn read(body: &Gd<CharacterBody3D>) -> Option<Self> {
        let roots = roots_under(body);
        let clips = Clips::read(body, roots.first()?);
        let stance = clips.as_ref().and_then(Clips::stance);
        let bones = largest_skeleton(&roots[0]).map(|skeleton| Bones::read(skeleton, body, stance));
        let (mut corners, mut landmarks) = (Vec::new(), Vec::new());
        for solid in roots.iter().flat_map(solids) {
            let bounds = solid.get_aabb();
            let bounds = within(body, solid.clone().upcast()) * bounds;
            corners.extend([bounds.position, bounds.end()].map(to_core));
            // A skinned mesh is not where its node is.
            landmarks.extend(bones.is_none().then(|| Landmark {
                name: solid.get_name().to_string(),
                at: to_core(bounds.center()),
            }));
        }
        landmarks.extend(bones.iter().flat_map(Bones::landmarks));
        Some(Self {
            figure: Figure::measure(bones.as_ref().map(Bones::rigging), &corners, &landmarks)?,
            roots,
            clips,
            bones,
        })
    }

    /// The error ends the sentence "The model ...".
    pub fn humanoid_skeleton(&self) -> Result<&Gd<Skeleton3D>, &'static str> {
        let bones = self.bones.as_ref().ok_or("has no skeleton")?;
        (bones.humanoid.is_some().then_some(&bones.skeleton)).ok_or("does not look like a humanoid")
    }

    /// The share of `attack` after which it strikes. `front` is for a model that shows none.
    pub fn blow_share(&self, attack: &Gd<Animation>, front: Vec3) -> Option<f64> {
        let bones = self.bones.as_ref()?;
        let shares = (0..=STEPS).map(|step| f64::from(step) / f64::from(STEPS));
        let poses = skeleton::sample(attack, &bones.skeleton, &bones.rest, shares, |_| true);
        let front = self.figure.front().unwrap_or(front);
        blow_share(bones.rigging(), &poses, front, self.figure.height())
    }
}

impl Bones {
    /// It is measured in the first pose of `stance`, if there is such a clip.
    fn read(
        skeleton: Gd<Skeleton3D>,
        body: &Gd<CharacterBody3D>,
        stance: Option<Gd<Animation>>,
    ) -> Self {
        let (rest, outline) = skeleton::read_bones(&skeleton);
        let overrides = DoorBendModifier3D::overrides_for(&skeleton);
        let first =
            |clip| skeleton::sample(&clip, &skeleton, &rest, [0.0].into_iter(), |_| true).pop();
        Self {
            humanoid: skeleton::recognise(&skeleton, &rest, &outline, &overrides).ok(),
            stance: stance.and_then(first).unwrap_or_else(|| rest.clone()),
            to_body: affine(within(body, skeleton.clone().upcast())),
            skeleton,
            rest,
            outline,
        }
    }

    fn rigging(&self) -> Rigging<'_> {
        Rigging {
            stance: &self.stance,
            outline: &self.outline,
            humanoid: self.humanoid.as_ref(),
            to_body: self.to_body,
        }
    }

    fn landmarks(&self) -> impl Iterator<Item = Landmark> {
        (0..self.skeleton.get_bone_count()).map(|bone| Landmark {
            name: self.skeleton.get_bone_name(bone).to_string(),
            at: (self.to_body).transform_point3(self.stance.position(bone as usize)),
        })
    }
}

fn solids(root: &Gd<Node3D>) -> impl Iterator<Item = Gd<VisualInstance3D>> + use<> {
    family(root)
        .filter(|node| SOLIDS.iter().any(|class| node.is_class(*class)))
        .filter_map(|node| node.as_a::<VisualInstance3D>())
        .filter(|solid| solid.is_visible() && solid.get_aabb().size != Vector3::ZERO)
}

fn largest_skeleton(root: &Gd<Node3D>) -> Option<Gd<Skeleton3D>> {
    let skeletons = family(root).filter_map(|node| node.as_a::<Skeleton3D>());
    skeletons.max_by_key(|skeleton| skeleton.get_bone_count())
}

/// From the space of `node` to that of `body`, whose own scale may be 0 as it spawns.
fn within(body: &Gd<CharacterBody3D>, node: Gd<Node3D>) -> Transform3D {
    std::iter::successors(Some(node), |node| node.get_parent_node_3d())
        .take_while(|node| node.instance_id() != body.instance_id())
        .fold(Transform3D::IDENTITY, |below, node| {
            node.get_transform() * below
        })
}
