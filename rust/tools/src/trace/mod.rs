//! What an agent did, and why.
//!
//! A [`Recorder`] observes an agent and writes a [`Timeline`], which gives the [`Moment`] at any
//! position in it. A timeline needs no program, so it can be sent to an editor or saved in a file.

mod breakpoints;
mod evidence;
mod explain;
mod moment;
mod observer;
mod outline;
mod recorder;
mod timeline;
mod words;
mod writer;

pub use breakpoints::{Breakpoints, Pause};
pub use moment::{KeyState, Mark, Moment, Phase, Reason, Switch, Verdict};
pub use observer::{RecorderObserver, SharedRecorder};
pub use outline::{Outline, OutlineNode};
pub use recorder::Recorder;
pub use timeline::{Bar, LANES, Position, Timeline};
pub use words::{NameValue, clock};

#[cfg(test)]
mod tests;
#[cfg(test)]
mod travel_tests;
