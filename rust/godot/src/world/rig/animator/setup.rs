//! How the animator finds its mixer and clips, and what it says when it cannot.

use std::rc::Rc;

use godot::classes::AnimationTree;
use prowl_world::rig::Gait;
use prowl_world::rig::graph::Graph;

use super::CharacterAnimator;
use super::gaits::Gaits;
use crate::engine::prelude::*;
use crate::tree::agents::agent_of;
use crate::world::rig::mixer::{Clip, Mixer, TreeMixer};

/// What the gaits were measured from.
pub struct Setup {
    character: InstanceId,
    mixer: Option<InstanceId>,
    /// An `AnimationTree`'s root and shape, which take too long to read on every frame.
    graph: Option<(InstanceId, Rc<Graph>)>,
    /// An `AnimationTree` that is switched off, and will overrule the player once it is on.
    dormant: Option<InstanceId>,
    mixer_path: NodePath,
    clips: Dictionary<StringName, StringName>,
}

impl Setup {
    /// The mixer, unless it has gone or is no longer what was measured.
    fn live_mixer(&self, id: InstanceId) -> Option<Mixer> {
        let Some((root, graph)) = &self.graph else {
            let dormant = self.dormant.and_then(lookup::<AnimationTree>);
            let is_overruled = dormant.is_some_and(|tree| tree.is_active());
            return Mixer::of(lookup(id)?).filter(|_| !is_overruled);
        };
        let tree = lookup::<AnimationTree>(id)?;
        (tree.get_tree_root()?.instance_id() == *root).then_some(())?;
        TreeMixer::of(tree, Some(graph.clone())).map(Mixer::Tree)
    }
}

impl CharacterAnimator {
    pub(super) fn character(&self) -> Gd<Node> {
        self.setup
            .as_ref()
            .and_then(|setup| lookup(setup.character))
            .unwrap_or_else(|| {
                let node = self.to_gd().upcast();
                agent_of(&node).unwrap_or(node)
            })
    }

    pub(super) fn find_mixer(&self) -> Option<Mixer> {
        let all = Mixer::all_under(&self.character());
        if self.mixer.is_empty() {
            return all.into_iter().next();
        }
        let named = node_at(&self.to_gd().upcast(), &self.mixer)?;
        // A tree overrules the player that it reads from.
        let overrules = |mixer: &Mixer| match mixer {
            Mixer::Tree(tree) => tree.player().is_some_and(|p| p.upcast::<Node>() == named),
            _ => false,
        };
        let tree = all.into_iter().find(overrules);
        tree.or_else(|| Mixer::of(named))
    }

    /// As [`prepare`](Self::prepare), and takes in any change to an `AnimationTree`'s shape.
    pub(super) fn prepare_afresh(&mut self) -> Option<Mixer> {
        let mixer = self.prepare()?;
        match (&mixer, Mixer::of(mixer.node())?) {
            (Mixer::Tree(old), Mixer::Tree(new)) if old.graph != new.graph => {
                Some(self.adopt(Mixer::Tree(new)))
            }
            _ => Some(mixer),
        }
    }

    /// The mixer. Finds it, and measures the gaits, at first and after the set-up has changed.
    pub(super) fn prepare(&mut self) -> Option<Mixer> {
        let setup = self
            .setup
            .as_ref()
            .filter(|s| s.mixer_path == self.mixer && s.clips == self.clips);
        let known = setup.map(|setup| setup.mixer.map(|id| setup.live_mixer(id)));
        match known {
            Some(Some(Some(mixer))) => return Some(mixer),
            Some(None) => return self.find_mixer().map(|mixer| self.adopt(mixer)),
            Some(Some(None)) | None => {}
        }
        if !self.base().is_inside_tree() {
            return None;
        }
        let mixer = self.find_mixer();
        self.turning = mixer.as_ref().and_then(|mixer| self.turning_of(mixer));
        for problem in self.problems(mixer.as_ref()) {
            godot_warn!("{}: {problem}.", describe(&self.to_gd()));
        }
        self.setup = Some(Setup {
            character: self.character().instance_id(),
            mixer: None,
            graph: None,
            dormant: None,
            mixer_path: self.mixer.clone(),
            clips: self.clips.duplicate_shallow(),
        });
        mixer.map(|mixer| self.adopt(mixer))
    }

