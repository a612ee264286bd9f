//! Beehave's trees, which are nodes in a scene.

mod blackboard;
mod branches;

use std::collections::HashMap;

use super::draft::shapes::{beside, composite};
use super::draft::{Draft, Node, Operand};
use super::godot::{Scene, Setting, Settings, Variant};
use super::job::{Job, SUFFIX, TaskScript};
use super::note::{Outcome, Place};
use super::scripts::{Peer, is_beehave_class};
use crate::edit::values::quote;

/// Imports each `BeehaveTree` in `scene`, or the scene itself if it is a branch.
pub(super) fn import(job: &mut Job<'_>, scene: &Scene, source: &str) -> Outcome<()> {
    let mut paths: HashMap<String, String> = HashMap::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        let mut settings = node.settings.clone();
        // It may have nothing to do with a tree, so a script that cannot be found stops nothing.
        let found = job
            .script(&mut settings)
            .map_err(|why| job.notes.insert(why));
        let Ok(Some(script)) = found else {
            continue;
        };
        let base = script.lineage.base.as_str();
        if base != "BeehaveTree" && !(index == 0 && is_beehave_class(base)) {
            continue;
        }
        let mut converter = Converter {
            job,
            scene,
            draft: Draft::with_nullable_keys(),
            agent: None,
        };
        let root = match base {
            "BeehaveTree" => converter.tree(index, &script, settings)?,
            _ => Some(converter.node(index)?),
        };
        let Some(root) = root else {
            continue;
        };
        let text = Job::text(&Place::new(source, 1), "", &converter.draft, root)?;
        if !paths.contains_key(&text) {
            let owner = node.parent.filter(|_| !paths.is_empty());
            let path = job.claim(
                source,
                owner.map_or("", |owner| &scene.nodes[owner].name),
                SUFFIX,
            );
            job.add_tree(path.clone(), text.clone())?;
            paths.insert(text.clone(), path);
        }
        if base == "BeehaveTree" {
            job.note(&node.place, format!("replace this node, and those under it, by a BehaviourTree whose Behaviour is {}", paths[&text]));
        }
    }
    Ok(())
}

/// A node of Beehave's that is being converted.
struct Task<'a> {
    class: &'a str,
    place: &'a Place,
    settings: Settings,
    children: Vec<Node>,
    /// The children's names in the scene.
    names: Vec<&'a str>,
}

/// Makes one tree file.
struct Converter<'a, 'p> {
    job: &'a mut Job<'p>,
    scene: &'a Scene,
    draft: Draft,
    /// Its actor, if that is in the scene.
    agent: Option<usize>,
}

impl Converter<'_, '_> {
    /// The root of the `BeehaveTree` at `index`, if it has one.
    fn tree(
        &mut self,
        index: usize,
        script: &TaskScript,
        mut settings: Settings,
    ) -> Outcome<Option<Node>> {
        let (scene, tree) = (self.scene, &self.scene.nodes[index]);
        self.job.drop_script(script, "BeehaveTree");
        self.agent = tree.parent;
        for setting in ["actor_node_path", "actor"]
            .map(|name| settings.take(name))
            .iter()
            .flatten()
        {
            let path = setting.text()?;
            if !matches!(path.as_str(), "" | "..") {
                self.agent = scene.find(index, &path);
                self.job
                    .note(&setting.place(), "give the BehaviourTree this Agent");
            }
        }
        if let Some(board) = settings.take("blackboard") {
            self.declare_board(&board, scene.find(index, &board.text()?));
        }
        for (name, usual, advice) in [
            (
                "tick_rate",
                Variant::Int(1),
                "give the BehaviourTree a Tick Interval of this many physics frames, in seconds",
            ),
            (
                "enabled",
                Variant::Bool(true),
                "turn the BehaviourTree's Active off",
            ),
            (
                "process_thread",
                Variant::Int(1),
                "trees tick on physics frames; to step them yourself, see `BehaviourServer.manual`",
            ),
        ] {
            if let Some(setting) = settings.take(name).filter(|setting| setting.value != usual) {
                self.job.note(&setting.place(), advice);
            }
        }
        settings.take("custom_monitor");
        self.job.leave_out(&mut settings);
        self.list_connections(index);
        let mut roots = self.children(index)?.0;
        if roots.is_empty() {
            self.job.note(&tree.place, "this BeehaveTree has no nodes in the scene; a tree that a script builds cannot be imported");
            return Ok(None);
        }
        if roots.len() > 1 {
            self.job.note(
                &tree.place,
                "a tree has one root, so those after the first are disabled",
            );
        }
        Ok(Some(beside(roots.remove(0), roots)))
    }

    /// Beehave's nodes under the one at `index`, and their indices.
    fn children(&mut self, index: usize) -> Outcome<(Vec<Node>, Vec<usize>)> {
        let (scene, mut found) = (self.scene, (Vec::new(), Vec::new()));
        for &child in &scene.nodes[index].children {
            let node = &scene.nodes[child];
            if let Some(problem) = &node.problem {
                return Err(problem.clone());
            }
            let script = self.job.script(&mut node.settings.clone())?;
            let is_task = |base: &str| {
                base.is_empty() || base.starts_with("Behaviour") || is_beehave_class(base)
            };
            if script.is_some_and(|script| is_task(&script.lineage.base)) {
                found.0.push(self.node(child)?);
                found.1.push(child);
            } else {
                self.job.note(
                    &node.place,
                    format!(
                        "`{}` is not one of Beehave's nodes; move it under the agent",
                        node.name
                    ),
                );
            }
        }
        Ok(found)
    }

