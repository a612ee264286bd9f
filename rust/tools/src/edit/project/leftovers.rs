//! The places that still have a renamed key's old name.

use std::collections::BTreeSet;

use prowl_tree::diagnostic::Source;

use super::Project;
use super::digest::Mention;
use crate::edit::Document;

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

impl Project {
    /// The places that still name `old`, after it became `new` in the tree at `path`.
    pub fn leftovers(&self, path: &str, old: &str, new: &str) -> Vec<Leftover> {
        let is_shared = self.tree(path).is_some_and(|tree| tree.shares(new));
        let family = match is_shared {
            true => self.family(path, new, &self.trees_holding(new)),
            false => [path].into(),
        };
        let mut files = self.surroundings(&family).0;
        files.retain(|(_, digest)| is_shared || !digest.is_scene);
        let mut found = Vec::new();
        for (path, digest) in &files {
            found.extend(
                digest
                    .mentions
                    .get(old)
                    .into_iter()
                    .flatten()
                    .map(|mention| Leftover {
                        path: (*path).to_owned(),
                        line: mention.line,
                        what: describe(mention, digest.is_scene),
                    }),
            );
        }
        let named = files.iter().flat_map(|(_, digest)| &digest.paths);
        let nearby: BTreeSet<_> = named.map(|path| self.resolve(path)).collect();
        for tree in self
            .all_trees()
            .filter(|tree| !self.is_ready_made(&tree.path))
        {
            let is_member = family.contains(tree.path());
            if is_member || is_shared {
                found.extend(in_tree(tree, old, is_member, nearby.contains(tree.path())));
            }
        }
        found.dedup();
        found
    }
}

fn describe(mention: &Mention, is_scene: bool) -> String {
    match mention.sensor {
        Some(key) if key.property.is_empty() => format!("a {} writes it", key.class),
        Some(key) => format!("a {} writes it; change its `{}`", key.class, key.property),
        None if is_scene => "the scene sets or binds it".to_owned(),
        None => "the script names it".to_owned(),
    }
}

/// A tree `is_member` if the key was renamed in it, and `is_nearby` if a scene or a script around those names it.
fn in_tree(tree: &Document, old: &str, is_member: bool, is_nearby: bool) -> Vec<Leftover> {
    let mut places = Vec::new();
    for (index, node) in tree.nodes().iter().enumerate() {
        if is_member && tree.script_strings(index).contains(old) {
            places.push((node.span.start, "a script is given its name"));
        } else if tree.passes(index, old) && tree.subtree_of(index).is_none() {
            places.push((
                node.span.start,
                "it is given to a tree that is chosen at run time",
            ));
        }
    }
    if tree.problem().is_some() {
        let first = tree.text().find(old);
        places.extend(first.map(|at| (at, "the tree cannot be read, and may use it")));
    } else if let Some(key) = tree
        .key(old)
        .ok()
        .filter(|key| is_nearby && !key.is_private)
    {
        places.push((
            key.span.start,
            "rename it here too, if this tree shares the blackboard",
        ));
    }
    let lines = Source::new(&tree.path, tree.text().to_owned());
    let leftover = |(at, what): (usize, &str)| Leftover {
        path: tree.path.clone(),
        line: lines.line_of(at),
        what: what.to_owned(),
    };
    places.into_iter().map(leftover).collect()
}
