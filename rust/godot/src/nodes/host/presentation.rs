//! A node agent's animation and sound: through its `CharacterAnimator`, or else directly.

use prowl_nodes::parts::{Playback, Presentation, Timing};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::rig::compass::{find_facing, is_on};
use crate::world::rig::mixer::{Mixer, forwards};
use crate::world::rig::sound;

impl Presentation for NodeHost {
    fn play_animation(&mut self, name: &str, playback: Playback) -> Result<Timing, String> {
        if let Some(animator) = self.component::<CharacterAnimator>() {
            return CharacterAnimator::start(animator, &name.into(), playback);
        }
        let mixers = mixers_of(self);
        let Some((mixer, clip)) = mixers
            .iter()
            .find_map(|mixer| Some((mixer, find_facing(mixer, &self.agent_node()?, name)?)))
        else {
            // A body with no model at all is a fair way to start a game, and is not nagged.
            return mixers.first().map_or(Ok(Timing::default()), |mixer| {
                Err(format!(
                    "{} has no clip \"{name}\". Add a CharacterAnimator to the agent, and in its \
                     `clips` map \"{name}\" to one of: {}",
                    describe(&mixer.node()),
                    mixer.names().join(", ")
                ))
            });
        };
        let (clip, own_speed) = mixer.resolve(clip, playback.speed, false);
        let speed = own_speed * mixer.rate().map_or(1.0, forwards);
        let position = match mixer.playing() {
            Some((now, position)) if now == clip && clip.loops => position,
            _ => Playback { speed, ..playback }.position_in(clip.seconds, clip.loops),
        };
        mixer.play(&clip, position, own_speed, playback.blend);
        if let (Mixer::Tree(tree), true) = (mixer, mixer.is_alive()) {
            tree.wake_after_clip();
        }
        Ok(clip.timing_at(speed))
    }

    fn stop_animation(&mut self, name: Option<&str>) {
        match (self.component::<CharacterAnimator>(), name) {
            (Some(animator), Some(name)) => CharacterAnimator::cancel(animator, &name.into()),
            (Some(animator), None) => CharacterAnimator::stop(animator),
            (None, _) => {
                let is_playing = |mixer: &Mixer| match name {
                    Some(name) => {
                        (self.agent_node()).is_some_and(|agent| is_on(mixer, &agent, name))
                    }
                    None => mixer.playing().is_some(),
                };
                if let Some(mixer) = mixers_of(self).into_iter().find(is_playing) {
                    mixer.stop();
                }
            }
        }
    }

    fn animation_time_left(&self) -> Option<f64> {
        match self.component::<CharacterAnimator>() {
            Some(animator) => animator.bind().time_left(),
            None => mixers_of(self).iter().find_map(Mixer::time_left),
        }
    }

    fn present_timing(&self) -> Option<Timing> {
        match self.component::<CharacterAnimator>() {
            Some(animator) => animator.bind().timing(),
            None => mixers_of(self).iter().find_map(Mixer::timing),
        }
    }

    fn blow_share(&self) -> Option<f64> {
        self.component::<CharacterAnimator>()?.bind().blow_share()
    }

    fn play_sound(&mut self, name: &str) -> Result<(), String> {
        let player = match self.component::<CharacterAnimator>() {
            Some(animator) => animator.bind().sound(name),
            None => self
                .agent_node()
                .and_then(|agent| sound::find(&agent, name)),
        };
        player.is_some_and(sound::play).then_some(()).ok_or_else(|| {
            format!(
                "there is no sound \"{name}\". Add an audio player of that name under the agent, \
                 or map one in its CharacterAnimator's `sounds`"
            )
        })
    }
}

fn mixers_of(host: &NodeHost) -> Vec<Mixer> {
    host.agent_node()
        .map(|agent| Mixer::all_under(&agent))
        .unwrap_or_default()
}
