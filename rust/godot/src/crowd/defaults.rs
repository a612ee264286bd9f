//! What packs and crowds do about what a game has not given them.

use crate::engine::prelude::*;
use crate::tree::resource::BehaviourTreeResource;

/// Seconds that a game has to bake a navmesh before the lack of one is reported.
pub const BAKING_GRACE: f64 = 10.0;
const HORDE_TREE: &str = "res://addons/prowl/trees/horde.bt.ron";

/// `chosen`, or else the ready-made tree.
pub fn tree_or_default(
    chosen: Option<Gd<BehaviourTreeResource>>,
) -> Option<Gd<BehaviourTreeResource>> {
    let tree = chosen.or_else(|| try_load(HORDE_TREE).ok());
    if tree.is_none() {
        godot_error!("{HORDE_TREE} is missing. Include it in the export, or set Behaviour.");
    }
    tree
}

/// A missing piece, which is reported once, and only if it has never been there.
#[derive(Default)]
pub struct Missing {
    seconds: f64,
    is_settled: bool,
}

impl Missing {
    /// Whether to report it now, `delta` seconds after the last call.
    pub fn is_due(&mut self, is_missing: bool, delta: f64, grace: f64) -> bool {
        self.seconds += delta;
        let is_due = is_missing && !self.is_settled && self.seconds > grace;
        self.is_settled |= is_due || !is_missing;
        is_due
    }
}
