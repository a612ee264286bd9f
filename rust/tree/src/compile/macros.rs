/// Declares a kind of node: its documentation, label, parameters and state.
///
/// Its category is `Action`, `Condition`, `Decorator` or `Composite`. The label shows a field
/// wherever it says `{field}`. A part in `[brackets]` is left out when its fields are.
///
/// | A field's type | Holds |
/// |---|---|
/// | `bool`, `i64`, `f64`, `f32`, `Text`, a [`choice!`](crate::choice) | a literal |
/// | `Param<T>` | a literal or `Var("key")`; `T` may also be `Value`, `NodeRef`, `Target` or `Vec3` |
/// | `KeyOf<T>` | the name of a key that the node writes |
/// | `Test`, `Formula` | an expression |
/// | `Child`, `Children` | nodes |
/// | an `Option` of those | one that may be left out |
/// | `Local<T>`, `PerChild<T>`, `Scratch` | each agent's state, which no file sets |
///
/// After `=>` come any of `default("as in a tree file")`, `min(f64)`, `max(f64)` and `unit("m")`.
/// A `Param` in `"m"` or `"m/s"` reads so even from a 2D tree that gives pixels, as positions do.
/// State that a node gains after games have saved it in format 1 needs `since_version(2)`.
/// After the label, `needs [Body, Senses]` names the [parts](crate::parts::Part) that it cannot do
/// without, so that a crowd refuses a tree which its members could not run.
/// `compiled by` is for the built-in nodes: it names a method that checks what single fields cannot.
///
/// ```
/// # use prowl_tree as prowl_core;
/// use prowl_core::prelude::*;
///
/// node! {
///     /// Counts ticks, then succeeds.
///     CountTicks: Action, label "Count {ticks} ticks" {
///         /// How many.
///         ticks: i64 => default("3").min(1.0),
///         counted: Local<i64>,
///     }
/// }
///
/// impl Behaviour for CountTicks {
///     fn enter(&self, cx: &mut Tick) {
///         cx.set(self.counted, 0);
///     }
///
///     fn tick(&self, cx: &mut Tick) -> Status {
///         let counted = cx.get(self.counted) + 1;
///         cx.set(self.counted, counted);
///         if counted < self.ticks { Status::Running } else { Status::Success }
///     }
/// }
///
/// prowl_core::Registry::default().add::<CountTicks>();
/// ```
#[macro_export]
macro_rules! node {
    (
        $(#[doc = $doc:literal])+
        $name:ident: $category:ident, label $label:literal $(, needs [$($need:ident),*])? $(, compiled by $analyse:ident)? {
            $(
                $(#[doc = $field_doc:literal])*
                $field:ident: $type:ty $(=> $($option:ident($argument:expr)).+)?
            ),* $(,)?
        }
    ) => {
        $(#[doc = $doc])+
        pub struct $name {
            $($(#[doc = $field_doc])* $field: $type,)*
        }

        impl $crate::compile::Declared for $name {
            const DECLARATION: &'static $crate::declare::Declaration = &$crate::declare::Declaration {
                name: stringify!($name),
                category: $crate::declare::Category::$category,
                needs: &[$($($crate::parts::PartId::of::<dyn $need>()),*)?],
                doc: concat!($($doc, "\n"),+),
                label: $label,
                fields: &[$(
                    $crate::declare::FieldSpec::new(
                        stringify!($field),
                        concat!($($field_doc, "\n"),*),
                        <$type as $crate::compile::Field>::KIND,
                        <$type as $crate::compile::Field>::IS_OPTIONAL,
                    )
                        $($(.$option($argument))+)?
                ),*],
            };

            const BUILD: $crate::compile::Build = |builder, record| {
                #[allow(unused_mut)]
                let mut node = Box::new($name { $($field: builder.field(stringify!($field), record),)* });
                let analysed = None$(.or(Some(node.$analyse(builder, record))))?;
                builder.finish(&*node, analysed);
                node
            };
        }
    };
}

/// Declares an enum whose variants a tree file names as bare words, as in `policy: Any`.
#[macro_export]
macro_rules! choice {
    ($(#[$meta:meta])* $name:ident { $($(#[$variant_meta:meta])* $variant:ident),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        enum $name {
            $($(#[$variant_meta])* $variant),+
        }

        impl $crate::compile::Field for $name {
            const KIND: $crate::declare::FieldKind = $crate::declare::FieldKind::Choice(&[$(stringify!($variant)),+]);

            fn build(
                builder: &mut $crate::compile::Builder<'_>,
                spec: &$crate::declare::FieldSpec,
                item: Option<&$crate::syntax::Item>,
            ) -> Self {
                [$(Self::$variant),+][builder.choice(spec, item)]
            }
        }
    };
}
