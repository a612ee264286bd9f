//! LimboAI's `BehaviorTree` resources.

mod animation;
mod branches;
mod leaves;
mod plan;
mod scopes;
mod users;

use std::collections::{HashMap, HashSet};

use scopes::Interface;

use super::draft::literal::literal;
use super::draft::shapes::{beside, composite};
use super::draft::{Draft, Node, Operand};
use super::godot::{Object, Scene, Setting, Settings, Variant};
use super::job::{Job, SUFFIX, TaskScript};
use super::note::{Outcome, Place};
use super::scripts::Peer;
use crate::edit::values::quote;

/// The trees of one import, by their files and their offsets in those.
#[derive(Default)]
pub(super) struct Trees {
    done: HashMap<(String, usize), Interface>,
    /// Those being converted, outermost first.
    open: Vec<(String, usize)>,
}

impl Trees {
    /// Imports `tree`, which is the `part` of its file that has this name, or the whole.
    pub fn import(&mut self, job: &mut Job<'_>, tree: &Object, part: &str) -> Outcome<()> {
        if !self.done.contains_key(&identity(tree)) {
            let path = job.claim(tree.file.path(), part, SUFFIX);
            let text = self.convert(job, tree, &path)?;
            users::list(job, tree, &path);
            job.add_tree(path, text)?;
        }
        Ok(())
    }

    /// Imports the tree of each `BTPlayer` and `BTState`.
    pub fn import_players(&mut self, job: &mut Job<'_>, scene: &Scene) -> Outcome<()> {
        for node in &scene.nodes {
            if node.class == "LimboHSM" {
                job.note(&node.place, "a `LimboHSM`'s transitions are in scripts, so write it as a `StateMachine` yourself; docs/migrating.md shows how");
            }
            let is_player = matches!(node.class.as_str(), "BTPlayer" | "BTState");
            if let Some(setting) = is_player
                .then(|| node.settings.clone().take("behavior_tree"))
                .flatten()
            {
                let tree = job.project.object(&setting)?;
                let is_named = !tree.is_main() && !job.trees.is_empty();
                self.import(job, &tree, if is_named { &node.name } else { "" })?;
            }
        }
        Ok(())
    }

    /// The text for `tree`, which will be at `path`.
    fn convert(&mut self, job: &mut Job<'_>, tree: &Object, path: &str) -> Outcome<String> {
        let mut settings = Settings::of(tree);
        if tree.class() != "BehaviorTree" {
            return Err(tree.file.place(0).note(format!(
                "this is a {}, not a BehaviorTree; name a LimboAI tree or a Beehave scene",
                tree.class()
            )));
        }
        self.open.push(identity(tree));
        let mut converter =
            Converter::new(job, self, tree, path, settings.take("blackboard_plan"))?;
        let root = match settings.take("root_task") {
            Some(root) => converter.tasks(&[root])?.0.pop(),
            None => None,
        };
        let root = root.map_or_else(
            || converter.job.failure(&tree.place(), "the tree has no task"),
            |(root, _)| root,
        );
        let description = settings.text("description")?;
        converter.job.leave_out(&mut settings);
        let (text, interface) = converter.finish(&description, root)?;
        self.open.pop();
        self.done.insert(identity(tree), interface);
        Ok(text)
    }
}

fn identity(object: &Object) -> (String, usize) {
    (object.file.path().to_owned(), object.section().offset)
}

/// A task that is being converted.
struct Task {
    class: String,
    place: Place,
    settings: Settings,
    children: Vec<Node>,
    /// Of each child, under a `BTProbabilitySelector`.
    weights: Vec<f64>,
}

type Weighted = (Node, f64);

/// Makes one tree file.
struct Converter<'a, 'p> {
    job: &'a mut Job<'p>,
    trees: &'a mut Trees,
    draft: Draft,
    source: Place,
    path: String,
    /// The keys that its plan declares, and does not bind.
    planned: HashSet<String>,
    /// The keys that a `BTCooldown` keeps its state in.
    cooldowns: HashSet<String>,
}

impl<'a, 'p> Converter<'a, 'p> {
    fn new(
        job: &'a mut Job<'p>,
        trees: &'a mut Trees,
        owner: &Object,
        path: &str,
        plan: Option<Setting>,
    ) -> Outcome<Self> {
        let mut converter = Self {
            job,
            trees,
            draft: Draft::default(),
            source: owner.place(),
            path: path.to_owned(),
            planned: HashSet::new(),
            cooldowns: HashSet::new(),
        };
        converter.declare_cooldowns(owner)?;
        converter.declare_plan(plan)?;
        Ok(converter)
    }

    /// Each task with its weight, and the comments after the last.
    fn tasks(&mut self, settings: &[Setting]) -> Outcome<(Vec<Weighted>, Vec<String>)> {
        let (mut nodes, mut comments) = (Vec::new(), Vec::new());
        for setting in settings
            .iter()
            .filter(|setting| setting.value != Variant::Null)
        {
            let object = self.job.project.object(setting)?;
            let mut settings = Settings::of(&object);
            let weight = settings.number("metadata/_weight_", 1.0)?;
            self.job.enter(&object.place())?;
            if object.class() == "BTComment" {
                comments.push(settings.text("custom_name")?);
                let (inner, mut more) = self.tasks(&settings.list("children")?)?;
                comments.append(&mut more);
                nodes.extend(
                    inner
                        .into_iter()
                        .map(|(node, weight)| (node.disabled(), weight)),
                );
            } else {
                let mut node = self.task(&object, settings)?;
                node.comments.splice(..0, comments.drain(..));
                nodes.push((node, weight));
            }
            self.job.leave();
        }
        Ok((nodes, comments))
    }

