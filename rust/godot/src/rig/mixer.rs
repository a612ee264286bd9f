//! One face for the engine's ways of playing a clip.
//!
//! Playing and stopping emit the engine's signals at once, so hold no bind across them.

use godot::classes::animation::LoopMode;
use godot::classes::{
    Animation, AnimationMixer, AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree,
    AnimationNodeStateMachine, AnimationNodeStateMachinePlayback, AnimationPlayer, AnimationTree,
    Engine, SpriteFrames,
};
use godot::prelude::*;
use prowl_core::rig::Playback;

use crate::scene;

/// On an `AnimationTree`: the state to go back to when the present one is stopped.
const RETURN_STATE: &str = "_prowl_return_state";
/// On an `AnimationTree`: the state last asked for, and in which frame.
const REQUEST: &str = "_prowl_request";

#[derive(Clone)]
pub enum Mixer {
    Player(Gd<AnimationPlayer>),
    /// Its clips are the states of a state machine.
    Tree(
        Gd<AnimationTree>,
        Gd<AnimationNodeStateMachine>,
        Gd<AnimationNodeStateMachinePlayback>,
    ),
    /// An `AnimatedSprite2D` or `AnimatedSprite3D`, which share their methods but no base class.
    Sprite(Gd<Node>, Gd<SpriteFrames>),
}

#[derive(Clone, PartialEq)]
pub struct Clip {
    pub name: StringName,
    /// Of one pass at its own speed.
    pub seconds: f64,
    pub loops: bool,
}

impl Clip {
    /// How many seconds into the clip `playback` starts.
    pub fn position_after(&self, playback: Playback) -> f64 {
        let position = playback.elapsed * playback.speed;
        if self.loops {
            position % self.seconds.max(1e-3)
        } else {
            position.min(self.seconds)
        }
    }
}

impl Mixer {
    /// Every mixer under `root`. Trees come first, because one overrules the player it reads from.
    pub fn all_under(root: &Gd<Node>) -> Vec<Self> {
        let mut mixers: Vec<_> = scene::descendants(root).filter_map(Self::of).collect();
        mixers.sort_by_key(|mixer| !matches!(mixer, Self::Tree(..)));
        mixers
    }

