//! One face for the engine's ways of playing a clip.
//!
//! Playing and stopping emit the engine's signals at once, so hold no bind across them.

mod controls;
mod reading;
mod tree;

use godot::classes::animation::LoopMode;
use godot::classes::{Animation, AnimationMixer, AnimationPlayer, AnimationTree, SpriteFrames};
use prowl_world::rig::{Timing, best_match};

pub use self::tree::TreeMixer;
use crate::engine::prelude::*;

/// Leaves the fade to the `AnimationPlayer`'s own blend times.
const PLAYERS_BLEND: f64 = -1.0;

#[derive(Clone)]
pub enum Mixer {
    Player(Gd<AnimationPlayer>),
    Tree(TreeMixer),
    /// An `AnimatedSprite2D` or `AnimatedSprite3D`, which share their methods but no base class.
    Sprite(Gd<Node>, Gd<SpriteFrames>),
}

#[derive(Clone, PartialEq)]
pub struct Clip {
    pub name: StringName,
    /// Of one pass at its own speed.
    pub seconds: f64,
    pub loops: bool,
    /// The clip that an `AnimationTree`'s player plays for it, if the tree itself cannot.
    pub on_player: Option<StringName>,
}

impl Clip {
    pub fn timing_at(&self, speed: f64) -> Timing {
        Timing {
            seconds: self.seconds / speed.abs(),
            loops: self.loops,
        }
    }
}

impl Mixer {
    /// Every mixer under `root`. Trees come first, because one overrules the player it reads from.
    pub fn all_under(root: &Gd<Node>) -> Vec<Self> {
        let mut mixers: Vec<_> = descendants(root).filter_map(Self::of).collect();
        mixers.sort_by_key(|mixer| !matches!(mixer, Self::Tree(..)));
        mixers
    }

    pub fn of(node: Gd<Node>) -> Option<Self> {
        match_class! { node,
            player @ AnimationPlayer => Some(Self::Player(player)),
            tree @ AnimationTree => TreeMixer::of(tree, None).map(Self::Tree),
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
            Self::Tree(tree) => tree.node.clone().upcast(),
            Self::Sprite(sprite, _) => sprite.clone(),
        }
    }

