use std::sync::Arc;

use glam::Vec3;
use prowl_tree::{Host, NodeRef};
use prowl_world::bulk::Bulk;
use prowl_world::rooms::RoomGraph;

/// The scene around a crowd, which is asked only on the caller's thread. Of [`Host`], the methods
/// about other nodes are used.
pub trait CrowdLevel: Host {
    /// Those whom members look for, in a stable order.
    fn targets(&mut self) -> Vec<NodeRef>;

    /// The room that `node` takes up, if that can be measured.
    fn bulk_of(&mut self, _node: NodeRef) -> Option<Bulk> {
        None
    }

    /// How easily a target is noticed: 0 is never, and 1 is as usual.
    fn visibility_of(&mut self, _target: NodeRef) -> f32 {
        1.0
    }

    /// Whether members stand in a target's way. If so, the game must heed [`MemberEvent::Blocked`](crate::MemberEvent).
    fn can_block(&mut self, _target: NodeRef) -> bool {
        false
    }

    /// The level's rooms and doors, if it has any.
    fn building(&mut self) -> Option<Arc<RoomGraph>> {
        None
    }

    /// The first point on a line at which something other than a target blocks sight.
    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;
}
