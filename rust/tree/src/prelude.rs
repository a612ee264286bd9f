//! Everything that a node's file needs. Start at [`node!`].

#[doc(no_inline)]
pub use glam::Vec3;

pub use crate::expr::{Formula, Test};
pub use crate::host::HostView;
pub use crate::runtime::{
    Behaviour, Child, Children, Condition, Exit, KeyOf, Local, Look, Outlook, Param, PerChild,
    Scratch, Target, Tick,
};
#[doc(no_inline)]
pub use crate::{NodeRef, Status, Text, Value, choice, node};
// For the checks that built-in nodes make of their own fields.
#[doc(hidden)]
pub use crate::{
    blackboard::ValueType,
    compile::{Analysed, Builder, Traits},
    syntax::Record,
};
