//! Which node is which after an edit, an undo or a reload, so that folds and selections can follow.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::document::{Document, Node};

impl Document {
    /// For each node of an `earlier` version, the node here that it seems to have become.
    pub fn successors(&self, earlier: &Self) -> Vec<Option<usize>> {
        let (old, new) = (earlier.nodes(), self.nodes());
        let mut successors = vec![None; old.len()];
        let mut is_claimed = vec![false; new.len()];

        // A branch that is like no other is known wherever it goes.
        let (before, after) = (unique_branches(old), unique_branches(new));
        let mut pairs: Vec<_> = before
            .iter()
            .filter_map(|(shape, from)| from.zip(*after.get(shape)?))
            .collect();
        pairs.sort_unstable();
        for (from, to) in pairs {
            for (from, to) in (from..old[from].end).zip(to..new[to].end) {
                if successors[from].is_none() && !is_claimed[to] {
                    (successors[from], is_claimed[to]) = (Some(to), true);
                }
            }
        }

        // The rest keep their order, but for one stretch that was added, removed or changed.
        let from: Vec<_> = (0..old.len())
            .filter(|&index| successors[index].is_none())
            .collect();
        let to: Vec<_> = (0..new.len()).filter(|&index| !is_claimed[index]).collect();
        let is_alike = |(a, b): &(&usize, &usize)| {
            from.len() == to.len() || likeness(&old[**a]) == likeness(&new[**b])
        };
        let head = from.iter().zip(&to).take_while(is_alike);
        let length = head.clone().count();
        let tail = from[length..].iter().rev().zip(to[length..].iter().rev());
        for (&from, &to) in head.chain(tail.take_while(is_alike)) {
            successors[from] = Some(to);
        }
        successors
    }
}

fn likeness(node: &Node) -> (&str, &str, &str) {
    (&node.kind, &node.name, &node.label)
}

/// For the hash of each branch, its top node, or `None` if several have it.
fn unique_branches(nodes: &[Node]) -> HashMap<u64, Option<usize>> {
    let mut hashes = vec![0; nodes.len()];
    let mut branches = HashMap::new();
    for (index, node) in nodes.iter().enumerate().rev() {
        let mut hasher = DefaultHasher::new();
        likeness(node).hash(&mut hasher);
        node.children
            .iter()
            .chain(&node.transitions)
            .for_each(|&child| hasher.write_u64(hashes[child]));
        hashes[index] = hasher.finish();
        branches
            .entry(hashes[index])
            .and_modify(|top| *top = None)
            .or_insert(Some(index));
    }
    branches
}
