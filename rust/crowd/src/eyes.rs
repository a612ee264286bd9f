//! What one member sees.

use glam::Vec3;
use prowl_tree::NodeRef;
use prowl_world::senses::{Candidate, Eye, Sight};
use serde::{Deserialize, Serialize};

use super::common::Common;
use super::walker::Walker;

/// All that a member keeps of its [`Sight`]: it notices at once, and minds one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Eyes {
    /// The target that is in view or remembered.
    pub seen: Option<NodeRef>,
    /// The crowd's time when it was last in view.
    in_view_at: f64,
}

impl Eyes {
    /// Looks for the targets. Gives the position of the one that it minds, if that is in view, and
    /// whether every ray that it needed had an answer.
    pub fn look(&mut self, walker: &Walker, common: &Common) -> (Option<Vec3>, bool) {
        let (eye, mut is_answered) = (walker.eye(&common.settings), true);
        let held = self.seen.and_then(|seen| common.known.target(seen));
        let mut sight = held.map_or_else(Sight::default, |(target, _)| Sight::holding(target));
        let seconds = ((common.now - self.in_view_at) as f32).max(f32::MIN_POSITIVE);
        let targets = &common.known.targets;
        sight.look(&common.vision, eye, targets, seconds, |id, head| {
            let is_open = common.sightlines.is_open(NodeRef(id), eye.position - head);
            is_answered &= is_open.is_some();
            is_open == Some(true)
        });
        self.seen = sight.focus().map(|focus| NodeRef(focus.id));
        let in_view = sight.focus().filter(|focus| focus.hidden_for == 0.0);
        if in_view.is_some() {
            self.in_view_at = common.now;
        }
        (in_view.map(|focus| focus.position), is_answered)
    }
}

/// From the head of `target` to `eye`, if the one could be seen so far off.
#[inline]
pub(super) fn line_from(target: &Candidate, eye: Eye, reach: f32) -> Option<Vec3> {
    let offset = eye.position - target.points[0];
    (offset.length_squared() <= reach * reach).then_some(offset)
}
