//! Sampling a model's clips into a texture of joint matrices.

use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::image::Format;
use godot::classes::{Animation, AnimationMixer, Image, ImageTexture, Skeleton3D};
use prowl_crowd::{Clip, Clips};

use super::{Joint, placement};
use crate::engine::prelude::*;

const FRAMES_A_SECOND: f32 = 30.0;
/// So that the most clips fit a texture that every renderer allows.
const MOST_FRAMES: usize = 120;
/// Clips that repeat, whatever they were imported as.
const GAITS: [&str; 3] = ["idle", "walk", "run"];

pub(super) struct Poses {
    pub texture: Gd<ImageTexture>,
    /// For each clip, its first row and the number of rows after that.
    pub rows: PackedVector2Array,
}

pub(super) fn bake(
    skeleton: Option<&Gd<Skeleton3D>>,
    joints: &[Joint],
    animations: &[(String, Gd<Animation>)],
) -> Option<Poses> {
    let (mut texels, mut rows) = (Vec::new(), Vec::new());
    let mut add_row = |animation: Option<&Gd<Animation>>, time| {
        let bones = skeleton.map_or_else(Vec::new, |skeleton| pose(skeleton, animation, time));
        for joint in joints {
            let Transform3D { basis, origin } = joint
                .bone
                .map_or(joint.binding, |bone| bones[bone] * joint.binding);
            let rows = basis.rows.into_iter().zip(origin.to_array());
            texels.extend(
                rows.flat_map(|(row, shift)| [row.x, row.y, row.z, shift])
                    .flat_map(f32::to_le_bytes),
            );
        }
    };
    // The first row is the model as it stands, which a member shows when it has no clip.
    add_row(None, 0.0);
    let mut next_row = 1;
    for (_, animation) in animations {
        let seconds = animation.get_length();
        let frames = ((seconds * FRAMES_A_SECOND).ceil() as usize).clamp(1, MOST_FRAMES);
        for time in (0..=frames).map(|frame| f64::from(seconds) * frame as f64 / frames as f64) {
            add_row(Some(animation), time);
        }
        rows.push(Vector2::new(next_row as f32, frames as f32));
        next_row += frames + 1;
    }
    rows.resize(Clips::MOST, Vector2::ZERO);
    let mut image = Image::create_from_data(
        joints.len() as i32 * 3,
        next_row as i32,
        false,
        Format::RGBAF,
        &texels.into(),
    )?;
    // Every renderer can filter half floats.
    image.convert(Format::RGBAH);
    Some(Poses {
        texture: ImageTexture::create_from_image(&image)?,
        rows: rows.into(),
    })
}

pub(super) fn clip_of((name, animation): &(String, Gd<Animation>)) -> Clip {
    Clip {
        name: name.clone(),
        seconds: animation.get_length(),
        loops: animation.get_loop_mode() != LoopMode::NONE || GAITS.contains(&name.as_str()),
    }
}

/// The clips that `names` maps, and then the rest under their own names in lower case.
pub(super) fn named_clips(
    model: &Gd<Node>,
    names: &Dictionary<StringName, StringName>,
) -> Vec<(String, Gd<Animation>)> {
    let Some(mixer) = component::<AnimationMixer>(model, Among::Subtree) else {
        return Vec::new();
    };
    let mapped = names.iter_shared();
    let mut all: Vec<_> = mapped
        .map(|(name, clip)| (name.to_string(), clip))
        .collect();
    for clip in mixer.get_animation_list().as_slice() {
        let path = clip.to_string();
        let name = path.rsplit('/').next().unwrap_or_default();
        if path != "RESET" {
            all.push((name.to_lowercase(), clip.into()));
        }
    }
    all.sort_by_key(|(name, _)| {
        !(GAITS.contains(&name.as_str()) || name == "attack" || name == "death")
    });
    let mut clips: Vec<(String, _)> = Vec::new();
    for (name, clip) in all {
        if !mixer.has_animation(&clip) {
            godot_warn!(
                "A crowd's Clips maps \"{name}\" to \"{clip}\", but its model has no such animation."
            );
        } else if clips.len() < Clips::MOST && clips.iter().all(|(known, _)| *known != name) {
            clips.extend(Some(name).zip(mixer.get_animation(&clip)));
        }
    }
    clips
}

/// Every bone at `time`, in the space of the model's parent.
fn pose(
    skeleton: &Gd<Skeleton3D>,
    animation: Option<&Gd<Animation>>,
    time: f64,
) -> Vec<Transform3D> {
    let bones = 0..skeleton.get_bone_count();
    let own = |bone| {
        (
            skeleton.get_bone_pose_position(bone),
            skeleton.get_bone_pose_rotation(bone),
            skeleton.get_bone_pose_scale(bone),
        )
    };
    let mut locals: Vec<_> = bones.clone().map(own).collect();
    if let Some(animation) = animation {
        for track in (0..animation.get_track_count()).filter(|&track| {
            animation.track_is_enabled(track) && animation.track_get_key_count(track) > 0
        }) {
            let name = animation.track_get_path(track).get_concatenated_subnames();
            let bone = usize::try_from(skeleton.find_bone(&GString::from(&name))).ok();
            let Some((position, rotation, scale)) = bone.and_then(|at| locals.get_mut(at)) else {
                continue;
            };
            match animation.track_get_type(track) {
                TrackType::POSITION_3D => {
                    *position = animation.position_track_interpolate(track, time)
                        * skeleton.get_motion_scale()
                }
                TrackType::ROTATION_3D => {
                    *rotation = animation.rotation_track_interpolate(track, time)
                }
                TrackType::SCALE_3D => *scale = animation.scale_track_interpolate(track, time),
                _ => {}
            }
        }
    }
    let local = |bone: i32| {
        let (position, rotation, scale) = locals[bone as usize];
        let turn = if rotation.length() > 1e-3 {
            Basis::from_quaternion(rotation.normalized())
        } else {
            Basis::IDENTITY
        };
        Transform3D::new(turn * Basis::from_scale(scale), position)
    };
    let parents: Vec<_> = bones
        .clone()
        .map(|bone| Some(skeleton.get_bone_parent(bone)).filter(|&parent| parent >= 0))
        .collect();
    let place = placement(skeleton.clone().upcast());
    let locals: Vec<_> = bones.clone().map(local).collect();
    let global = |bone| {
        std::iter::successors(Some(bone), |&bone| parents[bone as usize])
            .fold(Transform3D::IDENTITY, |inner, bone| {
                locals[bone as usize] * inner
            })
    };
    bones.map(|bone| place * global(bone)).collect()
}
