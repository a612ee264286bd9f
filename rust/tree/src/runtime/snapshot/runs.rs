//! Which of the nodes that were running go on in an edited tree.

use std::collections::BTreeMap;
use std::iter::successors;

use crate::declare::NodeId;
use crate::outline::{Matching, TreeOutline};
use crate::runtime::Program;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Carried {
    /// It goes on with the run of the old node of this number.
    GoesOn(u32),
    /// It has been put around one that goes on, so it must enter.
    Starts,
}

/// The nodes of `program` that run. A node never gets more running children than it had.
pub(super) fn plan(
    running: &[u32],
    old: &TreeOutline,
    matching: &Matching,
    program: &Program,
) -> BTreeMap<NodeId, Carried> {
    let mut busy_children = BTreeMap::new();
    for parent in running.iter().filter_map(|&node| parent_in(old, node)) {
        *busy_children.entry(parent).or_insert(0) += 1;
    }
    let (mut runs, mut room) = (BTreeMap::new(), BTreeMap::new());
    for &old_node in running {
        let Some(node) = matching
            .node(old_node)
            .filter(|node| !runs.contains_key(node))
        else {
            continue;
        };
        let parent_of = |node: &NodeId| program.node(*node).parent;
        let above = successors(parent_of(&node), parent_of);
        let wrappers: Vec<_> = above
            .take_while(|outer| !runs.contains_key(outer))
            .collect();
        if let Some(holder) = parent_of(wrappers.last().unwrap_or(&node)) {
            match room.get_mut(&holder) {
                Some(left @ 1..) => *left -= 1,
                _ => continue,
            }
        }
        runs.extend(wrappers.into_iter().map(|outer| (outer, Carried::Starts)));
        runs.insert(node, Carried::GoesOn(old_node));
        room.insert(node, busy_children.get(&old_node).copied().unwrap_or(0));
    }
    runs
}

/// Whether the run of `old_node` is among `runs`.
pub(super) fn goes_on(
    runs: &BTreeMap<NodeId, Carried>,
    matching: &Matching,
    old_node: u32,
) -> bool {
    let run = matching.node(old_node).and_then(|node| runs.get(&node));
    run == Some(&Carried::GoesOn(old_node))
}

pub(super) fn parent_in(outline: &TreeOutline, node: u32) -> Option<u32> {
    outline
        .nodes
        .get(node as usize)?
        .parent
        .filter(|parent| *parent < node)
}
