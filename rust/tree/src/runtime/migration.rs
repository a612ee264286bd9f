//! Where the state of one version of a tree belongs in another.
//!
//! A node is known by its name, or else by its kind and its place among its like, within the nearest
//! named node or subtree around it. So nodes may be wrapped, and named branches added anywhere.

use std::collections::BTreeMap;

use crate::declare::NodeId;
use crate::runtime::Program;

/// For each part of an older program's state, its place in the new one, unless it has gone.
#[derive(Debug)]
pub struct Migration {
    /// The older program's.
    pub fingerprint: u64,
    /// Of the nodes.
    pub nodes: Vec<Option<usize>>,
    /// Of the nodes' locals.
    pub words: Vec<Option<usize>>,
    /// Among the private slots.
    pub private: Vec<Option<usize>>,
}

/// The node that something belongs to, if any, and what it is called there.
type Identity<T> = (Option<NodeId>, T);

impl Migration {
    pub(crate) fn between(old: &Program, new: &Program) -> Self {
        let mut nodes = Vec::new();
        let places = index(node_identities(new));
        // An owner comes before what it owns, so its place is known by then.
        for identity in numbered(node_identities(old)) {
            nodes.push(find(&places, &nodes, identity));
        }
        let (words, private) = (index(word_identities(new)), index(slot_identities(new)));
        Self {
            fingerprint: old.fingerprint,
            words: numbered(word_identities(old))
                .map(|identity| find(&words, &nodes, identity))
                .collect(),
            private: numbered(slot_identities(old))
                .map(|identity| find(&private, &nodes, identity))
                .collect(),
            nodes,
        }
    }
}

fn node_identities(program: &Program) -> impl Iterator<Item = Identity<(&str, Option<&str>)>> {
    program.nodes().map(|(_, info)| {
        let mut above = std::iter::successors(info.parent, |id| program.node(*id).parent);
        let scope = above.find(|id| {
            let outer = program.node(*id);
            outer.name.is_some() || outer.path != info.path
        });
        (scope, (info.declaration.name, info.name.as_deref()))
    })
}

fn word_identities(program: &Program) -> impl Iterator<Item = Identity<()>> {
    program.word_owners.iter().map(|owner| (*owner, ()))
}

fn slot_identities(program: &Program) -> impl Iterator<Item = Identity<String>> {
    let private = program.layout.slots().filter(|(_, info)| !info.is_shared);
    (program.private_owners.iter().zip(private))
        .map(|(owner, (_, info))| (*owner, info.key.to_string()))
}

/// Tells equal identities apart by their order.
fn numbered<T: Ord + Clone>(
    identities: impl Iterator<Item = Identity<T>>,
) -> impl Iterator<Item = (Identity<T>, usize)> {
    let mut counts = BTreeMap::new();
    identities.map(move |identity| {
        let count = counts.entry(identity.clone()).or_insert(0);
        *count += 1;
        (identity, *count)
    })
}

fn index<T: Ord + Clone>(
    identities: impl Iterator<Item = Identity<T>>,
) -> BTreeMap<(Identity<T>, usize), usize> {
    numbered(identities).zip(0..).collect()
}

fn find<T: Ord>(
    places: &BTreeMap<(Identity<T>, usize), usize>,
    nodes: &[Option<usize>],
    ((owner, name), number): (Identity<T>, usize),
) -> Option<usize> {
    let owner = match owner {
        Some(old) => Some(NodeId(nodes[old.index()]? as u32)),
        None => None,
    };
    places.get(&((owner, name), number)).copied()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::host::BareHost;
    use crate::testing::{TestAgent, program};

    const OLD: &str = r#"Tree(blackboard: {"alarm": Bool(false), "out": Int}, private: {"laps": Int(0)},
        root: ReactiveSelector(children: [
            Cooldown(seconds: 6, child: Set(name: "count", key: "laps", to: "laps + 1")),
            Sequence(name: "work", children: [Wait(name: "a", seconds: 1), Wait(name: "b", seconds: 3), Set(key: "out", to: "laps")]),
        ]))"#;

    /// An agent that is saved one second into `b`, and loaded into the tree with these edits.
    fn loaded(edits: &[(&str, &str)]) -> TestAgent {
        let old = program(OLD, &[]);
        let edit = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
        let mut new = program(&edits.iter().fold(OLD.to_owned(), edit), &[]);
        let migration = Migration::between(&old, &new);
        Arc::get_mut(&mut new).unwrap().migration = Some(migration);
        let mut agent = TestAgent::of(old, BareHost);
        assert_eq!(agent.seconds(4), "+count count!|+work +a|a! +b|");
        agent.reloaded_into(new, BareHost)
    }

    #[test]
    fn running_nodes_timers_cooldowns_and_private_keys_survive_new_branches_and_wrappers() {
        let mut agent = loaded(&[
            (r#"private: {"#, r#"private: {"extra": Int(7), "#),
            (r#""laps")]"#, r#""laps * 10 + extra")]"#),
            (
                "Cooldown(",
                r#"Guard(name: "new", when: "alarm", child: Cooldown(seconds: 1, child: Idle)), Cooldown("#,
            ),
            (
                r#"Wait(name: "b", seconds: 3)"#,
                r#"Wait(name: "skipped", seconds: 9), Selector(children: [Fail, Wait(name: "b", seconds: 3)])"#,
            ),
        ]);
        assert_eq!(agent.seconds(3), "|b! work!|+new new? +count count!");
        assert_eq!(agent.get("out"), 17.into());
    }

    #[test]
    fn only_a_node_that_has_gone_starts_afresh() {
        let mut agent = loaded(&[(r#"name: "b""#, r#"name: "c""#)]);
        assert_eq!(agent.seconds(3), "+c||c~ work~ +count count!");
    }
}
