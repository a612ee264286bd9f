//! Putting a snapshot into an instance, whose tree may have been edited since.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

use super::runs::{self, Carried};
use super::{Number, SavedLocal, SavedNested, Snapshot};
use crate::blackboard::Key;
use crate::declare::NodeId;
use crate::outline::{Matching, NodeEdit, TreeOutline};
use crate::runtime::watch::Watch;
use crate::runtime::{Program, Rest, Tick};

const NO_OUTLINE: &str = "the state is of Prowl's first format, which does not describe its tree, and \
    the tree has been edited since, so it starts again";

impl Snapshot {
    /// Gives a line for each thing that could not be kept.
    pub(super) fn restore(&self, cx: &mut Tick<'_>) -> Vec<String> {
        let program = cx.program;
        if let Some(upgraded) = self.upgraded(program) {
            return upgraded.restore(cx);
        }
        let Some(outline) = &self.outline else {
            return vec![NO_OUTLINE.to_owned()];
        };
        let matching = program.matching_from(outline);
        let runs = runs::plan(&self.running, outline, &matching, program);
        let mut losses = self.lost_runs(outline, |node| runs::goes_on(&runs, &matching, node));
        cx.instance.nested.take();
        losses.extend(self.put_own_state(cx, &matching, &runs));
        let notes: BTreeMap<_, _> = (self.notes.iter())
            .filter_map(|note| Some((matching.node(note.node)?, &note.value)))
            .collect();
        for (node, _) in program.nodes() {
            let note = notes
                .get(&node)
                .map(|note| note.to_value(cx.surroundings.host));
            cx.node = node;
            if note.is_some() || matches!(runs.get(&node), Some(Carried::GoesOn(_))) {
                program.steps[node.index()].behaviour.resume(cx, note);
            }
        }
        for nested in &self.nested {
            if let Some(node) = matching.node(nested.node) {
                cx.node = node;
                losses.extend(nested.restore(cx).into_iter().flatten());
            }
        }
        follow_edits(cx, &matching, &runs);
        losses
    }

    /// Sets the flags, the locals and the private slots. Gives a line for each value that no longer fits.
    pub(super) fn put_own_state(
        &self,
        cx: &mut Tick<'_>,
        matching: &Matching,
        runs: &BTreeMap<NodeId, Carried>,
    ) -> Vec<String> {
        let (instance, program) = (cx.instance, cx.program);
        instance.seed.set(self.seed);
        instance.random.set(self.random);
        instance.words.iter().for_each(|word| word.set(0));
        runs.keys().for_each(|node| cx.running.set(node.0, true));
        for &old in (self.holding.iter()).filter(|&&old| runs::goes_on(runs, matching, old)) {
            matching
                .node(old)
                .inspect(|node| cx.holding.set(node.0, true));
        }
        for local in &self.locals {
            if let Some(index) = local.place(matching, program) {
                cx.locals[index].set(match local.value {
                    Number::Bits(bits) => bits,
                    Number::Float(number) => number.to_bits(),
                });
            }
        }
        let private = program.layout.slots().filter(|(_, info)| !info.is_shared);
        private.for_each(|(slot, _)| cx.reset(slot));
        let mut losses = Vec::new();
        let mut values = Vec::new();
        for (name, slot) in matching.shared_keys() {
            // A blackboard key that has been made private.
            if !program.layout.info(slot).is_shared {
                let value = cx.surroundings.memory.read_key(&Key::new(name));
                values.extend(value.is_set().then_some((slot, value)));
            }
        }
        for key in &self.private {
            let slot = matching.slot(key.owner, &key.name, false);
            values.extend(slot.map(|slot| (slot, key.value.to_value(cx.surroundings.host))));
        }
        for (slot, mut value) in values {
            match program.layout.info(slot).fit(&mut value) {
                Ok(()) => {
                    instance.note_write(slot, &value);
                    cx.store_privately(slot, value);
                }
                Err(error) => losses.push(format!("{error}, and has its default")),
            }
        }
        losses
    }

    /// A line for each innermost node whose run has ended with the edit.
    fn lost_runs(&self, outline: &TreeOutline, goes_on: impl Fn(u32) -> bool) -> Vec<String> {
        let mut lost: BTreeSet<_> = self
            .running
            .iter()
            .copied()
            .filter(|&node| !goes_on(node))
            .collect();
        let parent_of = |node: &u32| runs::parent_in(outline, *node);
        self.running
            .iter()
            .filter_map(parent_of)
            .for_each(|parent| _ = lost.remove(&parent));
        let title = |node: u32| Some(format!("\"{}\"", outline.nodes.get(node as usize)?.title()));
        let line = |node: u32| {
            let survivor = successors(parent_of(&node), parent_of)
                .take(256)
                .find(|&outer| goes_on(outer));
            Some(format!(
                "{} was running and has gone from there, so {} starts again",
                title(node)?,
                survivor.and_then(title).unwrap_or("the tree".to_owned())
            ))
        };
        lost.into_iter().filter_map(line).collect()
    }
}

/// Enters the nodes that were put around running ones, and lets each edited node put itself right.
pub(super) fn follow_edits(
    cx: &mut Tick<'_>,
    matching: &Matching,
    runs: &BTreeMap<NodeId, Carried>,
) {
    let program = cx.program;
    for ((node, _), edit) in program.nodes().zip(&matching.edits) {
        let behaviour = &program.steps[node.index()].behaviour;
        cx.node = node;
        if runs.get(&node) == Some(&Carried::Starts) && cx.is_running(node) {
            behaviour.enter(cx);
            behaviour.edited(cx, true);
        } else if matches!(edit, NodeEdit::Fields | NodeEdit::Children) {
            behaviour.edited(cx, *edit == NodeEdit::Children);
        }
    }
    cx.instance.watch.set(Watch::new(Rest::NONE));
}

impl SavedLocal {
    fn place(&self, matching: &Matching, program: &Program) -> Option<usize> {
        let node = matching.node(self.node)?;
        let child = match self.child {
            // It may have been wrapped.
            Some(child) => Some(
                successors(matching.node(child), |inner| program.node(*inner).parent)
                    .find(|inner| program.node(*inner).parent == Some(node))?,
            ),
            None => None,
        };
        program
            .local_places
            .get(&(node, self.field.clone(), child))
            .copied()
    }
}

impl SavedNested {
    fn restore(&self, cx: &mut Tick<'_>) -> Option<Vec<String>> {
        let mapping = cx.program.mappings.get(&cx.node)?;
        let choice = self.choice.to_value(cx.surroundings.host);
        cx.holding.set(cx.node.0, false);
        let program = cx.load(&choice)?;
        cx.choose(choice, program, mapping);
        if self.has_started {
            cx.mark_started();
        }
        let restore = |inner: &mut Tick| (self.tree.restore(inner), inner.is_held(NodeId::ROOT));
        let (losses, is_held) = cx.within(mapping, restore)?;
        cx.holding.set(cx.node.0, is_held);
        Some(losses)
    }
}
