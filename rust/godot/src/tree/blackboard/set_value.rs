//! `Blackboard.set_value`, registered by hand because scripts call it for every agent on every frame.
//!
//! `#[func]` either binds the node, which costs a system call, or casts it by its class's name,
//! which costs a quarter of the whole write. The node's id is all that a write needs.

use std::ffi::c_void;

use godot::prelude::*;
use godot::private::{self as glue, CallContext, Signature, Storage};
use godot::register::info::MethodFlags;
use godot::register::private::method::ClassMethodInfo;
use godot::sys;

use super::{Blackboard, boards, report_wrong_type};
use crate::engine::scene::lookup;
use crate::tree::value::{to_key, to_value};

type Arguments = (StringName, Variant);

const CONTEXT: &CallContext = &CallContext::func("Blackboard", "set_value");

#[cfg(feature = "editor")]
sys::shard_add!(glue::__GODOT_DOCS_REGISTRY; glue::DocsShard::new::<Blackboard>(
    glue::DocsItem::InherentImpl(glue::InherentImplDocs {
        methods_xml: r#"
<method name="set_value">
  <return type="void" />
  <param index="0" name="key" type="StringName" />
  <param index="1" name="value" type="Variant" />
  <description>
  Stores [code]value[/code]. Null erases the key. A value of the wrong type is an error, and the old one stays.
  </description>
</method>
"#,
        ..Default::default()
    })
));

/// Call it once the class is registered.
pub fn register() {
    // SAFETY: both callbacks read `Arguments` and return nothing.
    let method = unsafe {
        ClassMethodInfo::from_signature::<Blackboard, Arguments, ()>(
            "set_value".into(),
            Some(call_with_variants),
            Some(call_with_pointers),
            MethodFlags::NORMAL,
            &["key", "value"],
            Vec::new(),
        )
    };
    method.register_extension_class_method();
}

unsafe extern "C" fn call_with_variants(
    _userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    returned: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: the pointers are Godot's own for this call, and gdext checks the arguments.
    unsafe {
        glue::handle_fallible_varcall(CONTEXT, &mut *error, || {
            Signature::in_varcall(
                instance,
                CONTEXT,
                arguments,
                count,
                &[],
                returned,
                error,
                set_value,
            )
        });
    }
}

unsafe extern "C" fn call_with_pointers(
    _userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    returned: sys::GDExtensionTypePtr,
) {
    // SAFETY: Godot calls this way only with arguments of the registered types.
    glue::handle_fallible_ptrcall(CONTEXT, || unsafe {
        Signature::in_ptrcall(
            instance,
            CONTEXT,
            arguments,
            returned,
            set_value,
            sys::PtrcallType::Standard,
        )
    });
}

fn set_value(instance: sys::GDExtensionClassInstancePtr, (key, value): Arguments) {
    // SAFETY: Godot calls the method only on a living `Blackboard`.
    let (storage, id) = unsafe {
        let storage = glue::as_storage::<Blackboard>(instance);
        let id = sys::interface_fn!(object_get_instance_id)(storage.base().obj_sys());
        (storage, InstanceId::from_i64(id.cast_signed()))
    };
    let Some(board) = boards::known_board(id) else {
        return Blackboard::set_value(storage.get_gd(), key, value);
    };
    // A listener may free the node, so from here on it is known by its id alone.
    if let Err(error) = board.set(&to_key(&key), to_value(&value))
        && let Some(node) = lookup::<Node>(id)
    {
        report_wrong_type(&error, &node);
    }
}
