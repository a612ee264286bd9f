//! Fitting a character, for the scripts in `addons/prowl/editor/fitting`.

use godot::classes::CharacterBody3D;

use crate::engine::prelude::*;
use crate::world::fitting::{Fitting, Purpose, Scene, is_due};

/// Fits a body for Prowl's editor. It is not meant for games to call.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct ProwlFitting;

#[godot_api]
impl ProwlFitting {
    /// Whether `body` has a model that nobody has fitted it to.
    #[func]
    fn is_due(body: Variant) -> bool {
        present_body(&body).is_some_and(|body| is_due(&body))
    }

    /// Fits `body` through `set(node, property, value)` and `add(parent, node, index)`, where an
    /// index of -1 is the last. Gives the findings, each with a `topic`, a `text` and `is_gap`.
    #[func]
    fn fit(body: Variant, is_guard: bool, set: Callable, add: Callable) -> Array<VarDictionary> {
        let Some(body) = present_body(&body).filter(|_| set.is_valid() && add.is_valid()) else {
            return Array::new();
        };
        let purpose = if is_guard {
            Purpose::GUARD
        } else {
            Purpose::STALKER
        };
        let findings = Fitting::plan(&body, purpose).apply(&mut UndoStep { set, add });
        let findings = findings.into_iter().map(|finding| {
            vdict! { "topic" => finding.topic, "text" => finding.text, "is_gap" => finding.is_gap }
        });
        findings.collect()
    }
}

fn present_body(body: &Variant) -> Option<Gd<CharacterBody3D>> {
    body.try_to()
        .ok()
        .filter(|body| is_main_thread() && is_present(body))
}

struct UndoStep {
    set: Callable,
    add: Callable,
}

impl Scene for UndoStep {
    fn set(&mut self, node: Gd<Node>, property: &str, value: &Variant) {
        self.set
            .call(&[node.to_variant(), property.to_variant(), value.clone()]);
    }

    fn add(&mut self, parent: Gd<Node>, node: &Gd<Node>, index: Option<i32>) {
        self.add.call(&[
            parent.to_variant(),
            node.to_variant(),
            index.unwrap_or(-1).to_variant(),
        ]);
    }
}
