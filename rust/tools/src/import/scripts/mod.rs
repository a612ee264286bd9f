//! Users' scripts: what they extend, and what must change in them.

mod changes;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

pub(super) use changes::{Peer, changes, uses_of_old_classes};

use super::godot::{Project, Variant};
use super::note::{Outcome, Place};

/// Beehave's classes, and their files under its `nodes` folder, which may have been removed already.
const BEEHAVE: [(&str, &str); 29] = [
    ("BeehaveTree", "beehave_tree"),
    ("BeehaveNode", "beehave_node"),
    ("Composite", "composites/composite"),
    ("RandomizedComposite", "composites/randomized_composite"),
    ("SelectorComposite", "composites/selector"),
    ("SelectorRandomComposite", "composites/selector_random"),
    ("SelectorReactiveComposite", "composites/selector_reactive"),
    ("SequenceComposite", "composites/sequence"),
    ("SequenceRandomComposite", "composites/sequence_random"),
    ("SequenceReactiveComposite", "composites/sequence_reactive"),
    ("SequenceStarComposite", "composites/sequence_star"),
    ("SimpleParallelComposite", "composites/simple_parallel"),
    ("Decorator", "decorators/decorator"),
    ("AlwaysFailDecorator", "decorators/failer"),
    ("AlwaysSucceedDecorator", "decorators/succeeder"),
    ("CooldownDecorator", "decorators/cooldown"),
    ("DelayDecorator", "decorators/delayer"),
    ("InverterDecorator", "decorators/inverter"),
    ("LimiterDecorator", "decorators/limiter"),
    ("RepeaterDecorator", "decorators/repeater"),
    ("TimeLimiterDecorator", "decorators/time_limiter"),
    ("UntilFailDecorator", "decorators/until_fail"),
    ("Leaf", "leaves/leaf"),
    ("ActionLeaf", "leaves/action"),
    ("ConditionLeaf", "leaves/condition"),
    ("BlackboardCompareCondition", "leaves/blackboard_compare"),
    ("BlackboardEraseAction", "leaves/blackboard_erase"),
    ("BlackboardHasCondition", "leaves/blackboard_has"),
    ("BlackboardSetAction", "leaves/blackboard_set"),
];

pub(super) fn is_beehave_class(name: &str) -> bool {
    BEEHAVE.iter().any(|(class, _)| *class == name)
}

pub(super) struct Script {
    pub path: String,
    text: String,
}

impl Script {
    /// Each line's number, and its code without the comment.
    fn lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let mark = if self.is_csharp() { "//" } else { "#" };
        let lines = self
            .text
            .lines()
            .map(move |line| line.split(mark).next().unwrap_or_default());
        (1..).zip(lines)
    }

    fn is_csharp(&self) -> bool {
        self.path.ends_with(".cs")
    }

    /// What follows `keyword` at the top level, and its line.
    fn after(&self, keyword: &str) -> Option<(usize, &str)> {
        let is_top = |line: &str| !line.starts_with([' ', '\t']) && !line.starts_with("class ");
        let mut lines = self
            .lines()
            .filter(|(_, line)| self.is_csharp() || is_top(line));
        lines.find_map(|(number, line)| {
            Some((
                number,
                line[find_word(line, keyword)? + keyword.len()..].trim(),
            ))
        })
    }

    fn class_name(&self) -> Option<&str> {
        let keyword = if self.is_csharp() {
            "class"
        } else {
            "class_name"
        };
        self.after(keyword).map(|(_, rest)| first_word(rest))
    }

    /// The rest of the line that says what it extends.
    fn parent(&self) -> Option<(usize, &str)> {
        if !self.is_csharp() {
            return self.after("extends");
        }
        let (line, rest) = self.after("class")?;
        Some((line, rest.split_once(':')?.1.trim()))
    }

    fn has_word(&self, word: &str) -> bool {
        self.lines()
            .any(|(_, line)| find_word(line, word).is_some())
    }
}

/// A user's script, those of theirs that it extends, and the class under them all.
#[derive(Default)]
pub(super) struct Lineage {
    pub scripts: Vec<Rc<Script>>,
    /// Empty if one of them cannot be read.
    pub base: String,
}

