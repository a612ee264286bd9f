use glam::Vec3;
use prowl_tree::{Host, NodeRef};
use prowl_world::bulk::Bulk;

/// The scene around a crowd, which is asked only on the caller's thread. Of [`Host`], the methods
/// about other nodes are used.
pub trait CrowdLevel: Host {
    /// Those whom members look for, in a stable order.
    fn targets(&mut self) -> Vec<NodeRef>;

    /// The room that `node` takes up, if that can be measured.
    fn bulk_of(&mut self, _node: NodeRef) -> Option<Bulk> {
        None
    }

    /// The first point on a line at which something other than a target blocks sight.
    fn cast_ray(&mut self, from: Vec3, to: Vec3) -> Option<Vec3>;
}
