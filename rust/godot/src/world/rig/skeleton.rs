//! A `Skeleton3D` as the core sees it.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Affine3A;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::register::info::{PropertyHint, PropertyInfo};
use prowl_world::rig::{Hints, Humanoid, Joint, Pose, SkinOutline};

use super::skin;
use crate::engine::prelude::*;
use crate::tree::agents::character_of;

/// A skeleton that has been recognised as a humanoid.
pub struct Rig {
    pub rest: Pose,
    pub outline: SkinOutline,
    pub body: Humanoid,
}

/// The inspector's corrections to how a rig is recognised. An empty name means "find it".
#[derive(Clone, Default, PartialEq)]
pub struct Overrides {
    pub head: GString,
    pub feet: [GString; 2],
    pub reverse_facing: bool,
}

impl Overrides {
    fn resolve(&self, skeleton: &Gd<Skeleton3D>) -> Result<Hints, String> {
        let find = |name: &GString| match usize::try_from(skeleton.find_bone(name)) {
            _ if name.is_empty() => Ok(None),
            Ok(bone) => Ok(Some(bone)),
            Err(_) => Err(format!("The skeleton has no bone named \"{name}\".")),
        };
        let feet = match (find(&self.feet[0])?, find(&self.feet[1])?) {
            (Some(left), Some(right)) => Some([left, right]),
            (None, None) => None,
            _ => return Err("Set both left_foot_bone and right_foot_bone, or neither.".into()),
        };
        Ok(Hints {
            head: find(&self.head)?,
            feet,
            reverse_facing: self.reverse_facing,
        })
    }
}

impl Rig {
    /// Reads the bones and the meshes that they move. The error is a sentence for the user.
    pub fn read(skeleton: &Gd<Skeleton3D>, overrides: &Overrides) -> Result<Self, String> {
        let (rest, outline) = read_bones(skeleton);
        let body = recognise(skeleton, &rest, &outline, overrides)?;
        let outline = outline.without_hands(&rest, &body);
        Ok(Self {
            rest,
            outline,
            body,
        })
    }

    /// Lets `change` alter the skeleton's present pose.
    pub fn repose<R>(
        &self,
        skeleton: &mut Gd<Skeleton3D>,
        change: impl FnOnce(&mut Pose) -> R,
    ) -> R {
        let mut pose = self.rest.clone();
        for (bone, joint) in (0..).zip(pose.joints_mut()) {
            *joint = Joint {
                position: to_core(skeleton.get_bone_pose_position(bone)),
                rotation: quat(skeleton.get_bone_pose_rotation(bone)),
                scale: to_core(skeleton.get_bone_pose_scale(bone)),
            };
        }
        let before = pose.clone();
        let result = change(&mut pose);
        for ((bone, joint), was) in (0..).zip(pose.joints()).zip(before.joints()) {
            if joint != was {
                let [x, y, z, w] = joint.rotation.to_array();
                skeleton.set_bone_pose_rotation(bone, Quaternion::new(x, y, z, w));
                skeleton.set_bone_pose_position(bone, to_godot(joint.position));
            }
        }
        result
    }
}

/// A skeleton's rest pose, and all that it moves.
pub fn read_bones(skeleton: &Gd<Skeleton3D>) -> (Pose, SkinOutline) {
    let rest = Pose::new((0..skeleton.get_bone_count()).map(|bone| {
        let parent = usize::try_from(skeleton.get_bone_parent(bone)).ok();
        (parent, affine(skeleton.get_bone_rest(bone)).into())
    }));
    let outline = SkinOutline::new(&rest, skin::vertices(skeleton));
    (rest, outline)
}

/// Finds a humanoid's parts in what [`read_bones`] gave. The error is a sentence for the user.
pub fn recognise(
    skeleton: &Gd<Skeleton3D>,
    rest: &Pose,
    outline: &SkinOutline,
    overrides: &Overrides,
) -> Result<Humanoid, String> {
    let hints = overrides.resolve(skeleton)?;
    let find = |pose: &Pose| Humanoid::find(pose, outline, to_body(skeleton), hints);
    // Some exporters leave a frame of animation as the rest. The skin remembers the real one.
    find(rest)
        .or_else(|_| find(&rest.with_globals(&skin::bind_pose(skeleton))))
        .map_err(|why| {
            format!(
                "The skeleton does not look like a humanoid: {why}. Name its head and feet \
                 under Bones in its DoorBendModifier3D."
            )
        })
}

/// The pose at each of these `shares` of `animation`. Bones that are not `wanted` stay at rest.
pub fn sample(
    animation: &Gd<Animation>,
    skeleton: &Gd<Skeleton3D>,
    rest: &Pose,
    shares: impl Iterator<Item = f64>,
    wanted: impl Fn(usize) -> bool,
) -> Vec<Pose> {
    let length = f64::from(animation.get_length());
    let times: Vec<_> = shares.map(|share| share * length).collect();
    let mut poses = vec![rest.clone(); times.len()];
    for track in (0..animation.get_track_count()).filter(|&t| animation.track_get_key_count(t) > 0)
    {
        let name = GString::from(&animation.track_get_path(track).get_concatenated_subnames());
        let bone = usize::try_from(skeleton.find_bone(&name)).ok();
        let Some(bone) = bone.filter(|&bone| wanted(bone)) else {
            continue;
        };
        for (pose, &time) in poses.iter_mut().zip(&times) {
            let joint = &mut pose.joints_mut()[bone];
            match animation.track_get_type(track) {
                TrackType::ROTATION_3D => {
                    joint.rotation = quat(animation.rotation_track_interpolate(track, time));
                }
                TrackType::POSITION_3D => {
                    let position = animation.position_track_interpolate(track, time);
                    joint.position = to_core(position) * skeleton.get_motion_scale();
                }
                _ => {}
            }
        }
    }
    poses
}

