//! Giving a body an animator, with the model's clips matched and its blow timed.

use godot::classes::{Animation, CharacterBody3D};
use prowl_world::rig::Gait;
use prowl_world::rig::fitting::{ClipInfo, Role};

use super::edits::{is_untouched, new_node};
use super::model::Model;
use super::{Fitting, front_of, is_staying, part};
use crate::engine::prelude::*;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::rig::mixer::{Clip, Mixer};

/// Animations whose lack is neither reported nor silenced: `attack` is played for `menace`.
const SPARE: [&str; 1] = ["menace"];
/// Those that are left unmapped when there is none, so that the game warns of them too.
const NEEDED: [&str; 4] = ["idle", "walk", "run", "attack"];

/// What plays a model's clips, and what they are.
pub struct Clips {
    mixer: Mixer,
    all: Vec<ClipInfo>,
}

/// The clip for an animation.
struct Match {
    /// As the mixer lists it. `None` for a gait that an `AnimationTree` has by its place in a blend.
    name: Option<String>,
    clip: Clip,
    is_guess: bool,
}

impl Clips {
    /// Those of the body's `AnimationTree`, or else of the model at `root`, or else of the body.
    pub fn read(body: &Gd<CharacterBody3D>, root: &Gd<Node3D>) -> Option<Self> {
        let mixers = Mixer::all_under(&body.clone().upcast()).into_iter();
        let mixers = mixers.filter(|mixer| is_staying(&mixer.node()));
        let is_elsewhere = |mixer: &Mixer| !root.is_ancestor_of(&mixer.node());
        let mixer =
            mixers.min_by_key(|mixer| (!matches!(mixer, Mixer::Tree(_)), is_elsewhere(mixer)))?;
        let info = |name: String| {
            let seconds = mixer.find(&name)?.seconds;
            Some(ClipInfo { name, seconds })
        };
        let all = mixer.names().into_iter().filter_map(info).collect();
        Some(Self { mixer, all })
    }

    /// A clip that starts with the model standing.
    pub fn stance(&self) -> Option<Gd<Animation>> {
        let standing = Gait::ALL.iter().find_map(|gait| self.find(gait.name()))?;
        self.mixer.animation(&standing.clip)
    }

    fn find(&self, animation: &str) -> Option<Match> {
        let gait = Gait::ALL.iter().position(|gait| gait.name() == animation);
        if let (Mixer::Tree(tree), Some(gait)) = (&self.mixer, gait)
            && let Some(part) = tree.graph.gaits(Gait::ALL.map(Gait::name))[gait]
        {
            return Some(Match {
                name: None,
                clip: tree.clip(part)?,
                is_guess: false,
            });
        }
        let casting = Role::named(animation)?.cast(&self.all)?;
        let name = self.all[casting.clip].name.clone();
        Some(Match {
            clip: self.mixer.find(&name)?,
            name: Some(name),
            is_guess: casting.is_guess,
        })
    }
}

impl Fitting {
    pub(super) fn animate(
        &mut self,
        body: &Gd<CharacterBody3D>,
        model: &Model,
        animations: &'static str,
    ) {
        let known = part::<CharacterAnimator>(body);
        let is_own = |animator: &Gd<CharacterAnimator>| {
            let blow_time = animator.get("blow_time").try_to().unwrap_or_default();
            !is_untouched(animator, &state(animator.get("clips"), blow_time))
        };
        if known.as_ref().is_some_and(is_own) {
            return self.chosen("Clips", "Your CharacterAnimator is kept as it is.");
        }
        // A sprite with none of the usual names is played by something else.
        let is_usable = |clips: &&Clips| {
            !matches!(clips.mixer, Mixer::Sprite(..))
                || ["idle", "walk", "run"]
                    .iter()
                    .any(|gait| clips.find(gait).is_some())
        };
        let Some(clips) = model.clips.as_ref().filter(is_usable) else {
            return self.gap("Clips", "The model has none, so he will glide.");
        };
        let map = self.match_clips(clips, animations);
        let attack = clips.find("attack").filter(|_| map.contains_key("attack"));
        let blow_time = attack.map_or(0.0, |attack| {
            self.time_blow(body, model, clips, &attack.clip)
        });

        let animator = known.clone().unwrap_or_else(new_node);
        let node = clips.mixer.node();
        let first = Mixer::all_under(&body.clone().upcast()).into_iter().next();
        let path = match (first.is_some_and(|first| first.node() == node), &known) {
            (true, _) => NodePath::default(),
            (false, Some(known)) => known.get_path_to(&node),
            (false, None) => NodePath::from(&format!("../{}", body.get_path_to(&node))),
        };
        self.edits.set(&animator, "mixer", path);
        self.edits.mark(
            &animator,
            state(map.duplicate_shallow().to_variant(), blow_time),
        );
        self.edits.set(&animator, "clips", map);
        self.edits.set(&animator, "blow_time", blow_time);
        if known.is_none() {
            self.edits.add(body, &animator, None);
        }
    }

    fn match_clips(
        &mut self,
        clips: &Clips,
        animations: &'static str,
    ) -> Dictionary<StringName, StringName> {
        let (mut map, mut missing) = (Dictionary::<StringName, StringName>::new(), Vec::new());
        let can_move = clips.find("walk").or_else(|| clips.find("run")).is_some();
        for animation in animations.split(' ') {
            let Some(Match {
                name,
                clip,
                is_guess,
            }) = clips.find(animation)
            else {
                let is_spare =
                    SPARE.contains(&animation) || (can_move && matches!(animation, "walk" | "run"));
                missing.extend((!is_spare).then_some(animation));
                if !is_spare && !NEEDED.contains(&animation) {
                    map.set(animation, "");
                }
                continue;
            };
            let shown = name.clone().unwrap_or_else(|| clip.name.to_string());
            let text = format!("\"{shown}\", {:.2} s", clip.seconds);
            match is_guess {
                true => self.gap(
                    animation,
                    format!("{text}. It has no telling name, so this is a guess by its length."),
                ),
                false => self.chosen(animation, text),
            }
            if let Some(name) = name {
                map.set(animation, name.as_str());
            }
        }
        if !missing.is_empty() {
            let text = format!(
                "None was found for {}. If there is one, name it under Clips in his CharacterAnimator.",
                missing.join(", ")
            );
            self.gap("Clips", text);
        }
        map
    }

    /// Gives the seconds into `attack` at which it strikes, or 0.
    fn time_blow(
        &mut self,
        body: &Gd<CharacterBody3D>,
        model: &Model,
        clips: &Clips,
        attack: &Clip,
    ) -> f64 {
        let keys = clips.mixer.animation(attack);
        let Some(share) = keys.and_then(|keys| model.blow_share(&keys, front_of(body))) else {
            let text = "No thrust was found in the attack, so it lands just before the middle. If that looks wrong, set Blow Time in his CharacterAnimator.";
            self.gap("Blow", text);
            return 0.0;
        };
        let seconds = (share * attack.seconds * 100.0).ceil() / 100.0;
        self.chosen(
            "Blow",
            format!("It lands {seconds:.2} s into the attack, where he reaches out."),
        );
        seconds
    }
}

/// What fitting sets in an animator.
fn state(clips: Variant, blow_time: f64) -> Variant {
    varray![&clips, (blow_time * 1000.0).round() as i64].to_variant()
}
