//! The kinds of node that this library knows.

use std::sync::LazyLock;

use prowl_tree::compile::Registry;

/// Adds a crate's own nodes. [`register_nodes!`](crate::register_nodes) makes one.
#[doc(hidden)]
pub struct Extension(pub fn(&mut Registry));

inventory::collect!(Extension);

/// Makes nodes declared with [`node!`](prowl_tree::node) available in Godot. Use it in a `cdylib`
/// that depends on this crate, and put that library in place of Prowl's own.
#[macro_export]
macro_rules! register_nodes {
    ($($node:ty),+ $(,)?) => {
        $crate::inventory::submit!($crate::Extension(|registry| {
            $(registry.add::<$node>();)+
        }));
    };
}

/// The built-in nodes, and those of the crates linked with this one.
pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = prowl_nodes::standard_registry();
        inventory::iter::<Extension>().for_each(|extension| extension.0(&mut registry));
        registry
    });
    &REGISTRY
}