/// Reads a rig once, and again only when what it was read from changes.
#[derive(Default)]
pub struct RigCache {
    source: Option<(InstanceId, i64, Overrides)>,
    meshes: Vec<InstanceId>,
    rig: Option<Rig>,
    /// What the main thread is reading for a skeleton that is on another.
    awaited: Option<Arc<Mutex<Option<Reading>>>>,
}

/// A rig, unless it is none, and the meshes that it was read from.
type Reading = (Option<Rig>, Vec<InstanceId>);

impl RigCache {
    /// The rig, or `None` after one warning in the name of `user`.
    pub fn get(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        overrides: Overrides,
        user: &Gd<Node>,
    ) -> Option<&Rig> {
        let source = (
            skeleton.instance_id(),
            skeleton.get_version() as i64,
            overrides,
        );
        if self.source.as_ref() != Some(&source) {
            (self.rig, self.meshes) = match is_main_thread() {
                true => reading(skeleton, &source.2, user),
                false => self.await_reading(skeleton, &source.2, user)?,
            };
            self.source = Some(source);
        }
        self.rig.as_ref()
    }

    /// Reading a mesh waits for the main thread, which in turn waits for a thread group. So that
    /// thread is asked to read, and its answer is taken on a later frame.
    fn await_reading(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        overrides: &Overrides,
        user: &Gd<Node>,
    ) -> Option<Reading> {
        let awaited = self.awaited.get_or_insert_with(|| {
            let answer = Arc::<Mutex<_>>::default();
            let (slot, skeleton, user) =
                (answer.clone(), skeleton.instance_id(), user.instance_id());
            let (reverse_facing, [left, right]) = (overrides.reverse_facing, &overrides.feet);
            let names = [&overrides.head, left, right].map(String::from);
            let read = move |_: &[&Variant]| {
                let [head, left, right] = names.each_ref().map(GString::from);
                let overrides = Overrides {
                    head,
                    feet: [left, right],
                    reverse_facing,
                };
                let nodes = lookup(skeleton).zip(lookup(user));
                let read = nodes.map(|(skeleton, user)| reading(&skeleton, &overrides, &user));
                *slot.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(read.unwrap_or_default());
            };
            Callable::from_sync_fn("Prowl", read).call_deferred(&[]);
            answer
        });
        let reading = awaited
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()?;
        self.awaited = None;
        Some(reading)
    }

    /// Notices a hat that has been put on or taken off. It walks the model, so call it rarely.
    pub fn recheck_meshes(&mut self, skeleton: &Gd<Skeleton3D>) {
        if self.meshes != skin::mesh_ids(skeleton) {
            self.source = None;
        }
    }
}

fn reading(skeleton: &Gd<Skeleton3D>, overrides: &Overrides, user: &Gd<Node>) -> Reading {
    let rig =
        Rig::read(skeleton, overrides).inspect_err(|why| godot_warn!("{}: {why}", describe(user)));
    (rig.ok(), skin::mesh_ids(skeleton))
}

/// What is wrong with a modifier's set-up, for the scene dock.
pub fn warnings(skeleton: Option<Gd<Skeleton3D>>, overrides: &Overrides) -> PackedStringArray {
    let problem = skeleton.and_then(|skeleton| Rig::read(&skeleton, overrides).err());
    problem.iter().map(GString::from).collect()
}

/// Offers the skeleton's bones for each property whose name ends in `_bone`.
pub fn suggest_bones(skeleton: Option<Gd<Skeleton3D>>, property: &mut PropertyInfo) {
    if let Some(skeleton) = skeleton.filter(|_| property.property_name.ends_with("_bone")) {
        property.hint_info.hint = PropertyHint::ENUM_SUGGESTION;
        property.hint_info.hint_string = GString::from(&skeleton.get_concatenated_bone_names());
    }
}

/// From the skeleton's space to metres along its character's axes.
pub fn to_body(skeleton: &Gd<Skeleton3D>) -> Affine3A {
    if !skeleton.is_inside_tree() {
        return affine(skeleton.get_transform());
    }
    let character = character_of(&skeleton.clone().upcast());
    let frame = character
        .and_then(|node| node.try_cast::<Node3D>().ok())
        .map(|character| {
            let (_, rotation, origin) =
                affine(character.get_global_transform()).to_scale_rotation_translation();
            Affine3A::from_rotation_translation(rotation, origin)
        });
    frame.unwrap_or_default().inverse() * affine(skeleton.get_global_transform())
}
