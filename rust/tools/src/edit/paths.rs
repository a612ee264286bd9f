//! The paths of scripts and subtrees, when files or nodes move.

use prowl_tree::compile::resolve_path;
use prowl_tree::declare::{Declaration, FieldKind};
use prowl_tree::syntax::Item;

use super::document::Document;
use super::draft::Draft;
use super::{Outcome, values};

impl Document {
    /// The file that a node runs as a subtree.
    pub fn subtree_of(&self, node: usize) -> Option<String> {
        let (_, written) = self
            .references(node)
            .into_iter()
            .find(|(kind, _)| *kind == FieldKind::Tree)?;
        Some(resolve_path(&self.path, written.as_str()?))
    }

    /// The path, or the `class_name`, of a node's script.
    pub fn script_of(&self, node: usize) -> Option<String> {
        let (_, written) = self
            .references(node)
            .into_iter()
            .find(|(kind, _)| *kind == FieldKind::Script)?;
        let written = written.as_str()?;
        Some(if is_path(written) {
            resolve_path(&self.path, written)
        } else {
            written.to_owned()
        })
    }

    /// How this file should name the one at `path`: from its own folder, if it is in there.
    pub fn way_to(&self, path: &str) -> String {
        let relative = relative_path(&self.path, path);
        if relative.starts_with("../") {
            path.to_owned()
        } else {
            relative
        }
    }

    fn references(&self, node: usize) -> Vec<(FieldKind, &Item)> {
        let Ok(record) = self.record(node) else {
            return Vec::new();
        };
        let specs = self.nodes()[node]
            .declaration
            .into_iter()
            .flat_map(Declaration::parameters);
        specs
            .filter(|spec| matches!(spec.kind, FieldKind::Script | FieldKind::Tree))
            .filter_map(|spec| Some((spec.kind, record.optional_field(spec.name)?)))
            .collect()
    }
}

impl Draft {
    /// A relative path stays relative, and a path that is still right stays as it is written.
    pub(super) fn follow_moves(&mut self, moves: &[(String, String)]) -> Outcome {
        let moved = |path: &str| {
            moves
                .iter()
                .find(|(from, _)| from == path)
                .map_or(path, |(_, to)| to)
                .to_owned()
        };
        let home = moved(&self.document.path);
        self.set_path(home, moved)
    }

    /// Makes it the file at `home`, with each path leading to what `moved` makes of its present target.
    pub(super) fn set_path(&mut self, home: String, moved: impl Fn(&str) -> String) -> Outcome {
        let document = &self.document;
        let mut splices = Vec::new();
        for (_, item) in (0..document.nodes().len()).flat_map(|node| document.references(node)) {
            let Some(written) = item.as_str().filter(|written| is_path(written)) else {
                continue;
            };
            let target = moved(&resolve_path(&document.path, written));
            if resolve_path(&home, written) != target {
                let is_absolute = written.starts_with('/') || written.contains(":/");
                splices.push((
                    item.span,
                    values::quote(&if is_absolute {
                        target
                    } else {
                        relative_path(&home, &target)
                    }),
                ));
            }
        }
        self.document.path = home;
        self.commit(splices)
    }
}

/// A script may be named by its class instead.
fn is_path(written: &str) -> bool {
    written.contains(['/', '\\', '.'])
}

/// The way to `target` from the folder of `file`, or `target` itself if they have no root in common.
fn relative_path(file: &str, target: &str) -> String {
    let (mut from, to): (Vec<_>, Vec<_>) = (file.split('/').collect(), target.split('/').collect());
    from.pop();
    let shared = from
        .iter()
        .zip(&to[..to.len() - 1])
        .take_while(|(a, b)| a == b)
        .count();
    if shared == 0 {
        return target.to_owned();
    }
    "../".repeat(from.len() - shared) + &to[shared..].join("/")
}
