//! Setters that check their values, declared in a line each.
//!
//! gdext looks a setter's name up in a hidden struct, which it fills only from the class's primary
//! `impl` block. A macro cannot add to that block, so these add to the struct.

/// Declares the setters of a class's numbers, each marked `#[var(set)]`. One with no range takes an
/// [`AMOUNT`](crate::engine::checks::AMOUNT). A function after `then` is called after each change.
macro_rules! number_setters {
    (@range) => { $crate::engine::checks::AMOUNT };
    (@range $range:expr) => { $range };
    ($class:ident $fields:tt) => { number_setters!($class $fields then |_| {}); };
    ($class:ident { $($field:ident: $type:ident $(in $range:expr)?),+ $(,)? } then $then:expr) => { pastey::paste! {
        #[allow(non_upper_case_globals)]
        impl [<__godot_ $class _Funcs>] {
            $(const [<set_ $field>]: &str = stringify!([<set_ $field>]);)+
        }

        #[godot_api(secondary)]
        impl $class {
            $(
                #[func]
                fn [<set_ $field>](&mut self, value: $type) {
                    let range = number_setters!(@range $($range)?);
                    if $crate::engine::setters::accepts_number(&self.to_gd(), stringify!($field), value, range) {
                        self.$field = value;
                        let then: fn(&mut Self) = $then;
                        then(self);
                    }
                }
            )+
        }
    }};
}
pub(crate) use number_setters;

/// As [`number_setters`], for properties that take any value.
macro_rules! plain_setters {
    ($class:ident { $($field:ident: $type:ident),+ $(,)? } then $then:expr) => { pastey::paste! {
        #[allow(non_upper_case_globals)]
        impl [<__godot_ $class _Funcs>] {
            $(const [<set_ $field>]: &str = stringify!([<set_ $field>]);)+
        }

        #[godot_api(secondary)]
        impl $class {
            $(
                #[func]
                fn [<set_ $field>](&mut self, value: $type) {
                    self.$field = value;
                    $then(self);
                }
            )+
        }
    }};
}
pub(crate) use plain_setters;

/// Declares the setters of properties that hold a node. Each is marked `#[var(set = assign_FIELD)]`,
/// which is a plain method. They take variants for the reason that
/// [`Call::optional_node`](crate::engine::checks::Call::optional_node) gives.
macro_rules! node_setters {
    ($class:ident { $($field:ident: $type:ident),+ $(,)? }) => { pastey::paste! {
        #[allow(non_upper_case_globals)]
        impl [<__godot_ $class _Funcs>] {
            $(const [<assign_ $field>]: &str = stringify!([<set_ $field>]);)+
        }

        #[godot_api(secondary)]
        impl $class {
            $(
                #[func]
                fn [<set_ $field>](&mut self, node: Variant) {
                    let method = concat!(stringify!($class), ".set_", stringify!($field));
                    let call = $crate::engine::checks::Call::anywhere(method);
                    if let Some(node) = call.optional_node::<$type>(stringify!($field), &node) {
                        self.[<assign_ $field>](node);
                    }
                }
            )+
        }
    }};
}
pub(crate) use node_setters;

/// Has a property that is marked `#[var(get = PLAIN)]` read by a `#[func(gd_self)]`, which gdext
/// would refuse there.
macro_rules! unbound_getter {
    ($class:ident, $plain:ident => $getter:ident) => {
        pastey::paste! {
            #[allow(non_upper_case_globals)]
            impl [<__godot_ $class _Funcs>] {
                const $plain: &str = stringify!($getter);
            }
        }
    };
}
pub(crate) use unbound_getter;
