//! Every use of what gdext hides, for which its version is pinned. `docs/performance.md` says what
//! `calls` and `set_value` save.

mod calls;
mod set_value;
mod setters;

pub use calls::{BusySignal, call};
pub(crate) use set_value::describe_methods;
pub use set_value::{SetValue, register_set_value};
pub(crate) use setters::{node_setters, number_setters};
