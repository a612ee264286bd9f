use std::sync::Arc;

use crate::blackboard::Value;
use crate::runtime::Program;

/// Finding the subtrees that are chosen at run time.
pub trait Trees {
    /// The tree that `value` names or is. A path starts from the file at `from`.
    fn load_tree(&mut self, value: &Value, from: &str) -> Result<Arc<Program>, String>;
}

crate::part!(Trees);
