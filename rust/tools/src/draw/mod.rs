//! Pictures of trees: where an editor puts each node, and flowcharts as text.

mod contour;
mod layout;
mod mermaid;
mod stack;

pub use layout::{Placed, Style, arrange};
pub use mermaid::flowchart;
pub use stack::Card;
