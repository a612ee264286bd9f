//! How a tree deals the blows of an agent that is a node.

use glam::Vec3;
use godot::prelude::*;
use prowl_core::blackboard::NodeRef;
use prowl_core::host::Combat;
use prowl_core::host::combat::Blow;

use super::NodeHost;
use crate::combat::NpcVitals;
use crate::convert::to_core;
use crate::scene::{announce, is_present, present_node};
use crate::senses::Rays;

/// Metres above the two origins at which a blow travels.
const BLOW_HEIGHT: f32 = 0.9;

impl Combat for NodeHost {
    fn strike(&mut self, target: NodeRef, blow: Blow) {
        let (Some(vitals), Some(mut target)) = (
            self.component::<NpcVitals>(),
            present_node::<Node>(target.0),
        ) else {
            return;
        };
        match blow {
            Blow::Started => announce(&vitals, "blow_started", vslice![target]),
            Blow::Missed => announce(&vitals, "blow_missed", vslice![target]),
            Blow::Landed(damage) => {
                let method = vitals.bind().damage_method.clone();
                announce(&vitals, "blow_landed", vslice![target, damage]);
                if method.is_empty() || !target.is_instance_valid() || !target.has_method(&method) {
                    return;
                }
                if target.try_call(&method, vslice![damage]).is_err() {
                    godot_error!(
                        "A blow could not call {method}({damage}) on its target. Give that method one \
                         float parameter, or change Damage Method on the NpcVitals."
                    );
                }
            }
        }
    }

    fn is_exposed(&mut self, target: NodeRef) -> bool {
        let agent = self
            .agent_node()
            .and_then(|agent| agent.try_cast::<Node3D>().ok());
        let (Some(agent), Some(target)) =
            (agent.filter(is_present), present_node::<Node3D>(target.0))
        else {
            // Only the 3D world is asked for cover.
            return true;
        };
        if agent.get_world_3d() != target.get_world_3d() {
            return false;
        }
        let mask = self
            .component::<NpcVitals>()
            .map_or(0, |vitals| vitals.bind().collision_mask);
        let [from, to] = [&agent, &target]
            .map(|node| to_core(node.get_global_position()) + Vec3::Y * BLOW_HEIGHT);
        Rays::new(&agent, agent.clone().upcast(), mask)
            .is_some_and(|mut rays| rays.is_clear(from, to, &[target]))
    }

    fn stun_left(&mut self) -> f64 {
        self.component::<NpcVitals>()
            .map_or(0.0, |vitals| vitals.bind().vitals.stun_left().into())
    }
}
