//! The paths of scripts and subtrees, when files or nodes move.

use prowl_tree::compile::resolve_path;
use prowl_tree::declare::FieldKind;
use prowl_tree::syntax::Item;

use super::document::{Document, Node};
use super::draft::Draft;
use super::{Outcome, values};

impl Document {
    /// The file that a node runs as a subtree.
    pub fn subtree_of(&self, node: usize) -> Option<String> {
        let written = self.references(node, FieldKind::Tree).next()?.as_str()?;
        Some(resolve_path(&self.path, written))
    }

    /// The path, or the `class_name`, of a node's script.
    pub fn script_of(&self, node: usize) -> Option<String> {
        let written = self.references(node, FieldKind::Script).next()?.as_str()?;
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

    /// The values of a node's fields of that kind.
    fn references(&self, node: usize, kind: FieldKind) -> impl Iterator<Item = &Item> {
        let specs = self.node(node).into_iter().flat_map(Node::parameters);
        let specs = specs.filter(move |spec| spec.kind == kind);
        specs.filter_map(move |spec| self.record(node).ok()?.optional_field(spec.name))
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
        let kinds = [FieldKind::Script, FieldKind::Tree];
        let of_node = |node| kinds.map(|kind| document.references(node, kind));
        for item in (0..document.nodes().len()).flat_map(of_node).flatten() {
            let Some(written) = item.as_str().filter(|written| is_path(written)) else {
                continue;
            };
            let target = moved(&resolve_path(&document.path, written));
            if resolve_path(&home, written) != target {
                let is_absolute = written.starts_with('/') || written.contains(":/");
                let way = if is_absolute {
                    target
                } else {
                    relative_path(&home, &target)
                };
                splices.push((item.span, values::quote(&way)));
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
