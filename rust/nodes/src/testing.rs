//! Trees with every built-in node, for tests.

use std::sync::Arc;

pub use prowl_tree::testing::{TestAgent, tree};
use prowl_tree::testing::{compile_for, messages_of, program_of};
use prowl_tree::{Host, Program};

use crate::standard_registry;

/// The program of a tree that has no errors.
pub fn program(text: &str, files: &[(&str, &str)]) -> Arc<Program> {
    program_of(compile_for(&standard_registry(), text, files))
}

/// The messages of a tree's errors and warnings, but for unused keys.
pub fn problems(keys: &str, root: &str) -> Vec<String> {
    messages_of(compile_for(&standard_registry(), &tree(keys, root), &[]))
}

/// An agent with these `keys` and this `root`.
pub fn agent_on<H: Host>(keys: &str, root: &str, host: H) -> TestAgent<H> {
    TestAgent::of(program(&tree(keys, root), &[]), host)
}
