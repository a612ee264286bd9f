//! The checker's findings, each with the node or key that it is about.

use prowl_tree::compile::{Files, compile};
use prowl_tree::diagnostic::{Diagnostic, Severity};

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
}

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
            .map(|diagnostic| Finding {
                about: about(&diagnostic),
                diagnostic,
            })
            .collect()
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
