//! What is saved of a script node that has no `_save`.

use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use prowl_tree::blackboard::Value;

use crate::engine::identity;
use crate::tree::properties;
use crate::tree::value::{can_be_saved, to_value, to_variant};

/// The variables of `object` that differ from those of a `fresh` instance. So a default that a
/// patch changes reaches old saves, and one that was drawn at random is kept.
pub(super) fn save(object: &Gd<Object>, fresh: impl FnOnce() -> Option<Gd<Object>>) -> Value {
    let Some(script) = object.get_script() else {
        return Value::Unset;
    };
    let declared = script.get_script_property_list();
    let names = properties::names(&declared, PropertyUsageFlags::SCRIPT_VARIABLE);
    let fresh = (!names.is_empty()).then(fresh).flatten();
    let changed = names.iter().filter_map(|name| {
        let value = object.get(name);
        let is_whole = can_be_saved(&value);
        let is_default = |fresh: &Gd<Object>| {
            let default = fresh.get(name);
            default.get_type() == value.get_type() && default == value
        };
        if fresh.as_ref().is_some_and(is_default) {
            return None;
        }
        if !is_whole && matches!(value.get_type(), VariantType::ARRAY | VariantType::DICTIONARY) {
            godot_warn!(
                "{}: `{name}` was not saved, as it holds objects that are not nodes in the scene tree. Define `_save` and `_load`.",
                script.get_path()
            );
        }
        is_whole.then(|| (Value::from(name.as_str()), to_value(&value)))
    });
    Value::Dictionary(changed.collect())
}

/// A variable that the script no longer has, or that has another type now, is reported.
pub(super) fn load(object: &Gd<Object>, variables: &[(Value, Value)]) {
    for (name, value) in variables {
        let name = to_variant(name).to_string();
        if properties::set(object, &name, value).is_err() && value.is_set() {
            let script = object.get_script().map(|script| script.get_path());
            let variable = format!("the variable `{name}` of {}", script.unwrap_or_default());
            identity::report(variable.clone(), variable);
        }
    }
}
