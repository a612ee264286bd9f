//! The kinds of node that need no world, one to a file.

mod composites;
mod decorators;
mod leaves;
mod machines;
pub(crate) mod scene;
mod scripted;

pub use machines::{TRANSITION, describe_conditions};
pub use scene::Scene;
pub use scripted::{Next, ScriptNode, ScriptProgress, Scripts};

use crate::compile::Registry;
pub use crate::declare::Role;

/// The composites, decorators and leaves, and the nodes that call the scene or a script.
pub fn basic_registry() -> Registry {
    let mut registry = Registry::default();
    composites::register(&mut registry);
    decorators::register(&mut registry);
    machines::register(&mut registry);
    leaves::register(&mut registry);
    scene::register(&mut registry);
    scripted::register(&mut registry);
    registry
}

/// Declares each file as a module, and a `register` that adds its node.
#[macro_export]
macro_rules! kinds {
    ($($file:ident::$kind:ident),* $(,)?) => {
        $(mod $file;)*

        pub(super) fn register(registry: &mut $crate::Registry) {
            $(registry.add::<$file::$kind>();)*
        }
    };
}
