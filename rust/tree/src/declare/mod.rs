//! A node is declared once, with [`node!`](crate::node). The checker, the editor's palette and
//! inspector, and the reference all follow from that declaration.

mod label;
mod node_info;
mod script;

pub(crate) use label::file_stem;
pub use node_info::{NodeId, NodeInfo, TransitionInfo};
pub use script::{Hook, Role, uncalled_methods};

use crate::blackboard::ValueType;
use crate::parts::PartId;

/// Everything that is known about one kind of node.
#[derive(Debug)]
pub struct Declaration {
    /// The name that tree files use.
    pub name: &'static str,
    /// Its role.
    pub category: Category,
    /// What its host must offer.
    pub needs: &'static [PartId],
    #[doc(hidden)]
    pub doc: &'static str,
    #[doc(hidden)]
    pub label: &'static str,
    #[doc(hidden)]
    pub fields: &'static [FieldSpec],
}

impl Declaration {
    /// What it does, in Markdown.
    pub fn help(&self) -> String {
        unwrap_doc(self.doc)
    }

    /// The fields that a file may set, besides `name` and `disabled`.
    pub fn parameters(&self) -> impl Iterator<Item = &'static FieldSpec> + use<> {
        self.fields
            .iter()
            .filter(|field| field.kind != FieldKind::State)
    }
}

/// A node's role in a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// Chooses among children.
    Composite,
    /// Changes how one child runs.
    Decorator,
    /// Answers at once, with no side effect.
    Condition,
    /// Does something.
    Action,
}

/// What a field holds, as an editor needs to know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// One node.
    Child,
    /// A list of nodes.
    Children,
    /// A literal of that type.
    Constant(ValueType),
    /// A literal, or `Var("key")`, of one of those types. A node's literal is a path from the agent.
    Param(&'static [ValueType]),
    /// The name of a key that can take one of those types.
    Key(&'static [ValueType]),
    /// An expression of that type.
    Expression(ValueType),
    /// One of those bare words.
    Choice(&'static [&'static str]),
    /// A script's path or `class_name`.
    Script,
    /// A tree file's path, or `Var("key")`.
    Tree,
    /// A list of literals and `Var`s.
    List,
    /// A map from names to literals and `Var`s.
    Map,
    /// A list of `To(...)`, whose fields [`TRANSITION`](crate::nodes::TRANSITION) declares.
    Transitions,
    /// Not in the file: what the node remembers for each agent.
    State,
}

/// The declaration of one field.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    /// The name that tree files use.
    pub name: &'static str,
    /// What it holds.
    pub kind: FieldKind,
    /// Its value when left out, as RON.
    pub default: Option<&'static str>,
    /// The least number allowed.
    pub min: f64,
    /// The greatest number allowed.
    pub max: f64,
    /// Such as `s` or `m`, or empty.
    pub unit: &'static str,
    /// False for state that a node has gained since, which version 1's saves have no place for.
    pub(crate) is_in_version_1: bool,
    doc: &'static str,
    is_optional: bool,
}

impl FieldSpec {
    #[doc(hidden)]
    pub const fn new(
        name: &'static str,
        doc: &'static str,
        kind: FieldKind,
        is_optional: bool,
    ) -> Self {
        Self {
            name,
            doc,
            kind,
            is_optional,
            default: None,
            min: f64::NEG_INFINITY,
            max: f64::INFINITY,
            unit: "",
            is_in_version_1: true,
        }
    }

    /// Gives it a default, written as in a tree file.
    pub const fn default(self, ron: &'static str) -> Self {
        Self {
            default: Some(ron),
            ..self
        }
    }

    /// Refuses smaller literals.
    pub const fn min(self, min: f64) -> Self {
        Self { min, ..self }
    }

    /// Refuses greater literals.
    pub const fn max(self, max: f64) -> Self {
        Self { max, ..self }
    }

    /// Names its unit.
    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Marks state that a node has gained since Prowl's first release, so that saves from then still fit.
    pub const fn since_version(self, version: u16) -> Self {
        Self {
            is_in_version_1: version <= 1,
            ..self
        }
    }

    /// Whether it is a length, or a length per time, which a 2D tree may give in pixels.
    pub fn is_length(&self) -> bool {
        self.unit == "m" || self.unit.starts_with("m/")
    }

    /// Whether a file must set it.
    pub fn is_required(&self) -> bool {
        !self.is_optional && self.default.is_none() && self.kind != FieldKind::State
    }

    /// What it means, in Markdown.
    pub fn help(&self) -> String {
        unwrap_doc(self.doc)
    }
}

/// Joins the lines of each paragraph of a doc comment, but not those of a list.
fn unwrap_doc(doc: &str) -> String {
    let lines: Vec<_> = doc.lines().map(str::trim).collect();
    let text = lines.join("\n");
    let unwrap = |paragraph: &str| {
        let items = paragraph.split("\n- ").map(|item| item.replace('\n', " "));
        Vec::from_iter(items).join("\n- ")
    };
    Vec::from_iter(text.trim().split("\n\n").map(unwrap)).join("\n\n")
}
