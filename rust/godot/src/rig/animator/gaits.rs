//! A character's idle, walk and run clips, and the strides measured from them.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use prowl_core::rig::{Gait, Paces, Pose, Stride};

use crate::convert::to_core;
use crate::rig::bend::DoorBendModifier3D;
use crate::rig::mixer::{Clip, Mixer};
use crate::rig::skeleton::{self, Rig, quat};
use crate::scene;

/// Poses taken from one cycle.
const SAMPLES: usize = 60;

/// In the order of [`Gait::ALL`].
#[derive(Clone, Default)]
pub struct Gaits([Option<(Clip, Stride)>; 3]);

impl Gaits {
    /// Measures `clips` on the skeleton under `model`, if there is one and it is a humanoid.
    pub fn measure(mixer: &Mixer, model: &Gd<Node>, clips: [Option<Clip>; 3]) -> Self {
        let walker = scene::descendants_of::<Skeleton3D>(model).find_map(|skeleton| {
            let overrides = DoorBendModifier3D::overrides_for(&skeleton);
            Some((Rig::read(&skeleton, &overrides).ok()?, skeleton))
        });
        let stride = |clip: &Clip| {
            let (rig, skeleton) = walker.as_ref()?;
            let poses = sample(&mixer.animation(&clip.name)?, rig, skeleton);
            Stride::measure(
                &rig.body,
                &poses,
                skeleton::to_body(skeleton),
                clip.seconds as f32,
            )
        };
        Self(clips.map(|clip| clip.map(|clip| (clip.clone(), stride(&clip).unwrap_or_default()))))
    }

    pub fn get(&self, gait: Gait) -> Option<&(Clip, Stride)> {
        self.0[gait as usize].as_ref()
    }

    /// The stride of the walk or run that uses this clip.
    pub fn stride_of(&self, clip: &Clip) -> Option<Stride> {
        let mut moving = self.0[Gait::Walk as usize..].iter().flatten();
        moving
            .find(|(other, _)| other.name == clip.name)
            .map(|(_, stride)| *stride)
    }

    /// The measured speeds, unless the user has given positive ones.
    pub fn paces(&self, walk: f32, run: f32) -> Paces {
        let pace = |gait, given: f32| {
            self.get(gait)
                .map(|(_, stride)| if given > 0.0 { given } else { stride.speed })
        };
        Paces {
            walk: pace(Gait::Walk, walk),
            run: pace(Gait::Run, run),
        }
    }
}

fn sample(animation: &Gd<Animation>, rig: &Rig, skeleton: &Gd<Skeleton3D>) -> Vec<Pose> {
    let mut poses = vec![rig.rest.clone(); SAMPLES];
    let legs = rig.body.leg_bones(&rig.rest);
    let step = f64::from(animation.get_length()) / SAMPLES as f64;
    for track in (0..animation.get_track_count()).filter(|&t| animation.track_get_key_count(t) > 0)
    {
        let name = GString::from(&animation.track_get_path(track).get_concatenated_subnames());
        let bone = usize::try_from(skeleton.find_bone(&name)).ok();
        let Some(bone) = bone.filter(|bone| legs.contains(bone)) else {
            continue;
        };
        for (i, pose) in poses.iter_mut().enumerate() {
            let (joint, time) = (&mut pose.joints_mut()[bone], i as f64 * step);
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
