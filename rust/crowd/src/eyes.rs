//! What one member sees.

use std::borrow::Cow;

use glam::{Vec3, Vec3Swizzles};
use prowl_tree::NodeRef;
use prowl_world::navmesh::NavMesh;
use prowl_world::senses::{Candidate, Eye, Sight, points_of};
use serde::{Deserialize, Serialize};

use super::common::Common;
use super::others::is_stranger;
use super::walker::Walker;

/// Seconds beyond a siege's time for which members make for their target, once the door has given way.
const RUSH: f32 = 15.0;

/// All that a member keeps of its [`Sight`]: it notices at once, and minds one target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Eyes {
    /// The target that is in view or remembered.
    pub seen: Option<NodeRef>,
    /// The crowd's time when it was last in view.
    in_view_at: f64,
    /// Whether a shut door has held it since then.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_besieged: bool,
}

impl Eyes {
    /// Takes what it minds to have been in view just now.
    pub fn refresh(&mut self, now: f64) {
        self.in_view_at = now;
    }

    /// Looks for the targets. Gives the position of the one that it minds, if that is in view, and
    /// whether every ray that it needed had an answer. One who `is_besieging` a door remembers longer.
    pub fn look(
        &mut self,
        walker: &Walker,
        is_besieging: bool,
        mesh: &NavMesh,
        common: &Common,
    ) -> (Option<Vec3>, bool) {
        let (eye, mut is_answered) = (walker.eye(&common.settings), true);
        let mut targets = Cow::from(&common.known.targets);
        let nearest = common.others.nearest(walker.spot.position).map(|foe| foe.0);
        let held = self
            .seen
            .filter(|&seen| is_stranger(seen) && Some(seen) != nearest);
        for foe in [nearest, held].into_iter().flatten() {
            let candidate = common.bulk_of(foe).map(|bulk| Candidate {
                id: foe.0,
                position: bulk.feet,
                points: std::iter::once(points_of(&bulk)[0]).collect(),
                visibility: 1.0,
            });
            targets.to_mut().extend(candidate);
        }
        let held = self
            .seen
            .and_then(|seen| targets.iter().find(|target| target.id == seen.0));
        let mut sight = held.map_or_else(Sight::default, Sight::holding);
        let seconds = ((common.now - self.in_view_at) as f32).max(f32::MIN_POSITIVE);
        let mut vision = common.vision;
        if is_besieging {
            vision.memory = vision.memory.max(common.settings.siege_time);
        } else if self.has_besieged && held.is_some_and(|target| target.visibility > 0.0) {
            vision.memory = vision.memory.max(common.settings.siege_time + RUSH);
        }
        sight.look(&vision, eye, &targets, seconds, |id, head| {
            // Foes are too many to have rays of their own.
            if is_stranger(NodeRef(id)) {
                let line = common.ways.line(mesh, walker.spot, head.xz());
                return line.is_some_and(|line| {
                    !line.is_barred
                        && (line.end.position.y - head.y).abs() < 1.5 * common.settings.height
                });
            }
            let is_open = common.sightlines.is_open(NodeRef(id), eye.position - head);
            is_answered &= is_open.is_some();
            is_open == Some(true)
        });
        self.seen = sight.focus().map(|focus| NodeRef(focus.id));
        let in_view = sight.focus().filter(|focus| focus.hidden_for == 0.0);
        if in_view.is_some() {
            self.in_view_at = common.now;
        }
        let is_out_of_view = self.seen.is_some() && in_view.is_none();
        self.has_besieged = is_out_of_view && (self.has_besieged || is_besieging);
        (in_view.map(|focus| focus.position), is_answered)
    }
}

/// From the head of `target` to `eye`, if the one could be seen so far off.
#[inline]
pub(super) fn line_from(target: &Candidate, eye: Eye, reach: f32) -> Option<Vec3> {
    let offset = eye.position - target.points[0];
    (offset.length_squared() <= reach * reach).then_some(offset)
}
