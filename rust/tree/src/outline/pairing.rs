//! Which node of an edited tree each node of the old one has become.
//!
//! A name that only one node of its kind has is followed anywhere. The rest are paired from the root
//! down: first the branches that are the same in both, in order, and then those that have most in
//! common, looking through nodes that were put around them or taken away.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::NodeOutline;

/// Deeper than any tree compiles, so such an outline is damaged.
const MAX_DEPTH: usize = 256;
/// How many added or removed nodes in a row a branch is looked for under.
const MAX_WRAPPERS: usize = 4;
/// Edited branches that are compared with each other at once, which keeps the cost linear.
const BATCH: usize = 32;
/// The nodes of a branch, from its top, by which it is compared.
const SAMPLE: usize = 128;

/// For each node of `old`, its number in `new`, unless it has gone.
pub(super) fn pair(old: &[NodeOutline], new: &[NodeOutline]) -> Vec<Option<u32>> {
    let Some((old_side, new_side)) = Version::of(old).zip(Version::of(new)) else {
        return vec![None; old.len()];
    };
    let mut pairing = Pairing {
        old: old_side,
        new: new_side,
        pending: VecDeque::from([(old.len(), new.len())]),
    };
    let new_names = unique_names(new);
    for (name, node) in unique_names(old) {
        if let Some(&partner) = new_names.get(&name) {
            pairing.join(node, partner);
        }
    }
    while let Some((old, new)) = pairing.pending.pop_front() {
        pairing.pair_same_branches(old, new);
        pairing.pair_edited_branches(old, new);
    }
    let partners = pairing.old.partners.into_iter();
    partners.map(|partner| Some(partner? as u32)).collect()
}

