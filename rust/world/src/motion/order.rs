//! What a body is told to do, and how it is getting on.

use glam::Vec3;

/// Something to walk to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// A fixed point.
    Point(Vec3),
    /// The node with this id, wherever it goes.
    Node(u64),
}

/// An order to walk.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Order {
    /// Where to.
    pub goal: Goal,
    /// How near is near enough, in metres, or pixels in 2D.
    pub within: f32,
    /// The share of the body's usual speed.
    pub pace: f32,
    /// A point by way of which to walk in straight lines, going round nothing, as through a doorway.
    #[doc(hidden)]
    pub via: Option<Vec3>,
    /// Whether the navmesh is known to lead straight to the goal, which spares finding a path.
    #[doc(hidden)]
    pub is_clear: bool,
}

impl Order {
    /// A walk along a path, at the usual speed.
    pub fn new(goal: Goal, within: f32) -> Self {
        Self {
            goal,
            within,
            pace: 1.0,
            via: None,
            is_clear: false,
        }
    }
}

/// What has become of the last order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// There was none, or it was called off.
    #[default]
    Idle,
    /// It is being carried out.
    Moving,
    /// The body got there.
    Arrived,
    /// The goal is unreachable or gone, or the body is stuck.
    Failed,
}
