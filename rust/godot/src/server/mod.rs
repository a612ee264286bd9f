//! `BehaviourServer`.

mod bulk;
mod loose_boards;
mod saving;

use prowl_tree::scheduler::Scheduler;

pub use self::saving::locate;
use crate::engine::prelude::*;
use crate::engine::state;
use crate::tree::behaviour_tree::{self, with_scheduler};
use crate::world::budgets::Budget;

/// Ticks every `BehaviourTree`, once on each physics frame, in the order that they entered the scene tree.
/// A tree with nothing to do sleeps, and costs almost nothing.
#[derive(GodotClass)]
#[class(init, singleton, base = Object)]
pub struct BehaviourServer {
    base: Base<Object>,
    /// If true, trees advance only when `step` is called.
    #[var(get = get_manual, set = set_manual)]
    manual: PhantomVar<bool>,
    /// The most trees that tick in one step, or 0 for no limit. Sleeping trees do not count,
    /// and those that must wait go first in the next step.
    #[var(set = set_tick_budget)]
    tick_budget: i64,
    /// The most paths that all [NavigationMover3D] nodes plan on one physics frame, or 0 for no limit.
    /// Those that must wait are served in order, and follow their old paths meanwhile.
    #[var(set = set_path_budget)]
    path_budget: i64,
    /// The most lines of sight that all [SightSensor3D] nodes test on one physics frame, or 0 for no
    /// limit. Those that must wait are served in order. A look is never split: one that needs more
    /// than the whole budget gets a frame to itself.
    #[var(set = set_ray_budget)]
    ray_budget: i64,
}

#[godot_api]
impl BehaviourServer {
    #[func]
    fn get_manual(&self) -> bool {
        state::is_manual()
    }

    #[func]
    fn set_manual(&mut self, manual: bool) {
        state::set_manual(manual);
    }

    #[func]
    fn set_tick_budget(&mut self, ticks: i64) {
        if let Some(limit) = checked_limit("tick_budget", ticks) {
            self.tick_budget = ticks;
            with_scheduler(|scheduler| scheduler.set_budget((limit > 0).then_some(limit)));
        }
    }

    #[func]
    fn set_path_budget(&mut self, paths: i64) {
        if let Some(limit) = checked_limit("path_budget", paths) {
            self.path_budget = paths;
            Budget::Paths.set_limit(limit);
        }
    }

    #[func]
    fn set_ray_budget(&mut self, rays: i64) {
        if let Some(limit) = checked_limit("ray_budget", rays) {
            self.ray_budget = rays;
            Budget::Rays.set_limit(limit);
        }
    }

    /// Advances every tree and crowd by `delta` seconds, whatever `Engine.time_scale` is. Paused trees stay paused.
    #[func(gd_self)]
    fn step(_this: Gd<Self>, delta: f64) {
        if !is_main_thread() {
            godot_error!(
                "BehaviourServer.step must be called on the main thread. Use call_deferred."
            );
        } else if !(delta.is_finite() && delta >= 0.0) {
            godot_error!("BehaviourServer.step takes 0 or more seconds, not {delta}.");
        } else if with_scheduler(Scheduler::is_stepping) {
            godot_error!("BehaviourServer.step cannot be called during a tick. Use call_deferred.");
        } else {
            behaviour_tree::step(delta);
            crate::crowd::node::advance_all(delta);
        }
    }

    /// Writes `key` for many agents at once, which is far quicker than a `set_value` for each. `nodes`
    /// is an array of trees or of blackboards, and `values` a packed or plain array of the same size.
    #[func(gd_self)]
    fn set_values(_this: Gd<Self>, nodes: Variant, key: StringName, values: Variant) {
        bulk::set_values(&nodes, &key, &values);
    }

    /// The state of everything of Prowl's under the node `root`: doors, shared boards, NPCs with
    /// their bodies, packs and crowds. With no `root`, it is the whole scene tree's. It is empty,
    /// with an error, during a tick.
    #[func(gd_self)]
    fn save_state(
        _this: Gd<Self>,
        #[opt(default = OptionalArg::default())] root: OptionalArg,
    ) -> PackedByteArray {
        let root = checked_root("BehaviourServer.save_state", &root.0);
        root.and_then(|root| saving::save(&root))
            .unwrap_or_default()
    }

    /// Restores what [method save_state] gave, into the same scene or a fresh or patched one. For the
    /// whole scene tree, give `bytes` alone. Damaged bytes change nothing, and give `ERR_INVALID_DATA`.
    /// One warning names whatever is no longer there.
    #[func(gd_self)]
    fn load_state(
        _this: Gd<Self>,
        root: Variant,
        #[opt(default = OptionalArg::default())] bytes: OptionalArg,
    ) -> Error {
        const METHOD: &str = "BehaviourServer.load_state";
        let (root, bytes) = match bytes.0.is_nil() {
            true => (Variant::nil(), root),
            false => (root, bytes.0),
        };
        let bytes = bytes.try_to::<PackedByteArray>().ok();
        let root = Call::anywhere(METHOD)
            .require(bytes.is_some(), "`bytes` to be a PackedByteArray")
            .and_then(|()| checked_root(METHOD, &root));
        (root.zip(bytes)).map_or(Error::ERR_INVALID_PARAMETER, |(root, bytes)| {
            saving::load(&root, &bytes)
        })
    }
}

fn checked_root(method: &'static str, root: &Variant) -> Option<Gd<Node>> {
    let call = Call::of_class(method)?;
    call.require(
        !with_scheduler(Scheduler::is_stepping),
        "to be called between ticks. Use call_deferred",
    )?;
    let whole = || scene_tree().and_then(|tree| tree.get_root()).to_variant();
    let is_whole = root.get_type() == VariantType::NIL;
    call.present_node("root", &if is_whole { whole() } else { root.clone() })
}

fn checked_limit(property: &str, limit: i64) -> Option<usize> {
    let limit = usize::try_from(limit).ok().filter(|_| is_main_thread());
    if limit.is_none() {
        godot_error!(
            "BehaviourServer.{property} must be 0 or more, and be set on the main thread."
        );
    }
    limit
}
