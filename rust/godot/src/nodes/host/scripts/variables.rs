//! A script node's variables, and what is saved of them if it has no `_save`.

use godot::classes::Script;
use godot::global::is_same;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use prowl_tree::blackboard::Value;

use crate::engine::identity;
use crate::tree::properties;
use crate::tree::value::{can_be_saved, to_value, to_variant};

fn names(script: &Gd<Script>) -> Vec<String> {
    let declared = script.get_script_property_list();
    properties::names(&declared, PropertyUsageFlags::SCRIPT_VARIABLE)
}

/// Each with its value. A freed object is null.
pub(super) fn all(object: &Gd<Object>) -> Vec<(String, Variant)> {
    let with_value = |name: String| match object.get(&name) {
        freed if freed.get_type() == VariantType::OBJECT && !freed.booleanize() => {
            (name, Variant::nil())
        }
        value => (name, value),
    };
    let names = object.get_script().map(|script| names(&script));
    names.into_iter().flatten().map(with_value).collect()
}

/// Sets those of [`all`] that differ. It goes round twice, as one's setter may change another.
pub(super) fn put_back(object: &Gd<Object>, values: &[(String, Variant)]) {
    for (name, value) in values.iter().chain(values) {
        if !is_same(&object.get(name), value) {
            object.clone().set(name, value);
        }
    }
}

/// The variables of `object` that differ from those of a `fresh` instance. So a default that a
/// patch changes reaches old saves, and one that was drawn at random is kept.
pub(super) fn save(object: &Gd<Object>, fresh: impl FnOnce() -> Option<Gd<Object>>) -> Value {
    let Some(script) = object.get_script() else {
        return Value::Unset;
    };
    let names = names(&script);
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
