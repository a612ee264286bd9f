//! A character's idle, walk and run clips, and the strides measured from them.

use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationMixer, Skeleton3D};
use prowl_world::rig::{Gait, Paces, Stride};

use crate::engine::prelude::*;
use crate::world::rig::bend::DoorBendModifier3D;
use crate::world::rig::mixer::{Clip, Mixer, TreeMixer};
use crate::world::rig::skeleton::{self, Rig};

/// Poses taken from one cycle.
const SAMPLES: usize = 60;
/// Metres that root motion must cover in a cycle to count.
const SHORTEST_STRIDE: f32 = 0.05;

/// In the order of [`Gait::ALL`].
#[derive(Clone, Default)]
pub struct Gaits([Option<(Clip, Stride)>; 3]);

impl Gaits {
    /// Measures `clips` on the skeleton under `model`, if there is one and it is a humanoid.
    pub fn measure(mixer: &Mixer, model: &Gd<Node>, clips: [Option<Clip>; 3]) -> Self {
        let walker = descendants_of::<Skeleton3D>(model).find_map(|skeleton| {
            let overrides = DoorBendModifier3D::overrides_for(&skeleton);
            Some((Rig::read(&skeleton, &overrides).ok()?, skeleton))
        });
        let stride = |clip: &Clip| {
            let animation = mixer.animation(clip)?;
            let seconds = clip.seconds as f32;
            let by_feet = walker.as_ref().and_then(|(rig, skeleton)| {
                let legs = rig.body.leg_bones(&rig.rest);
                let shares = (0..SAMPLES).map(|i| i as f64 / SAMPLES as f64);
                let poses = skeleton::sample(&animation, skeleton, &rig.rest, shares, |bone| {
                    legs.contains(&bone)
                });
                Stride::measure(&rig.body, &poses, skeleton::to_body(skeleton), seconds)
            });
            let by_root = root_travel(mixer, &animation).map(|metres| Stride {
                speed: metres / seconds,
                ..by_feet.unwrap_or_default()
            });
            by_root
                .filter(|stride| stride.speed.is_normal())
                .or(by_feet)
        };
        Self(clips.map(|clip| clip.map(|clip| (clip.clone(), stride(&clip).unwrap_or_default()))))
    }

    /// For a character with no legs to measure.
    pub fn unmeasured(clips: [Option<Clip>; 3]) -> Self {
        Self(clips.map(|clip| Some((clip?, Stride::default()))))
    }

    pub fn get(&self, gait: Gait) -> Option<&(Clip, Stride)> {
        self.0[gait as usize].as_ref()
    }

    /// The part of `tree` that each gait is.
    pub fn parts_in(&self, tree: &TreeMixer) -> [Option<usize>; 3] {
        self.0
            .each_ref()
            .map(|gait| tree.part_of(&gait.as_ref()?.0))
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

/// Metres by which one pass of `animation` moves the mixer's root motion track.
fn root_travel(mixer: &Mixer, animation: &Gd<Animation>) -> Option<f32> {
    let mixer = mixer.node().try_cast::<AnimationMixer>().ok()?;
    let path = mixer.get_root_motion_track();
    let track = animation.find_track(&path, TrackType::POSITION_3D);
    (track >= 0 && animation.track_get_key_count(track) > 1).then_some(())?;
    let key = |key| animation.track_get_key_value(track, key).try_to().ok();
    let travel: Vector3 = key(animation.track_get_key_count(track) - 1)?;
    let travel = travel - key(0)?;
    let root = node_at(&mixer.clone().upcast(), &mixer.get_root_node())?;
    let moved = root.try_get_node_as::<Node3D>(&path.get_concatenated_names().to_string())?;
    let metres = to_core(moved.get_global_basis() * travel)
        .with_y(0.0)
        .length();
    (metres > SHORTEST_STRIDE).then_some(metres)
}
