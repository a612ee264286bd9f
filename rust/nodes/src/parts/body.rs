//! Moving the agent.

use glam::Vec3;
use prowl_tree::blackboard::NodeRef;
use prowl_world::motion::{Goal, Order, Progress, is_near};

/// A point on a patrol's route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    /// Where it is.
    pub position: Vec3,
    /// False for a point that only shapes a curve, at which nobody pauses.
    pub is_stop: bool,
}

/// Moving the agent. All is in metres, and a 2D agent is at `(x, 0, y)`.
pub trait Body {
    /// Where the agent is.
    fn position(&self) -> Vec3;

    /// The level unit vector that it faces along.
    fn forward(&self) -> Vec3;

    /// Starts to walk, or gives the walk that is under way a new goal.
    fn move_to(&mut self, order: Order);

    /// What has become of the last order.
    fn progress(&self) -> Progress;

    /// Whether it has left its place or its way to let another by.
    fn is_making_way(&self) -> bool {
        false
    }

    /// Calls off the order and stands still.
    fn stop(&mut self);

    /// Turns towards `point`, even while walking, and tells whether that is done.
    fn face(&mut self, point: Vec3) -> bool;

    /// Goes back to facing the way that it walks.
    fn stop_facing(&mut self) {}

    /// Whether the host wakes the agent when [`progress`](Self::progress) changes.
    #[doc(hidden)]
    fn reports_back(&mut self) -> bool {
        false
    }

    /// Whether a walk to `goal`, which is now at `position`, would have arrived already.
    fn is_at(&self, _goal: Goal, position: Vec3, within: f32) -> bool {
        is_near(self.position(), position, within)
    }

    /// Whether there is ground to walk on from here to `within` so far of `goal`, which is now at `position`.
    fn can_reach(&self, _goal: Goal, _position: Vec3, _within: f32) -> bool {
        true
    }

    /// The points that `route` lays out, in order.
    fn waypoints(&self, _route: NodeRef) -> Vec<Waypoint> {
        Vec::new()
    }
}

prowl_tree::part!(Body);
