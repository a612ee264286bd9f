//! Working together: who can tell whom, who covers which exit, and whose turn it is to attack.

mod barks;
mod circles;
mod exits;
mod turns;

pub use barks::Barks;
pub use circles::circles_in_earshot;
pub use exits::cover_exits;
pub use turns::AttackTurns;
