//! Keys that a tree reads, and that nothing in the project sets.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use prowl_tree::compile::MAX_DEPTH;
use prowl_tree::declare::FieldKind;
use prowl_tree::diagnostic::{Severity, Source};
use prowl_tree::syntax::Item;

use super::{Project, SENSOR_KEYS};
use crate::edit::draft::{entries, entry};
use crate::edit::{About, Document, Finding};

/// A key as one file sees it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Name<'a> {
    text: &'a str,
    is_private: bool,
}

struct Reading<'a> {
    node: usize,
    key: Name<'a>,
    /// Whether the node cannot work while it is unset.
    is_vital: bool,
    /// What the node's subtree calls it, if that is what reads it.
    in_subtree: Option<&'a str>,
}

/// What a file does with keys, its subtrees included.
#[derive(Default)]
struct Traffic<'a> {
    readings: Vec<Reading<'a>>,
    written: BTreeSet<Name<'a>>,
    with_defaults: BTreeSet<Name<'a>>,
    /// It runs a tree that cannot be known.
    may_write_any: bool,
}

struct Survey<'a> {
    project: &'a Project,
    /// `None` while a file is being surveyed, so that a cycle ends.
    files: BTreeMap<&'a str, Option<Rc<Traffic<'a>>>>,
}

impl<'a> Survey<'a> {
    fn of_file(&mut self, path: Option<String>, depth: usize) -> Option<Rc<Traffic<'a>>> {
        let tree = self
            .project
            .tree(&path?)
            .filter(|tree| tree.problem().is_none())?;
        if !self.files.contains_key(tree.path()) && depth < MAX_DEPTH {
            self.files.insert(tree.path(), None);
            let traffic = self.of(tree, depth + 1);
            self.files.insert(tree.path(), Some(traffic.into()));
        }
        self.files.get(tree.path())?.clone()
    }

    fn of(&mut self, tree: &'a Document, depth: usize) -> Traffic<'a> {
        let keys = tree.keys();
        let private: BTreeSet<_> = keys
            .iter()
            .filter(|key| key.is_private)
            .map(|key| key.name)
            .collect();
        let name = |text| Name {
            text,
            is_private: private.contains(text),
        };
        let mut traffic = Traffic::default();
        let with_defaults = keys.iter().filter(|key| !key.default.is_empty());
        traffic
            .with_defaults
            .extend(with_defaults.map(|key| name(key.name)));
        for node in tree.enabled_nodes() {
            let written = tree.keys_written_by(node);
            traffic.written.extend(written.iter().map(|key| name(key)));
            let Ok(record) = tree.record(node) else {
                continue;
            };
            let specs = || tree.nodes()[node].parameters();
            let passed = record
                .field("with")
                .filter(|_| specs().any(|spec| spec.kind == FieldKind::Tree));
            let var = |item: &'a Item| item.as_var().and_then(Item::as_str);
            let passed_keys: BTreeSet<_> = entries(passed)
                .filter_map(|(.., value)| var(value))
                .collect();
            let vital = specs().filter(|spec| spec.is_required() || spec.default.is_some());
            let vital: BTreeSet<_> = vital
                .filter_map(|spec| var(record.field(spec.name)?))
                .collect();
            for key in &(&tree.keys_of(node) - &written) - &passed_keys {
                let is_vital = vital.contains(key);
                traffic.readings.push(Reading {
                    node,
                    key: name(key),
                    is_vital,
                    in_subtree: None,
                });
            }
            if !specs().any(|spec| spec.kind == FieldKind::Tree) {
                continue;
            }
            let Some(inner) = self.of_file(tree.subtree_of(node), depth) else {
                traffic.may_write_any = true;
                traffic.written.extend(passed_keys.into_iter().map(name));
                continue;
            };
            let outside = |key: &Name<'a>| match entry(passed, key.text) {
                _ if key.is_private => None,
                Some((.., value)) => var(value).map(name),
                None => Some(*key),
            };
            traffic.may_write_any |= inner.may_write_any;
            traffic
                .written
                .extend(inner.written.iter().filter_map(outside));
            // A subtree's default does not reach a key that it is given.
            let unmapped = inner
                .with_defaults
                .iter()
                .filter(|key| entry(passed, key.text).is_none());
            traffic.with_defaults.extend(unmapped.filter_map(outside));
            let vital = inner.readings.iter().filter(|reading| reading.is_vital);
            for needed in vital.map(|reading| reading.key).collect::<BTreeSet<_>>() {
                let in_subtree = Some(needed.text);
                let reading = |key| Reading {
                    node,
                    key,
                    is_vital: true,
                    in_subtree,
                };
                traffic.readings.extend(outside(&needed).map(reading));
            }
        }
        traffic
    }
}

