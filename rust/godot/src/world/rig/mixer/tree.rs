//! Playing an `AnimationTree` of any shape.
//!
//! A clip is a part of the tree, and is played by opening every input on the way to it. What the
//! tree cannot play is played by its `AnimationPlayer`, while the tree rests.

use std::rc::Rc;

use godot::classes::object::ConnectFlags;
use godot::classes::{Animation, AnimationPlayer, AnimationTree, Engine};
use prowl_world::rig::graph::{Graph, Kind, Pacing, Step};

use super::controls::position_in;
use super::{Clip, Mixer, animation_in, forwards, reading};
use crate::engine::prelude::*;

/// The clip last asked for, and in which frame.
const REQUEST: &str = "_prowl_request";
/// Present while the tree rests so that its player can play.
const RESTING: &str = "_prowl_resting";
const FINISHED: &str = "animation_finished";
/// Seconds that a blend takes to move, if nobody says.
const USUAL_FADE: f64 = 0.18;

#[derive(Clone)]
pub struct TreeMixer {
    pub node: Gd<AnimationTree>,
    pub graph: Rc<Graph>,
}

impl TreeMixer {
    /// `known` is the tree's graph, if that has been read.
    pub fn of(node: Gd<AnimationTree>, known: Option<Rc<Graph>>) -> Option<Self> {
        node.get_tree_root()?;
        (node.is_active() || node.has_meta(RESTING)).then(|| Self {
            graph: known.unwrap_or_else(|| Rc::new(reading::read(&node))),
            node,
        })
    }

    /// The player whose clips it blends.
    pub fn player(&self) -> Option<Gd<AnimationPlayer>> {
        let path = self.node.get_animation_player();
        node_at(&self.node.clone().upcast(), &path)?.try_cast().ok()
    }

    pub fn names(&self) -> Vec<String> {
        let own = self.graph.names().into_iter().map(|(name, _)| name.into());
        let players = self.player().map(|player| Mixer::Player(player).names());
        let mut names: Vec<String> = own.chain(players.into_iter().flatten()).collect();
        names.sort();
        names.dedup();
        names
    }

    pub fn find(&self, name: &str) -> Option<Clip> {
        let spare = || {
            let clip = Mixer::Player(self.player()?).find(name)?;
            Some(Clip {
                on_player: Some(clip.name.clone()),
                ..clip
            })
        };
        // A clip of the very name is better than a part whose name is only like it.
        let names = self.graph.names();
        let is_exact = names.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
        let exact_spare = || spare().filter(|clip| !is_exact && clip.name == name);
        exact_spare()
            .or_else(|| self.clip(self.graph.find(name)?))
            .or_else(spare)
    }

    pub fn clip(&self, part: usize) -> Option<Clip> {
        let (seconds, loops) = self.graph.timing(part, &|part| self.showing(part))?;
        Some(Clip {
            name: (&self.graph.parts()[part].path).into(),
            seconds,
            loops,
            on_player: None,
        })
    }

    pub fn part_of(&self, clip: &Clip) -> Option<usize> {
        self.graph
            .at(&clip.name.to_string())
            .filter(|_| clip.on_player.is_none())
    }

    /// The library's name for the clip that shows most in `part`.
    fn animation_name(&self, part: usize) -> Option<StringName> {
        let clip = self.graph.clip_of(part, &|part| self.showing(part))?;
        match &self.graph.parts()[clip].kind {
            Kind::Clip { animation, .. } => Some(animation.into()),
            _ => None,
        }
    }

    pub fn animation(&self, clip: &Clip) -> Option<Gd<Animation>> {
        animation_in(
            self.node.upcast_ref(),
            &self.animation_name(self.part_of(clip)?)?,
        )
    }

    /// How `clip` will be played, and at what speed, when `speed` is asked for.
    pub fn resolve(&self, clip: Clip, speed: f64, is_held: bool) -> (Clip, f64) {
        let Some(part) = self.part_of(&clip) else {
            return (clip, speed);
        };
        let route = self.graph.route(part);
        let kind = |step: &Step| &self.graph.parts()[step.part].kind;
        let is_shot = |step: &Step| *kind(step) == Kind::OneShot && step.input == 1;
        let rewinds = |step: &Step| match kind(step) {
            Kind::Machine { .. } => true,
            Kind::Transition => self.showing(step.part) != Some(step.input),
            _ => is_shot(step),
        };
        let is_able = speed > 0.0
            && (clip.loops || route.iter().any(rewinds))
            && !(is_held && route.iter().any(is_shot));
        let spare = || Mixer::Player(self.player()?).clip(&self.animation_name(part)?);
        if let Some(spare) = (!is_able).then(spare).flatten() {
            let clip = Clip {
                name: clip.name,
                on_player: Some(spare.name.clone()),
                ..spare
            };
            return (clip, speed);
        }
        let scales = self.scales_of(part);
        let own = |scale| forwards(position_in(&self.own_value(scale)).x.into());
        let asked = if scales.is_empty() { 1.0 } else { speed.abs() };
        (clip, asked * scales.iter().map(own).product::<f64>())
    }

