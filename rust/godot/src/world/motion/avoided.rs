//! The doors that an agent has lately failed to get through.

use prowl_world::motion::Goal;
use prowl_world::rooms::DoorId;
use serde::{Deserialize, Serialize};

use super::errand::locate;
use crate::engine::identity::{Identity, refer, search};
use crate::engine::prelude::*;

/// The most seconds for which a door is left alone.
const AVOID_TIME: f64 = 8.0;
/// Metres that whatever was in the way must move for the door to be worth another try.
const MOVED_ON: f32 = 1.0;

/// A node that a walk got stuck on, and where it was then.
type Blocker = (Goal, Vec3);

#[derive(Default)]
pub(super) struct AvoidedDoors {
    /// Each door, the time until which it is avoided, and what blocked it.
    doors: Vec<(DoorId, f64, Option<Blocker>)>,
    blocker: Option<Blocker>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedAvoidance {
    door: Identity,
    /// Seconds for which it is still avoided.
    left: f64,
    blocker: Option<(Identity, Vec3)>,
}

impl AvoidedDoors {
    pub fn save(&self, mover: &Gd<Node>, now: f64) -> Vec<SavedAvoidance> {
        let current = self.doors.iter().filter(|&&(_, until, _)| until > now);
        let saved = current.filter_map(|&(door, until, blocker)| {
            let blocker = match blocker {
                Some((Goal::Node(node), was)) => Some((refer(mover, node)?, was)),
                _ => None,
            };
            let (door, left) = (refer(mover, door.0)?, until - now);
            Some(SavedAvoidance {
                door,
                left,
                blocker,
            })
        });
        saved.collect()
    }

    /// A door whose blocker is gone is worth another try.
    pub fn load(&mut self, mover: &Gd<Node>, saved: &[SavedAvoidance], now: f64) {
        let doors = saved.iter().filter_map(|saved| {
            let blocker = match &saved.blocker {
                Some((node, was)) => Some((Goal::Node(search(mover, node)?), *was)),
                None => None,
            };
            let until = now + saved.left.min(AVOID_TIME);
            Some((DoorId(search(mover, &saved.door)?), until, blocker))
        });
        self.doors = doors.collect();
    }

    /// Notes what a failed walk was pressed against, if anything.
    pub fn blame(&mut self, collider: Option<u64>) {
        self.blocker = collider
            .map(Goal::Node)
            .and_then(|node| Some((node, locate(node)?)));
    }

    pub fn add(&mut self, door: DoorId, now: f64) {
        self.doors.retain(|&(_, until, _)| until > now);
        self.doors
            .push((door, now + AVOID_TIME, self.blocker.take()));
    }

    pub fn at(&self, now: f64) -> Vec<DoorId> {
        let is_there = |(node, was): Blocker| {
            locate(node).is_some_and(|position| position.distance(was) < MOVED_ON)
        };
        let current = self
            .doors
            .iter()
            .filter(|&&(_, until, blocker)| until > now && blocker.is_none_or(is_there));
        current.map(|&(door, ..)| door).collect()
    }
}
