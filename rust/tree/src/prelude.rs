//! Everything that a node's file needs. Start at [`node!`].

#[doc(no_inline)]
pub use glam::Vec3;

pub use crate::runtime::{Child, Children, KeyOf, Local, Param, PerChild, Scratch, Target};
pub use crate::expr::{Formula, Test};
pub use crate::host::HostView;
pub use crate::runtime::{Behaviour, Condition, Exit, Look, Outlook, Tick};
#[doc(no_inline)]
pub use crate::{NodeRef, Status, Text, Value, choice, node};
// For the checks that built-in nodes make of their own fields.
#[doc(hidden)]
pub use crate::{
    blackboard::ValueType, compile::{Analysed, Builder, Traits}, syntax::Record,
};
