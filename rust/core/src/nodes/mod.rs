//! The kinds of node that come with Prowl, one to a file.

mod composites;
mod decorators;
mod horde;
mod hunting;
mod leaves;
mod presentation;
mod scene;
mod scripted;
mod travel;

use crate::declare::Registry;

/// Every built-in kind of node. Add your own to it with [`Registry::add`].
pub fn standard_registry() -> Registry {
    let mut registry = Registry::default();
    composites::register(&mut registry);
    decorators::register(&mut registry);
    horde::register(&mut registry);
    hunting::register(&mut registry);
    leaves::register(&mut registry);
    presentation::register(&mut registry);
    scene::register(&mut registry);
    scripted::register(&mut registry);
    travel::register(&mut registry);
    registry
}

/// Declares each file as a module, and a `register` that adds its node.
macro_rules! kinds {
    ($($file:ident::$kind:ident),* $(,)?) => {
        $(mod $file;)*

        pub(super) fn register(_registry: &mut crate::declare::Registry) {
            $(_registry.add::<$file::$kind>();)*
        }
    };
}
use kinds;

#[cfg(test)]
mod tests {
    use super::standard_registry;
    use crate::testing::problems;

    #[test]
    fn every_declaration_is_documented_and_its_defaults_fit() {
        for kind in standard_registry().iter() {
            assert!(
                kind.parameters().all(|field| !field.help().is_empty()),
                "{}",
                kind.name
            );
            for problem in problems("", kind.name) {
                assert!(problem.contains("` needs `"), "{}: {problem}", kind.name);
            }
            for field in kind
                .label
                .split('{')
                .skip(1)
                .filter_map(|rest| rest.split('}').next())
            {
                assert!(
                    kind.parameters().any(|spec| spec.name == field),
                    "{} has no {field}",
                    kind.name
                );
            }
        }
    }
}
