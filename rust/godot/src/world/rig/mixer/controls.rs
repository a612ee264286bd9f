//! Reading and setting the parameters of an `AnimationTree`'s parts.
//!
//! What must be remembered between calls is kept in the node's metadata, because an agent with no
//! `CharacterAnimator` has nowhere else.

use glam::Vec2;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{AnimationNodeStateMachinePlayback, Tween};
use prowl_world::rig::graph::{Kind, Step};

use super::TreeMixer;
use crate::engine::prelude::*;

/// From each parameter that an animation has changed to the value that ends that animation.
const UNDO: &str = "_prowl_undo";
/// From a parameter to the tween that fades it.
const FADES: &str = "_prowl_fades";

impl TreeMixer {
    pub(super) fn parameter(&self, part: usize, name: &str) -> StringName {
        (&format!("{}{name}", self.graph.parts()[part].path)).into()
    }

    pub(super) fn value(&self, part: usize, name: &str) -> Variant {
        self.node.get(&self.parameter(part, name))
    }

    pub(super) fn playback(&self, part: usize) -> Option<Gd<AnimationNodeStateMachinePlayback>> {
        self.value(part, "playback").try_to().ok()
    }

    /// Which input of `part` shows most.
    pub(super) fn showing(&self, part: usize) -> Option<usize> {
        match &self.graph.parts()[part].kind {
            Kind::Machine { .. } => {
                let state = self.playback(part)?.get_current_node();
                self.graph.input_named(part, &state.to_string())
            }
            Kind::Transition => {
                let index = self.value(part, "current_index").try_to::<i64>().ok()?;
                Some(index.max(0) as usize)
            }
            Kind::OneShot => Some(self.value(part, "internal_active").booleanize().into()),
            Kind::Blend { parameter, points } => {
                let at = position_in(&self.value(part, parameter));
                let distance = |&input: &usize| points[input].distance(at);
                (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
            Kind::Layer { parameter, base } => {
                let amount = position_in(&self.value(part, parameter)).x;
                base.checked_add_signed(amount.clamp(-1.0, 1.0).round() as isize)
            }
            Kind::Clip { .. } | Kind::TimeScale | Kind::Through => Some(0),
        }
    }

    /// The parameter that opens an input of a blend or a layer, and the value that does so.
    pub(super) fn mix_for(&self, step: Step) -> Option<(StringName, Vec2)> {
        match &self.graph.parts()[step.part].kind {
            Kind::Blend { parameter, points } => {
                Some((self.parameter(step.part, parameter), points[step.input]))
            }
            Kind::Layer { parameter, base } if step.input != *base => {
                let amount = step.input as f32 - *base as f32;
                Some((self.parameter(step.part, parameter), Vec2::X * amount))
            }
            _ => None,
        }
    }

    /// Has the machines, transitions and one-shots on `way` show it. The last machine starts its
    /// state again if it `restarts`.
    pub(super) fn switch_to(&self, way: &[Step], restarts: bool) {
        let kind = |step: &Step| &self.graph.parts()[step.part].kind;
        let slot = |step: Step| Some(self.graph.parts()[self.graph.input(step)?].slot.as_str());
        let is_group = |step: &&Step| {
            matches!(
                kind(step),
                Kind::Machine {
                    is_grouped: true,
                    ..
                }
            )
        };
        let is_machine = |step: &Step| matches!(kind(step), Kind::Machine { .. });
        for (place, step) in way.iter().enumerate() {
            let request = |name, value: Variant| {
                let parameter = self.parameter(step.part, name);
                self.node.clone().set(&parameter, &value);
            };
            match kind(step) {
                Kind::Machine {
                    is_grouped: false, ..
                } => {
                    let groups = way[place + 1..].iter().take_while(is_group);
                    let states: Vec<_> = [step].into_iter().chain(groups).copied().collect();
                    let is_last = !way[place + states.len()..].iter().any(is_machine);
                    let is_there = states.iter().all(|s| self.showing(s.part) == Some(s.input));
                    let names: Vec<_> = states.into_iter().filter_map(slot).collect();
                    if let Some(playback) = self.playback(step.part) {
                        let state = (&names.join("/")).into();
                        go_to(playback, &state, restarts && is_last && is_there);
                    }
                }
                Kind::Transition => {
                    request("transition_request", slot(*step).unwrap_or("").to_variant());
                }
                Kind::OneShot if step.input == 1 => {
                    request("request", OneShotRequest::FIRE.to_variant());
                }
                _ => {}
            }
        }
    }

    /// Notes how to take back the opening of `step`. A machine or a transition goes back to the
    /// last input that looped, as only that is somewhere to stay.
    pub(super) fn note_undo(&self, step: Step) {
        let left = || {
            let input = self.showing(step.part).filter(|&now| now != step.input)?;
            let part = self.graph.input(Step { input, ..step })?;
            let (_, loops) = self.graph.timing(part, &|part| self.showing(part))?;
            loops.then(|| self.graph.parts()[part].slot.to_variant())
        };
        let mut undo = self.notes(UNDO);
        let (name, value) = match self.graph.parts()[step.part].kind {
            Kind::Machine {
                is_grouped: false, ..
            } => {
                let known = undo.get(&self.parameter(step.part, "playback"));
                let start = || "Start".to_variant();
                ("playback", Some(left().or(known).unwrap_or_else(start)))
            }
            Kind::Transition => ("transition_request", left()),
            Kind::OneShot if step.input == 1 => {
                ("request", Some(OneShotRequest::FADE_OUT.to_variant()))
            }
            _ => {
                return self
                    .mix_for(step)
                    .map_or((), |(name, _)| self.note_value(&name));
            }
        };
        if let Some(value) = value {
            undo.set(&self.parameter(step.part, name), &value);
        }
    }

    /// Notes the value that the game gave to `parameter`, before it is changed.
    pub(super) fn note_value(&self, parameter: &StringName) {
        self.notes(UNDO).set(parameter, &self.own_value(parameter));
    }

    /// The value that the game gave to `parameter`.
    pub(super) fn own_value(&self, parameter: &StringName) -> Variant {
        let noted = self.node.has_meta(UNDO).then(|| self.notes(UNDO));
        noted
            .and_then(|undo| undo.get(parameter))
            .unwrap_or_else(|| self.node.get(parameter))
    }

    /// Takes back what animations have changed, but for the parameters that are to be `kept`.
    pub(super) fn undo(&self, is_kept: impl Fn(&StringName) -> bool, blend: f64) {
        let mut undo = self.notes(UNDO);
        let changes: Vec<_> = undo.iter_shared().collect();
        for (parameter, value) in changes.into_iter().filter(|(name, _)| !is_kept(name)) {
            let name = parameter.to_string();
            if let Ok(playback) = self.node.get(&parameter).try_to() {
                let state = StringName::from(&value.stringify());
                go_to(playback, &state, state == "Start");
            } else if name.ends_with("request") || name.ends_with("/scale") {
                undo.remove(&parameter);
                // A one-shot that has ended would show its last frame again to fade it out.
                let active = format!("{}internal_active", name.trim_end_matches("request"));
                if !name.ends_with("/request") || self.node.get(&active).booleanize() {
                    self.node.clone().set(&parameter, &value);
                } else {
                    let none = OneShotRequest::NONE.to_variant();
                    self.node.clone().set(&parameter, &none);
                }
            } else {
                // The note stays while it fades, or the next one would be of a value on the way.
                if position_in(&self.node.get(&parameter)) == position_in(&value) {
                    undo.remove(&parameter);
                }
                self.fade(&parameter, position_in(&value), blend);
            }
        }
    }

    /// Drops the note on a parameter that is now where it should stay.
    pub(super) fn forget(&self, parameter: &StringName) {
        self.notes(UNDO).remove(parameter);
    }

    /// Puts the blend space `part` at `position` at once.
    pub fn set_blend(&self, part: usize, position: Vec2) {
        self.fade(&self.parameter(part, "blend_position"), position, 0.0);
    }

    /// Whether `part` reaches the output.
    pub fn is_showing(&self, part: usize) -> bool {
        self.graph.shows(part, &|part| self.showing(part))
    }

    /// Moves a blend's parameter to `position` over `seconds`.
    pub(super) fn fade(&self, parameter: &StringName, position: Vec2, seconds: f64) {
        let mut node = self.node.clone();
        if node.has_meta(FADES) {
            let earlier = self.notes(FADES).remove(parameter);
            if let Some(mut tween) = earlier.and_then(|tween| tween.try_to::<Gd<Tween>>().ok()) {
                tween.kill();
            }
        }
        let now = node.get(parameter);
        let value = match now.get_type() {
            VariantType::VECTOR2 => Vector2::new(position.x, position.y).to_variant(),
            _ => position.x.to_variant(),
        };
        if seconds <= 0.0 || position_in(&now) == position || !node.is_inside_tree() {
            return node.set(parameter, &value);
        }
        // A scene may hold a whole number here, which would be faded in whole steps.
        if let Ok(whole) = now.try_to::<i64>() {
            node.set(parameter, &(whole as f64).to_variant());
        }
        let mut tween = node.create_tween();
        let property = NodePath::from(parameter);
        tween.tween_property(&node, &property, &value, seconds);
        self.notes(FADES).set(parameter, &tween.to_variant());
    }

    pub(super) fn is_fading(&self, parameter: &StringName) -> bool {
        let fades = self.node.has_meta(FADES).then(|| self.notes(FADES));
        let tween = fades.and_then(|fades| fades.get(parameter)?.try_to::<Gd<Tween>>().ok());
        tween.is_some_and(|tween| tween.is_running())
    }

    /// A dictionary in the node's metadata.
    fn notes(&self, key: &str) -> Dictionary<StringName, Variant> {
        if !self.node.has_meta(key) {
            let empty = Dictionary::<StringName, Variant>::new();
            self.node.clone().set_meta(key, &empty.to_variant());
        }
        self.node.get_meta(key).try_to().unwrap_or_default()
    }
}

fn go_to(mut playback: Gd<AnimationNodeStateMachinePlayback>, state: &StringName, afresh: bool) {
    if afresh || !playback.is_playing() {
        playback.start(state);
    } else {
        playback.travel(state);
    }
}

/// A number or a `Vector2` as a position in a blend.
pub(super) fn position_in(value: &Variant) -> Vec2 {
    match value.try_to::<Vector2>() {
        Ok(at) => Vec2::new(at.x, at.y),
        Err(_) => Vec2::X * value.try_to_relaxed::<f32>().unwrap_or(0.0),
    }
}
