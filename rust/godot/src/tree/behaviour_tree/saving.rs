//! What a `BehaviourTree` saves beside its running state: whether it is on, and which tree it runs.

use prowl_tree::save::SavedAgent;
use serde::{Deserialize, Serialize};

use super::runner::Change;
use super::{BehaviourTree, running};
use crate::engine::identity::{self, Session};
use crate::engine::prelude::*;
use crate::engine::saving::refuse;
use crate::engine::tracked::Source;
use crate::tree::resource::{BehaviourTreeResource, TreeName};

const TAG: &prowl_save::Tag = b"PRWT";

#[derive(Serialize)]
struct SavedTree {
    #[serde(flatten)]
    agent: SavedAgent,
    #[serde(flatten)]
    switches: Switches,
}

/// Version 1 had neither.
#[derive(Serialize, Deserialize)]
struct Switches {
    is_active: Option<bool>,
    behaviour: Option<SavedBehaviour>,
}

#[derive(Serialize, Deserialize)]
struct SavedBehaviour {
    tree: Option<TreeName>,
    source: Source,
}

pub(super) fn save(mut this: Gd<BehaviourTree>) -> Option<PackedByteArray> {
    let Some(runner) = running::runner_of(node_ref(&this)) else {
        report_absence(&this, "save_state");
        return None;
    };
    let _session = Session::open(&this);
    let switches = this.bind_mut().switches();
    let Some(agent) = runner.save() else {
        godot_error!(
            "{}: save_state cannot be called during this tree's own tick. Use call_deferred.",
            describe(&this)
        );
        return None;
    };
    Some(prowl_save::encode(TAG, &SavedTree { agent, switches }).into())
}

pub(super) fn load(mut this: Gd<BehaviourTree>, bytes: &[u8]) -> Error {
    let decode = |agent| Ok((agent, prowl_save::decode::<Switches>(TAG, bytes)?));
    let (agent, switches) = match SavedAgent::from_bytes(bytes).and_then(decode) {
        Ok(saved) => saved,
        Err(error) => return refuse(&this, error),
    };
    let Some(runner) = running::runner_of(node_ref(&this)) else {
        report_absence(&this, "load_state");
        return Error::ERR_UNCONFIGURED;
    };
    let _session = Session::open(&this);
    if let Some(saved) = switches.behaviour {
        this.bind_mut().restore_behaviour(&saved);
    }
    if let Some(is_active) = switches.is_active.filter(|_| is_present(&this)) {
        this.bind_mut().set_active(is_active);
    }
    runner.request(Change::Load(Box::new(agent)));
    Error::OK
}

fn report_absence(tree: &Gd<BehaviourTree>, method: &str) {
    if is_main_thread() {
        godot_error!(
            "{}: {method} needs the node to be in the scene tree of a running game.",
            describe(tree)
        );
    } else {
        report_thread(tree);
    }
}

impl BehaviourTree {
    fn switches(&mut self) -> Switches {
        Switches {
            is_active: Some(self.active),
            behaviour: Some(SavedBehaviour {
                tree: self.own_behaviour.get().as_ref().map(TreeName::of),
                source: self.own_behaviour.save(),
            }),
        }
    }

    fn restore_behaviour(&mut self, saved: &SavedBehaviour) {
        let present = self.own_behaviour.get();
        let is_same = present.as_ref().map(TreeName::of) == saved.tree;
        if is_same && saved.source != Source::Play {
            return;
        }
        // A script that sets this NPC up has run again, and may have been given a new tree.
        let is_swapped = saved.source == Source::Play
            || saved.source == Source::SetUp && !self.own_behaviour.is_set_up();
        let swapped = is_swapped.then(|| match &saved.tree {
            Some(name) if !is_same => self.find_tree(name).or(present),
            name => name.as_ref().and(present),
        });
        let own = self.own_behaviour.restore(swapped);
        if !self.is_lent {
            self.run(own);
        }
    }

    fn find_tree(&self, name: &TreeName) -> Option<Gd<BehaviourTreeResource>> {
        let tree = name.find();
        if tree.is_none() {
            identity::report(
                name.to_string(),
                format!("{name}, which had been swapped in"),
            );
        }
        tree
    }

    /// Where its agent started, in world space. That tells apart NPCs that have no names.
    pub fn home(&self) -> Option<Vec3> {
        let agent = self.get_agent()?;
        let home = self.home.or_else(|| local_position(&agent))?;
        let parent = agent
            .as_a::<Node3D>()
            .and_then(|agent| agent.get_parent_node_3d());
        let frame = parent
            .filter(is_present)
            .map(|parent| parent.get_global_transform());
        Some(to_core(frame.unwrap_or_default() * to_godot(home)))
    }

    pub fn note_home(&mut self) {
        self.home = self.home.or_else(|| local_position(&self.get_agent()?));
    }
}

fn local_position(agent: &Gd<Node>) -> Option<Vec3> {
    match agent.clone().try_cast::<Node3D>() {
        Ok(agent) => Some(to_core(agent.get_position())),
        Err(other) => scene_position(other),
    }
}

/// Trees that have entered the scene tree since the last step. A script may yet place their agents.
#[derive(Default)]
pub(super) struct Newcomers(Vec<NodeRef>);

impl Newcomers {
    pub fn note(&mut self, tree: NodeRef) {
        // A game may go on spawning and freeing while nothing steps.
        if self.0.len() == self.0.capacity() {
            self.0.retain(|&tree| is_alive(tree));
            self.0.reserve(self.0.len());
        }
        self.0.push(tree);
    }
}

pub(super) fn note_homes() {
    let trees = std::mem::take(&mut global::<Newcomers>().borrow_mut().0);
    for mut tree in trees.into_iter().filter_map(lookup::<BehaviourTree>) {
        tree.bind_mut().note_home();
    }
}
