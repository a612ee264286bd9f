//! How the animator finds its mixer and clips, and what it says when it cannot.

use godot::prelude::*;
use prowl_core::rig::Gait;

use super::CharacterAnimator;
use super::gaits::Gaits;
use crate::rig::mixer::{Clip, Mixer};
use crate::scene;
use crate::scene::describe;

/// What the gaits were measured from.
pub struct Setup {
    character: InstanceId,
    mixer: Option<InstanceId>,
    mixer_path: NodePath,
    clips: Dictionary<StringName, StringName>,
}

impl CharacterAnimator {
    pub(super) fn character(&self) -> Gd<Node> {
        self.setup
            .as_ref()
            .and_then(|setup| scene::revive(setup.character))
            .unwrap_or_else(|| {
                let node = self.to_gd().upcast();
                scene::character_of(&node)
                    .or_else(|| node.get_parent())
                    .unwrap_or(node)
            })
    }

    pub(super) fn find_mixer(&self) -> Option<Mixer> {
        if self.mixer.is_empty() {
            Mixer::all_under(&self.character()).into_iter().next()
        } else {
            Mixer::of(scene::node_at(&self.to_gd().upcast(), &self.mixer)?)
        }
    }

    /// The mixer. Finds it, and measures the gaits, at first and after the set-up has changed.
    pub(super) fn prepare(&mut self) -> Option<Mixer> {
        let setup = self
            .setup
            .as_ref()
            .filter(|s| s.mixer_path == self.mixer && s.clips == self.clips);
        let known = setup.map(|setup| setup.mixer.map(|id| Mixer::of(scene::revive(id)?)));
        match known {
            Some(Some(Some(mixer))) => return Some(mixer),
            Some(None) => return self.find_mixer().map(|mixer| self.adopt(mixer)),
            Some(Some(None)) | None => {}
        }
        if !self.base().is_inside_tree() {
            return None;
        }
        let mixer = self.find_mixer();
        for problem in self.problems(mixer.as_ref()) {
            godot_warn!("{}: {problem}.", describe(&self.to_gd()));
        }
        self.setup = Some(Setup {
            character: self.character().instance_id(),
            mixer: None,
            mixer_path: self.mixer.clone(),
            clips: self.clips.duplicate_shallow(),
        });
        mixer.map(|mixer| self.adopt(mixer))
    }

    fn adopt(&mut self, mixer: Mixer) -> Mixer {
        let clips = Gait::ALL.map(|gait| self.clip(&mixer, &gait.name().into()).ok()?);
        self.stage
            .recast(Gaits::measure(&mixer, &self.character(), clips));
        if let Some(setup) = &mut self.setup {
            setup.mixer = Some(mixer.node().instance_id());
        }
        mixer
    }

    /// `None` if the user has mapped `name` to nothing.
    pub(super) fn clip(&self, mixer: &Mixer, name: &StringName) -> Result<Option<Clip>, String> {
        let mapped = self.clips.get(name).unwrap_or_else(|| name.clone());
        if mapped.is_empty() {
            return Ok(None);
        }
        mixer.find(&mapped.to_string()).map(Some).ok_or_else(|| {
            format!(
                "there is no clip \"{mapped}\". In the CharacterAnimator's `clips`, map \"{name}\" \
                 to one of: {}",
                mixer.names().join(", ")
            )
        })
    }

    pub(super) fn problems(&self, mixer: Option<&Mixer>) -> Vec<String> {
        let Some(mixer) = mixer else {
            return vec![
                "there is nothing to animate. Add an AnimationPlayer, an AnimationTree with a \
                 state machine or an animated sprite to the character, or set `mixer`"
                    .into(),
            ];
        };
        let mut needed: Vec<StringName> = self.clips.keys_shared().collect();
        if self.follow_speed && self.speed_parameter.is_empty() {
            let can_run = matches!(self.clip(mixer, &Gait::Run.name().into()), Ok(Some(_)));
            let gaits = [Some(Gait::Idle), (!can_run).then_some(Gait::Walk)]
                .into_iter()
                .flatten();
            needed.extend(
                gaits
                    .map(Gait::name)
                    .filter(|&n| !self.clips.contains_key(n))
                    .map(StringName::from),
            );
        }
        needed
            .iter()
            .filter_map(|name| self.clip(mixer, name).err())
            .collect()
    }
}