fn unique_names(nodes: &[NodeOutline]) -> BTreeMap<(&str, &str), usize> {
    let mut names = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate() {
        if let Some(name) = &node.name {
            let entry = names.entry((&*node.kind, &**name));
            entry.and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    let unique = names.into_iter();
    unique
        .filter_map(|(name, only)| Some((name, only?)))
        .collect()
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// One of the two trees.
struct Version<'a> {
    nodes: &'a [NodeOutline],
    /// Of each node, and last of the file, whose child is the root.
    children: Vec<Vec<usize>>,
    /// A hash of each node with all that is under it.
    branches: Vec<u64>,
    partners: Vec<Option<usize>>,
}

/// A node that has no partner yet.
struct Unpaired {
    node: usize,
    /// The nodes between it and the paired one above, which have none either.
    wrappers: Vec<usize>,
    /// How many paired siblings come before its branch.
    gap: usize,
    /// Hashes of the kinds, fields, depths and names in its branch, sorted.
    features: Vec<u64>,
    /// The partners that nodes of its branch have found by their names.
    anchors: Vec<usize>,
}

impl<'a> Version<'a> {
    fn of(nodes: &'a [NodeOutline]) -> Option<Self> {
        let (mut children, mut depths) = (vec![Vec::new(); nodes.len() + 1], Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            let parent = node.parent.map(|parent| parent as usize);
            let depth = parent.map_or(Some(0), |parent| Some(depths.get(parent)? + 1));
            depths.push(depth.filter(|depth| *depth < MAX_DEPTH)?);
            children[parent.unwrap_or(nodes.len())].push(index);
        }
        let mut branches = vec![0; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let below: Vec<_> = children[index]
                .iter()
                .map(|&child| branches[child])
                .collect();
            branches[index] = hash((&node.kind, &node.name, node.fields, below));
        }
        Some(Self {
            nodes,
            children,
            branches,
            partners: vec![None; nodes.len()],
        })
    }

    /// The children of `parent` that have no partner, each with its gap.
    fn unpaired(&self, parent: usize) -> Vec<(usize, usize)> {
        let children = self.children[parent].iter().copied().enumerate();
        let unpaired = children.filter(|(_, child)| self.partners[*child].is_none());
        let with_gap = |(before, (place, child))| (child, place - before);
        unpaired.enumerate().map(with_gap).collect()
    }

    /// These branches, and what they may have been put around.
    fn candidates(&self, branches: &[(usize, usize)]) -> Vec<Unpaired> {
        let candidate = |node, wrappers, gap| {
            let sample = self.sample(node);
            Unpaired {
                node,
                wrappers,
                gap,
                features: self.features(&sample),
                anchors: sample
                    .iter()
                    .filter_map(|&(node, _)| self.partners[node])
                    .collect(),
            }
        };
        let tops = branches.iter();
        let mut found: Vec<_> = tops
            .map(|&(node, gap)| candidate(node, Vec::new(), gap))
            .collect();
        let mut next = 0;
        while let Some(outer) = found
            .get(next)
            .filter(|outer| outer.wrappers.len() < MAX_WRAPPERS)
        {
            let (wrappers, gap) = ([&outer.wrappers[..], &[outer.node]].concat(), outer.gap);
            let inner = self.unpaired(outer.node).into_iter();
            let inner = inner.take(3 * BATCH - found.len());
            found.extend(inner.map(|(node, _)| candidate(node, wrappers.clone(), gap)));
            next += 1;
        }
        found
    }

    /// The nodes nearest to `top` in its branch, each with its depth.
    fn sample(&self, top: usize) -> Vec<(usize, usize)> {
        let (mut sample, mut next) = (vec![(top, 0)], 0);
        while let Some(&(index, depth)) = sample.get(next) {
            let children = self.children[index].iter().take(SAMPLE - sample.len());
            sample.extend(children.map(|&child| (child, depth + 1)));
            next += 1;
        }
        sample
    }

    fn features(&self, sample: &[(usize, usize)]) -> Vec<u64> {
        let mut features = Vec::new();
        for &(index, depth) in sample {
            let node = &self.nodes[index];
            features.extend([
                hash(&node.kind),
                hash((&node.kind, node.fields)),
                hash((&node.kind, node.fields, depth)),
            ]);
            features.extend(node.name.as_ref().map(hash));
        }
        features.sort_unstable();
        features
    }

    /// The numbers of the nodes under `top`.
    fn below(&self, top: usize) -> RangeInclusive<usize> {
        let last = std::iter::successors(Some(top), |&node| self.children[node].last().copied());
        top + 1..=last.last().unwrap_or(top)
    }

    /// Whether neither it nor a node around it has found a partner meanwhile.
    fn is_free(&self, candidate: &Unpaired) -> bool {
        let mut nodes = candidate.wrappers.iter().chain([&candidate.node]);
        nodes.all(|&node| self.partners[node].is_none())
    }
}

struct Pairing<'a> {
    old: Version<'a>,
    new: Version<'a>,
    /// Pairs whose children have yet to be paired.
    pending: VecDeque<(usize, usize)>,
}

impl Pairing<'_> {
    fn join(&mut self, old: usize, new: usize) {
        (self.old.partners[old], self.new.partners[new]) = (Some(new), Some(old));
        self.pending.push_back((old, new));
    }

    fn pair_same_branches(&mut self, old: usize, new: usize) {
        let (olds, news) = (self.old.unpaired(old), self.new.unpaired(new));
        let [before, after] = [(&self.old, &olds), (&self.new, &news)].map(|(side, nodes)| {
            Vec::from_iter(nodes.iter().map(|(node, _)| side.branches[*node]))
        });
        for change in capture_diff_slices(Algorithm::Myers, &before, &after) {
            if let DiffOp::Equal { .. } = change {
                for (old, new) in change.old_range().zip(change.new_range()) {
                    self.join(olds[old].0, news[new].0);
                }
            }
        }
    }

    fn pair_edited_branches(&mut self, old: usize, new: usize) {
        let (olds, news) = (self.old.unpaired(old), self.new.unpaired(new));
        for (olds, news) in olds.chunks(BATCH).zip(news.chunks(BATCH)) {
            let (olds, news) = (self.old.candidates(olds), self.new.candidates(news));
            let pairs = olds
                .iter()
                .flat_map(|old| news.iter().map(move |new| (old, new)));
            let mut ranked: Vec<_> = pairs
                .filter_map(|(old, new)| Some((self.likeness(old, new)?, old, new)))
                .collect();
            ranked.sort_by_key(|(likeness, ..)| Reverse(*likeness));
            for (_, old, new) in ranked {
                if self.old.is_free(old) && self.new.is_free(new) {
                    self.join(old.node, new.node);
                }
            }
        }
    }

    /// How many named nodes two branches share, then what else, then how little they do not, then
    /// whether they stand in one place. `None` if the one cannot have become the other.
    fn likeness(
        &self,
        old: &Unpaired,
        new: &Unpaired,
    ) -> Option<(usize, usize, Reverse<usize>, bool)> {
        let (before, after) = (&self.old.nodes[old.node], &self.new.nodes[new.node]);
        if before.kind != after.kind {
            return None;
        }
        let shared = count_shared(&old.features, &new.features);
        let differing = old.features.len() + new.features.len() - 2 * shared;
        let (has_same_fields, is_in_place) = (before.fields == after.fields, old.gap == new.gap);
        let is_renamed = before.name.is_some() && after.name.is_some() && before.name != after.name;
        let is_wrapped = !(old.wrappers.is_empty() && new.wrappers.is_empty());
        let has_moved = !is_wrapped && differing < shared;
        let is_possible =
            (is_in_place || has_moved) && (!is_renamed || has_same_fields && differing < shared);
        let below = self.new.below(new.node);
        let named = old
            .anchors
            .iter()
            .filter(|node| below.contains(node))
            .count();
        is_possible.then_some((named, shared, Reverse(differing), is_in_place))
    }
}

/// Of two sorted lists.
fn count_shared(first: &[u64], second: &[u64]) -> usize {
    let mut others = second.iter().peekable();
    let is_shared = |feature: &&u64| {
        while others.next_if(|other| other < feature).is_some() {}
        others.next_if_eq(feature).is_some()
    };
    first.iter().filter(is_shared).count()
}