    fn scales_of(&self, part: usize) -> Vec<StringName> {
        let scales = self.graph.scales_of(part, &|part| self.showing(part));
        scales.iter().map(|&s| self.parameter(s, "scale")).collect()
    }

    /// Plays a clip as [`resolve`](Self::resolve) gave it. A part starts at its beginning, and machines,
    /// transitions and one-shots keep their own fades.
    pub fn play(&self, clip: &Clip, position: f64, speed: f64, blend: Option<f64>) {
        self.note_request(clip);
        let fade = blend.unwrap_or(USUAL_FADE);
        let Some(part) = self.part_of(clip) else {
            return self.play_on_player(clip, position, speed, fade);
        };
        self.wake();
        let way = self.graph.way_to(part, &|part| self.showing(part));
        way.iter().for_each(|&step| self.note_undo(step));
        let mixes: Vec<_> = way.iter().filter_map(|&step| self.mix_for(step)).collect();
        self.undo_all_but(&way, fade);
        self.switch_to(&way, !clip.loops);
        for (parameter, position) in mixes {
            self.fade(&parameter, position, fade);
        }
        if let Some((last, others)) = self.scales_of(part).split_last() {
            let above = others.iter().map(|s| position_in(&self.node.get(s)).x);
            let scale = speed / forwards(above.product::<f32>().into());
            self.note_value(last);
            self.node.clone().set(last, &scale.to_variant());
        }
    }

    /// Ends every animation in favour of the gait `clip`. The blends of `pacing` and the parameter
    /// `driven` are left alone, because they are set on each frame.
    pub fn settle_on(&self, clip: &Clip, pacing: &Pacing, driven: &StringName, fade: f64) {
        let Some(part) = self.part_of(clip) else {
            return;
        };
        self.note_request(clip);
        self.wake();
        let way = self.graph.way_to(part, &|part| self.showing(part));
        self.undo_all_but(&way, fade);
        self.switch_to(&way, !clip.loops);
        for &step in &way {
            let Some((parameter, position)) = self.mix_for(step) else {
                continue;
            };
            self.forget(&parameter);
            let is_paced = pacing.blends.iter().any(|blend| blend.0 == step.part);
            if !is_paced && parameter != *driven {
                self.fade(&parameter, position, fade);
            }
        }
    }

    /// Keeps the legs going in the gait `clip`, unless `action` has taken their place.
    pub fn pace(&self, clip: &Clip, pacing: &Pacing, driven: &StringName, action: Option<&Clip>) {
        let Some(gait) = self.part_of(clip) else {
            return;
        };
        let mut taken = Vec::new();
        if let Some(action) = action {
            let over = |&part: &usize| self.graph.lies_over(part, gait);
            let Some(part) = self.part_of(action).filter(over) else {
                return;
            };
            taken = self.graph.route(part).iter().map(|s| s.part).collect();
            let mut way = self.graph.route(gait);
            way.retain(|s| !taken.contains(&s.part) && self.showing(s.part) != Some(s.input));
            self.switch_to(&way, false);
        }
        for &(part, position) in &pacing.blends {
            let mix = self.mix_for(Step { part, input: 0 });
            if let Some((parameter, _)) = mix.filter(|(parameter, _)| parameter != driven) {
                self.fade(&parameter, position, 0.0);
            }
        }
        if let Some((part, rate)) = pacing.scale.filter(|(part, _)| !taken.contains(part)) {
            let parameter = self.parameter(part, "scale");
            if parameter != *driven {
                self.note_value(&parameter);
                self.node.clone().set(&parameter, &rate.to_variant());
            }
        }
    }

    /// Takes back the changes that opening `way` does not overrule. Machines are left where they
    /// are: one that is not on the way does not show, or shows the gait.
    fn undo_all_but(&self, way: &[Step], fade: f64) {
        let is_kept = |parameter: &StringName| {
            let is_on_way = |&step: &Step| match self.graph.parts()[step.part].kind {
                Kind::Transition => *parameter == self.parameter(step.part, "transition_request"),
                Kind::OneShot if step.input == 1 => {
                    *parameter == self.parameter(step.part, "request")
                }
                _ => self.mix_for(step).is_some_and(|mix| mix.0 == *parameter),
            };
            parameter.to_string().ends_with("/playback") || way.iter().any(is_on_way)
        };
        self.undo(is_kept, fade);
    }

    pub fn stop(&self) {
        self.node.clone().remove_meta(REQUEST);
        self.wake();
        self.undo(|_| false, USUAL_FADE);
    }

