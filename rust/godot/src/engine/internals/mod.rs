//! Every use of what gdext hides, for which its version is pinned. `docs/performance.md` says what
//! `calls`, `casts`, `direct` and `set_value` save.

mod calls;
mod casts;
mod declare;
mod direct;
mod set_value;
mod setters;
mod variants;

pub use calls::{BusySignal, call};
pub use casts::object_with;
pub(crate) use declare::describe_members;
pub use declare::{Type, declare_enumerator, declare_virtual};
pub use direct::direct;
pub use set_value::{SetValue, register_set_value};
pub(crate) use setters::{node_setters, number_setters, plain_setters, unbound_getter};
pub use variants::{address_of, object_ids};