    pub fn of(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            player @ AnimationPlayer => Some(Self::Player(player)),
            tree @ AnimationTree => {
                let (machine, path) = state_machine(tree.get_tree_root()?.upcast())?;
                let playback = tree.get(&format!("parameters/{path}playback")).try_to().ok()?;
                tree.is_active().then_some(Self::Tree(tree, machine, playback))
            },
            other => {
                let is_sprite = other.is_class("AnimatedSprite2D") || other.is_class("AnimatedSprite3D");
                let frames = is_sprite.then(|| other.get("sprite_frames").try_to().ok())??;
                Some(Self::Sprite(other, frames))
            }
        }
    }

    pub fn node(&self) -> Gd<Node> {
        match self {
            Self::Player(player) => player.clone().upcast(),
            Self::Tree(tree, ..) => tree.clone().upcast(),
            Self::Sprite(sprite, _) => sprite.clone(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        let strings =
            |names: PackedStringArray| names.as_slice().iter().map(String::from).collect();
        let mut names: Vec<String> = match self {
            Self::Player(player) => strings(player.get_animation_list()),
            Self::Tree(_, machine, _) => machine
                .get_node_list()
                .iter_shared()
                .map(|name| name.to_string())
                .collect(),
            Self::Sprite(_, frames) => strings(frames.get_animation_names()),
        };
        names.retain(|name| !["RESET", "Start", "End"].contains(&name.as_str()));
        names
    }

    /// The clip of this name, or else one that differs only in case or by an importer's prefix.
    pub fn find(&self, name: &str) -> Option<Clip> {
        self.clip(&name.into()).or_else(|| {
            let names = self.names();
            let is_alike = |other: &&String| {
                other
                    .rsplit(['/', '|'])
                    .next()
                    .is_some_and(|stem| stem.eq_ignore_ascii_case(name))
            };
            self.clip(&names.iter().find(is_alike)?.into())
        })
    }

    fn clip(&self, name: &StringName) -> Option<Clip> {
        let (seconds, loops) = match self {
            Self::Player(_) => timing(&self.animation(name)?),
            Self::Tree(tree, machine, _) => {
                let state = machine.has_node(name).then(|| machine.get_node(name))??;
                state_timing(tree, state).unwrap_or((0.0, true))
            }
            Self::Sprite(_, frames) => {
                let count = frames
                    .has_animation(name)
                    .then(|| frames.get_frame_count(name))?;
                let beats: f32 = (0..count)
                    .map(|frame| frames.get_frame_duration(name, frame))
                    .sum();
                let seconds = f64::from(beats) / frames.get_animation_speed(name);
                (
                    if seconds.is_finite() { seconds } else { 0.0 },
                    frames.get_animation_loop(name),
                )
            }
        };
        Some(Clip {
            name: name.clone(),
            seconds,
            loops,
        })
    }

    /// The keys behind a clip, if it is made of one `Animation`.
    pub fn animation(&self, name: &StringName) -> Option<Gd<Animation>> {
        match self {
            Self::Player(player) => animation_in(player.upcast_ref(), name),
            Self::Tree(tree, machine, _) => {
                let state = machine.has_node(name).then(|| machine.get_node(name))??;
                animation_in(tree.upcast_ref(), &first_animation(state)?.get_animation())
            }
            Self::Sprite(..) => None,
        }
    }

    /// The clip that is playing, and how many seconds into it.
    pub fn playing(&self) -> Option<(Clip, f64)> {
        match self {
            Self::Player(player) => {
                let clip = self.clip(
                    &player
                        .is_playing()
                        .then(|| player.get_current_animation())?,
                )?;
                Some((clip, player.get_current_animation_position()))
            }
            Self::Tree(_, _, playback) => {
                let clip = self.clip(&playback.get_current_node())?;
                Some((clip, playback.get_current_play_position().into()))
            }
            Self::Sprite(sprite, frames) => {
                sprite
                    .clone()
                    .call("is_playing", &[])
                    .booleanize()
                    .then_some(())?;
                let clip = self.clip(&sprite.get("animation").try_to().ok()?)?;
                let frame = f64::from(sprite.get("frame").try_to::<i32>().ok()?)
                    + sprite.get("frame_progress").try_to::<f64>().ok()?;
                let share = frame / f64::from(frames.get_frame_count(&clip.name).max(1));
                Some((clip.clone(), share * clip.seconds))
            }
        }
    }

    /// Plays `clip` from `position` seconds in, fading over `blend` seconds (negative: the
    /// player's own setting). A state machine keeps its own transitions and speed, and always
    /// starts a state at its beginning.
    pub fn play(&self, clip: &Clip, position: f64, speed: f64, blend: f64) {
        match self.clone() {
            Self::Player(mut player) => {
                let id = player.instance_id();
                let blend = if player.get_assigned_animation().is_empty() {
                    0.0
                } else {
                    blend
                };
                player
                    .play_ex()
                    .name(&clip.name)
                    .custom_blend(blend)
                    .custom_speed(speed as f32)
                    .done();
                let player = scene::revive::<AnimationPlayer>(id).filter(|p| p.is_playing());
                if let Some(mut player) =
                    player.filter(|p| p.get_current_animation_position() != position)
                {
                    player.seek(position);
                }
            }
            Self::Tree(mut tree, _, mut playback) => {
                let current = playback.get_current_node();
                if (current == clip.name && !clip.loops) || !playback.is_playing() {
                    playback.start(&clip.name);
                } else {
                    playback.travel(&clip.name);
                }
                let frame = Engine::singleton().get_process_frames() as i64;
                tree.set_meta(REQUEST, &varray![&clip.name, frame].to_variant());
                // Only a looping state is somewhere to stay.
                if current != clip.name && self.clip(&current).is_some_and(|state| state.loops) {
                    tree.set_meta(RETURN_STATE, &current.to_variant());
                }
            }
            Self::Sprite(mut sprite, frames) => {
                let id = sprite.instance_id();
                let count = f64::from(frames.get_frame_count(&clip.name));
                let frame = (position / clip.seconds.max(1e-6) * count)
                    .min(count - 1.0)
                    .max(0.0);
                sprite.call("play", vslice![clip.name, speed]);
                if let Some(mut sprite) = scene::revive::<Node>(id) {
                    sprite.call(
                        "set_frame_and_progress",
                        vslice![frame as i32, frame.fract()],
                    );
                }
            }
        }
    }

    /// Whether `name` is playing, or about to.
    pub fn is_on(&self, name: &StringName) -> bool {
        self.on_its_way().as_ref() == Some(name)
            || self.playing().is_some_and(|(clip, _)| clip.name == *name)
    }

    /// Seconds until this pass of the present clip ends.
    pub fn time_left(&self) -> Option<f64> {
        if let Some(state) = self.on_its_way() {
            return Some(self.clip(&state)?.seconds);
        }
        let (clip, position) = self.playing()?;
        let speed = match self {
            Self::Tree(..) => Ok(1.0),
            _ => self.node().call("get_playing_speed", &[]).try_to(),
        };
        Some((clip.seconds - position).max(0.0) / forwards(speed.ok()?))
    }

    /// The state that a machine has been asked for but has not reached.
    fn on_its_way(&self) -> Option<StringName> {
        let Self::Tree(tree, _, playback) = self else {
            return None;
        };
        // A request shows in the machine only after its next frame.
        let just_asked = || {
            let request: VarArray = tree
                .has_meta(REQUEST)
                .then(|| tree.get_meta(REQUEST))?
                .try_to()
                .ok()?;
            let frame = request.get(1)?.try_to::<i64>().ok()?;
            (Engine::singleton().get_process_frames() as i64 == frame)
                .then(|| request.get(0)?.try_to().ok())?
        };
        just_asked().or_else(|| playback.get_travel_path().back())
    }

    /// Stops the clip, or takes a state machine back to the looping state that it came from.
    pub fn stop(&self) {
        match self.clone() {
            Self::Player(mut player) => player.stop(),
            Self::Tree(tree, _, mut playback) => {
                let state = tree
                    .has_meta(RETURN_STATE)
                    .then(|| tree.get_meta(RETURN_STATE));
                match state.and_then(|state| self.clip(&state.try_to().ok()?)) {
                    Some(state) => playback.travel(&state.name),
                    None => playback.start("Start"),
                }
            }
            Self::Sprite(mut sprite, _) => drop(sprite.call("stop", &[])),
        }
    }

    /// The node's `speed_scale`, or `None` for a state machine, which has none.
    pub fn rate(&self) -> Option<f64> {
        self.node().get("speed_scale").try_to().ok()
    }

    pub fn set_rate(&self, rate: f64) {
        if self.rate().is_some_and(|old| old != rate) {
            self.node().set("speed_scale", &rate.to_variant());
        }
    }
}

/// A paused or reversed clip is timed as if it ran normally, so that no one waits for ever.
pub fn forwards(speed: f64) -> f64 {
    if speed > 0.0 { speed } else { 1.0 }
}

fn timing(animation: &Gd<Animation>) -> (f64, bool) {
    (
        animation.get_length().into(),
        animation.get_loop_mode() != LoopMode::NONE,
    )
}

fn animation_in(mixer: &AnimationMixer, name: &StringName) -> Option<Gd<Animation>> {
    mixer
        .has_animation(name)
        .then(|| mixer.get_animation(name))?
}

fn state_timing(tree: &Gd<AnimationTree>, state: Gd<AnimationNode>) -> Option<(f64, bool)> {
    let leaf = first_animation(state)?;
    if leaf.is_using_custom_timeline() {
        return Some((
            leaf.get_timeline_length(),
            leaf.get_loop_mode() != LoopMode::NONE,
        ));
    }
    animation_in(tree.upcast_ref(), &leaf.get_animation())
        .as_ref()
        .map(timing)
}

/// The state itself, or the first animation inside it if it is a blend tree.
fn first_animation(state: Gd<AnimationNode>) -> Option<Gd<AnimationNodeAnimation>> {
    state
        .try_cast()
        .map_or_else(|other| Some(inside(other)?.0), Some)
}

/// The root, or the first state machine inside a root blend tree, with its parameters' prefix.
fn state_machine(root: Gd<AnimationNode>) -> Option<(Gd<AnimationNodeStateMachine>, String)> {
    match root.try_cast() {
        Ok(machine) => Some((machine, String::new())),
        Err(other) => inside(other).map(|(machine, name)| (machine, format!("{name}/"))),
    }
}

fn inside<T: Inherits<AnimationNode>>(node: Gd<AnimationNode>) -> Option<(Gd<T>, StringName)> {
    let blend_tree = node.try_cast::<AnimationNodeBlendTree>().ok()?;
    let names = blend_tree.get_node_list();
    names
        .iter_shared()
        .find_map(|name| Some((blend_tree.get_node(&name)?.try_cast().ok()?, name)))
}
