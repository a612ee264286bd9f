//! An instance's state as data.

use std::cell::Cell;
use std::iter::successors;

use prowl_random::Random;
use serde::{Deserialize, Serialize};

use super::look::Pass;
use super::watch::Watch;
use super::{Instance, Look, Migration, Rest, Surroundings, Tick};
use crate::blackboard::{Slot, Value};
use crate::declare::NodeId;
use crate::runtime::{Mapping, Program};
use crate::saved_value::SavedValue;

/// Everything of one agent's tree but its blackboard and its clock.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    fingerprint: u64,
    seed: u64,
    random: Random,
    words: Vec<u64>,
    private: Vec<SavedValue>,
    /// What nodes saved for themselves, by their number, in order.
    notes: Vec<(u32, SavedValue)>,
}

impl Snapshot {
    /// Whether it was taken from this very tree, with today's ready-made trees or version 1's.
    pub fn fits(&self, program: &Program) -> bool {
        let (nodes, private) = (program.steps.len(), program.private_owners.len());
        self.is_of(
            program.fingerprint,
            [nodes, program.word_owners.len(), private],
        ) || self.migration_to(program).is_some()
    }

    fn is_of(&self, fingerprint: u64, [nodes, locals, private]: [usize; 3]) -> bool {
        (self.fingerprint, self.words.len(), self.private.len())
            == (fingerprint, 2 * nodes.div_ceil(64) + locals, private)
    }

    fn migration_to<'p>(&self, program: &'p Program) -> Option<&'p Migration> {
        program.migration.as_ref().filter(|old| {
            let sizes = [&old.nodes, &old.words, &old.private].map(Vec::len);
            self.is_of(old.fingerprint, sizes)
        })
    }

    /// The same state, as the program of `cx` lays it out. What is new in that starts afresh.
    fn migrated(&self, migration: &Migration, cx: &mut Look<'_>) -> Self {
        let program = cx.program;
        let [old_flags, new_flags] =
            [migration.nodes.len(), program.steps.len()].map(|nodes| nodes.div_ceil(64));
        let mut words = vec![0; 2 * new_flags + program.word_owners.len()];
        for (old, new) in survivors(&migration.nodes) {
            let is_set = |first: usize| self.words[first + old / 64] >> (old % 64) & 1 == 1;
            let mut set = |first: usize, node: usize| words[first + node / 64] |= 1 << (node % 64);
            if is_set(0) {
                // A node that has been put around a running one runs too.
                successors(Some(NodeId(new as u32)), |id| program.node(*id).parent)
                    .for_each(|id| set(0, id.index()));
            }
            if is_set(old_flags) {
                set(new_flags, new);
            }
        }
        for (old, new) in survivors(&migration.words) {
            words[2 * new_flags + new] = self.words[2 * old_flags + old];
        }
        let mut private: Vec<_> = private_slots(program)
            .map(|slot| SavedValue::new(&program.layout.info(slot).default, cx.surroundings.host))
            .collect();
        for (old, new) in survivors(&migration.private) {
            private[new] = self.private[old].clone();
        }
        let moved = |(old, note): &(u32, SavedValue)| {
            Some(((*migration.nodes.get(*old as usize)?)? as u32, note.clone()))
        };
        let mut notes: Vec<_> = self.notes.iter().filter_map(moved).collect();
        notes.sort_by_key(|(node, _)| *node);
        Self {
            fingerprint: program.fingerprint,
            words,
            private,
            notes,
            ..*self
        }
    }

    fn take(cx: &mut Look<'_>) -> Self {
        let (instance, program) = (cx.instance, cx.program);
        let private = private_slots(program)
            .map(|slot| SavedValue::new(&cx.surroundings.memory.read(slot), cx.surroundings.host))
            .collect();
        let mut notes = Vec::new();
        for (id, _) in program.nodes() {
            cx.node = id;
            if let Some(note) = program.steps[id.index()].behaviour.save(cx) {
                notes.push((id.0, SavedValue::new(&note, cx.surroundings.host)));
            }
        }
        let words = instance.words.iter().map(Cell::get).collect();
        Self {
            fingerprint: program.fingerprint,
            seed: instance.seed.get(),
            random: instance.random.get(),
            words,
            private,
            notes,
        }
    }

    fn apply(&self, cx: &mut Tick<'_>) {
        match self.migration_to(cx.program) {
            Some(migration) => self.migrated(migration, cx).restore(cx),
            None => self.restore(cx),
        }
    }

    fn restore(&self, cx: &mut Tick<'_>) {
        let (instance, program) = (cx.instance, cx.program);
        instance.seed.set(self.seed);
        instance.random.set(self.random);
        instance.nested.take();
        instance
            .words
            .iter()
            .zip(&self.words)
            .for_each(|(word, saved)| word.set(*saved));
        for (slot, stored) in private_slots(program).zip(&self.private) {
            let value = stored.to_value(cx.surroundings.host);
            cx.store_privately(slot, value);
        }
        let mut notes = self.notes.iter().peekable();
        for (id, _) in program.nodes() {
            let note = notes
                .next_if(|(node, _)| *node == id.0)
                .map(|(_, note)| note.to_value(cx.surroundings.host));
            if note.is_some() || cx.is_running(id) {
                cx.node = id;
                program.steps[id.index()].behaviour.resume(cx, note);
            }
        }
        instance.watch.set(Watch::new(Rest::NONE));
    }
}

