//! Moving a live agent to an edited version of its tree.

use prowl_random::Random;

use super::restore::follow_edits;
use super::{Snapshot, runs};
use crate::declare::NodeId;
use crate::runtime::look::Pass;
use crate::runtime::nested::Nested;
use crate::runtime::{Exit, Instance, Program, Surroundings, Tick};
use crate::saved_value::SavedValue;

/// An agent between two versions of its tree. Unlike in a save, the nodes that live on neither exit
/// nor resume: they keep their sites, and so all that the host holds for them.
pub struct Handover {
    snapshot: Snapshot,
    nested: Vec<Nested>,
    /// Of each old node.
    sites: Vec<u64>,
}

impl Handover {
    /// Aborts the running nodes that have no place in `program`.
    pub(in crate::runtime) fn take(cx: &mut Tick<'_>, program: &Program) -> Self {
        let old = cx.program;
        let matching = program.matching_from(&old.outline);
        let running: Vec<_> = (0..old.steps.len() as u32)
            .filter(|&node| cx.running.get(node))
            .collect();
        let runs = runs::plan(&running, &old.outline, &matching, program);
        for &node in running.iter().rev() {
            if !runs::goes_on(&runs, &matching, node) {
                cx.exit(NodeId(node), Exit::Abort);
            }
        }
        Self {
            snapshot: Snapshot {
                running,
                ..Snapshot::of_own_state(cx, |value, _| SavedValue::live(value))
            },
            nested: cx.instance.nested.take(),
            sites: old
                .nodes()
                .map(|(node, _)| cx.instance.site_of(node))
                .collect(),
        }
    }

    pub(in crate::runtime) fn apply(self, cx: &mut Tick<'_>) {
        let (instance, program) = (cx.instance, cx.program);
        let outline = self.snapshot.outline.clone().unwrap_or_default();
        let matching = program.matching_from(&outline);
        let runs = runs::plan(&self.snapshot.running, &outline, &matching, program);
        let mut fresh =
            Random::new(program.fingerprint ^ instance.first_site).fork(cx.now().to_bits());
        let mut sites: Vec<_> = program.nodes().map(|_| fresh.bits()).collect();
        for (old, site) in (0..).zip(self.sites) {
            matching
                .node(old)
                .inspect(|node| sites[node.index()] = site);
        }
        instance.sites.replace(sites);
        let moved = self.nested.into_iter().filter_map(|mut nested| {
            nested.owner = matching.node(nested.owner.0)?;
            program
                .mappings
                .contains_key(&nested.owner)
                .then_some(nested)
        });
        instance.nested.replace(moved.collect());
        for loss in self.snapshot.put_own_state(cx, &matching, &runs) {
            log::warn!("{}: {loss}", program.node(NodeId::ROOT).path);
        }
        follow_edits(cx, &matching, &runs);
    }
}

impl Instance {
    /// Gives up its state for `program`, an edited version of its tree. Drop it afterwards.
    pub fn hand_over(&self, program: &Program, surroundings: Surroundings<'_>) -> Handover {
        Handover::take(&mut self.context(surroundings, Pass::FIRST), program)
    }

    /// Goes on from where another instance was, on the same host.
    pub fn take_over(&self, handover: Handover, surroundings: Surroundings<'_>) {
        handover.apply(&mut self.context(surroundings, Pass::FIRST));
    }
}
