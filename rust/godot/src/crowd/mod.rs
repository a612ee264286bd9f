//! Many monsters: `NpcPack3D` for tens that are nodes, and `NpcCrowd3D` for thousands that are not.

mod crowd_3d;
mod display;
mod figure;
mod pack_3d;
mod roster;
mod world;

pub use crowd_3d::NpcCrowd3D;
use godot::prelude::*;
pub use roster::{crowds, step_all};

use crate::tree::resource::BehaviourTreeResource;

const HORDE_TREE: &str = "res://addons/prowl/trees/horde.bt.ron";

/// `chosen`, or else the ready-made tree.
fn tree_or_default(chosen: Option<Gd<BehaviourTreeResource>>) -> Option<Gd<BehaviourTreeResource>> {
    let tree = chosen.or_else(|| try_load(HORDE_TREE).ok());
    if tree.is_none() {
        godot_error!("{HORDE_TREE} is missing. Include it in the export, or set Behaviour.");
    }
    tree
}
