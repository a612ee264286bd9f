//! Running a program for one agent.
//!
//! One place, [`Tick::run`], owns entering and exiting, so that they always pair up.
//! An agent sleeps after a tick that changed nothing, since repeating that tick would change
//! nothing either until something that it read changes or a time that it checked comes.

mod behaviour;
mod flags;
mod inbox;
mod instance;
mod key_scope;
mod look;
mod nested;
mod observer;
mod param;
mod program;
mod snapshot;
mod state;
mod tick;
mod trees;
mod watch;

pub use behaviour::{Behaviour, Condition};
pub use inbox::{EventError, MAX_WAITING_EVENTS};
pub(crate) use inbox::{Inbox, Sent};
pub use instance::{Instance, Surroundings};
pub(crate) use key_scope::Aliases;
pub use key_scope::KeyScope;
pub use look::Look;
pub(crate) use nested::Mapping;
pub use observer::{Event, Firing, Observer};
pub(crate) use param::ParamSource;
pub use param::{KeyOf, Param, ParamType, Properties, Target};
pub use program::Program;
pub(crate) use program::{CompiledNode, LocalInfo};
pub use snapshot::{Handover, Snapshot};
pub use state::{Local, PerChild, Scratch, Word};
pub use tick::Tick;
pub use trees::Trees;
pub use watch::Rest;

use crate::declare::NodeId;

/// Seconds by which a sum of deltas may fall short of a time that it has reached.
pub const TIME_TOLERANCE: f64 = 1e-7;

/// A node under this one. Run it with [`Tick::run`](crate::runtime::Tick::run).
pub type Child = NodeId;

/// The nodes under this one, in order, without the disabled ones.
pub type Children = Box<[Child]>;

/// Tells one node of one agent from the others, through subtrees of any kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub(crate) u64);

/// An agent's clock at one tick, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Time {
    /// Game time so far.
    pub now: f64,
    /// Since the previous tick, whether or not the agent slept through that one.
    pub delta: f64,
}

/// What a tick of a node gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Status {
    Success,
    Failure,
    Running,
}

impl From<bool> for Status {
    fn from(succeeded: bool) -> Self {
        if succeeded {
            Self::Success
        } else {
            Self::Failure
        }
    }
}

/// Why a node exits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Exit {
    Success,
    Failure,
    Abort,
}

/// What a node would do if it were entered now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Succeed, by conditions alone.
    Succeeds,
    /// Fail, by conditions and gates alone.
    Fails,
    /// Reach an action.
    Acts,
}

impl From<bool> for Outlook {
    fn from(succeeds: bool) -> Self {
        if succeeds {
            Self::Succeeds
        } else {
            Self::Fails
        }
    }
}
