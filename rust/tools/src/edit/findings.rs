//! The checker's findings, each with the node or key that it is about.

use glam::Vec3;
use prowl_tree::blackboard::ValueType;
use prowl_tree::compile::{Files, compile};
use prowl_tree::declare::FieldKind;
use prowl_tree::diagnostic::{Diagnostic, Severity, Source};
use prowl_tree::runtime::ParamType;

use super::Edit;
use super::document::Document;
use super::text::contains;

/// What a finding is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum About {
    /// The node at that index, or something in its subtree's file.
    Node(usize),
    /// The declaration of the key of that name.
    Key(String),
    /// Neither.
    File,
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What it is about.
    pub about: About,
    /// What the checker says.
    pub diagnostic: Diagnostic,
    /// The key that this file uses there, and has yet to declare.
    pub undeclared: Option<String>,
}

/// What a key may be declared as, the likeliest first.
const DECLARATIONS: [&str; 12] = [
    "Bool(false)",
    "Float(0.0)",
    "Int(0)",
    "Node",
    "Vector3",
    "Vector2",
    "String",
    "Array",
    "Dictionary",
    "Vector2i",
    "Vector3i",
    "Color",
];

impl Document {
    /// Its errors and warnings, and the errors of its subtrees.
    pub fn findings(&self, files: &dyn Files) -> Vec<Finding> {
        let keys = self.keys();
        let about = |found: &Diagnostic| {
            if found.path != self.path {
                return self
                    .user_of(&found.path, files)
                    .map_or(About::File, About::Node);
            }
            match keys.iter().find(|key| contains(key.span, found.span)) {
                Some(key) => About::Key(key.name.to_owned()),
                None => self
                    .node_at(found.span.start)
                    .map_or(About::File, About::Node),
            }
        };
        let all = compile(&self.path, self.text(), self.registry, files)
            .diagnostics
            .into_iter();
        all.filter(|found| found.path == self.path || found.severity == Severity::Error)
            .map(|diagnostic| {
                let about = about(&diagnostic);
                let is_unknown = |key: &&str| {
                    diagnostic
                        .message
                        .starts_with(&format!("unknown key `{key}`"))
                };
                let undeclared = match about {
                    About::Node(node) if diagnostic.path == self.path => {
                        self.keys_of(node).into_iter().find(is_unknown)
                    }
                    _ => None,
                };
                Finding {
                    about,
                    undeclared: undeclared.map(str::to_owned),
                    diagnostic,
                }
            })
            .chain(self.blank_fields())
            .collect()
    }

    /// The declaration that suits the file's uses of the key `name` best.
    pub fn declaration_for(&self, name: &str, files: &dyn Files) -> &'static str {
        // A node that writes a position is declared with every type that one can be read from.
        let gets_position = |node: usize| {
            let mut outputs = self.nodes()[node]
                .parameters()
                .filter(|spec| spec.kind == FieldKind::Key(Vec3::TYPES));
            outputs.any(|spec| {
                self.record(node)
                    .ok()
                    .and_then(|record| record.field(spec.name)?.as_str())
                    == Some(name)
            })
        };
        if (0..self.nodes().len()).any(gets_position) {
            return "Position";
        }
        let errors = |declaration| {
            let edit = Edit::DeclareKey {
                name,
                declaration,
                is_private: false,
            };
            let text = self.apply(edit).map(|(after, _)| after.text().to_owned());
            let found =
                compile(&self.path, &text.unwrap_or_default(), self.registry, files).diagnostics;
            found
                .iter()
                .filter(|found| found.severity == Severity::Error)
                .count()
        };
        let counts = DECLARATIONS.map(errors);
        let best = (0..counts.len()).min_by_key(|&index| counts[index]);
        // Then its uses say nothing of it, and a default would be a guess.
        let is_open = counts.iter().all(|count| *count == counts[0]);
        best.filter(|_| !is_open)
            .map_or("Any", |best| DECLARATIONS[best])
    }

    /// Warns of fields that have a value in form only.
    fn blank_fields(&self) -> Vec<Finding> {
        let source = Source::new(&self.path, self.text().to_owned());
        let mut findings = Vec::new();
        for node in self.enabled_nodes() {
            for spec in self.nodes()[node]
                .parameters()
                .filter(|spec| spec.is_required())
            {
                let value = self
                    .record(node)
                    .ok()
                    .and_then(|record| record.field(spec.name));
                let (Some(value), name) = (value, spec.name) else {
                    continue;
                };
                let message = match (spec.kind, value.as_str()) {
                    (FieldKind::Param(types), Some("")) if types.contains(&ValueType::Node) => {
                        format!("`{name}` is empty; pick a node, or choose a key")
                    }
                    (FieldKind::Param([ValueType::Node, _, ..]), Some(".")) => {
                        format!("`{name}` is the agent itself; pick another node, or choose a key")
                    }
                    (
                        FieldKind::Param([ValueType::String])
                        | FieldKind::Constant(ValueType::String),
                        Some(""),
                    ) => {
                        format!("`{name}` is empty; fill it in")
                    }
                    _ => continue,
                };
                findings.push(Finding {
                    about: About::Node(node),
                    diagnostic: source.diagnose(Severity::Warning, value.span, message),
                    undeclared: None,
                });
            }
        }
        findings
    }

    /// The first node that runs the file at `path`, however indirectly.
    fn user_of(&self, path: &str, files: &dyn Files) -> Option<usize> {
        let leads_there = |subtree: String| {
            let inner = |bytes: Vec<u8>| {
                prowl_tree::compile::compile_bytes(&subtree, &bytes, self.registry, files).subtrees
            };
            subtree == path
                || files
                    .read(&subtree)
                    .map(inner)
                    .is_ok_and(|inner| inner.iter().any(|found| found == path))
        };
        (0..self.nodes().len()).find(|&node| self.subtree_of(node).is_some_and(leads_there))
    }
}
