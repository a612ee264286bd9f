//! Renaming a key in every tree that shares it.

use std::collections::BTreeSet;

use super::{Backlinks, Project, behind, closure};
use crate::edit::draft::{Draft, entry};
use crate::edit::keys::check_name;
use crate::edit::{Document, Edit, Outcome, refusal, values};

struct Renaming<'a> {
    old: &'a str,
    new: &'a str,
    declaration: &'a str,
    /// The trees in which the key is renamed.
    family: BTreeSet<&'a str>,
    /// The trees that have a key of the old name, and of the new.
    holders: BTreeSet<&'a str>,
    rivals: BTreeSet<&'a str>,
}

impl Document {
    pub(super) fn shares(&self, key: &str) -> bool {
        self.key(key).is_ok_and(|key| !key.is_private)
    }

    /// Whether a node's `with` gives its subtree the key `name`.
    pub(super) fn passes(&self, node: usize, name: &str) -> bool {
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
        let holders = self.trees_holding(old);
        let renaming = Renaming {
            old,
            new,
            declaration: key.declaration,
            family: self.family(tree.path(), old, &holders),
            holders,
            rivals: self.trees_holding(new),
        };
        let mut changed = Vec::new();
        for before in self.all_trees() {
            let is_member = renaming.family.contains(before.path());
            let mut draft = Draft::new(before.clone());
            let renamed = match is_member {
                true => self.rename_in(&mut draft, &renaming),
                false => self.rename_arguments(&mut draft, &renaming),
            };
            renamed.map_err(|why| refusal(format!("{}: {why}", before.path)))?;
            if draft.document.text() != before.text() {
                changed.push(draft.document);
            }
        }
        Ok(changed)
    }

    fn rename_in(&self, draft: &mut Draft, renaming: &Renaming) -> Outcome {
        let (before, &Renaming { old, new, .. }) = (draft.document.clone(), renaming);
        if renaming.rivals.contains(before.path()) || before.key(new).is_ok() {
            return Err(refusal(format!(
                "it or a subtree already has a key called `{new}`. Choose another name."
            )));
        }
        if before.shares(old) {
            draft.rename_key(old, new)?;
        }
        self.rename_arguments(draft, renaming)?;
        for (node, subtree) in self.calls(&before) {
            let is_left_behind = renaming.holders.contains(subtree.path())
                && !renaming.family.contains(subtree.path());
            if !is_left_behind || before.passes(node, old) {
                continue;
            }
            if !subtree.shares(old) {
                return Err(refusal(format!(
                    "`{old}` is used deep inside {}, which comes with Prowl. Keep the name, or use a copy of that tree.",
                    subtree.path
                )));
            }
            if !before.shares(old) {
                draft.declare_key(new, renaming.declaration, false)?;
            }
            draft.set_entry(node, "with", old, Some(&values::var(new)))?;
        }
        Ok(())
    }

    /// Renames what `with` gives to the trees of the family.
    fn rename_arguments(&self, draft: &mut Draft, renaming: &Renaming) -> Outcome {
        let before = draft.document.clone();
        for (node, subtree) in self.calls(&before) {
            if renaming.family.contains(subtree.path()) && before.passes(node, renaming.old) {
                draft.rename_entry(node, "with", renaming.old, renaming.new)?;
            }
        }
        Ok(())
    }

    /// The trees that have the key `name` on their blackboard, by declaring it or through a subtree.
    pub(super) fn trees_holding(&self, name: &str) -> BTreeSet<&str> {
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
    pub(super) fn family<'a>(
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