impl Lineage {
    fn has_any(&self, words: &[&str]) -> bool {
        self.scripts
            .iter()
            .any(|script| words.iter().any(|word| script.has_word(word)))
    }

    pub fn has_tick(&self) -> bool {
        self.has_any(&["func _tick", "func tick", "_Tick"])
    }

    /// Whether it only answers, as Prowl's conditions must.
    pub fn only_answers(&self) -> bool {
        !self.has_any(&[
            "RUNNING",
            "await",
            "func _enter",
            "func _exit",
            "func before_run",
            "func after_run",
            "set_var",
            "erase_var",
            "set_value",
            "erase_value",
        ])
    }
}

#[derive(Default)]
pub(super) struct Scripts {
    lineages: RefCell<HashMap<String, Rc<Lineage>>>,
    /// The path of each global class.
    classes: OnceCell<HashMap<String, String>>,
}

impl Scripts {
    /// Of the script at `path`. One that is built into a scene or a resource brings its `text`.
    pub fn lineage(
        &self,
        project: &Project<'_>,
        path: &str,
        text: Option<String>,
    ) -> Outcome<Rc<Lineage>> {
        if let Some(known) = self.lineages.borrow().get(path) {
            return Ok(known.clone());
        }
        let mut lineage = Lineage::default();
        lineage.base = self.follow(project, path.to_owned(), text, &mut lineage.scripts)?;
        let lineage = Rc::new(lineage);
        self.lineages
            .borrow_mut()
            .insert(path.to_owned(), lineage.clone());
        Ok(lineage)
    }

    fn follow(
        &self,
        project: &Project<'_>,
        mut path: String,
        mut text: Option<String>,
        scripts: &mut Vec<Rc<Script>>,
    ) -> Outcome<String> {
        loop {
            let Some(text) = text.take().or_else(|| project.text(&path)) else {
                let is_its_file =
                    |(_, file): &&(&str, &str)| path.ends_with(&format!("/nodes/{file}.gd"));
                return Ok(BEEHAVE
                    .iter()
                    .find(is_its_file)
                    .map_or("", |(class, _)| class)
                    .to_owned());
            };
            let script = Rc::new(Script { path, text });
            if let Some(class) = script.class_name().filter(|class| is_beehave_class(class)) {
                return Ok(class.to_owned());
            }
            let (line, parent) = script.parent().unwrap_or((1, "RefCounted"));
            if scripts.iter().any(|known| known.path == script.path) {
                return Err(Place::new(&script.path, line)
                    .note("this script extends itself, through others; end the cycle"));
            }
            scripts.push(script.clone());
            let parent_path = match Variant::parse(&parent.replace('\'', "\"")) {
                Some((Variant::String(written), _)) => {
                    project.path_of(&script.path, None, Some(&written))
                }
                _ => self.class(project, first_word(parent)),
            };
            match parent_path {
                Some(parent) => path = parent,
                None => return Ok(first_word(parent).to_owned()),
            }
        }
    }

    fn class(&self, project: &Project<'_>, name: &str) -> Option<String> {
        let entry = |script: Script| Some((script.class_name()?.to_owned(), script.path));
        let classes = self
            .classes
            .get_or_init(|| all_scripts(project).filter_map(entry).collect());
        classes.get(name).cloned()
    }
}

fn all_scripts<'a>(project: &'a Project<'_>) -> impl Iterator<Item = Script> + 'a {
    let paths = project
        .paths
        .iter()
        .filter(|path| path.ends_with(".gd") || path.ends_with(".cs"));
    paths.filter_map(|path| {
        Some(Script {
            text: project.text(path)?,
            path: path.clone(),
        })
    })
}

fn is_word_part(next: char) -> bool {
    next.is_alphanumeric() || next == '_'
}

fn first_word(text: &str) -> &str {
    text.split(|next| !is_word_part(next))
        .next()
        .unwrap_or_default()
}

/// Where `word` stands in `line`, not as a part of a longer one.
fn find_word(line: &str, word: &str) -> Option<usize> {
    let joins = |at: usize| {
        (word.starts_with(is_word_part) && line[..at].ends_with(is_word_part))
            || (word.ends_with(is_word_part) && line[at + word.len()..].starts_with(is_word_part))
    };
    line.match_indices(word)
        .map(|(at, _)| at)
        .find(|at| !joins(*at))
}
