//! What a `CharacterAnimator` shows: an action if there is one, and otherwise a gait.

use prowl_world::rig::graph::Pacing;
use prowl_world::rig::{Gait, Locomotion, Paces};

use super::gaits::Gaits;
use crate::engine::prelude::*;
use crate::world::rig::mixer::{Clip, Mixer};

/// An animation that has been asked for by name.
pub struct Action {
    pub name: StringName,
    pub clip: Clip,
    /// Below 0 if it plays backwards.
    pub speed: f64,
    /// Seconds over which it fades in, if not the animator's own time.
    pub blend: Option<f64>,
    /// Seconds into the clip.
    pub position: f64,
    /// Whether it stays on its last frame.
    pub is_held: bool,
    /// Whether the gait shows instead while the body moves.
    pub gives_way: bool,
}

impl Action {
    /// Seconds until this pass of the clip ends.
    pub fn time_left(&self) -> f64 {
        let end = if self.speed < 0.0 {
            0.0
        } else {
            self.clip.seconds
        };
        ((end - self.position) / self.speed).max(0.0)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Shown {
    #[default]
    Nothing,
    Gait(Gait),
    Action,
    /// An action that has ended or been replaced.
    Stale,
}

/// Orders for the mixer, to carry out once the animator is unbound.
#[derive(Default)]
pub struct MixerOrders {
    /// A clip, and the seconds into it.
    play: Option<(Clip, f64)>,
    stop: bool,
    /// Below 0 for backwards.
    rate: Option<f64>,
    /// Seconds of the fade, if not the animator's own time.
    blend: Option<f64>,
    /// The clip of the action that shows.
    action: Option<Clip>,
    /// For an `AnimationTree`: the gait, which may go on beneath the action, and its blends.
    legs: Option<(Clip, Pacing)>,
}

impl MixerOrders {
    /// `driven` is a parameter of an `AnimationTree` that is to be left alone.
    pub fn perform(self, mixer: &Mixer, blend: f64, driven: &StringName) {
        let (rate, blend) = (self.rate.unwrap_or(1.0), self.blend.unwrap_or(blend));
        if self.rate.is_some() {
            mixer.set_rate(rate.abs());
        }
        match (mixer, &self.play, &self.legs) {
            (Mixer::Tree(tree), Some(_), Some((gait, pacing))) if self.action.is_none() => {
                tree.settle_on(gait, pacing, driven, blend);
            }
            (Mixer::Tree(tree), Some((clip, at)), _) => tree.play(clip, *at, rate, Some(blend)),
            (_, Some((clip, at)), _) => mixer.play(clip, *at, 1f64.copysign(rate), Some(blend)),
            _ if self.stop => mixer.stop(),
            _ => {}
        }
        if let (Mixer::Tree(tree), Some((gait, pacing)), true) =
            (mixer, &self.legs, mixer.is_alive())
        {
            tree.pace(gait, pacing, driven, self.action.as_ref());
        }
    }
}

#[derive(Default)]
pub struct Selector {
    pub gaits: Gaits,
    pub locomotion: Locomotion,
    /// Whether the clips move the body, and so are played at their own rate.
    pub has_root_motion: bool,
    action: Option<Action>,
    shown: Shown,
    /// How far through its cycle the walk or run was a frame ago.
    phase: Option<f32>,
    /// Whether the clip that shows has been changed for the same in another direction.
    has_turned: bool,
}

impl Selector {
    pub fn action(&self) -> Option<&Action> {
        self.action.as_ref()
    }

    /// The action, unless it has given way to the walk.
    pub fn shown_action(&self) -> Option<&Action> {
        self.action().filter(|_| self.shown == Shown::Action)
    }

    /// Starts over with other clips.
    pub fn set_gaits(&mut self, gaits: Gaits) {
        (self.gaits, self.shown, self.phase) = (gaits, Shown::Nothing, None);
    }

    /// Goes on with the clips of another direction, from the same moment.
    pub fn turn(&mut self, gaits: Gaits, action: Option<Clip>) {
        let clip_of = |gaits: &Gaits, gait| gaits.get(gait).map(|(clip, _)| clip.name.clone());
        if let Shown::Gait(gait) = self.shown {
            self.has_turned |= clip_of(&gaits, gait) != clip_of(&self.gaits, gait);
        }
        self.gaits = gaits;
        if let Some((action, clip)) = self.action.as_mut().zip(action) {
            self.has_turned |= self.shown == Shown::Action && action.clip.name != clip.name;
            action.clip = clip;
        }
    }

    /// Changes the action, and gives the name of the one that this ends.
    pub fn replace(&mut self, action: Option<Action>) -> Option<StringName> {
        if self.shown == Shown::Action {
            self.shown = Shown::Stale;
        }
        std::mem::replace(&mut self.action, action).map(|old| old.name)
    }

    /// Keeps the action on its last frame.
    pub fn hold(&mut self) {
        self.action
            .iter_mut()
            .for_each(|action| action.is_held = true);
    }

    /// Moves the action on by `delta` seconds, and gives its name if that ends it.
    pub fn advance(&mut self, delta: f64) -> Option<StringName> {
        let action = self.action.as_mut()?;
        action.position += delta * action.speed;
        if action.time_left() > 0.0 {
            return None;
        }
        if action.is_held {
            action.position = action.position.clamp(0.0, action.clip.seconds);
        } else if action.clip.loops {
            action.position = action.position.rem_euclid(action.clip.seconds.max(1e-3));
        } else {
            return self.replace(None);
        }
        None
    }

    /// Whether a foot has landed since the last call.
    pub fn has_stepped(&mut self, mixer: &Mixer) -> bool {
        let is_walking = matches!(self.shown, Shown::Gait(Gait::Walk | Gait::Run));
        let cycle = is_walking.then(|| mixer.playing()).flatten();
        let cycle = cycle.and_then(|(clip, position)| {
            let phase = (position / clip.seconds) as f32;
            Some((self.gaits.stride_of(&clip)?, phase))
        });
        let before = std::mem::replace(&mut self.phase, cycle.map(|(_, phase)| phase));
        cycle
            .zip(before)
            .is_some_and(|((stride, now), before)| stride.lands_between(before, now))
    }

    /// What the mixer must do to show the present state. `paces` is `None` if gaits are off.
    pub fn orders(&mut self, mixer: &Mixer, paces: Option<Paces>) -> MixerOrders {
        let legs = || {
            let (Mixer::Tree(tree), gait) = (mixer, self.locomotion.gait()) else {
                return None;
            };
            let (clip, _) = self.gaits.get(gait)?;
            let (parts, speed) = (self.gaits.parts_in(tree), self.locomotion.speed());
            let mut pacing = tree.graph.pacing(parts, paces?, gait, speed);
            pacing.scale = pacing.scale.filter(|_| !self.has_root_motion);
            Some((clip.clone(), pacing))
        };
        let legs = legs();
        MixerOrders {
            legs,
            ..self.choose(mixer, paces)
        }
    }

    fn choose(&mut self, mixer: &Mixer, paces: Option<Paces>) -> MixerOrders {
        let gait = self.locomotion.gait();
        let gait_clip = paces.zip(self.gaits.get(gait).cloned());
        let is_walking = gait != Gait::Idle && gait_clip.is_some();
        let (was, has_turned) = (self.shown, std::mem::take(&mut self.has_turned));
        if let Some(action) = self
            .action
            .as_ref()
            .filter(|action| !(action.gives_way && is_walking))
        {
            self.shown = Shown::Action;
            let is_new = was != Shown::Action || has_turned;
            let play = is_new.then(|| (action.clip.clone(), action.position));
            return MixerOrders {
                play,
                rate: Some(action.speed),
                blend: action.blend,
                action: Some(action.clip.clone()),
                ..MixerOrders::default()
            };
        }
        let Some((paces, (clip, stride))) = gait_clip else {
            self.shown = Shown::Nothing;
            let stop = was != Shown::Nothing;
            return MixerOrders {
                stop,
                rate: stop.then_some(1.0),
                ..MixerOrders::default()
            };
        };
        self.shown = Shown::Gait(gait);
        let rate = Some(if self.has_root_motion {
            1.0
        } else {
            self.locomotion.rate(paces).into()
        });
        let playing = mixer.playing();
        // A clip that was imported without looping stops by itself, and is started again.
        if let Some((_, position)) = playing.as_ref().filter(|_| was == self.shown) {
            return MixerOrders {
                play: has_turned.then(|| (clip.clone(), position.min(clip.seconds))),
                blend: has_turned.then_some(0.0),
                rate,
                ..MixerOrders::default()
            };
        }
        let in_step = playing
            .filter(|_| gait != Gait::Idle)
            .and_then(|(old, position)| {
                let phase = (position / old.seconds) as f32;
                Some(stride.phase_matching(&self.gaits.stride_of(&old)?, phase))
            });
        // Setting off from mid-stride, with the feet side by side, is nearest to standing.
        let phase = match in_step {
            Some(phase) => phase,
            None if gait == Gait::Idle || was == self.shown => 0.0,
            None => (stride.footfalls[0] + 0.25).fract(),
        };
        self.phase = self.phase.filter(|_| was == self.shown).or(Some(phase));
        let position = f64::from(phase) * clip.seconds;
        MixerOrders {
            play: Some((clip, position)),
            rate,
            ..MixerOrders::default()
        }
    }
}
