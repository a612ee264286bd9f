//! Everything that a node's file needs.

pub use glam::Vec3;

pub use crate::blackboard::{NodeRef, Text, Value, ValueType};
pub use crate::compile::Builder;
pub use crate::declare::{
    Analysed, Child, Children, KeyOf, Local, Param, PerChild, Scratch, Target,
};
pub use crate::expr::{Formula, Test};
pub use crate::runtime::{Behaviour, Condition, Exit, Look, Outlook, Status, Tick, Traits};
pub use crate::syntax::Record;
pub use crate::{choice, node};
