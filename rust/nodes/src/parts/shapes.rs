//! The sizes of bodies.

use prowl_tree::NodeRef;
use prowl_world::bulk::Bulk;

/// The sizes of bodies. Without it, each is taken for a person's.
pub trait Shapes {
    /// The room that `node` takes up, or the body that it is a part of, if that can be measured.
    fn bulk_of(&self, node: NodeRef) -> Option<Bulk>;
}

prowl_tree::part!(Shapes);
