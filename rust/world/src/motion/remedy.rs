//! Choosing what to do about a block.

use super::jam::Jam;
use super::search::Effort;
use super::traffic::{HALTED, Walker};
use super::{Destination, Situation, Walk};
use crate::bulk::Bulk;

/// Seconds for which a body is blocked before it does something about it.
const NOTICE: f32 = 0.1;
/// Seconds without headway from which the walker in front is not waited for.
const STOPPED: f32 = 1.5;
/// Seconds between two searches that find nothing.
const RETRY: f32 = 1.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Remedy {
    Wait,
    /// Look for a way round.
    Search(Effort),
    /// Ask the walker in the way to make way, if the body goes first.
    Ask,
    /// Others stand at the goal, and this is as near as they let it come.
    Settle,
    GiveUp,
}

/// How things stand with a body that may be blocked.
pub(super) struct Block<'a> {
    pub jam: &'a Jam,
    pub walk: &'a Walk,
    /// `None` for a walk that goes round nothing.
    pub goal: Option<&'a Destination>,
    pub own: &'a Walker,
    pub blocker: Option<&'a Walker>,
    /// Whether what holds it up is likely to give way by itself.
    pub is_soft: bool,
}

impl Block<'_> {
    pub fn remedy(&self, now: &Situation) -> Remedy {
        if self.jam.blocked() < self.patience() || self.jam.is_searching() {
            return Remedy::Wait;
        }
        let is_on_his_way = |other: &Walker| other.stalled.is_some_and(|stalled| stalled < STOPPED);
        let Some(goal) = self
            .goal
            .filter(|_| !self.blocker.is_some_and(is_on_his_way))
        else {
            return Remedy::Ask;
        };
        if self.walk.falls_short()
            && self.walk.path.remaining(now.bulk.feet) < now.bulk.radius + 0.3
        {
            return Remedy::GiveUp;
        }
        let holder = self
            .blocker
            .filter(|other| holds_goal(other, goal, &now.bulk));
        let is_hopeless =
            holder.is_some_and(|other| other.waits_for.is_some() || covers(other, goal, &now.bulk));
        let effort = match holder.is_some() || self.blocker.is_some_and(|other| other.can_make_way)
        {
            true => Effort::Glance,
            false => Effort::Thorough,
        };
        match self.jam.since_failure() {
            None if !is_hopeless => Remedy::Search(effort),
            _ if holder.is_some() => Remedy::Settle,
            Some(seconds) if seconds > RETRY => Remedy::Search(effort),
            _ => Remedy::Ask,
        }
    }

    /// Seconds for which to bear with it.
    fn patience(&self) -> f32 {
        match self.blocker {
            // A queue.
            Some(other)
                if other.is_moving_on() && other.heading().dot(self.own.heading()) > 0.3 =>
            {
                f32::INFINITY
            }
            None if self.is_soft => HALTED,
            _ => NOTICE,
        }
    }
}

/// Whether `other` stands at `goal` by as good a right, so that beside him is near enough.
fn holds_goal(other: &Walker, goal: &Destination, bulk: &Bulk) -> bool {
    let is_there =
        goal.distance(other.bulk.feet) <= goal.nearest(bulk) + other.bulk.radius + bulk.radius;
    let is_waiting = other
        .waits_for
        .is_some_and(|ground| goal.distance(ground) < 2.5);
    let is_exact = goal.nearest(bulk) < bulk.radius;
    other.stalled.is_none() && (is_there || is_waiting) && (other.is_busy || !is_exact)
}

/// Whether `other` leaves no room at `goal`.
fn covers(other: &Walker, goal: &Destination, bulk: &Bulk) -> bool {
    goal.distance(other.bulk.feet) + goal.nearest(bulk) < other.bulk.radius + bulk.radius
}
