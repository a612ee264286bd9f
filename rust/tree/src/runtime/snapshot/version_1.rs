//! Version 1 stored state by position, with a fingerprint of the tree instead of its outline.

use std::sync::Arc;

use serde::Deserialize;

use super::{SavedKey, SavedLocal, Snapshot};
use crate::host::BareHost;
use crate::outline::TreeOutline;
use crate::runtime::Program;
use crate::saved_value::SavedValue;

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub(super) struct ByPosition {
    fingerprint: u64,
    /// The running flags, the holding flags, then the locals.
    words: Vec<u64>,
    private: Vec<SavedValue>,
}

impl Snapshot {
    /// If it is of version 1, the tree that it was taken from: `program`, or the same with the
    /// ready-made trees of that version.
    pub fn version_1_program<'p>(&self, program: &'p Program) -> Option<&'p Program> {
        let fingerprint = self.version_1.as_ref()?.fingerprint;
        let mut programs = std::iter::once(program).chain(program.as_released.as_deref());
        programs.find(|program| program.fingerprint == fingerprint)
    }

    /// The outline of the tree that it was taken from, if that can be known.
    pub fn outline_for<'a>(&'a self, program: &'a Program) -> Option<&'a Arc<TreeOutline>> {
        let old = self.version_1_program(program);
        old.map(|old| &old.outline).or(self.outline.as_ref())
    }

    pub(super) fn upgraded(&self, program: &Program) -> Option<Self> {
        let (old, saved) = (self.version_1_program(program)?, self.version_1.as_ref()?);
        let flag_words = old.flag_words();
        let (flags, words) = saved.words.split_at_checked(2 * flag_words)?;
        let set_in = |flags: &[u64]| {
            let is_set = |node: &u32| flags[*node as usize / 64] >> (node % 64) & 1 == 1;
            (0..old.steps.len() as u32).filter(is_set).collect()
        };
        let locals = old
            .locals
            .iter()
            .filter(|info| info.is_in_version_1)
            .zip(words);
        let private = (old.version_1_slots.iter().zip(&saved.private))
            .filter(|(slot, value)| {
                **value != SavedValue::new(&old.layout.info(**slot).default, &mut BareHost)
            })
            .map(|(slot, value)| SavedKey {
                owner: old.outline.keys[slot.index()].owner,
                name: old.outline.keys[slot.index()].name.clone(),
                value: value.clone(),
            });
        Some(Self {
            outline: Some(old.outline.clone()),
            running: set_in(flags),
            holding: set_in(&flags[flag_words..]),
            locals: locals
                .filter_map(|(info, word)| SavedLocal::new(info, *word))
                .collect(),
            private: private.collect(),
            version_1: None,
            ..self.clone()
        })
    }
}
