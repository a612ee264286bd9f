//! Fitting a stalker to the model that is put under him.

use prowl_world::rig::fitting::Finding;

use super::Stalker3D;
use crate::engine::prelude::*;
use crate::world::fitting::{self, Fitting, Game, Purpose};

impl Stalker3D {
    /// Not at once: the script that has added the model may go on to place it.
    pub(super) fn fit_soon(&self) {
        if self.auto_fit && self.base().is_inside_tree() {
            defer(&self.to_gd(), Self::fit_if_due);
        }
    }

    fn fit_if_due(this: Gd<Self>) {
        let body = this.clone().upcast();
        if !this.bind().auto_fit || fitting::has_own_animator(&body) {
            return;
        }
        if !fitting::is_due(&body) {
            // A scene file cannot keep these.
            return fitting::ignore_limbs(&body);
        }
        let who = describe(&this);
        for line in Self::fit_now(&this).as_slice() {
            godot::global::print_verbose(vslice![format!("{who}: {line}")]);
        }
    }

    /// Gives the report.
    pub(super) fn fit_now(this: &Gd<Self>) -> PackedStringArray {
        let body = this.clone().upcast();
        fitting::ignore_limbs(&body);
        let findings = Fitting::plan(&body, Purpose::STALKER).apply(&mut Game);
        let line = |Finding { topic, text, .. }| GString::from(&format!("{topic}: {text}"));
        findings.into_iter().map(line).collect()
    }
}
