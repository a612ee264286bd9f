//! How an expression reads `target.health`.

use godot::prelude::*;
use prowl_tree::blackboard::Value;
use prowl_tree::expr::Members;

use super::NodeHost;
use crate::tree::properties;
use crate::tree::value::{to_value, to_variant};

impl Members for NodeHost {
    fn member(&mut self, owner: &Value, name: &str) -> Result<Value, String> {
        let owner = to_variant(owner);
        if let Ok(object) = owner.try_to::<Gd<Object>>() {
            return properties::get(&object, name).map(|found| to_value(&found));
        }
        // gdext reads the members of a value, such as a transform, only through an object's property.
        let mut holder = RefCounted::new_gd();
        holder.set_meta("value", &owner);
        let found = to_value(&holder.get_indexed(&format!("metadata/value:{name}")));
        Some(found)
            .filter(Value::is_set)
            .ok_or_else(|| format!("{owner} has no member `{name}`; check its spelling"))
    }
}
