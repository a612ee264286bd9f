//! Where in a timeline to stop the game.

use std::collections::HashSet;

use super::moment::Entry;
use super::{Phase, Position, Timeline};

/// Where a breakpoint or a single step has stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pause {
    /// Just after the entry or exit.
    pub position: Position,
    /// False for a single step.
    pub is_breakpoint: bool,
}

/// Searches a timeline as it grows. A tick is never cut short, so stopping changes no decision.
#[derive(Debug, Default)]
pub struct Breakpoints {
    /// The [places](super::OutlineNode::place) of the nodes whose entry stops the game.
    pub on_entry: HashSet<String>,
    /// Those whose exit does, for any reason.
    pub on_exit: HashSet<String>,
    is_stepping: bool,
    searched: Position,
}

impl Breakpoints {
    /// Goes on from `position` to the next breakpoint or, `is_stepping`, to any entry or exit.
    pub fn resume(&mut self, position: Position, is_stepping: bool) {
        (self.searched, self.is_stepping) = (position, is_stepping);
    }

    /// The first stop that it has not given yet.
    pub fn next_stop(&mut self, timeline: &Timeline) -> Option<Pause> {
        let stop = self.search(timeline);
        self.searched = stop.map_or(timeline.end(), |stop| stop.position);
        self.is_stepping &= stop.is_none();
        stop
    }

    fn search(&self, timeline: &Timeline) -> Option<Pause> {
        if !self.is_stepping && self.on_entry.is_empty() && self.on_exit.is_empty() {
            return None;
        }
        timeline.step_after(self.searched)?;
        let mut moment = timeline.moment_at(self.searched);
        timeline
            .entries_from(self.searched)
            .find_map(|(position, entry)| {
                moment.apply(entry)?;
                let Entry::Step(node, phase, _) = entry else {
                    return None;
                };
                let places = if *phase == Phase::Running {
                    &self.on_entry
                } else {
                    &self.on_exit
                };
                let node = moment.outline.node(*node);
                let is_breakpoint = places.contains(&node.place())
                    || node.is_transition() && self.on_entry.contains(&node.place());
                (is_breakpoint || self.is_stepping).then_some(Pause {
                    position,
                    is_breakpoint,
                })
            })
    }
}