    /// Whether its node has outlived the handlers of the signals that playing emits.
    pub fn is_alive(&self) -> bool {
        match self {
            Self::Player(player) => player.is_instance_valid(),
            Self::Tree(tree) => tree.node.is_instance_valid(),
            Self::Sprite(sprite, _) => sprite.is_instance_valid(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        let strings =
            |names: PackedStringArray| names.as_slice().iter().map(String::from).collect();
        let mut names: Vec<String> = match self {
            Self::Player(player) => strings(player.get_animation_list()),
            Self::Tree(tree) => tree.names(),
            Self::Sprite(_, frames) => strings(frames.get_animation_names()),
        };
        names.retain(|name| name != "RESET");
        names
    }

    /// The clip of this name, or else the one whose name is most like it.
    pub fn find(&self, name: &str) -> Option<Clip> {
        if let Self::Tree(tree) = self {
            return tree.find(name);
        }
        self.clip(&name.into()).or_else(|| {
            let names = self.names();
            let place = best_match(name, names.iter().map(String::as_str))?;
            self.clip(&(&names[place]).into())
        })
    }

    /// How `clip` will be played, and at what speed, when `speed` is asked for. A clip that `is_held`
    /// must stay on its last frame.
    pub fn resolve(&self, clip: Clip, speed: f64, is_held: bool) -> (Clip, f64) {
        match self {
            Self::Tree(tree) => tree.resolve(clip, speed, is_held),
            _ => (clip, speed),
        }
    }

    fn clip(&self, name: &StringName) -> Option<Clip> {
        let (seconds, loops) = match self {
            Self::Player(player) => timing(&animation_in(player.upcast_ref(), name)?),
            Self::Tree(tree) => return tree.clip(tree.graph.at(&name.to_string())?),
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
            on_player: None,
        })
    }

    /// The keys behind a clip, or those that show most in it.
    pub fn animation(&self, clip: &Clip) -> Option<Gd<Animation>> {
        match self {
            Self::Player(player) => animation_in(player.upcast_ref(), &clip.name),
            Self::Tree(tree) => tree.animation(clip),
            Self::Sprite(..) => None,
        }
    }

    /// The clip that is playing, and how many seconds into it.
    pub fn playing(&self) -> Option<(Clip, f64)> {
        match self {
            Self::Player(player) => {
                player.is_playing().then_some(())?;
                let clip = self.clip(&player.get_current_animation())?;
                Some((clip, player.get_current_animation_position()))
            }
            Self::Tree(tree) => tree.playing(),
            Self::Sprite(sprite, frames) => {
                let is_playing = sprite.clone().call("is_playing", &[]).booleanize();
                is_playing.then_some(())?;
                let clip = self.clip(&sprite.get("animation").try_to().ok()?)?;
                let frame = f64::from(sprite.get("frame").try_to::<i32>().ok()?)
                    + sprite.get("frame_progress").try_to::<f64>().ok()?;
                let share = frame / f64::from(frames.get_frame_count(&clip.name).max(1));
                Some((clip.clone(), share * clip.seconds))
            }
        }
    }

    /// Plays `clip`, as [`resolve`](Self::resolve) gave it, from `position` seconds in. It fades in over
    /// `blend` seconds, or else by the player's own setting.
    pub fn play(&self, clip: &Clip, position: f64, speed: f64, blend: Option<f64>) {
        match self.clone() {
            Self::Player(mut player) => {
                let id = player.instance_id();
                let blend = if player.get_assigned_animation().is_empty() {
                    0.0
                } else {
                    blend.unwrap_or(PLAYERS_BLEND)
                };
                player
                    .play_ex()
                    .name(&clip.name)
                    .custom_blend(blend)
                    .custom_speed(speed as f32)
                    .from_end(speed < 0.0)
                    .done();
                let player = lookup::<AnimationPlayer>(id).filter(|p| p.is_playing());
                if let Some(mut player) =
                    player.filter(|p| p.get_current_animation_position() != position)
                {
                    player.seek(position);
                }
            }
            Self::Tree(tree) => tree.play(clip, position, speed, blend),
            Self::Sprite(mut sprite, frames) => {
                let id = sprite.instance_id();
                let count = f64::from(frames.get_frame_count(&clip.name));
                let exact = (position / clip.seconds.max(1e-6) * count)
                    .min(count)
                    .max(0.0);
                let frame = exact.floor().min(count - 1.0).max(0.0);
                sprite.call("play", vslice![clip.name, speed, speed < 0.0]);
                if let Some(mut sprite) = lookup::<Node>(id) {
                    sprite.call(
                        "set_frame_and_progress",
                        vslice![frame as i32, exact - frame],
                    );
                }
            }
        }
    }

    /// The name of the clip that a sprite stands still on.
    pub fn resting_on(&self) -> Option<String> {
        match self {
            Self::Sprite(sprite, _) => Some(sprite.get("animation").to_string()),
            _ => None,
        }
    }

    /// Has a sprite stand still on `clip`.
    pub fn rest_on(&self, clip: &Clip) {
        if let Self::Sprite(sprite, _) = self {
            sprite.clone().set("animation", &clip.name.to_variant());
        }
    }

    /// Whether `clip` is playing, or about to.
    pub fn is_on(&self, clip: &Clip) -> bool {
        match self {
            Self::Tree(tree) => tree.is_on(clip),
            _ => self.playing().is_some_and(|(now, _)| now.name == clip.name),
        }
    }

    /// The speed at which `clip`, the present one, plays: below 0 if backwards, and never 0.
    fn speed_of(&self, clip: &Clip) -> f64 {
        let speed = match self {
            Self::Tree(tree) => tree.speed_of(clip),
            _ => self
                .node()
                .call("get_playing_speed", &[])
                .try_to()
                .unwrap_or(1.0),
        };
        if speed.is_normal() { speed } else { 1.0 }
    }

    /// Seconds until this pass of the present clip ends.
    pub fn time_left(&self) -> Option<f64> {
        let (clip, position) = self.playing()?;
        let speed = self.speed_of(&clip);
        let end = if speed < 0.0 { 0.0 } else { clip.seconds };
        Some(((end - position) / speed).max(0.0))
    }

    /// One whole pass of the present clip.
    pub fn timing(&self) -> Option<Timing> {
        let (clip, _) = self.playing()?;
        Some(clip.timing_at(self.speed_of(&clip)))
    }

    /// Stops the clip, or takes a tree back to what it showed before.
    pub fn stop(&self) {
        match self.clone() {
            Self::Player(mut player) => player.stop(),
            Self::Tree(tree) => tree.stop(),
            Self::Sprite(mut sprite, _) => drop(sprite.call("stop", &[])),
        }
    }

    /// The node's `speed_scale`, or `None` for a tree, which has none.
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
