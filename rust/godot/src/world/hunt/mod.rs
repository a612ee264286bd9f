//! What a hunter believes, and who paces him.

mod beliefs;
mod director;

pub(crate) use beliefs::HuntBeliefs;
