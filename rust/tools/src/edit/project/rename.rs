//! Renaming a key in every tree that shares it.

use std::collections::BTreeSet;

use prowl_tree::diagnostic::Source;

use super::{Backlinks, Project, behind, closure};
use crate::edit::draft::{Draft, entry};
use crate::edit::keys::check_name;
use crate::edit::{Document, Edit, Outcome, refusal, values};

/// A place that names a key, and that a renaming leaves to the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leftover {
    /// A scene, a script or a tree.
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// What is there, such as "a SightSensor3D writes it".
    pub what: String,
}

impl Document {
    fn shares(&self, key: &str) -> bool {
        self.key(key).is_ok_and(|key| !key.is_private)
    }

    /// Whether a node's `with` gives its subtree the key `name`.
    fn passes(&self, node: usize, name: &str) -> bool {
        let record = self.record(node);
        record.is_ok_and(|record| entry(record.field("with"), name).is_some())
    }
}

impl Project {
    /// The new versions of the trees that change when the key `old` of the one at `path` is called `new`.
    ///
    /// Prowl's ready-made trees stay as they are, and are given the key through `with`.
    pub fn rename_key(&self, path: &str, old: &str, new: &str) -> Outcome<Vec<Document>> {
        let tree = self
            .tree(path)
            .ok_or_else(|| refusal("Save the tree first."))?;
        let key = tree.key(old)?;
        if old == new {
            return Ok(Vec::new());
        }
        check_name(new)?;
        if key.is_private {
            return Ok(vec![tree.apply(Edit::RenameKey { name: old, to: new })?.0]);
        }
        let (holders, rivals) = (self.trees_holding(old), self.trees_holding(new));
        let family = self.family(tree.path(), old, &holders);
        let mut changed = Vec::new();
        for before in self.all_trees() {
            let is_member = family.contains(before.path());
            let mut draft = Draft::new(before.clone());
            let in_file = |why| refusal(format!("{}: {why}", before.path));
            if is_member && before.shares(old) {
                let renamed = draft.rename_key(old, new);
                renamed.map_err(|why| {
                    if before.path == tree.path {
                        why
                    } else {
                        in_file(why)
                    }
                })?;
            }
            if is_member && rivals.contains(before.path()) {
                return Err(in_file(refusal(format!(
                    "it or a subtree already has a key called `{new}`. Choose another name."
                ))));
            }
            for (node, subtree) in self.calls(before) {
                if family.contains(subtree.path()) && before.passes(node, old) {
                    draft.rename_entry(node, "with", old, new)?;
                } else if is_member
                    && !family.contains(subtree.path())
                    && holders.contains(subtree.path())
                    && !before.passes(node, old)
                {
                    if !subtree.shares(old) {
                        return Err(refusal(format!(
                            "`{old}` is used deep inside {}, which comes with Prowl. Keep the name, or use a copy of that tree.",
                            subtree.path
                        )));
                    }
                    match draft.document.key(new) {
                        Ok(own) if own.is_private => {
                            return Err(in_file(refusal(format!(
                                "there is already a key called `{new}`."
                            ))));
                        }
                        Ok(_) => {}
                        Err(_) => draft.declare_key(new, key.declaration, false)?,
                    }
                    draft.set_entry(node, "with", old, Some(&values::var(new)))?;
                }
            }
            if draft.document.text() != before.text() {
                changed.push(draft.document);
            }
        }
        Ok(changed)
    }

    /// The places outside the trees' keys that still name `old`, after it became `new` in the tree at `path`.
    pub fn leftovers(&self, path: &str, old: &str, new: &str) -> Vec<Leftover> {
        let is_shared = self.tree(path).is_some_and(|tree| tree.shares(new));
        let family = match is_shared {
            true => self.family(path, new, &self.trees_holding(new)),
            false => [path].into(),
        };
        let mut found = Vec::new();
        let mut add = |path: &str, line, what: &str| {
            let (path, what) = (path.to_owned(), what.to_owned());
            found.push(Leftover { path, line, what });
        };
        for (path, digest) in self.surroundings(&family).0 {
            let mentions = digest
                .mentions
                .get(old)
                .filter(|_| is_shared || !digest.is_scene);
            for mention in mentions.into_iter().flatten() {
                let what = match (mention.sensor, digest.is_scene) {
                    (Some(key), _) if key.property.is_empty() => {
                        format!("a {} writes it", key.class)
                    }
                    (Some(key), _) => {
                        format!("a {} writes it; change its `{}`", key.class, key.property)
                    }
                    (_, true) => "the scene sets or binds it".to_owned(),
                    (_, false) => "the script names it".to_owned(),
                };
                add(path, mention.line, &what);
            }
        }
        for tree in self
            .all_trees()
            .filter(|tree| !self.is_ready_made(&tree.path))
        {
            if family.contains(tree.path()) {
                let lines = Source::new(&tree.path, tree.text().to_owned());
                let nodes =
                    (0..tree.nodes().len()).filter(|&node| tree.script_strings(node).contains(old));
                nodes.for_each(|node| {
                    add(
                        &tree.path,
                        lines.line_of(tree.nodes()[node].span.start),
                        "a script is given its name",
                    )
                });
            } else if is_shared && tree.problem().is_some() && tree.text().contains(old) {
                add(&tree.path, 1, "the tree cannot be read, and may use it");
            }
        }
        found.dedup();
        found
    }

    /// The trees that have the key `name` on their blackboard, by declaring it or through a subtree.
    fn trees_holding(&self, name: &str) -> BTreeSet<&str> {
        let mut callers = Backlinks::new();
        for tree in self.all_trees() {
            for (_, subtree) in self
                .calls(tree)
                .filter(|(node, _)| !tree.passes(*node, name))
            {
                callers.entry(subtree.path()).or_default().push(tree.path());
            }
        }
        let declaring = self.all_trees().filter(|tree| tree.shares(name));
        closure(declaring.map(Document::path).collect(), |path| {
            behind(&callers, path)
        })
    }

    /// Those of the `holders` of `name` that are joined to the tree at `path` by sharing it.
    fn family<'a>(
        &'a self,
        path: &'a str,
        name: &str,
        holders: &BTreeSet<&str>,
    ) -> BTreeSet<&'a str> {
        let may_change =
            |tree: &Document| !self.is_ready_made(&tree.path) || self.is_ready_made(path);
        let mut neighbours = Backlinks::new();
        for tree in self.all_trees().filter(|tree| may_change(tree)) {
            for (node, subtree) in self.calls(tree) {
                if may_change(subtree)
                    && holders.contains(subtree.path())
                    && !tree.passes(node, name)
                {
                    neighbours
                        .entry(subtree.path())
                        .or_default()
                        .push(tree.path());
                    neighbours
                        .entry(tree.path())
                        .or_default()
                        .push(subtree.path());
                }
            }
        }
        closure([path].into(), |path| behind(&neighbours, path))
    }
}
