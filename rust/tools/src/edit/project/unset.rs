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

impl Name<'_> {
    /// The class that writes a key of this name by default.
    fn sensor(self) -> Option<&'static str> {
        let sensor = SENSOR_KEYS.iter().find(|sensor| sensor.name == self.text);
        sensor
            .filter(|_| !self.is_private)
            .map(|sensor| sensor.class)
    }
}

struct Reading<'a> {
    node: usize,
    key: Name<'a>,
    /// Whether the node cannot work while it is unset.
    is_vital: bool,
    /// What the node's subtree calls it, if that is what reads it.
    in_subtree: Option<&'a str>,
}

impl Reading<'_> {
    fn complaint(&self) -> String {
        let (name, in_scene) = (self.key.text, "under Keys on the NPC's BehaviourTree");
        let problem = match self.in_subtree {
            Some(inner) if inner == name => {
                format!("the subtree needs `{name}`, and nothing sets it")
            }
            Some(inner) => format!("the subtree needs `{inner}`, and nothing sets `{name}`"),
            None => format!("nothing sets `{name}`"),
        };
        let advice = match self.key.sensor() {
            Some(class) => format!("add a {class}, or set it in a script or {in_scene}"),
            None if self.key.is_private => "give it a default, or have a node write it".to_owned(),
            None if self.in_subtree == Some(name) => format!("set it on this node, or {in_scene}"),
            None => format!("give it a default, or set it in a script or {in_scene}"),
        };
        format!("{problem}; {advice}")
    }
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
        let declared: BTreeSet<_> = tree.keys().iter().map(|key| key.name).collect();
        // An undeclared key is an error already.
        readings.retain(|read| read.in_subtree.is_some() || declared.contains(read.key.text));
        readings.retain(|read| !written.contains(&read.key));
        if readings.is_empty() {
            return Vec::new();
        }
        let users = self.users_of(tree.path());
        // A subtree's warnings are for the trees that run it.
        let is_open = may_write_any || users.len() > 1 || self.is_ready_made(tree.path());
        let (files, is_attached) = self.surroundings(&users);
        let from_other_trees = self.keys_of_other_trees(tree);
        let is_set_outside = |Name { text, is_private }| {
            let files = files
                .iter()
                .filter(|(_, file)| !(is_private && file.is_scene));
            let mut mentions = files
                .filter_map(|(_, file)| file.mentions.get(text))
                .flatten();
            !is_private && (is_open || from_other_trees.contains(text))
                || mentions.any(|mention| mention.may_write)
        };
        readings.retain(|read| {
            let needs_sensor =
                is_attached && read.in_subtree.is_none() && read.key.sensor().is_some();
            (needs_sensor || !with_defaults.contains(&read.key)) && !is_set_outside(read.key)
        });
        let source = Source::new(tree.path(), tree.text().to_owned());
        let warn = |read: Reading| Finding {
            about: About::Node(read.node),
            diagnostic: source.diagnose(
                Severity::Warning,
                tree.nodes()[read.node].span,
                read.complaint(),
            ),
            undeclared: None,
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
