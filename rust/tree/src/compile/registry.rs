use std::collections::BTreeMap;

use super::Builder;
use crate::declare::Declaration;
use crate::runtime::Behaviour;
use crate::syntax::Record;

/// Makes a node from its text in a tree file.
pub type Build = fn(&mut Builder<'_>, &Record) -> Box<dyn Behaviour>;

/// A type that [`node!`](crate::node) has declared.
pub trait Declared {
    /// Its declaration.
    const DECLARATION: &'static Declaration;
    /// How it is made.
    const BUILD: Build;
}

/// The end of a ready-made tree's path, and the text that version 1 released there.
pub type ReleasedTree = (&'static str, &'static str);

/// The kinds of node that tree files may use.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    kinds: BTreeMap<&'static str, (&'static Declaration, Build)>,
    released_trees: &'static [ReleasedTree],
}

impl Registry {
    /// Adds a kind of node. It replaces one of the same name, so that a project's own nodes
    /// keep working when a later Prowl takes their names.
    pub fn add<N: Declared>(&mut self) -> &mut Self {
        self.insert(N::DECLARATION, N::BUILD)
    }

    /// Like [`add`](Self::add), for a tool that builds a kind in its own way.
    #[doc(hidden)]
    pub fn insert(&mut self, declaration: &'static Declaration, build: Build) -> &mut Self {
        self.kinds.insert(declaration.name, (declaration, build));
        self
    }

    /// Names the ready-made trees that have been edited since version 1, so that its saves still fit.
    #[doc(hidden)]
    pub fn set_released_trees(&mut self, trees: &'static [ReleasedTree]) {
        self.released_trees = trees;
    }

    /// What version 1 had at `path`, if that differs from today's file.
    pub(crate) fn released_text(&self, path: &str) -> Option<&'static str> {
        let mut trees = self.released_trees.iter();
        trees.find_map(|(end, text)| path.ends_with(end).then_some(*text))
    }

    /// The kind of that name.
    #[doc(hidden)]
    pub fn find(&self, name: &str) -> Option<&'static Declaration> {
        self.kinds.get(name).map(|(declaration, _)| *declaration)
    }

    /// How the kind of that name is made.
    #[doc(hidden)]
    pub fn build_of(&self, name: &str) -> Option<Build> {
        self.kinds.get(name).map(|(_, build)| *build)
    }

    /// Every kind, sorted by name.
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = &'static Declaration> + '_ {
        self.kinds.values().map(|(declaration, _)| *declaration)
    }
}
