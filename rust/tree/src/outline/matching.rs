//! Where each node and key of one version of a tree is in another.

use std::collections::BTreeMap;

use super::pairing::pair;
use super::{KeyOutline, TreeOutline};
use crate::blackboard::{Slot, Text};
use crate::declare::NodeId;

/// What an edit did to a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeEdit {
    None,
    /// Its fields have changed.
    Fields,
    /// It has other children, or has them in another order. Its fields may have changed too.
    Children,
    /// It is new.
    Added,
}

/// A key's owner, its name, and whether it is shared.
type KeyName = (Option<u32>, Text, bool);

#[derive(Debug)]
pub(crate) struct Matching {
    /// For each old node, the new one.
    nodes: Vec<Option<u32>>,
    /// For each new node.
    pub edits: Vec<NodeEdit>,
    /// The new slot of each old key that has one.
    slots: BTreeMap<KeyName, Slot>,
}

impl Matching {
    pub fn between(old: &TreeOutline, new: &TreeOutline) -> Self {
        let nodes = match old.nodes == new.nodes {
            true => (0..old.nodes.len() as u32).map(Some).collect(),
            false => pair(&old.nodes, &new.nodes),
        };
        let mut matching = Self {
            edits: edits(old, new, &nodes),
            nodes,
            slots: BTreeMap::new(),
        };
        matching.match_keys(old, new);
        matching
    }

    pub fn node(&self, old: u32) -> Option<NodeId> {
        self.nodes.get(old as usize)?.map(NodeId)
    }

    pub fn slot(&self, owner: Option<u32>, name: &Text, is_shared: bool) -> Option<Slot> {
        self.slots.get(&(owner, name.clone(), is_shared)).copied()
    }

    /// Each old blackboard key that lives on, and its slot.
    pub fn shared_keys(&self) -> impl Iterator<Item = (&Text, Slot)> {
        let shared = self.slots.iter().filter(|((.., is_shared), _)| *is_shared);
        shared.map(|((_, name, _), slot)| (name, *slot))
    }

    /// By name. A key that is not found so has become a new one that an otherwise unchanged node uses.
    fn match_keys(&mut self, old: &TreeOutline, new: &TreeOutline) {
        let name_of = |key: &KeyOutline| (key.owner, key.name.clone(), key.is_shared);
        let mut added: BTreeMap<_, _> = new.keys.iter().map(name_of).zip(0..).collect();
        let mut gone = Vec::new();
        for key in &old.keys {
            let owner = key
                .owner
                .map_or(Some(None), |owner| Some(Some(self.node(owner)?.0)));
            match owner.and_then(|owner| added.remove(&(owner, key.name.clone(), key.is_shared))) {
                Some(slot) => _ = self.slots.insert(name_of(key), Slot(slot)),
                None => gone.push(key),
            }
        }
        let mut added: Vec<u32> = added.into_values().collect();
        added.sort_unstable_by(|a, b| b.cmp(a));
        let (mut by_user, mut is_taken) =
            (BTreeMap::<_, Vec<_>>::new(), vec![false; new.keys.len()]);
        for slot in added {
            let key = &new.keys[slot as usize];
            for &user in &key.users {
                by_user.entry(user).or_default().push(slot);
            }
        }
        for key in gone {
            let renamed = key.users.iter().find_map(|&user| {
                let (before, after) = (old.nodes.get(user as usize)?, self.node(user)?);
                let is_same = before.wording == new.nodes[after.index()].wording;
                let slots = by_user.get_mut(&after.0).filter(|_| is_same)?;
                std::iter::from_fn(|| slots.pop())
                    .find(|&slot| !std::mem::replace(&mut is_taken[slot as usize], true))
            });
            self.slots
                .extend(renamed.map(|slot| (name_of(key), Slot(slot))));
        }
    }
}

fn edits(old: &TreeOutline, new: &TreeOutline, partners: &[Option<u32>]) -> Vec<NodeEdit> {
    let mut edits = vec![NodeEdit::Added; new.nodes.len()];
    let mut children = vec![(Vec::new(), Vec::new()); new.nodes.len()];
    for (node, &partner) in old.nodes.iter().zip(partners) {
        if let Some(partner) = partner {
            let is_same = node.fields == new.nodes[partner as usize].fields;
            edits[partner as usize] = if is_same {
                NodeEdit::None
            } else {
                NodeEdit::Fields
            };
        }
        if let Some(parent) = node
            .parent
            .and_then(|parent| *partners.get(parent as usize)?)
        {
            children[parent as usize].0.push(partner);
        }
    }
    for (index, node) in (0..).zip(&new.nodes) {
        if let Some(parent) = node.parent {
            children[parent as usize].1.push(Some(index));
        }
    }
    for (edit, (before, after)) in edits.iter_mut().zip(children) {
        if *edit != NodeEdit::Added && before != after {
            *edit = NodeEdit::Children;
        }
    }
    edits
}