/// The old and the new place of whatever has both.
fn survivors(places: &[Option<usize>]) -> impl Iterator<Item = (usize, usize)> {
    (places.iter().enumerate()).filter_map(|(old, new)| Some((old, (*new)?)))
}

fn private_slots(program: &Program) -> impl Iterator<Item = Slot> {
    program
        .layout
        .slots()
        .filter(|(_, info)| !info.is_shared)
        .map(|(slot, _)| slot)
}

impl Instance {
    /// Its state now. Take it between ticks.
    pub fn snapshot(&self, surroundings: Surroundings<'_>) -> Snapshot {
        Snapshot::take(&mut self.context(surroundings, Pass::FIRST))
    }

    /// Goes on from `snapshot`, without entering the nodes that were running. Abort it first.
    /// Returns false, and changes nothing, if the snapshot does not [fit](Snapshot::fits).
    pub fn resume(&self, snapshot: &Snapshot, surroundings: Surroundings<'_>) -> bool {
        let fits = snapshot.fits(&self.program);
        if fits {
            snapshot.apply(&mut self.context(surroundings, Pass::FIRST));
        }
        fits
    }
}

impl Look<'_> {
    /// The current node's tree, as `[choice, has started, snapshot in hexadecimal]`.
    /// Encoding the snapshot keeps the saved format flat.
    pub(crate) fn save_nested(&mut self, mapping: &Mapping) -> Option<Value> {
        let snapshot = self.within(mapping, |inner| Snapshot::take(inner))?;
        let hex: String = postcard::to_stdvec(&snapshot)
            .ok()?
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        let all = self.instance.nested.borrow();
        let nested = all.iter().find(|nested| nested.owner == self.node)?;
        Some(
            vec![
                nested.choice.clone(),
                nested.has_started.into(),
                hex.as_str().into(),
            ]
            .into(),
        )
    }
}

impl Tick<'_> {
    /// Undoes [`Look::save_nested`]. A tree that was edited since starts afresh.
    pub(crate) fn resume_nested(&mut self, saved: Option<Value>, mapping: &Mapping) {
        let is_held = self.try_resume_nested(saved, mapping).unwrap_or(false);
        self.hold(is_held);
    }

    fn try_resume_nested(&mut self, saved: Option<Value>, mapping: &Mapping) -> Option<bool> {
        let Value::Array(parts) = saved? else {
            return None;
        };
        let [choice, Value::Bool(has_started), Value::String(hex)] = &*parts else {
            return None;
        };
        let byte_at = |at: usize| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok();
        let bytes: Vec<u8> = (0..hex.len())
            .step_by(2)
            .map(byte_at)
            .collect::<Option<_>>()?;
        let snapshot: Snapshot = postcard::from_bytes(&bytes).ok()?;
        let program = self.load(choice).filter(|program| snapshot.fits(program))?;
        self.choose(choice.clone(), program);
        if *has_started {
            self.mark_started();
        }
        self.within(mapping, |inner| {
            snapshot.apply(inner);
            inner.is_held(NodeId::ROOT)
        })
    }
}
