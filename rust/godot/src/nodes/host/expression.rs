//! Godot's `Expression`, for the `Evaluate` node.

use godot::classes::Expression;
use godot::global::Error;
use godot::prelude::*;
use prowl_tree::blackboard::Value;

use crate::tree::value::{to_value, to_variant};

pub(super) fn evaluate(
    base: &Gd<Object>,
    text: &str,
    inputs: &[(&str, Value)],
) -> Result<Value, String> {
    let names: PackedStringArray = inputs
        .iter()
        .map(|(name, _)| GString::from(*name))
        .collect();
    let values: VarArray = inputs.iter().map(|(_, value)| to_variant(value)).collect();
    let mut expression = Expression::new_gd();
    if expression.parse_ex(text).input_names(&names).done() != Error::OK {
        return Err(format!(
            "Godot cannot parse `{text}`: {}",
            expression.get_error_text()
        ));
    }
    let result = expression
        .execute_ex()
        .inputs(&values)
        .base_instance(base)
        .show_error(false)
        .done();
    if expression.has_execute_failed() {
        return Err(format!("`{text}` failed: {}", expression.get_error_text()));
    }
    Ok(to_value(&result))
}
