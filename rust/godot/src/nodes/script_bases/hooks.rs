//! What the script editor knows of the base classes' methods and of their `Status`.

use godot::prelude::*;
use prowl_tree::declare::{Hook, Role};
use prowl_tree::runtime::{Exit, Status};

use crate::engine::internals::{Type, declare_enumerator, declare_virtual, describe_members};

const ENDS: [(&str, Option<Status>); 4] = [
    ("SUCCESS", Some(Status::Success)),
    ("FAILURE", Some(Status::Failure)),
    ("RUNNING", Some(Status::Running)),
    ("ABORTED", None),
];

/// The number of a status, or with `None` of an abort. A composite's `_next` returns either one of
/// these or a child's place, so its numbers are ones that no slip in counting gives.
#[inline]
pub fn status_code(role: Role, status: Option<Status>) -> i64 {
    let code = match status {
        Some(Status::Success) => 1,
        Some(Status::Failure) => 2,
        Some(Status::Running) => 3,
        None => 4,
    };
    if role == Role::Composite {
        -1000 - code
    } else {
        code
    }
}

pub fn exit_code(role: Role, reason: Exit) -> i64 {
    let status = (reason != Exit::Abort).then(|| Status::from(reason == Exit::Success));
    status_code(role, status)
}

#[inline]
pub fn whole_number(returned: &Variant) -> Option<i64> {
    (returned.get_type() == VariantType::INT).then(|| returned.to())
}

#[inline]
pub fn status_of(role: Role, returned: &Variant) -> Option<Status> {
    let code = whole_number(returned)?;
    [Status::Running, Status::Success, Status::Failure]
        .into_iter()
        .find(|status| status_code(role, Some(*status)) == code)
}

/// Call it once the classes are registered.
pub fn declare_hooks() {
    for role in Role::ALL {
        for (name, status) in ENDS {
            declare_enumerator(role.base(), "Status", name, status_code(role, status));
        }
        role.hooks().iter().for_each(|hook| declare(role, *hook));
    }
}

fn declare(role: Role, hook: Hook) {
    const STATUS: Type = Type::Enum("Status");
    const INT: Type = Type::Plain(VariantType::INT);
    let (arguments, result): (&[_], _) = match hook {
        Hook::Setup | Hook::Enter => (&[], Type::Void),
        Hook::Tick => (&[("delta", Type::Plain(VariantType::FLOAT))], STATUS),
        Hook::Exit => (&[("reason", STATUS)], Type::Void),
        Hook::Check => (&[], Type::Plain(VariantType::BOOL)),
        Hook::Decorate => (&[("result", STATUS)], STATUS),
        Hook::Next => (&[("child", INT), ("result", STATUS)], INT),
        Hook::WatchedKeys => (&[], Type::ArrayOf("StringName")),
        Hook::Save => (&[], Type::Any),
        Hook::Load => (&[("saved", Type::Any)], Type::Void),
    };
    // Godot completes a name up to its colon, but holds a script only to the signature of the whole
    // name. So `_load(saved: Dictionary)`, which is narrower than a Variant, is not refused.
    let name = if hook == Hook::Load {
        "_load:"
    } else {
        hook.name()
    };
    declare_virtual(role.base(), name, arguments, result);
}

/// The F1 help of one method.
#[cfg(feature = "editor")]
macro_rules! help {
    (_setup) => { help!("_setup", "void", [], "Called once for each instance, before anything else, when it has the node's [code]properties[/code]. [code]_init[/code] and initialisers come too early to see those.") };
    (_enter) => { help!("_enter", "void", [], "Called when the node starts to run.") };
    (_exit) => { help!("_exit", "void", [0 "reason": "int"], "Called once for each [code]_enter[/code], with [constant SUCCESS], [constant FAILURE] or [constant ABORTED]. It may [code]await[/code], but the tree does not wait for it.") };
    (_check) => { help!("_check", "bool", [], "Whether it holds. It must have no side effects, as it is also asked about a branch that is not running.") };
    (_get_watched_keys) => { help!("_get_watched_keys", "StringName[]", [], "All the keys that its answer depends on, so that the agent can sleep until one changes. Without this, it is asked on every tick.") };
    (_save) => { help!("_save", "Variant", [], "What a saved state keeps instead of the script's variables.") };
    (_load) => { help!("_load:", "void", [0 "saved": "Variant"], "Is given what [code]_save[/code] returned, after a load, instead of [code]_enter[/code].") };
    ($name:literal, $result:literal, [$($index:literal $argument:literal: $type:literal),*], $text:literal) => {
        concat!(
            "<method name=\"", $name, "\" qualifiers=\"virtual\"><return type=\"", $result, "\" />",
            $("<param index=\"", $index, "\" name=\"", $argument, "\" type=\"", $type, "\" />",)*
            "<description>", $text, "</description></method>"
        )
    };
}

/// Gives a class the help of those methods, of its own method, and of `Status`.
macro_rules! describe {
    ($class:ident, $sign:literal, [$($hook:ident),*], $($own:tt)*) => {
        describe_members!(
            super::$class,
            concat!($(help!($hook),)* help!($($own)*)),
            concat!(
                "<constant name=\"SUCCESS\" value=\"", $sign, "1\" enum=\"Status\">It has done what it should.</constant>",
                "<constant name=\"FAILURE\" value=\"", $sign, "2\" enum=\"Status\">It cannot.</constant>",
                "<constant name=\"RUNNING\" value=\"", $sign, "3\" enum=\"Status\">It wants another tick.</constant>",
                "<constant name=\"ABORTED\" value=\"", $sign, "4\" enum=\"Status\">It was interrupted. Only [code]_exit[/code] is given this.</constant>",
            )
        );
    };
}

describe!(
    BehaviourAction, "", [_setup, _enter, _exit, _save, _load],
    "_tick", "int", [0 "delta": "float"],
    "Does the work, and returns [constant SUCCESS], [constant FAILURE], or [constant RUNNING] to be called again. It may [code]await[/code]. If the action is aborted meanwhile, its code does not resume."
);
describe!(
    BehaviourCondition, "", [_setup, _check, _get_watched_keys],
    "_tick", "int", [0 "delta": "float"],
    "Stands in for [code]_check[/code], in a script that answers with [constant SUCCESS] or [constant FAILURE]."
);
describe!(
    BehaviourDecorator, "", [_setup, _enter, _exit, _check, _get_watched_keys, _save, _load],
    "_decorate", "int", [0 "result": "int"],
    "Replaces the child's result. [constant RUNNING] runs the child again on the next tick."
);
describe!(
    BehaviourComposite, "-100", [_setup, _enter, _exit, _save, _load],
    "_next", "int", [0 "child": "int", 1 "result": "int"],
    "Called when [param child] has ended with [param result], and at the start with -1 and [constant RUNNING]. Returns the place of the child to run next, [constant SUCCESS] or [constant FAILURE] to end, or [constant RUNNING] to be asked again on the next tick."
);
