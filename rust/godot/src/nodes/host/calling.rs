//! Calling a script's method, and telling whether that worked.

use foldhash::HashMap;

use crate::engine::internals;
use crate::engine::logging::ScriptErrors;
use crate::engine::prelude::*;

/// Calls a method. A script error in it is an error here too, where Godot reports those.
#[inline]
pub(super) fn checked_call(
    object: &Gd<Object>,
    method: &StringName,
    arguments: &[Variant],
    errors: &ScriptErrors,
) -> Result<Variant, String> {
    match errors.during(|| internals::call(object, method, arguments)) {
        (Some(_), true) => Err(script_error(method)),
        (Some(result), false) => Ok(result),
        (None, _) => Err(format!(
            "`{method}` cannot be called with {} argument(s); check the number and types of its parameters",
            arguments.len()
        )),
    }
}

pub(super) fn script_error(method: &StringName) -> String {
    format!("`{method}` hit a script error, so the node fails")
}

/// The state of a call that is awaiting, if `returned` is one.
#[inline]
pub(super) fn as_coroutine(returned: &Variant) -> Option<Gd<RefCounted>> {
    let object = (returned.get_type() == VariantType::OBJECT)
        .then(|| returned.try_to::<Gd<RefCounted>>().ok())??;
    object.is_class("GDScriptFunctionState").then_some(object)
}

/// Whether a C# method gave null though its type has none, which is how one returns that has thrown.
/// While a debugger is attached, the exception goes there and not to the log, so this is its only sign.
pub(super) fn has_thrown(object: &Gd<Object>, method: &StringName, returned: &Variant) -> bool {
    #[derive(Default)]
    struct NeverNull(HashMap<(InstanceId, StringName), bool>);

    let script = (returned.is_nil() && object.is_instance_valid()).then(|| object.get_script());
    let Some(script) = script.flatten().filter(|it| it.is_class("CSharpScript")) else {
        return false;
    };
    let is_never_null = |found: VarDictionary| {
        let result = found.get("return")?.try_to::<VarDictionary>().ok()?;
        let result = VariantType::from_ord(result.get("type")?.try_to().ok()?);
        let is_struct =
            (VariantType::BOOL.ord()..=VariantType::COLOR.ord()).contains(&result.ord());
        Some(is_struct && result != VariantType::STRING)
    };
    let look_up = || {
        let is_named = |found: &VarDictionary| {
            (found.get("name")).is_some_and(|name| name.to_string() == method.to_string())
        };
        let methods = script.get_script_method_list();
        let overloads: Vec<_> = methods.iter_shared().filter(is_named).collect();
        !overloads.is_empty() && (overloads.into_iter()).all(|it| is_never_null(it) == Some(true))
    };
    let known = global::<NeverNull>();
    let entry = (script.instance_id(), method.clone());
    *known.borrow_mut().0.entry(entry).or_insert_with(look_up)
}
