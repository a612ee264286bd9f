//! One use of a node in a tree.

use std::sync::Arc;

use super::Declaration;
use crate::parts::PartId;
use crate::syntax::Span;

/// A node's number in its program. Parents come before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// The first node.
    pub const ROOT: Self = Self(0);
    /// Stands in for a child in a tree with errors, which never runs.
    pub(crate) const MISSING: Self = Self(u32::MAX);

    /// Counted from 0.
    #[doc(hidden)]
    pub fn number(self) -> u32 {
        self.0
    }

    /// Its position in its program.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What tools know about one node.
#[derive(Debug)]
pub struct NodeInfo {
    /// Its kind.
    #[doc(hidden)]
    pub declaration: &'static Declaration,
    /// What its host must offer.
    #[doc(hidden)]
    pub needs: Vec<PartId>,
    /// The `name` that the file gives it.
    pub name: Option<String>,
    /// Its description, such as "Wait 1.5 s".
    pub label: String,
    /// The file that holds it.
    pub path: Arc<str>,
    /// Counted from 1.
    pub line: usize,
    /// Its bytes in that file's text.
    #[doc(hidden)]
    pub span: Span,
    /// `None` for the root.
    #[doc(hidden)]
    pub parent: Option<NodeId>,
    /// In order.
    #[doc(hidden)]
    pub children: Vec<NodeId>,
    /// A state's or a state machine's, as the file lists them.
    #[doc(hidden)]
    pub transitions: Vec<TransitionInfo>,
}

/// What tools know about one `To(...)`.
#[derive(Debug)]
pub struct TransitionInfo {
    /// The name of the state that it leads to.
    pub state: String,
    /// Such as "on hit after 2 s".
    pub conditions: String,
    /// Counted from 1.
    pub line: usize,
    /// Its bytes in its file's text.
    pub span: Span,
}

impl NodeInfo {
    /// Its name or, failing that, its description.
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.label)
    }
}
