//! The stalker: what it believes, who paces it, and the orders that it takes.

mod beliefs;
mod director;
mod stalker;

pub(crate) use beliefs::HuntBeliefs;
