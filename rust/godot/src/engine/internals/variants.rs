//! Reading Godot's values where they are. gdext copies each, and a copy counts references atomically.

use std::sync::LazyLock;

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// A number that is the same for equal names, for as long as one of them lives.
#[inline]
pub fn address_of(name: &StringName) -> usize {
    const { assert!(size_of::<StringName>() == size_of::<usize>()) };
    // SAFETY: a `StringName` is one pointer, to the only copy of its text.
    unsafe { name.string_sys().cast::<usize>().read_unaligned() }
}

/// The name that `variant` holds, if it holds one.
#[inline]
pub(super) fn name_in(variant: &Variant) -> Option<&StringName> {
    // SAFETY: any type may be asked about.
    static GETTER: LazyLock<sys::GDExtensionVariantGetInternalPtrFunc> = LazyLock::new(|| unsafe {
        sys::interface_fn!(variant_get_ptr_internal_getter)(
            sys::GDEXTENSION_VARIANT_TYPE_STRING_NAME,
        )
    });
    let getter = GETTER.filter(|_| variant.get_type() == VariantType::STRING_NAME)?;
    // SAFETY: the variant has the getter's type, and the name lives as long as it does.
    unsafe {
        let name = getter(sys::SysPtr::force_mut(variant.var_sys()));
        name.cast::<StringName>().as_ref()
    }
}

/// The id of each item that is an object, living or not.
pub fn object_ids(array: &AnyArray) -> Vec<Option<InstanceId>> {
    let id_at = |index| {
        // SAFETY: Godot gives null or an item, and a `Variant` has the layout of Godot's.
        let item = unsafe {
            let item = sys::interface_fn!(array_operator_index_const)(array.sys(), index);
            item.cast::<Variant>().as_ref()
        };
        item?.object_id_unchecked()
    };
    (0..array.len() as i64).map(id_at).collect()
}
