//! Sight rays, shared between members.
//!
//! A ray is cast from a target outwards, and tells how far that direction is open. That answers for
//! every member who stands in it, near or far, as a shadow map does for a light. Members on level
//! ground need 512 rays for a target, however many they are.

use std::collections::VecDeque;

use foldhash::HashMap;
use glam::Vec3;
use prowl_tree::blackboard::NodeRef;
use serde::{Deserialize, Serialize};

/// Directions from the middle of a cube's face to its edge. At 20 m they are at most 0.31 m apart.
const RESOLUTION: f32 = 64.0;
/// Seconds after which an answer that nobody has asked for again is forgotten.
const LIFETIME: f64 = 2.0;

/// A target, and a point on a cube around it.
type Direction = (NodeRef, [i8; 3]);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Line {
    /// Metres that are open. 0 until it has been cast.
    open: f32,
    cast_at: f64,
    is_queued: bool,
}

impl Line {
    const ASKED: Self = Self {
        open: 0.0,
        cast_at: f64::NEG_INFINITY,
        is_queued: true,
    };
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sightlines {
    #[serde(serialize_with = "in_order")]
    lines: HashMap<Direction, Line>,
    /// In order of asking, so that a tight budget delays every answer and starves none.
    queue: VecDeque<Direction>,
    swept_at: f64,
}

impl Sightlines {
    /// Asks for the ray from `target` along `offset`, unless it was cast after `fresh_since`.
    #[inline]
    pub fn ask(&mut self, target: NodeRef, offset: Vec3, fresh_since: f64) {
        let direction = (target, on_cube(offset));
        let Some(line) = self.lines.get_mut(&direction) else {
            self.lines.insert(direction, Line::ASKED);
            return self.queue.push_back(direction);
        };
        if line.cast_at <= fresh_since && !std::mem::replace(&mut line.is_queued, true) {
            self.queue.push_back(direction);
        }
    }

    /// Casts up to `budget` of the rays that were asked for, and tells how many.
    /// `cast` gives the open metres from a target along a unit vector.
    pub fn cast(
        &mut self,
        budget: usize,
        now: f64,
        mut cast: impl FnMut(NodeRef, Vec3) -> f32,
    ) -> usize {
        let count = budget.min(self.queue.len());
        for direction @ (target, point) in self.queue.drain(..count) {
            let open = Vec3::from(point.map(f32::from))
                .try_normalize()
                .map_or(f32::INFINITY, |along| cast(target, along));
            let line = self.lines.entry(direction).or_insert(Line::ASKED);
            (line.open, line.cast_at, line.is_queued) = (open, now, false);
        }
        if now - self.swept_at > LIFETIME {
            self.lines
                .retain(|_, line| line.is_queued || line.cast_at > now - LIFETIME);
            self.swept_at = now;
        }
        count
    }

    /// Whether nothing stands between `target` and the point at `offset` from it, if that is known.
    #[inline]
    pub fn is_open(&self, target: NodeRef, offset: Vec3) -> Option<bool> {
        let line = self.lines.get(&(target, on_cube(offset)))?;
        line.cast_at
            .is_finite()
            .then(|| offset.length_squared() <= line.open * line.open)
    }

    /// With each target under a new name, or forgotten.
    pub fn renamed(self, rename: impl Fn(NodeRef) -> Option<NodeRef>) -> Self {
        let rename = |(target, point): Direction| Some((rename(target)?, point));
        Self {
            lines: self
                .lines
                .into_iter()
                .filter_map(|(direction, line)| Some((rename(direction)?, line)))
                .collect(),
            queue: self.queue.into_iter().filter_map(rename).collect(),
            ..self
        }
    }
}

#[inline]
fn on_cube(offset: Vec3) -> [i8; 3] {
    let point = offset * (RESOLUTION / offset.abs().max_element());
    let point = point + Vec3::splat(0.5).copysign(point);
    [point.x as i8, point.y as i8, point.z as i8]
}

/// So that equal crowds save equal bytes.
fn in_order<S: serde::Serializer>(
    lines: &HashMap<Direction, Line>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    std::collections::BTreeMap::from_iter(lines).serialize(serializer)
}
