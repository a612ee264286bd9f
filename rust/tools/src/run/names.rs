//! The names by which a scenario refers to the tree's keys and nodes.

use prowl_tree::declare::{FieldKind, NodeInfo};
use prowl_tree::diagnostic::suggest;
use prowl_tree::runtime::Program;
use prowl_tree::syntax::SyntaxError;

use super::scenario::Step;
use super::stand_in;

/// What a scenario may call a node, the most particular first.
pub(super) fn names_of(node: &NodeInfo) -> impl Iterator<Item = &str> {
    let general = [node.label.as_str(), node.declaration.name];
    node.name.as_deref().into_iter().chain(general)
}

/// Finds names that the tree lacks, so that a slip cannot pass for a test.
pub(super) fn check(steps: &[Step], program: &Program) -> Vec<SyntaxError> {
    // The names in a subtree that is chosen at run time cannot be known yet.
    let chooses_tree = |node: &NodeInfo| {
        let mut fields = node.declaration.parameters();
        node.children.is_empty() && fields.any(|field| field.kind == FieldKind::Tree)
    };
    if program.nodes().any(|(_, node)| chooses_tree(node)) {
        return Vec::new();
    }
    let keys = program.layout().slots().map(|(_, slot)| slot.key.as_str());
    let keys: Vec<_> = keys.filter(|key| !key.is_empty()).collect();
    let stand_ins = program
        .nodes()
        .filter(|(_, node)| stand_in::stands_in_for(node.declaration));
    let stand_ins: Vec<_> = stand_ins.flat_map(|(_, node)| names_of(node)).collect();
    let mut errors = Vec::new();
    let mut require = |name: &str, span, known: &[&str], what| {
        if !known.contains(&name) {
            let advice = suggest(name, known.iter().copied(), "check its spelling");
            let message = format!("the tree has no {what} `{name}`; {advice}");
            errors.push(SyntaxError::new(span, message));
        }
    };
    for step in steps {
        step.set
            .iter()
            .chain(&step.expect_values)
            .for_each(|key| require(&key.name, key.span, &keys, "key"));
        step.results
            .iter()
            .for_each(|node| require(&node.name, node.span, &stand_ins, "engine node"));
    }
    errors
}
