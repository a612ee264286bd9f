//! Tree files, blackboards and their values. Nothing here knows a room, a sense or a mover.

pub mod blackboard;
pub mod paths;
pub mod properties;
pub mod publish;
pub mod registry;
pub mod resource;
pub mod upcalls;
pub mod value;