impl Project {
    /// Warns of each node of `tree` that reads a key which no default, node, caller, sensor, scene
    /// or script sets.
    pub(in crate::edit) fn unset_keys(&self, tree: &Document) -> Vec<Finding> {
        let mut survey = Survey {
            project: self,
            files: BTreeMap::new(),
        };
        let Traffic {
            mut readings,
            written,
            with_defaults,
            may_write_any,
        } = survey.of(tree, 0);
        let users = self.users_of(tree.path());
        // Then the warning is for the tree that runs it.
        let is_subtree = users.len() > 1 || self.is_ready_made(tree.path());
        let declared: BTreeSet<_> = tree.keys().iter().map(|key| key.name).collect();
        let (files, is_attached) = self.surroundings(&users);
        let from_other_trees = self.keys_of_other_trees(tree);
        let sensor_of = |key: &str| SENSOR_KEYS.iter().find(|sensor| sensor.name == key);
        readings.retain(
            |Reading {
                 key, in_subtree, ..
             }| {
                let lacks_sensor = is_attached
                    && !key.is_private
                    && in_subtree.is_none()
                    && sensor_of(key.text).is_some();
                let is_set_outside = || {
                    let files = files
                        .iter()
                        .filter(|(_, digest)| !(key.is_private && digest.is_scene));
                    let mut mentions = files
                        .filter_map(|(_, digest)| digest.mentions.get(key.text))
                        .flatten();
                    mentions.any(|mention| mention.may_write)
                };
                (in_subtree.is_some() || declared.contains(key.text))
                    && (key.is_private
                        || !(is_subtree || may_write_any || from_other_trees.contains(key.text)))
                    && (lacks_sensor || !with_defaults.contains(key))
                    && !written.contains(key)
                    && !is_set_outside()
            },
        );
        let source = Source::new(tree.path(), tree.text().to_owned());
        let warn = |Reading {
                        node,
                        key,
                        in_subtree,
                        ..
                    }| {
            let (name, sensor) = (key.text, sensor_of(key.text).filter(|_| !key.is_private));
            let problem = match in_subtree {
                Some(inner) if inner == name => {
                    format!("the subtree needs `{name}`, and nothing sets it")
                }
                Some(inner) => format!("the subtree needs `{inner}`, and nothing sets `{name}`"),
                None => format!("nothing sets `{name}`"),
            };
            let advice = match (sensor, in_subtree) {
                (Some(sensor), _) => format!("give the NPC a {}, or set it under Keys on its BehaviourTree or in a script", sensor.class),
                _ if key.is_private => "give it a default, or have a node write it".to_owned(),
                (_, Some(inner)) if inner == name => "give it a value on this node, or under Keys on the NPC's BehaviourTree".to_owned(),
                _ => "give it a default, or set it under Keys on the NPC's BehaviourTree or in a script".to_owned(),
            };
            let span = tree.nodes()[node].span;
            Finding {
                about: About::Node(node),
                diagnostic: source.diagnose(
                    Severity::Warning,
                    span,
                    format!("{problem}; {advice}"),
                ),
                undeclared: None,
            }
        };
        readings.into_iter().map(warn).collect()
    }

    /// What the project's other trees may set for `tree`: by sharing its board, or by choosing it at run time.
    fn keys_of_other_trees(&self, tree: &Document) -> BTreeSet<&str> {
        let mut keys = BTreeSet::new();
        for other in self.all_trees() {
            if other.path == tree.path || self.is_ready_made(&other.path) {
                continue;
            }
            let shared: BTreeSet<_> = other
                .keys()
                .iter()
                .filter(|key| !key.is_private)
                .map(|key| key.name)
                .collect();
            for node in other.enabled_nodes() {
                keys.extend(other.keys_written_by(node).intersection(&shared));
                let record = other
                    .record(node)
                    .ok()
                    .filter(|_| other.subtree_of(node).is_none());
                let passed = entries(record.and_then(|record| record.field("with")));
                keys.extend(passed.filter_map(|(_, name, _)| name.as_str()));
            }
        }
        keys
    }
}
