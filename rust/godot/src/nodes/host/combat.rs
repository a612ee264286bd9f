//! How a tree deals the blows of an agent that is a node.

use prowl_nodes::parts::{Blow, Combat};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::combat::{NpcVitals, USUAL_BLOW_MASK, USUAL_DAMAGE_METHOD};
use crate::world::factions::{self, Attitude};
use crate::world::senses::{Rays, carrier_of, is_moving_npc};
use crate::world::squad::NpcSquad;
use crate::world::{memory, parts};

/// Who has the `method` that takes damage: `target`, or the body that it is a part of.
fn taker_of(target: Gd<Node>, method: &StringName) -> Option<Gd<Node>> {
    if method.is_empty() || !target.is_instance_valid() {
        return None;
    }
    if target.has_method(method) {
        return Some(target);
    }
    let body = carrier_of(&Spatial::present(id_of(&target))?)?.node();
    body.has_method(method).then_some(body)
}

impl NodeHost {
    fn wound(&self, target: Gd<Node>, method: &StringName, damage: f64) {
        if method.is_empty() || !target.is_instance_valid() {
            return;
        }
        let Some(mut wounded) = taker_of(target.clone(), method) else {
            let body = Spatial::present(id_of(&target)).and_then(|part| carrier_of(&part));
            let bodies = std::iter::once(target.clone()).chain(body.map(|body| body.node()));
            let mut vitals = bodies.filter_map(|body| component(&body, Among::Children));
            if let Some(vitals) = vitals.next() {
                NpcVitals::wound(vitals, damage.clamp(0.0, LARGEST) as f32, self.agent_node());
            } else if self.component::<NpcVitals>().is_none()
                && !self.has_struck_in_vain.replace(true)
            {
                godot_warn!(
                    "The blows of {} do nothing. Give {} a method {method}(amount) or an NpcVitals, or \
                     give the attacker an NpcVitals and connect its `blow_landed`.",
                    self.agent_name(),
                    describe(&target)
                );
            }
            return;
        };
        if wounded.try_call(method, vslice![damage]).is_err() {
            godot_error!(
                "A blow could not call {method}({damage}) on its target. Give that method one \
                 float parameter, or change Damage Method on the NpcVitals."
            );
        }
        if is_present(&wounded) {
            memory::hurt(&wounded, self.agent_node().as_ref());
        }
    }
}

impl Combat for NodeHost {
    fn strike(&mut self, target: NodeRef, blow: Blow) {
        let Some(target) = present::<Node>(target) else {
            return;
        };
        let Some(vitals) = self.component::<NpcVitals>() else {
            if let Blow::Landed(damage) = blow {
                self.wound(target, &USUAL_DAMAGE_METHOD.into(), damage);
            }
            return;
        };
        match blow {
            Blow::Started => emit(&vitals, "blow_started", vslice![target]),
            Blow::Missed => emit(&vitals, "blow_missed", vslice![target]),
            Blow::Landed(damage) => {
                let method = vitals.bind().damage_method.clone();
                emit(&vitals, "blow_landed", vslice![target, damage]);
                self.wound(target, &method, damage);
            }
        }
    }

    fn is_exposed(&self, target: NodeRef, from: Vec3, to: Vec3) -> bool {
        if present::<Node>(target).is_some_and(|target| parts::is_dead(&target)) {
            return false;
        }
        let Some((agent, target)) = Spatial::present(self.agent).zip(Spatial::present(target))
        else {
            // What has no place has no cover.
            return true;
        };
        if agent.world() != target.world() {
            return false;
        }
        let mask = self
            .component::<NpcVitals>()
            .map_or(USUAL_BLOW_MASK, |vitals| vitals.bind().collision_mask);
        Rays::new(&agent, agent.node(), mask).is_some_and(|mut rays| rays.gets_to(from, to, target))
    }

    fn is_bystander_in_the_way(&self, target: NodeRef, from: Vec3, to: Vec3) -> bool {
        let Some((agent, target)) = Spatial::present(self.agent).zip(Spatial::present(target))
        else {
            return false;
        };
        let is_spared = |collider: &Gd<Node>| {
            let body = factions::answerable_for(collider);
            let is_somebody = match factions::attitude(agent.id(), &body) {
                Some(attitude) => attitude != Attitude::Foe,
                None => is_moving_npc(collider) && !factions::hunts(agent.id(), &body),
            };
            is_somebody && !parts::is_dead(&body)
        };
        // A friend counts on whichever layer it is.
        Rays::new(&agent, agent.node(), u32::MAX)
            .is_some_and(|mut rays| rays.meets(from, to, &target, is_spared))
    }

    fn is_in_squad(&self) -> bool {
        NpcSquad::of(self.agent.0).is_some()
    }

    fn take_turn(&mut self, target: Option<NodeRef>) -> bool {
        NpcSquad::of(self.agent.0).is_none_or(|mut squad| {
            let lead = || {
                memory::memory_of(&self.agent_node()?)?
                    .memory
                    .borrow()
                    .lead()?
                    .stimulus
                    .source
            };
            squad
                .bind_mut()
                .take_turn(self.agent.0, target.map(|target| target.0).or_else(lead))
        })
    }

    fn end_turn(&mut self) {
        if let Some(mut squad) = NpcSquad::of(self.agent.0) {
            squad.bind_mut().end_turn(self.agent.0);
        }
    }

    fn stun_left(&self) -> f64 {
        self.component::<NpcVitals>()
            .map_or(0.0, |vitals| vitals.bind().vitals.stun_left().into())
    }
}
