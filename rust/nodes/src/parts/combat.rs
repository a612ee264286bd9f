//! Health and blows.

use glam::Vec3;
use prowl_tree::blackboard::NodeRef;

/// A moment in a swing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blow {
    /// The wind-up has begun.
    Started,
    /// It has hit, for this much damage.
    Landed(f64),
    /// It has come down on nothing.
    Missed,
}

/// Health and blows.
pub trait Combat {
    /// Tells `target` and the game of a moment in a swing.
    fn strike(&mut self, target: NodeRef, blow: Blow);

    /// Whether nothing solid stands between a point of the agent and one of `target`.
    fn is_exposed(&self, _target: NodeRef, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    /// Whether a shot along that line would pass through somebody whom the agent does not hunt.
    fn is_bystander_in_the_way(&self, _target: NodeRef, _from: Vec3, _to: Vec3) -> bool {
        false
    }

    /// Whether the agent has others to take turns with.
    fn is_in_squad(&self) -> bool {
        false
    }

    /// Asks the agent's squad for a turn to attack `target`, or with `None` its lead, and gives whether it got one.
    fn take_turn(&mut self, _target: Option<NodeRef>) -> bool {
        true
    }

    /// Ends its turn, if it has one.
    fn end_turn(&mut self) {}

    /// Seconds until the agent's stun wears off, or 0.
    fn stun_left(&self) -> f64 {
        0.0
    }
}

prowl_tree::part!(Combat);