    fn play_on_player(&self, clip: &Clip, position: f64, speed: f64, fade: f64) {
        let Some((player, name)) = self.player().zip(clip.on_player.clone()) else {
            return;
        };
        let player = Mixer::Player(player);
        let (mut node, rate) = (self.node.clone(), player.rate().map_or(1.0, forwards));
        // The player takes up what the tree shows, so that there is something to fade from.
        let shown = self.graph.clip_under(0, &|part| self.showing(part));
        let from = shown.filter(|_| node.is_active()).and_then(|part| {
            let clip = player.clip(&self.animation_name(part)?)?;
            Some((clip, self.position_of(part)))
        });
        node.set_meta(RESTING, &true.to_variant());
        node.set_active(false);
        if let Some((from, position)) = from {
            player.play(&from, position, 1.0, Some(0.0));
        }
        if player.is_alive() {
            let clip = Clip {
                name,
                ..clip.clone()
            };
            player.play(&clip, position, speed / rate, Some(fade));
        }
    }

    /// Has the tree take over again when its player's clip ends, for an agent with no animator.
    pub fn wake_after_clip(&self) {
        let player = self.player().filter(|_| self.is_resting());
        if let Some(mut player) = player.filter(|p| !p.is_connected(FINISHED, &self.reactivator()))
        {
            player.connect_flags(FINISHED, &self.reactivator(), ConnectFlags::ONE_SHOT);
        }
    }

    fn reactivator(&self) -> Callable {
        Callable::from_object_method(&self.node, "set_active")
            .bind(vslice![true])
            .unbind(1)
    }

    fn is_resting(&self) -> bool {
        self.node.has_meta(RESTING) && !self.node.is_active()
    }

    fn wake(&self) {
        let mut node = self.node.clone();
        if !node.has_meta(RESTING) {
            return;
        }
        node.remove_meta(RESTING);
        node.set_active(true);
        if let Some(mut player) = self.player() {
            if player.is_connected(FINISHED, &self.reactivator()) {
                player.disconnect(FINISHED, &self.reactivator());
            }
            player.stop_ex().keep_state(true).done();
        }
    }

    fn note_request(&self, clip: &Clip) {
        let frame = Engine::singleton().get_process_frames() as i64;
        let request = varray![&clip.name, frame].to_variant();
        self.node.clone().set_meta(REQUEST, &request);
    }

    /// The clip last asked for, and whether that was in this frame.
    fn request(&self) -> Option<(StringName, bool)> {
        let request = self
            .node
            .has_meta(REQUEST)
            .then(|| self.node.get_meta(REQUEST));
        let request: VarArray = request?.try_to().ok()?;
        let frame = request.get(1)?.try_to::<i64>().ok()?;
        let is_new = Engine::singleton().get_process_frames() as i64 == frame;
        Some((request.get(0)?.try_to().ok()?, is_new))
    }

    /// The clip that is playing or on its way, and how many seconds into it.
    pub fn playing(&self) -> Option<(Clip, f64)> {
        let request = self.request();
        if self.is_resting() {
            let (clip, position) = Mixer::Player(self.player()?).playing()?;
            let clip = Clip {
                name: request?.0,
                on_player: Some(clip.name.clone()),
                ..clip
            };
            return Some((clip, position));
        }
        let showing = |part| self.showing(part);
        let asked = request.and_then(|(name, is_new)| {
            let part = self.graph.at(&name.to_string())?;
            // A request shows in the tree only after its next frame.
            let position = if is_new || self.is_on_its_way(part) {
                0.0
            } else {
                let clip = self.graph.clip_under(part, &showing);
                self.position_of(clip.filter(|_| self.graph.shows(part, &showing))?)
            };
            Some((self.clip(part)?, position))
        });
        asked.or_else(|| {
            let part = self.graph.clip_under(0, &showing)?;
            Some((self.clip(part)?, self.position_of(part)))
        })
    }

    /// Whether a machine is travelling to `part`, or a blend is fading to it.
    fn is_on_its_way(&self, part: usize) -> bool {
        self.graph.route(part).into_iter().any(|step| {
            let playback = self.playback(step.part);
            let goal = playback.and_then(|playback| playback.get_travel_path().back());
            let goal = goal.and_then(|goal| self.graph.input_named(step.part, &goal.to_string()));
            goal == Some(step.input) || self.mix_for(step).is_some_and(|mix| self.is_fading(&mix.0))
        })
    }

    /// Whether `clip` is playing, or about to.
    pub fn is_on(&self, clip: &Clip) -> bool {
        let is_shown = |part| !self.is_resting() && self.graph.shows(part, &|p| self.showing(p));
        self.playing().is_some_and(|(now, _)| now.name == clip.name)
            || self.part_of(clip).is_some_and(is_shown)
    }

    /// The speed at which `clip`, the present one, plays.
    pub fn speed_of(&self, clip: &Clip) -> f64 {
        let Some(part) = self.part_of(clip) else {
            return self.player().map_or(1.0, |p| p.get_playing_speed().into());
        };
        let scales = self.scales_of(part);
        let speeds = scales.iter().map(|s| position_in(&self.node.get(s)).x);
        speeds.product::<f32>().into()
    }

    fn position_of(&self, clip: usize) -> f64 {
        self.value(clip, "current_position").try_to().unwrap_or(0.0)
    }
}
