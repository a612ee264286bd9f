//! Objects' ids.

use godot::obj::InstanceId;
use prowl_tree::blackboard::NodeRef;

/// An object's id, in any of the forms that Godot and the core keep it in.
pub trait Id {
    /// As a number, which is 0 for no object.
    fn number(self) -> u64;
}

impl Id for u64 {
    fn number(self) -> u64 {
        self
    }
}

impl Id for NodeRef {
    fn number(self) -> u64 {
        self.0
    }
}

impl Id for InstanceId {
    fn number(self) -> u64 {
        self.to_i64().cast_unsigned()
    }
}
