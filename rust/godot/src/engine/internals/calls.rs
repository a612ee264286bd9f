//! The two calls that every busy agent makes, straight through Godot's C interface.
//!
//! For each call, gdext takes a global lock and looks the object up twice, and for a call by name
//! it allocates too.

use std::mem::MaybeUninit;

use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use smallvec::SmallVec;

use super::casts::object_with;
use crate::engine::id::Id;

/// Identifies the signature `(StringName) const -> bool` in Godot's API.
const HAS_CONNECTIONS_HASH: i64 = 2_619_796_661;

/// A signal that is emitted often, and seldom listened to.
pub struct BusySignal {
    name: StringName,
    has_connections: sys::GDExtensionMethodBindPtr,
}

impl BusySignal {
    pub fn new(name: &str) -> Self {
        let [class, method] = ["Object", "has_connections"].map(StringName::from);
        Self {
            name: name.into(),
            // SAFETY: both names outlive the call.
            has_connections: unsafe {
                sys::interface_fn!(classdb_get_method_bind)(
                    class.string_sys(),
                    method.string_sys(),
                    HAS_CONNECTIONS_HASH,
                )
            },
        }
    }

    /// Emits it, unless `emitter` has been freed. `arguments` are made only if someone listens.
    #[inline]
    pub fn emit<const N: usize>(&self, emitter: impl Id, arguments: impl FnOnce() -> [Variant; N]) {
        let emitter = emitter.number();
        if self.is_listened_to(emitter)
            && let Some(id) = InstanceId::try_from_i64(emitter.cast_signed())
            && let Some(mut emitter) = object_with::<Object>(id)
        {
            emitter.emit_signal(&self.name, &arguments());
        }
    }

    #[inline]
    pub fn is_listened_to(&self, emitter: impl Id) -> bool {
        let emitter = emitter.number();
        let mut answer = false;
        // SAFETY: the object has just been found alive, and the hash fixes the method's signature.
        unsafe {
            let object = sys::interface_fn!(object_get_instance_from_id)(emitter);
            if !object.is_null() {
                sys::interface_fn!(object_method_bind_ptrcall)(
                    self.has_connections,
                    object,
                    [self.name.sys()].as_ptr(),
                    (&raw mut answer).cast(),
                );
            }
        }
        answer
    }
}

/// Calls a method by name. `None` if the object is freed, lacks it, or refuses the arguments.
#[inline]
pub fn call(object: &Gd<Object>, method: &StringName, arguments: &[Variant]) -> Option<Variant> {
    let id = object.instance_id_unchecked();
    // The handle itself keeps an object alive that counts references.
    if !id.is_ref_counted() && !id.lookup_validity() {
        return None;
    }
    let mut pointers = SmallVec::<[_; 4]>::new();
    for argument in arguments {
        pointers.push(argument.var_sys());
    }
    let (mut returned, mut error) = (MaybeUninit::<Variant>::uninit(), sys::default_call_error());
    // SAFETY: the object is alive, the arguments outlive the call, and Godot makes a Variant in
    // `returned` even if the call fails.
    let returned = unsafe {
        sys::interface_fn!(object_call_script_method)(
            object.obj_sys(),
            method.string_sys(),
            pointers.as_ptr(),
            pointers.len() as i64,
            returned.as_mut_ptr().cast(),
            &raw mut error,
        );
        returned.assume_init()
    };
    (error.error == sys::GDEXTENSION_CALL_OK).then_some(returned)
}
