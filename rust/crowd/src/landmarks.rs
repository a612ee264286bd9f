//! The nodes that members know of. Threads may not ask the scene, so it is asked before each step.

use std::collections::BTreeMap;

use glam::Vec3;
use prowl_tree::blackboard::{NodeRef, Value};
use prowl_world::bulk::Bulk;

use super::settings::TARGET_HEIGHT;
use super::{Settings, World};

/// What a path stands for until it has been looked up.
const NOT_YET_FOUND: NodeRef = NodeRef(0);

/// A target's body.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub bulk: Bulk,
    /// The point of it that is looked for.
    pub head: Vec3,
}

#[derive(Default)]
pub(super) struct Landmarks {
    /// Those that members look for, and where they are.
    pub targets: Vec<(NodeRef, Vec3)>,
    /// For each of those, in the same order.
    pub figures: Vec<Figure>,
    /// Every living node that a member may have heard of.
    nodes: BTreeMap<NodeRef, Option<Vec3>>,
    paths: BTreeMap<String, Option<NodeRef>>,
}

impl Landmarks {
    pub fn refresh(&mut self, world: &mut dyn World, settings: &Settings) {
        let targets = world.targets();
        for (path, node) in &mut self.paths {
            *node = world.find_node(path);
        }
        for &node in targets.iter().chain(self.paths.values().flatten()) {
            self.nodes.entry(node).or_default();
        }
        self.nodes.retain(|&node, position| {
            *position = world
                .position_of(node)
                .filter(|position| position.is_finite());
            position.is_some() || world.is_alive(node)
        });
        self.targets = targets
            .into_iter()
            .filter_map(|node| Some((node, self.position_of(node)?)))
            .collect();
        let figure = |&(node, position): &(NodeRef, Vec3)| {
            let bulk = world.bulk_of(node).unwrap_or(Bulk::person(position));
            let head = if settings.target_height == TARGET_HEIGHT {
                bulk.at(TARGET_HEIGHT / Bulk::person(position).height)
            } else {
                position + Vec3::Y * settings.target_height
            };
            Figure { bulk, head }
        };
        self.figures.clear();
        self.figures.extend(self.targets.iter().map(figure));
    }

    /// The body of `node`, if that is a target.
    #[inline]
    pub fn figure_of(&self, node: NodeRef) -> Option<&Figure> {
        let index = self.targets.iter().position(|(target, _)| *target == node);
        self.figures.get(index?)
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
        let distances = self
            .targets
            .iter()
            .map(|&(target, position)| (target, position.distance(to)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1))
    }
}
