//! The nodes that join trees to the world, one to a file, and the [`parts`] that they ask a host for.

#![forbid(unsafe_code)]

mod hunting;
pub mod parts;
mod places;
mod presentation;
mod query;
mod roaming;
mod stopping;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
mod travel;
mod version_1;

use prowl_tree::{Registry, basic_registry};

/// Every built-in kind of node. Add your own to it with [`Registry::add`].
pub fn standard_registry() -> Registry {
    let mut registry = basic_registry();
    hunting::register(&mut registry);
    places::register(&mut registry);
    presentation::register(&mut registry);
    query::register(&mut registry);
    roaming::register(&mut registry);
    travel::register(&mut registry);
    registry.set_released_trees(&version_1::TREES);
    registry
}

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