    fn adopt(&mut self, mixer: Mixer) -> Mixer {
        self.turning = self.turning_of(&mixer);
        let clips = self.gait_clips(&mixer);
        self.selector
            .set_gaits(Gaits::measure(&mixer, &self.character(), clips));
        let mut trees = descendants_of::<AnimationTree>(&self.character());
        let dormant = trees.find(|tree| !tree.is_active());
        if let Some(setup) = &mut self.setup {
            setup.dormant = dormant.map(|tree| tree.instance_id());
            setup.mixer = Some(mixer.node().instance_id());
            setup.graph = match &mixer {
                Mixer::Tree(tree) => {
                    let root = tree.node.get_tree_root();
                    root.map(|root| (root.instance_id(), tree.graph.clone()))
                }
                _ => None,
            };
        }
        mixer
    }

    /// The name that `clips` gives for `name`.
    pub(super) fn renamed(&self, name: &StringName) -> String {
        self.clips.get(name).as_ref().unwrap_or(name).to_string()
    }

    /// The same, in the direction that the character faces.
    fn mapped(&self, name: &StringName) -> String {
        let name = self.renamed(name);
        let turned = (self.turning.as_ref()).and_then(|turning| turning.compass.name_for(&name));
        turned.map_or(name.clone(), String::from)
    }

    /// In the order of [`Gait::ALL`].
    pub(super) fn gait_clips(&self, mixer: &Mixer) -> [Option<Clip>; 3] {
        let names = Gait::ALL.map(|gait| self.mapped(&gait.name().into()));
        match mixer {
            Mixer::Tree(tree) => {
                let parts = tree.graph.gaits(names.each_ref().map(String::as_str));
                parts.map(|part| tree.clip(part?))
            }
            _ => names.map(|name| mixer.find(&name)),
        }
    }

    /// Whether `speed_parameter` names a number of the mixer's.
    pub(super) fn can_tell_speed(&self, mixer: &Mixer) -> bool {
        let Mixer::Tree(tree) = mixer else {
            return false;
        };
        let is_number =
            |value: Variant| matches!(value.get_type(), VariantType::FLOAT | VariantType::INT);
        !self.speed_parameter.is_empty() && is_number(tree.node.get(&self.speed_parameter))
    }

    /// `None` if the user has mapped `name` to nothing.
    pub(super) fn clip(&self, mixer: &Mixer, name: &StringName) -> Result<Option<Clip>, String> {
        let mapped = self.mapped(name);
        if mapped.is_empty() {
            return Ok(None);
        }
        mixer.find(&mapped).map(Some).ok_or_else(|| {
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
                "there is nothing to animate. Add an AnimationPlayer, an active \
                 AnimationTree or an animated sprite to the character, or set `mixer`"
                    .into(),
            ];
        };
        let mapped = self.clips.keys_shared();
        let mut problems: Vec<_> = mapped.filter_map(|n| self.clip(mixer, &n).err()).collect();
        if !self.follow_speed || self.can_tell_speed(mixer) {
            return problems;
        }
        let [idle, walk, run] = self.gait_clips(mixer).map(|clip| clip.is_some());
        let is_tree = matches!(mixer, Mixer::Tree(_));
        if is_tree && !self.speed_parameter.is_empty() && !(walk || run) {
            problems.push(format!(
                "the AnimationTree has no number called \"{}\". Mend `speed_parameter`",
                self.speed_parameter
            ));
            return problems;
        }
        for (gait, is_there) in [(Gait::Idle, idle), (Gait::Walk, walk || run)] {
            let name = gait.name();
            match self.clip(mixer, &name.into()) {
                Err(problem) if !is_there && !problems.contains(&problem) => problems.push(problem),
                Ok(Some(_)) if !is_there => problems.push(format!(
                    "no part of the AnimationTree plays only \"{name}\". Add one, map \"{name}\" \
                     to one in `clips`, or name the tree's own blend in `speed_parameter`"
                )),
                _ => {}
            }
        }
        problems
    }
}
