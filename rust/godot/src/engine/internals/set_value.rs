//! A method `set_value(key, value)` that is registered by hand, as scripts call it for every agent
//! on every frame.
//!
//! `#[func]` either binds the node, which costs a system call, or casts it by its class's name. The
//! node's id is all that a write needs.

use std::ffi::c_void;

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use godot::private::{self as glue, CallContext, Signature, Storage};
use godot::register::info::MethodFlags;
use godot::register::private::method::ClassMethodInfo;
use godot::sys;

use super::variants::name_in;

type Arguments = (StringName, Variant);

/// A class that has the method.
pub trait SetValue: GodotClass + Bounds<Declarer = DeclUser> {
    const CLASS: &str;

    fn set_value(node: InstanceId, key: &StringName, value: &Variant);
}

/// Call it once the class is registered.
pub fn register_set_value<C: SetValue>() {
    // SAFETY: both callbacks read `Arguments` and return nothing.
    let method = unsafe {
        ClassMethodInfo::from_signature::<C, Arguments, ()>(
            "set_value".into(),
            Some(call_with_variants::<C>),
            Some(call_with_pointers::<C>),
            MethodFlags::NORMAL,
            &["key", "value"],
            Vec::new(),
        )
    };
    method.register_extension_class_method();
}

unsafe extern "C" fn call_with_variants<C: SetValue>(
    _userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    returned: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    let context = &CallContext::func(C::CLASS, "set_value");
    // SAFETY: the pointers are Godot's own for this call, and a `Variant` has the layout of Godot's.
    unsafe {
        glue::handle_fallible_varcall(context, &mut *error, || {
            // The usual call copies no argument. Godot has already set the result and the error.
            if count == 2
                && let [key, value] = *arguments.cast::<[&Variant; 2]>()
                && let Some(key) = name_in(key)
            {
                C::set_value(id_of::<C>(instance), key, value);
                return Ok(());
            }
            Signature::in_varcall(
                instance,
                context,
                arguments,
                count,
                &[],
                returned,
                error,
                set_value::<C>,
            )
        });
    }
}

unsafe extern "C" fn call_with_pointers<C: SetValue>(
    _userdata: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    returned: sys::GDExtensionTypePtr,
) {
    let context = &CallContext::func(C::CLASS, "set_value");
    // SAFETY: Godot calls this way only with arguments of the registered types.
    glue::handle_fallible_ptrcall(context, || unsafe {
        Signature::in_ptrcall(
            instance,
            context,
            arguments,
            returned,
            set_value::<C>,
            sys::PtrcallType::Standard,
        )
    });
}

fn set_value<C: SetValue>(instance: sys::GDExtensionClassInstancePtr, (key, value): Arguments) {
    C::set_value(id_of::<C>(instance), &key, &value);
}

fn id_of<C: SetValue>(instance: sys::GDExtensionClassInstancePtr) -> InstanceId {
    // SAFETY: Godot calls the method only on a living `C`.
    let id = unsafe {
        let storage = glue::as_storage::<C>(instance);
        sys::interface_fn!(object_get_instance_id)(storage.base().obj_sys())
    };
    InstanceId::from_i64(id.cast_signed())
}
