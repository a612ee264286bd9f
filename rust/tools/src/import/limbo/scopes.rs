//! Subtrees and new scopes. In LimboAI each has a blackboard of its own, which reads through to its
//! caller's. Here, the caller gives each of those variables a private key.

use std::collections::HashMap;

use super::plan::Variable;
use super::{Converter, Task, identity};
use crate::import::draft::literal::var;
use crate::import::draft::shapes::beside;
use crate::import::draft::{Key, Node};
use crate::import::godot::Object;
use crate::import::job::{Job, SUFFIX, split};
use crate::import::note::Outcome;

/// What a caller needs to know of a tree that has been converted.
#[derive(Clone)]
pub(super) struct Interface {
    path: String,
    /// Its `blackboard` keys, each with whether it belongs to its own scope.
    keys: Vec<(Key, bool)>,
}

impl Converter<'_, '_> {
    pub(super) fn finish(self, description: &str, root: Node) -> Outcome<(String, Interface)> {
        let text = Job::text(&self.source, description, &self.draft, root)?;
        let shared = self.draft.keys.into_iter().filter(|key| !key.is_private);
        let with_scope = |key: Key| {
            let is_own = key.starts_written || self.planned.contains(&key.name);
            (key, is_own)
        };
        Ok((
            text,
            Interface {
                path: self.path,
                keys: shared.map(with_scope).collect(),
            },
        ))
    }

    pub(super) fn subtree(&mut self, task: &mut Task) -> Outcome<Node> {
        let plan = self.plan(task.settings.take("blackboard_plan"))?;
        let Some(setting) = task.settings.take("subtree") else {
            return Ok(self.job.failure(&task.place, "no subtree is assigned"));
        };
        let tree = self.job.project.object(&setting)?;
        let id = identity(&tree);
        if let Some(first) = self.trees.open.iter().position(|open| *open == id) {
            let cycle: Vec<_> = self.trees.open[first..]
                .iter()
                .chain([&id])
                .map(|(path, _)| path.as_str())
                .collect();
            return Err(setting.place().note(format!(
                "these subtrees form a cycle: {}; remove one of the links",
                cycle.join(" -> ")
            )));
        }
        if !self.trees.done.contains_key(&id) {
            let path = self
                .job
                .claim(&id.0, if tree.is_main() { "" } else { "subtree" }, SUFFIX);
            let text = self.trees.convert(self.job, &tree, &path)?;
            self.job.add(path, text, true)?;
        }
        let interface = self.trees.done[&id].clone();
        Ok(self.call(task, &interface, plan))
    }

    /// Scripts name their keys themselves, so only a file of its own can give them others.
    pub(super) fn new_scope(&mut self, task: &mut Task, object: &Object) -> Outcome<Node> {
        let plan = task.settings.take("blackboard_plan");
        let mut mappings = self.plan(plan.clone())?;
        mappings.retain(|variable| variable.mapping.is_some());
        let path = self.job.claim(object.file.path(), "scope", SUFFIX);
        let mut inner = Converter::new(self.job, self.trees, object, &path, plan)?;
        let (children, mut comments) = inner.tasks(&task.settings.list("children")?)?;
        task.children = children.into_iter().map(|(node, _)| node).collect();
        let root = inner.decorate(task, |_, _, child| Ok(child))?;
        let mut root = beside(root, std::mem::take(&mut task.children));
        root.comments.append(&mut comments);
        let (text, interface) = inner.finish("", root)?;
        self.job.add(path, text, true)?;
        Ok(self.call(task, &interface, mappings))
    }

    /// The `Subtree` node for `callee`, with what `plan` changes in the callee's own.
    fn call(&mut self, task: &Task, callee: &Interface, plan: Vec<Variable>) -> Node {
        let plan: HashMap<_, _> = plan
            .iter()
            .map(|variable| (&variable.name, variable))
            .collect();
        let (folder, stem) = split(&callee.path);
        let mut with = Vec::new();
        for (key, is_own) in &callee.keys {
            let changed = plan.get(&key.name);
            if let Some(outer) = changed.and_then(|variable| variable.mapping.as_ref()) {
                let held = self.draft.key(outer);
                held.is_written |= key.is_written;
                if held.value_type != key.value_type && key.value_type != "Any" {
                    held.value_type = "Any";
                }
                with.push((&key.name, var(outer)));
            } else if *is_own && !changed.is_some_and(|variable| self.list_binding(variable)) {
                let own = self.draft.private(
                    &format!("{} of {stem}", key.name),
                    key.value_type,
                    key.default.clone(),
                );
                if let Some(variable) = changed.filter(|variable| variable.value.is_some()) {
                    self.draft.key(&own).default = None;
                    self.start(&own, variable);
                }
                with.push((&key.name, var(&own)));
            } else if key.is_written {
                self.job.note(&task.place, format!(
                    "the subtree reads `{}` and then writes it, which now changes the caller's key too; if it should not, map it in `with`",
                    key.name
                ));
            }
        }
        let is_beside = folder == split(&self.path).0;
        let path = if is_beside {
            &callee.path[folder.len()..]
        } else {
            &callee.path
        };
        Node::new("Subtree").text("tree", path).map("with", &with)
    }
}
