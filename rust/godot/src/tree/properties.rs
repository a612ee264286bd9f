//! Reading and writing properties, with the errors that Godot does not give.

use godot::builtin::VariantOperator;
use godot::register::info::PropertyUsageFlags;
use prowl_tree::blackboard::Value;
use prowl_tree::diagnostic::suggest;

use crate::engine::prelude::*;
use crate::tree::value::to_variant;

/// Reads `property`, which may go on to a part, as in `position:x`.
pub fn get(object: &Gd<Object>, property: &str) -> Result<Variant, String> {
    let name = property.split(':').next().unwrap_or_default();
    let exists = name
        .to_variant()
        .evaluate(&object.to_variant(), VariantOperator::IN)
        .is_some_and(|found| found.booleanize());
    if !exists {
        return Err(no_such(
            "property",
            name,
            object,
            object.get_property_list().iter_shared(),
        ));
    }
    Ok(object.get_indexed(property))
}

/// Writes `property`. Godot ignores a value of the wrong type, so that is found by reading it back.
pub fn set(object: &Gd<Object>, property: &str, value: &Value) -> Result<(), String> {
    let before = get(object, property)?;
    let variant = like(&before, to_variant(value));
    // Godot would turn any text into 0, and drop a fraction.
    let is_mangled = match (before.get_type(), value) {
        (VariantType::BOOL | VariantType::INT | VariantType::FLOAT, Value::String(_)) => true,
        (VariantType::INT, Value::Float(number)) => number.fract() != 0.0,
        _ => false,
    };
    if is_mangled {
        return Err(format!("the property `{property}` cannot take {value}"));
    }
    object.clone().set_indexed(property, &variant);
    let is_number =
        |variant: &Variant| matches!(variant.get_type(), VariantType::INT | VariantType::FLOAT);
    let fits =
        variant.get_type() == before.get_type() || (is_number(&variant) && is_number(&before));
    if fits || !object.is_instance_valid() {
        return Ok(());
    }
    let after = object.get_indexed(property);
    if after != before || after == variant || after.stringify() == variant.stringify() {
        return Ok(());
    }
    Err(format!("the property `{property}` cannot take {value}"))
}

/// The names of those in a list of `properties` that have this `usage`.
pub fn names(properties: &Array<VarDictionary>, usage: PropertyUsageFlags) -> Vec<String> {
    let name_of = |property: VarDictionary| {
        let flags: PropertyUsageFlags = property.get("usage")?.try_to().ok()?;
        let name = property.get("name").filter(|_| flags.is_set(usage))?;
        Some(name.to_string())
    };
    properties.iter_shared().filter_map(name_of).collect()
}

/// A typed array or dictionary takes only another of its type.
fn like(current: &Variant, value: Variant) -> Variant {
    let is_collection = matches!(
        value.get_type(),
        VariantType::ARRAY | VariantType::DICTIONARY
    );
    if !is_collection
        || current.get_type() != value.get_type()
        || !current.call("is_typed", &[]).booleanize()
    {
        return value;
    }
    let typed = current.call("duplicate", &[]);
    typed.call("assign", &[value]);
    typed
}

/// Says that `object` has no `what` called `name`, and suggests one of `members`.
pub fn no_such(
    what: &str,
    name: &str,
    object: &Gd<Object>,
    members: impl Iterator<Item = VarDictionary>,
) -> String {
    let names: Vec<_> = members
        .filter_map(|member| member.get("name"))
        .map(|name| name.to_string())
        .collect();
    let owner = match (object.clone().try_cast::<Node>(), object.get_script()) {
        (Ok(node), _) => describe(&node),
        (_, Some(script)) => script.get_path().to_string(),
        _ => object.get_class().to_string(),
    };
    format!(
        "{owner} has no {what} `{name}`; {}",
        suggest(name, names.iter().map(String::as_str), "check the name")
    )
}
