//! The nodes that members know of. Threads may not ask the scene, so it is asked before each step.

use std::collections::BTreeMap;

use glam::Vec3;
use prowl_tree::blackboard::{NodeRef, Value};
use prowl_world::bulk::Bulk;
use prowl_world::senses::Candidate;

use super::settings::TARGET_HEIGHT;
use super::{CrowdLevel, Settings};

/// What a path stands for until it has been looked up.
const NOT_YET_FOUND: NodeRef = NodeRef(0);

#[derive(Default)]
pub(super) struct KnownNodes {
    /// Those that members look for, each by its head alone.
    pub targets: Vec<Candidate>,
    /// Their bodies, in the same order.
    bulks: Vec<Bulk>,
    /// The targets that members can block and that have just moved: from where, and to where.
    steps: Vec<(NodeRef, Vec3, Vec3)>,
    /// Every living node that a member may have heard of.
    nodes: BTreeMap<NodeRef, Option<Vec3>>,
    paths: BTreeMap<String, Option<NodeRef>>,
}

impl KnownNodes {
    pub fn refresh(&mut self, level: &mut dyn CrowdLevel, settings: &Settings) {
        let targets = level.targets();
        for (path, node) in &mut self.paths {
            *node = level.find_node(path);
        }
        for &node in targets.iter().chain(self.paths.values().flatten()) {
            self.nodes.entry(node).or_default();
        }
        self.nodes.retain(|&node, position| {
            *position = level
                .position_of(node)
                .filter(|position| position.is_finite());
            position.is_some() || level.is_alive(node)
        });
        let earlier = std::mem::take(&mut self.targets);
        self.steps.clear();
        self.bulks.clear();
        for node in targets {
            let Some(position) = self.position_of(node) else {
                continue;
            };
            let bulk = level.bulk_of(node).unwrap_or(Bulk::person(position));
            let last = earlier.iter().find(|last| last.id == node.0);
            if let Some(last) =
                last.filter(|last| last.position != position && level.can_block(node))
            {
                self.steps.push((node, last.position, position));
            }
            let head = if settings.pixels_per_metre.is_some() {
                bulk.feet
            } else if settings.target_height == TARGET_HEIGHT {
                bulk.at(TARGET_HEIGHT / Bulk::person(position).height)
            } else {
                position + Vec3::Y * settings.target_height
            };
            self.bulks.push(bulk);
            self.targets.push(Candidate {
                id: node.0,
                position,
                points: std::iter::once(head).collect(),
                visibility: level.visibility_of(node),
            });
        }
    }

    pub fn take_steps(&mut self) -> Vec<(NodeRef, Vec3, Vec3)> {
        std::mem::take(&mut self.steps)
    }

    /// Notes that a target is about to be moved.
    pub fn shift(&mut self, node: NodeRef, offset: Vec3) {
        let mut targets = self.targets.iter_mut().zip(&mut self.bulks);
        if let Some((target, bulk)) = targets.find(|(target, _)| target.id == node.0) {
            target.position += offset;
            bulk.feet += offset;
            self.nodes.insert(node, Some(target.position));
        }
    }

    /// `node` and its body, if it is a target.
    #[inline]
    pub fn target(&self, node: NodeRef) -> Option<(&Candidate, &Bulk)> {
        let mut targets = self.targets.iter().zip(&self.bulks);
        targets.find(|(target, _)| target.id == node.0)
    }

    #[inline]
    pub fn target_positions(&self) -> impl Iterator<Item = Vec3> {
        self.targets.iter().map(|target| target.position)
    }

    /// Keeps track of the nodes in `value` from now on.
    pub fn note(&mut self, value: &Value) {
        match value {
            Value::Node(node) => _ = self.nodes.entry(*node).or_default(),
            Value::Array(items) => items.iter().for_each(|item| self.note(item)),
            Value::Dictionary(pairs) => pairs
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(|part| self.note(part)),
            _ => {}
        }
    }

    /// Looks `path` up before every step from now on.
    pub fn note_path(&mut self, path: String) {
        self.paths.entry(path).or_insert(Some(NOT_YET_FOUND));
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeRef> {
        self.nodes.keys().copied()
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.paths.keys()
    }

    pub fn is_alive(&self, node: NodeRef) -> bool {
        self.nodes.contains_key(&node)
    }

    pub fn position_of(&self, node: NodeRef) -> Option<Vec3> {
        *self.nodes.get(&node)?
    }

    /// What is at `path`. A new one is passed to `ask`, and gives a node that is gone meanwhile.
    pub fn find(&self, path: &str, ask: impl FnOnce()) -> Option<NodeRef> {
        self.paths.get(path).copied().unwrap_or_else(|| {
            ask();
            Some(NOT_YET_FOUND)
        })
    }

    /// The nearest target, and its distance in metres.
    pub fn nearest_target(&self, to: Vec3) -> Option<(NodeRef, f32)> {
        let targets = self.targets.iter();
        let distances = targets.map(|target| (NodeRef(target.id), target.position.distance(to)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