    fn node(&mut self, index: usize) -> Outcome<Node> {
        let (scene, source) = (self.scene, &self.scene.nodes[index]);
        let mut settings = source.settings.clone();
        let Some(script) = self.job.script(&mut settings)? else {
            return Ok(self.job.failure(&source.place, "this node has no script"));
        };
        self.job.enter(&source.place)?;
        let (children, places) = self.children(index)?;
        self.job.leave();
        self.list_connections(index);
        let comment = settings.text("editor_description")?;
        let names = places
            .iter()
            .map(|child| scene.nodes[*child].name.as_str())
            .collect();
        let class = script.lineage.base.as_str();
        let mut task = Task {
            class,
            place: &source.place,
            settings,
            children,
            names,
        };
        let mut built_in = None;
        if !script.lineage.has_tick() {
            for convert in [Self::composite, Self::decorator, Self::leaf] {
                if built_in.is_none() {
                    built_in = convert(self, &mut task)?;
                }
            }
        }
        let node = match built_in {
            Some(node) => {
                self.job.drop_script(&script, class);
                node
            }
            None if script.lineage.scripts.is_empty() && !class.is_empty() => Node::new("Succeed"),
            None => self.scripted(&mut task, &script, index)?,
        };
        self.job.leave_out(&mut task.settings);
        if !task.children.is_empty() {
            self.job.note(
                task.place,
                "Beehave never ran some of this node's children, so they are disabled",
            );
        }
        let is_own_name = !is_beehave_class(
            source
                .name
                .trim_end_matches(|last: char| last.is_ascii_digit()),
        );
        let mut node = beside(
            node.named(if is_own_name { &source.name } else { "" }),
            task.children,
        );
        node.comments.insert(0, comment);
        Ok(node)
    }

    fn scripted(
        &mut self,
        task: &mut Task<'_>,
        script: &TaskScript,
        index: usize,
    ) -> Outcome<Node> {
        let kind = match (task.class, task.children.len()) {
            ("BehaviourCondition", _) => "Condition",
            (class, _) if class.contains("Condition") && script.lineage.only_answers() => {
                "Condition"
            }
            (class, count) if count == 0 || class.contains("Leaf") || class.contains("Action") => {
                "Action"
            }
            (class, count)
                if class.contains("Composite") || (count > 1 && !class.contains("Decorator")) =>
            {
                "Composite"
            }
            _ => "Decorator",
        };
        let mut properties = Vec::new();
        for setting in task.settings.rest() {
            match setting.name.starts_with("metadata/") || setting.name.starts_with("process_") {
                true => self.job.note(
                    &setting.place(),
                    format!(
                        "`{}` was left out, as a script node is not a `Node`",
                        setting.name
                    ),
                ),
                false => properties.push((setting.name.clone(), self.property(&setting, index))),
            }
        }
        let node = self
            .job
            .script_node(script, Peer::Beehave, kind)?
            .map("properties", &properties);
        Ok(match kind {
            "Decorator" => node.child(task.children.remove(0)),
            "Composite" => composite(node, std::mem::take(&mut task.children), "Fail"),
            _ => node,
        })
    }

    /// The RON for an exported variable of the node at `index`.
    fn property(&mut self, setting: &Setting, index: usize) -> String {
        let value = self.job.value(setting).map(&mut |part| match part {
            Variant::NodePath(path) if !path.is_empty() => {
                self.job.note(&setting.place(), format!(
                    "`{}` is now a path from the agent. If the variable holds a node, declare it without `@export`",
                    setting.name
                ));
                Variant::NodePath(self.path_from_agent(index, &path))
            }
            other => other,
        });
        match value {
            Variant::File(path) => quote(&path),
            other => self.draft.parameter(&Operand::Value(other)),
        }
    }

    /// What is `path` from the node at `index`.
    fn path_from_agent(&self, index: usize, path: &str) -> String {
        if path.starts_with(['/', '%']) {
            return path.to_owned();
        }
        let mut target = self.scene.path_to(index);
        // An agent that is not in the scene is the parent of its root.
        let agent = self
            .agent
            .map_or(Vec::new(), |agent| self.scene.path_to(agent));
        for name in path.split('/') {
            match name {
                "." => {}
                ".." if target.last().is_some_and(|last| *last != "..") => drop(target.pop()),
                _ => target.push(name),
            }
        }
        let shared = agent
            .iter()
            .zip(&target)
            .take_while(|(one, other)| one == other)
            .count();
        let names = [&vec![".."; agent.len() - shared], &target[shared..]].concat();
        if names.is_empty() {
            ".".to_owned()
        } else {
            names.join("/")
        }
    }

    fn list_connections(&mut self, index: usize) {
        for place in &self.scene.nodes[index].connections {
            self.job.note(place, "this connection's node is now part of a tree file; use `SendSignal` or `WaitForSignal`, or connect it in `_setup`");
        }
    }
}
