use std::collections::BTreeMap;

use super::{Declaration, Declared};

/// The kinds of node that tree files may use.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    declarations: BTreeMap<&'static str, &'static Declaration>,
}

impl Registry {
    /// Adds a kind of node. It replaces one of the same name, so that a project's own nodes
    /// keep working when a later Prowl takes their names.
    pub fn add<N: Declared>(&mut self) -> &mut Self {
        self.insert(N::DECLARATION)
    }

    /// Like [`add`](Self::add), for a tool that makes declarations as it runs.
    #[doc(hidden)]
    pub fn insert(&mut self, declaration: &'static Declaration) -> &mut Self {
        self.declarations.insert(declaration.name, declaration);
        self
    }

    /// The kind of that name.
    #[doc(hidden)]
    pub fn find(&self, name: &str) -> Option<&'static Declaration> {
        self.declarations.get(name).copied()
    }

    /// Every kind, sorted by name.
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = &'static Declaration> + '_ {
        self.declarations.values().copied()
    }
}
