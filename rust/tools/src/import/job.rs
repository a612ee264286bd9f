//! What one import has made so far, and what both peers' trees need of it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use prowl_tree::compile::{MAX_DEPTH, MAX_NODES};

use super::draft::{Draft, Node};
use super::godot::{Project, Setting, Settings, Variant};
use super::note::{Note, Outcome, Place};
use super::scripts::{Lineage, Peer, Scripts, changes};
use crate::format::format;

pub const SUFFIX: &str = ".bt.ron";

/// A file to write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewFile {
    /// There is no file there yet.
    pub path: String,
    /// All of it.
    pub text: String,
}

/// The script of a task.
pub struct TaskScript {
    pub path: String,
    pub lineage: Rc<Lineage>,
    /// The text of one that is built into its scene or resource.
    text: Option<String>,
    place: Place,
}

pub struct Job<'a> {
    pub project: Project<'a>,
    pub notes: BTreeSet<Note>,
    pub files: Vec<NewFile>,
    /// The trees that are not subtrees.
    pub trees: Vec<String>,
    /// What the user named the first tree. The other files go beside it.
    output: Option<&'a str>,
    scripts: Scripts,
    /// In lower case, as some disks ignore it.
    claimed: HashSet<String>,
    /// How many paths have been made from each stem.
    namesakes: HashMap<String, usize>,
    /// The file for each built-in script, by its place.
    extracted: HashMap<(String, usize), String>,
    /// The scripts whose changes are listed, each with its kind of node.
    listed: HashSet<(String, &'static str)>,
    tasks: usize,
    depth: usize,
}

/// A file's folder, with its slash, and its name without any extension.
pub fn split(path: &str) -> (&str, &str) {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    (folder, stem.trim_end_matches(".bt"))
}

impl<'a> Job<'a> {
    pub fn new(project: Project<'a>, output: Option<&'a str>) -> Self {
        Self {
            project,
            notes: BTreeSet::new(),
            files: Vec::new(),
            trees: Vec::new(),
            output,
            scripts: Scripts::default(),
            claimed: HashSet::new(),
            namesakes: HashMap::new(),
            extracted: HashMap::new(),
            listed: HashSet::new(),
            tasks: 0,
            depth: 0,
        }
    }

    pub fn note(&mut self, place: &Place, message: impl AsRef<str>) {
        self.notes.insert(place.note(message));
    }