    fn task(&mut self, object: &Object, mut settings: Settings) -> Outcome<Node> {
        let (name, is_enabled) = (
            settings.text("custom_name")?,
            settings.flag("_enabled", true)?,
        );
        let script = self.job.script(&mut settings)?;
        let children = match object.class() {
            "BTNewScope" => Vec::new(),
            _ => settings.list("children")?,
        };
        let (children, mut comments) = self.tasks(&children)?;
        let (children, weights) = children.into_iter().unzip();
        let mut task = Task {
            class: object.class().to_owned(),
            place: object.place(),
            settings,
            children,
            weights,
        };
        let is_base = [
            "BTTask",
            "BTAction",
            "BTCondition",
            "BTDecorator",
            "BTComposite",
        ]
        .contains(&object.class());
        let node = match &script {
            Some(script) if is_base || script.lineage.has_tick() => {
                self.scripted(&mut task, script)?
            }
            _ => {
                script.inspect(|script| self.job.drop_script(script, object.class()));
                self.built_in(&mut task, object)?
            }
        };
        self.job.leave_out(&mut task.settings);
        if !task.children.iter().all(Node::is_left_out) {
            self.job.note(
                &task.place,
                "LimboAI never ran some of this task's children, so they are disabled",
            );
        }
        let mut node = beside(node.named(&name), task.children);
        node.comments.append(&mut comments);
        node.is_disabled = !is_enabled;
        Ok(node)
    }

    fn built_in(&mut self, task: &mut Task, object: &Object) -> Outcome<Node> {
        let kinds = [
            Self::composite,
            Self::decorator,
            Self::leaf,
            Self::animation,
        ];
        match task.class.as_str() {
            "BTSubtree" => return self.subtree(task),
            "BTNewScope" => return self.new_scope(task, object),
            _ => {}
        }
        for convert in kinds {
            if let Some(node) = convert(self, task)? {
                return Ok(node);
            }
        }
        Ok(self.job.failure(
            &task.place,
            &format!(
                "`{}` is not one of LimboAI's own tasks, and has no script",
                task.class
            ),
        ))
    }

    fn scripted(&mut self, task: &mut Task, script: &TaskScript) -> Outcome<Node> {
        let enabled = task
            .children
            .iter()
            .filter(|child| !child.is_left_out())
            .count();
        let kind = match (script.lineage.base.as_str(), task.class.as_str()) {
            ("BehaviourAction", _) => "Action",
            ("BehaviourCondition", _) => "Condition",
            (_, "BTCondition") if script.lineage.only_answers() => "Condition",
            (_, "BTAction" | "BTCondition") => "Action",
            _ if enabled == 0 && !matches!(task.class.as_str(), "BTComposite" | "BTDecorator") => {
                "Action"
            }
            (_, class) if class == "BTDecorator" || (class != "BTComposite" && enabled == 1) => {
                "Decorator"
            }
            _ => "Composite",
        };
        let mut properties = Vec::new();
        for setting in task.settings.rest() {
            match setting.name.starts_with("metadata/") {
                true => self.job.note(
                    &setting.place(),
                    format!(
                        "`{}` was left out; make it an exported variable",
                        setting.name
                    ),
                ),
                false => properties.push((setting.name.clone(), self.property(&setting, script)?)),
            }
        }
        let node = self
            .job
            .script_node(script, Peer::LimboAi, kind)?
            .map("properties", &properties);
        Ok(match kind {
            "Decorator" => self.decorate(task, |_, _, child| Ok(node.child(child)))?,
            "Composite" => composite(node, std::mem::take(&mut task.children), "Fail"),
            _ => node,
        })
    }

    /// The RON for one of a script's exported variables.
    fn property(&mut self, setting: &Setting, script: &TaskScript) -> Outcome<String> {
        let is_parameter = setting
            .file
            .find(&setting.value)
            .is_some_and(|object| object.class().starts_with("BB"));
        let operand = if is_parameter {
            let (name, path) = (&setting.name, &script.path);
            self.job.note(&setting.place(), format!(
                "in {path}, give `{name}` the type of its value in place of a `BBParam`, and drop `.get_value(...)`: the tree reads the key for it"
            ));
            self.operand(setting)?
        } else {
            Operand::Value(self.job.value(setting))
        };
        Ok(match &operand {
            Operand::Value(Variant::File(path)) => quote(path),
            _ => self.draft.parameter(&operand),
        })
    }

    /// What the `BBParam` in `setting` stands for.
    fn operand(&mut self, setting: &Setting) -> Outcome<Operand> {
        let object = self.job.project.object(setting)?;
        let mut settings = Settings::of(&object);
        if settings.choice("value_source", &[false, true])? {
            return Ok(Operand::Key(settings.text("variable")?));
        }
        Ok(Operand::Value(match settings.take("saved_value") {
            Some(saved) => self.job.value(&saved),
            None => plan::default_of(object.class(), settings.whole("type", 0)?),
        }))
    }

    /// `node`, acting on the node that the `BBNode` in `setting` names.
    fn on_node(&mut self, node: Node, setting: &Setting) -> Outcome<Node> {
        Ok(match self.operand(setting)? {
            Operand::Value(Variant::NodePath(path)) if path == "." => node,
            Operand::Value(path) => node.with("node", literal(&path).unwrap_or(quote(""))),
            key => node.with("node", self.draft.parameter(&key)),
        })
    }
}
