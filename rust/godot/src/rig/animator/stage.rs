//! What a `CharacterAnimator` shows: an action if there is one, and otherwise a gait.

use godot::prelude::*;
use prowl_core::rig::{Gait, Locomotion, Paces};

use super::gaits::Gaits;
use crate::rig::mixer::{Clip, Mixer};

/// An animation that has been asked for by name.
pub struct Action {
    pub name: StringName,
    pub clip: Clip,
    pub speed: f64,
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
        (self.clip.seconds - self.position).max(0.0) / self.speed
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
pub struct Cue {
    /// A clip, and the seconds into it.
    play: Option<(Clip, f64)>,
    stop: bool,
    rate: Option<f64>,
}

impl Cue {
    pub fn perform(self, mixer: &Mixer, blend: f64) {
        if let Some(rate) = self.rate {
            mixer.set_rate(rate);
        }
        if let Some((clip, position)) = self.play {
            mixer.play(&clip, position, 1.0, blend);
        } else if self.stop {
            mixer.stop();
        }
    }
}

#[derive(Default)]
pub struct Stage {
    pub gaits: Gaits,
    pub locomotion: Locomotion,
    action: Option<Action>,
    shown: Shown,
    /// How far through its cycle the walk or run was a frame ago.
    phase: Option<f32>,
}

impl Stage {
    pub fn action(&self) -> Option<&Action> {
        self.action.as_ref()
    }

    /// The action, unless it has given way to the walk.
    pub fn shown_action(&self) -> Option<&Action> {
        self.action().filter(|_| self.shown == Shown::Action)
    }

    /// Starts over with other clips.
    pub fn recast(&mut self, gaits: Gaits) {
        (self.gaits, self.shown, self.phase) = (gaits, Shown::Nothing, None);
    }

    /// Changes the action, and gives the name of the one that this ends.
    pub fn replace(&mut self, action: Option<Action>) -> Option<StringName> {
        if self.shown == Shown::Action {
            self.shown = Shown::Stale;
        }
        std::mem::replace(&mut self.action, action).map(|old| old.name)
    }

    /// Moves the action on by `delta` seconds, and gives its name if that ends it.
    pub fn advance(&mut self, delta: f64) -> Option<StringName> {
        let action = self.action.as_mut()?;
        action.position += delta * action.speed;
        if action.position < action.clip.seconds {
            return None;
        }
        if action.is_held {
            action.position = action.clip.seconds;
        } else if action.clip.loops {
            action.position %= action.clip.seconds.max(1e-3);
        } else {
            return self.replace(None);
        }
        None
    }

    /// Whether a foot has landed since the last call.
    pub fn has_stepped(&mut self, mixer: &Mixer) -> bool {
        let cycle = mixer
            .playing()
            .filter(|_| matches!(self.shown, Shown::Gait(Gait::Walk | Gait::Run)));
        let cycle = cycle.and_then(|(clip, position)| {
            Some((
                self.gaits.stride_of(&clip)?,
                (position / clip.seconds) as f32,
            ))
        });
        let before = std::mem::replace(&mut self.phase, cycle.map(|(_, phase)| phase));
        cycle
            .zip(before)
            .is_some_and(|((stride, now), before)| stride.lands_between(before, now))
    }

    /// What the mixer must do to show the present state. `paces` is `None` if gaits are off.
    pub fn cue(&mut self, mixer: &Mixer, paces: Option<Paces>) -> Cue {
        let gait = self.locomotion.gait();
        let gait_clip = paces.zip(self.gaits.get(gait).cloned());
        let is_walking = gait != Gait::Idle && gait_clip.is_some();
        let was = self.shown;
        if let Some(action) = self
            .action
            .as_ref()
            .filter(|action| !(action.gives_way && is_walking))
        {
            self.shown = Shown::Action;
            let play = (was != Shown::Action).then(|| (action.clip.clone(), action.position));
            return Cue {
                play,
                stop: false,
                rate: Some(action.speed),
            };
        }
        let Some((paces, (clip, stride))) = gait_clip else {
            self.shown = Shown::Nothing;
            let stop = was != Shown::Nothing;
            return Cue {
                play: None,
                stop,
                rate: stop.then_some(1.0),
            };
        };
        self.shown = Shown::Gait(gait);
        let rate = Some(self.locomotion.rate(paces).into());
        let playing = mixer.playing();
        // A clip that was imported without looping stops by itself, and is started again.
        if was == self.shown && playing.is_some() {
            return Cue {
                play: None,
                stop: false,
                rate,
            };
        }
        let in_step = playing
            .filter(|_| gait != Gait::Idle)
            .and_then(|(old, position)| {
                Some(stride.phase_matching(
                    &self.gaits.stride_of(&old)?,
                    (position / old.seconds) as f32,
                ))
            });
        // Setting off from mid-stride, with the feet side by side, is nearest to standing.
        let phase = match in_step {
            Some(phase) => phase,
            None if gait == Gait::Idle || was == self.shown => 0.0,
            None => (stride.footfalls[0] + 0.25).fract(),
        };
        self.phase = self.phase.filter(|_| was == self.shown).or(Some(phase));
        let position = f64::from(phase) * clip.seconds;
        Cue {
            play: Some((clip, position)),
            stop: false,
            rate,
        }
    }
}