    /// Counts a task, whose children follow until `leave`.
    pub fn enter(&mut self, place: &Place) -> Outcome<()> {
        (self.tasks, self.depth) = (self.tasks + 1, self.depth + 1);
        if self.depth > MAX_DEPTH {
            return Err(place.note(format!(
                "the tree holds itself, or is deeper than the limit of {MAX_DEPTH} nodes"
            )));
        }
        if self.tasks > MAX_NODES {
            return Err(place.note(format!(
                "the tree is larger than the limit of {MAX_NODES} nodes; split it up"
            )));
        }
        Ok(())
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// A path for what comes from the file `source`, or from the `part` of it that has this name.
    pub fn claim(&mut self, source: &str, part: &str, suffix: &str) -> String {
        if let Some(output) = self
            .output
            .filter(|output| suffix == SUFFIX && self.claimed.insert(output.to_lowercase()))
        {
            return output.to_owned();
        }
        let (folder, stem) = (split(self.output.unwrap_or(source)).0, split(source).1);
        let part = part
            .to_lowercase()
            .replace(|next: char| !next.is_alphanumeric(), "_");
        let whole = format!(
            "{folder}{stem}{}{part}",
            if part.is_empty() { "" } else { "_" }
        );
        let count = self.namesakes.entry(whole.clone()).or_default();
        loop {
            *count += 1;
            let number = if *count == 1 {
                String::new()
            } else {
                format!("_{count}")
            };
            let path = format!("{whole}{number}{suffix}");
            if self.claimed.insert(path.to_lowercase()) {
                return path;
            }
        }
    }

    /// The laid-out text of a tree that comes from `source`.
    pub fn text(source: &Place, description: &str, draft: &Draft, root: Node) -> Outcome<String> {
        format(&draft.text(&source.path, description, root)).map_err(|errors| {
            let why = errors.first().map(|error| error.message.as_str());
            source.note(format!(
                "this does not fit in a tree file: {}",
                why.unwrap_or_default()
            ))
        })
    }

    pub fn add_tree(&mut self, path: String, text: String) -> Outcome<()> {
        self.trees.push(path.clone());
        self.add(path, text, false)
    }

    /// A file that is there already is never replaced. With `may_be_edited`, it serves as it is if
    /// it starts as `text` does, for then an earlier import made it.
    pub fn add(&mut self, path: String, text: String, may_be_edited: bool) -> Outcome<()> {
        if self.project.files.read(&path).is_err() {
            self.files.push(NewFile { path, text });
            return Ok(());
        }
        let (old, place) = (
            self.project.text(&path).unwrap_or_default(),
            Place::new(&path, 1),
        );
        if old.lines().eq(text.lines()) {
            return Ok(());
        }
        if !may_be_edited || old.lines().next() != text.lines().next() {
            return Err(place.note("there is a different file here already, so nothing was imported; move or delete it first"));
        }
        self.note(&place, "this was imported before and differs now, so it is kept; delete it to import it afresh");
        Ok(())
    }

    /// Takes the script out of `settings`.
    pub fn script(&mut self, settings: &mut Settings) -> Outcome<Option<TaskScript>> {
        let Some(setting) = settings.take("script") else {
            return Ok(None);
        };
        let object = self
            .project
            .section(&setting.file, &setting.value, &setting.place())?;
        let (path, text) = if matches!(setting.value, Variant::External(_)) {
            (self.project.locate(&object)?, None)
        } else {
            let key = (object.file.path().to_owned(), object.section().offset);
            if !self.extracted.contains_key(&key) {
                let path = self.claim(
                    &key.0,
                    object.section().text("id").unwrap_or("script"),
                    ".gd",
                );
                self.extracted.insert(key.clone(), path);
            }
            (
                self.extracted[&key].clone(),
                Some(Settings::of(&object).text("script/source")?),
            )
        };
        let lineage = self.scripts.lineage(&self.project, &path, text.clone())?;
        Ok(Some(TaskScript {
            path,
            lineage,
            text,
            place: setting.place(),
        }))
    }

    /// A node of `kind` that runs `script`, whose changes are listed.
    pub fn script_node(
        &mut self,
        script: &TaskScript,
        peer: Peer,
        kind: &'static str,
    ) -> Outcome<Node> {
        if self.listed.insert((script.path.clone(), kind)) {
            self.notes.extend(changes(&script.lineage, peer, kind));
            if let Some(text) = &script.text {
                self.add(script.path.clone(), text.clone(), false)?;
            }
        }
        if script.lineage.base.is_empty() {
            let path = &script.path;
            self.note(&script.place, format!("{path}, or a script that it extends, cannot be read; see that it extends `Behaviour{kind}`"));
        }
        Ok(Node::new(kind).text("script", &script.path))
    }

    /// For a script that only adds to a built-in task.
    pub fn drop_script(&mut self, script: &TaskScript, class: &str) {
        if !script.lineage.scripts.is_empty() {
            let path = &script.path;
            self.note(&script.place, format!("this was imported as a plain `{class}`, without {path}; move what that adds into a script node"));
        }
    }

    /// What `setting` holds, with other files named by their paths.
    pub fn value(&mut self, setting: &Setting) -> Variant {
        setting.value.clone().map(&mut |part| {
            let found = self.project.section(&setting.file, &part, &setting.place());
            let path = match part {
                Variant::External(_) => found.and_then(|external| self.project.locate(&external)),
                Variant::Embedded(_) => Err(setting.place().note(format!(
                    "a resource that is built into `{}` was left out; save it as a file, and import this again",
                    setting.name
                ))),
                plain => return plain,
            };
            path.map(Variant::File).unwrap_or_else(|note| {
                self.notes.insert(note);
                Variant::Null
            })
        })
    }

    /// Lists what is still in `settings`.
    pub fn leave_out(&mut self, settings: &mut Settings) {
        for setting in settings.rest() {
            self.note(
                &setting.place(),
                format!("`{}` has no counterpart, and was left out", setting.name),
            );
        }
    }

    /// A node in place of a task that could never have run.
    pub fn failure(&mut self, place: &Place, why: &str) -> Node {
        self.note(place, format!("{why}, so it was imported as `Fail`"));
        let mut node = Node::new("Fail");
        node.comments
            .push(format!("Line {} of the source: {why}.", place.line));
        node
    }
}
