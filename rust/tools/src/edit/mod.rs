//! What a visual editor needs of a tree file.
//!
//! The text is the only model. Every [`Edit`] splices it, so comments and whatever else the edit
//! does not touch survive byte for byte.
//!
//! ```
//! use prowl_nodes::standard_registry;
//! use prowl_tools::edit::{Document, Edit};
//!
//! let registry = Box::leak(Box::new(standard_registry()));
//! let before = Document::new("rest.bt.ron", "Tree(root: Wait(seconds: 1 /* a nap */))", registry);
//! let edit = Edit::SetField { node: 0, field: "seconds", value: Some("2.5") };
//! let (after, _) = before.apply(edit).unwrap();
//! assert_eq!(after.text(), "Tree(root: Wait(seconds: 2.5 /* a nap */))");
//! ```

mod brackets;
mod clipboard;
mod document;
mod draft;
mod encoding;
mod fields;
mod findings;
mod fragment;
mod history;
mod keys;
mod machines;
mod paths;
mod project;
mod reshape;
mod structure;
mod successors;
mod template;
mod text;
mod units;
pub mod values;

pub use document::{Document, Node};
use draft::Draft;
pub use encoding::Encoding;
pub use findings::{About, Finding};
pub use history::{History, Revision};
pub use keys::KeyEntry;
pub use project::{Leftover, Project, SENSOR_KEYS, SensorKey};
pub use template::template;

/// Where nodes go. Nodes are named by their index in [`Document::nodes`].
///
/// Where only one node fits, as at the root, several are grouped in a `Sequence`. A node that goes
/// into a state machine gets a state, and a state or a transition goes to the nearest place for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Last under that node, or under the first below it with room. After it, if it is a leaf.
    /// In an empty tree, the root.
    Into(usize),
    /// Before that node and its decorators.
    Before(usize),
    /// After that node and its decorators.
    After(usize),
}

impl Place {
    fn node(self) -> usize {
        let (Self::Into(node) | Self::Before(node) | Self::After(node)) = self;
        node
    }
}

/// A change to a document. Values, templates and declarations are RON.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Edit<'a> {
    /// Adds the nodes in `text`. If they were copied `from` a document, their paths keep their
    /// meaning and their keys are declared.
    Insert {
        place: Place,
        text: &'a str,
        from: Option<&'a Document>,
    },
    /// Removes nodes and all that is under them. The comments around them stay.
    /// The transitions that lead to a state go with it.
    Delete {
        nodes: &'a [usize],
    },
    /// Removes all that [`Document::copy`] gives, the nodes' own comments included.
    Cut {
        nodes: &'a [usize],
    },
    Move {
        nodes: &'a [usize],
        place: Place,
    },
    Duplicate {
        nodes: &'a [usize],
    },
    /// Puts nodes under a new one, which takes the place of the first.
    Wrap {
        nodes: &'a [usize],
        template: &'a str,
    },
    /// Replaces a node by its children.
    Unwrap {
        node: usize,
    },
    /// Keeps the node's name, its children and the fields that suit its new kind.
    ChangeKind {
        node: usize,
        template: &'a str,
    },
    /// Sets or removes a field or, with `map/entry`, an entry of one that is a map.
    SetField {
        node: usize,
        field: &'a str,
        value: Option<&'a str>,
    },
    SetDisabled {
        nodes: &'a [usize],
        is_disabled: bool,
    },
    /// Replaces a node by a use of the file at `path`, whose text [`Document::extracted`] gives.
    Extract {
        node: usize,
        path: &'a str,
    },
    /// Adds a key, or changes its type, its default or whether it is private.
    DeclareKey {
        name: &'a str,
        declaration: &'a str,
        is_private: bool,
    },
    RemoveKey {
        name: &'a str,
    },
    /// Renames a key and its uses in this file. [`Project::rename_key`] does that in all.
    RenameKey {
        name: &'a str,
        to: &'a str,
    },
    /// Makes the file say `units: Metres`, or not. Its numbers stay as they are.
    SetUnits {
        are_metres: bool,
    },
    /// Follows files that have moved, from the first path of each pair to the second. The
    /// document's own file may be among them.
    FollowMoves {
        moves: &'a [(String, String)],
    },
}

/// Why an edit cannot be made, and what to do instead.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

type Outcome<T = ()> = Result<T, Refusal>;

fn refusal(why: impl Into<String>) -> Refusal {
    Refusal(why.into())
}

impl Document {
    /// The document after `edit`, and the nodes that the edit made or moved.
    pub fn apply(&self, edit: Edit<'_>) -> Outcome<(Self, Vec<usize>)> {
        self.tree()?;
        let mut draft = Draft::new(self.clone());
        let no_nodes = |()| Vec::new();
        let affected = match edit {
            Edit::Insert { place, text, from } => draft.paste(place, text, from),
            Edit::Delete { nodes } => {
                let mut nodes = self.outermost(nodes)?;
                nodes.extend(
                    nodes
                        .clone()
                        .into_iter()
                        .flat_map(|node| self.ways_into(node)),
                );
                draft.delete(&self.outermost(&nodes)?, false).map(no_nodes)
            }
            Edit::Cut { nodes } => draft.delete(&self.outermost(nodes)?, true).map(no_nodes),
            Edit::Move { nodes, place } => draft.relocate(&self.outermost(nodes)?, place),
            Edit::Duplicate { nodes } => draft.duplicate(&self.outermost(nodes)?),
            Edit::Wrap { nodes, template } => draft
                .wrap(&self.outermost(nodes)?, template)
                .and_then(|node| draft.settle(vec![node])),
            Edit::Unwrap { node } => draft.unwrap(node),
            Edit::ChangeKind { node, template } => {
                draft.change_kind(node, template).map(|()| vec![node])
            }
            Edit::SetField { node, field, value } => {
                draft.set_parameter(node, field, value).map(no_nodes)
            }
            Edit::SetDisabled { nodes, is_disabled } => nodes
                .iter()
                .try_for_each(|&node| {
                    draft.set_field(node, "disabled", is_disabled.then_some("true"))
                })
                .map(no_nodes),
            Edit::Extract { node, path } => draft.extract(node, path).map(|()| vec![node]),
            Edit::DeclareKey {
                name,
                declaration,
                is_private,
            } => draft
                .declare_key(name, declaration, is_private)
                .map(no_nodes),
            Edit::RemoveKey { name } => draft.remove_key(name).map(no_nodes),
            Edit::RenameKey { name, to } => draft.rename_key(name, to).map(no_nodes),
            Edit::SetUnits { are_metres } => draft.set_units(are_metres).map(no_nodes),
            Edit::FollowMoves { moves } => draft.follow_moves(moves).map(no_nodes),
        }?;
        Ok((draft.document, affected))
    }
}

#[cfg(test)]
mod tests;
