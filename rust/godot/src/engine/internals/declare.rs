//! Enums and methods for scripts to define, neither of which gdext's macros can declare.

use godot::prelude::*;
use godot::register::info::{
    MethodFlags, PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags,
};
use godot::sys;

/// The type of an argument or a result, as the script editor shows it.
#[derive(Clone, Copy)]
pub enum Type {
    Void,
    Any,
    Plain(VariantType),
    ArrayOf(&'static str),
    /// One of the class's own.
    Enum(&'static str),
}

impl Type {
    fn describe(self, class: &str, name: &str) -> PropertyInfo {
        let mut info = PropertyInfo {
            variant_type: VariantType::NIL,
            class_name: StringName::default(),
            property_name: name.into(),
            hint_info: PropertyHintInfo::none(),
            usage: PropertyUsageFlags::DEFAULT,
        };
        match self {
            Self::Void => {}
            Self::Any => info.usage |= PropertyUsageFlags::NIL_IS_VARIANT,
            Self::Plain(plain) => info.variant_type = plain,
            Self::ArrayOf(item) => {
                info.variant_type = VariantType::ARRAY;
                info.hint_info.hint = PropertyHint::ARRAY_TYPE;
                info.hint_info.hint_string = item.into();
            }
            Self::Enum(name) => {
                info.variant_type = VariantType::INT;
                info.class_name = format!("{class}.{name}").as_str().into();
                info.usage |= PropertyUsageFlags::CLASS_IS_ENUM;
            }
        }
        info
    }
}

/// Says that scripts which extend `class` may define this method. The class must be registered.
pub fn declare_virtual(class: &str, method: &str, arguments: &[(&str, Type)], result: Type) {
    let describe = |(name, of): &(&str, Type)| of.describe(class, name);
    let arguments: Vec<_> = arguments.iter().map(describe).collect();
    let result = result.describe(class, "");
    let mut raw_arguments: Vec<_> = arguments.iter().map(PropertyInfo::property_sys).collect();
    let mut metadata = vec![sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE; arguments.len()];
    let [class, method] = [class, method].map(StringName::from);
    let info = sys::GDExtensionClassVirtualMethodInfo {
        name: sys::SysPtr::force_mut(method.string_sys()),
        method_flags: MethodFlags::VIRTUAL.ord() as u32,
        return_value: result.property_sys(),
        return_value_metadata: sys::GDEXTENSION_METHOD_ARGUMENT_METADATA_NONE,
        argument_count: arguments.len() as u32,
        arguments: raw_arguments.as_mut_ptr(),
        arguments_metadata: metadata.as_mut_ptr(),
    };
    // SAFETY: all that `info` points to outlives the call, and Godot copies it.
    unsafe {
        sys::interface_fn!(classdb_register_extension_class_virtual_method)(
            sys::get_library(),
            class.string_sys(),
            &raw const info,
        );
    }
}

/// Adds a constant to an enum of `class`, which must be registered.
pub fn declare_enumerator(class: &str, of_enum: &str, name: &str, value: i64) {
    let [class, of_enum, name] = [class, of_enum, name].map(StringName::from);
    // SAFETY: the names outlive the call.
    unsafe {
        sys::interface_fn!(classdb_register_extension_class_integer_constant)(
            sys::get_library(),
            class.string_sys(),
            of_enum.string_sys(),
            name.string_sys(),
            value,
            sys::conv::SYS_FALSE,
        );
    }
}

/// Adds XML, in the form of Godot's class reference, to the methods and constants in the F1 help of `$class`.
macro_rules! describe_members {
    ($class:ty, $methods:expr $(, $constants:expr)?) => {
        #[cfg(feature = "editor")]
        godot::sys::shard_add!(godot::private::__GODOT_DOCS_REGISTRY; {
            use godot::private::{DocsItem, DocsShard, InherentImplDocs};
            DocsShard::new::<$class>(DocsItem::InherentImpl(InherentImplDocs {
                methods_xml: $methods,
                $(constants_xml: $constants,)?
                ..Default::default()
            }))
        });
    };
}
pub(crate) use describe_members;
