//! `NpcVitals`.

use godot::classes::{CharacterBody2D, CharacterBody3D};
use prowl_save::Tag;
use prowl_world::combat::{Toughness, Vitals};
use serde::{Deserialize, Serialize};

use super::corpse::Corpse;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::tree::agents::{agent_of, publish};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::world::{memory, parts};

/// These also serve an attacker that has no vitals.
pub const USUAL_DAMAGE_METHOD: &str = "take_damage";
pub const USUAL_BLOW_MASK: u32 = 1;

/// An NPC's health, stun and blows. Put it directly under the NPC.
///
/// Call [method deal_damage] with whatever your weapon hit. Enough damage in a short time stuns the NPC,
/// which its tree learns from the blackboard. The tree's `Attack` node reports its blows here.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct NpcVitals {
    /// The damage that kills the NPC. With 0, nothing does.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set = set_max_health)]
    max_health: f32,
    /// Whether death switches the NPC's [BehaviourTree] off, and revival switches it on.
    #[export]
    #[init(val = true)]
    death_stops_tree: bool,
    /// Whether a dead character still blocks others. If not, its `collision_layer` is 0 until it is
    /// revived, so rays and areas miss it too.
    #[export]
    #[var(set = set_solid_when_dead)]
    solid_when_dead: bool,

    /// The recent damage that stuns the NPC. With 0, no damage does.
    #[export_group(name = "Stun")]
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = Toughness::default().stun_threshold)]
    stun_threshold: f32,
    /// How fast recent damage is shaken off.
    #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "/s"))]
    #[var(set)]
    #[init(val = Toughness::default().stun_decay)]
    stun_decay: f32,
    /// How long a stun lasts.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Toughness::default().stun_time)]
    stun_time: f32,

    /// The method that a blow calls on its target, with the damage, if the target has it. If not,
    /// the blow wounds the target's own [NpcVitals]. Leave it empty to rely on [signal blow_landed] alone.
    #[export_group(name = "Blows")]
    #[export]
    #[init(val = USUAL_DAMAGE_METHOD.into())]
    pub(crate) damage_method: StringName,
    /// The physics layers that stop a blow.
    #[export(flags_3d_physics)]
    #[init(val = USUAL_BLOW_MASK)]
    pub(crate) collision_mask: u32,

    /// The key for whether the NPC is stunned. A key that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "stunned".into())]
    stunned_key: StringName,
    /// The key for its health, from 1 (unharmed) to 0 (dead).
    #[export]
    #[init(val = "health".into())]
    health_key: StringName,

    pub(crate) vitals: Vitals,
    /// Whether the blackboard has been written yet.
    published: bool,
    /// While the body is dead and not solid.
    corpse: Option<Corpse>,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedVitals {
    vitals: Vitals,
    /// From 1 to 0. Version 1 had none.
    health: Option<f64>,
}

impl State for SavedVitals {
    const TAG: &'static Tag = b"PVIT";
}

number_setters!(NpcVitals {
    stun_threshold: f32,
    stun_decay: f32,
    stun_time: f32,
});

#[godot_api]
impl INode for NpcVitals {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            // What happened in a pool was not written, as the tree was not there to take it.
            NodeNotification::ENTER_TREE => {
                self.published = false;
                self.base_mut().set_physics_process(true);
                self.note_fate(self.is_dead());
            }
            NodeNotification::EXIT_TREE => self.note_fate(false),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => step_unbound(self, |mut this| {
                this.bind_mut().corpse.iter_mut().for_each(Corpse::step);
            }),
            NodeNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl NpcVitals {
    /// The NPC has begun a swing at `target`.
    #[signal]
    fn blow_started(target: Gd<Node>);

    /// A swing has hit `target`.
    #[signal]
    fn blow_landed(target: Gd<Node>, damage: f64);

    /// A swing has come down on nothing.
    #[signal]
    fn blow_missed(target: Gd<Node>);

    /// The NPC has been hit.
    #[signal]
    fn damaged(amount: f32);

    /// A stun has begun.
    #[signal]
    fn stunned();

    /// A stun has worn off.
    #[signal]
    fn recovered();

    /// The NPC's health has run out.
    #[signal]
    fn died();

    /// Damages the NPC that `hit` is, or is a part of, such as the collider that a ray found.
    /// Its [NpcMemory] learns of the `attacker`, a node, if you give one. Returns false if it is no NPC's.
    #[func]
    fn deal_damage(
        hit: Variant,
        amount: f32,
        #[opt(default = OptionalArg::default())] attacker: OptionalArg,
    ) -> bool {
        let asked = Call::of_class("NpcVitals.deal_damage").and_then(|call| {
            call.number("amount", amount, AMOUNT)?;
            let attacker = call.optional_node::<Node>("attacker", &attacker.0)?;
            Some((
                Self::of(call.optional_node::<Node>("hit", &hit)??)?,
                attacker,
            ))
        });
        asked
            .map(|(vitals, attacker)| Self::wound(vitals, amount, attacker))
            .is_some()
    }

    /// Damages this NPC.
    #[func(gd_self)]
    fn take_damage(this: Gd<Self>, amount: f32) {
        if is_amount(&this, "take_damage", "amount", amount) {
            Self::wound(this, amount, None);
        }
    }

    #[func]
    fn set_max_health(&mut self, health: f32) {
        if accepts_number(&self.to_gd(), "max_health", health, AMOUNT) {
            self.max_health = health;
            self.note_fate(self.is_dead());
        }
    }

    /// Sets [member solid_when_dead].
    #[func]
    fn set_solid_when_dead(&mut self, is_solid: bool) {
        self.solid_when_dead = is_solid;
        self.note_fate(self.is_dead());
    }

    /// Gives health back. It revives a dead NPC.
    #[func(gd_self)]
    fn heal(this: Gd<Self>, amount: f32) {
        if is_amount(&this, "heal", "amount", amount) {
            Self::change(this, |vitals, _| vitals.heal(amount));
        }
    }

    /// Stuns the NPC for `seconds`, or for [member stun_time] if that is left out.
    #[func(gd_self)]
    fn stun(this: Gd<Self>, #[opt(default = 0.0)] seconds: f32) {
        if is_amount(&this, "stun", "seconds", seconds) {
            let seconds = if seconds > 0.0 {
                seconds
            } else {
                this.bind().stun_time
            };
            Self::change(this, |vitals, toughness| vitals.stun(toughness, seconds));
        }
    }

    /// Its health, from 1 (unharmed) to 0 (dead).
    #[func]
    pub(crate) fn get_health(&self) -> f64 {
        self.vitals.health(&self.toughness())
    }

    /// Whether a stun is in effect.
    #[func]
    fn is_stunned(&self) -> bool {
        self.vitals.is_stunned()
    }

    /// Its wounds and its stun, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let (vitals, health) = (self.vitals, Some(self.get_health()));
        SavedVitals { vitals, health }.to_bytes()
    }

    /// Restores what [method save_state] gave, with the signals for whatever that changes.
    /// Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        saving::load(&this.clone(), &bytes, |saved: SavedVitals| {
            Self::change(this, |vitals, toughness| {
                *vitals = saved.vitals;
                if let Some(health) = saved.health {
                    vitals.keep_fate(toughness, health);
                }
            });
            Error::OK
        })
    }
}

impl NpcVitals {
    fn step(this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        Self::change(this, |vitals, toughness| {
            vitals.advance(toughness, delta as f32)
        });
    }

    /// Those of the NPC that `hit` is, or is a part of.
    fn of(hit: Gd<Node>) -> Option<Gd<Self>> {
        std::iter::successors(Some(hit), |node| node.get_parent())
            .find_map(|node| component(&node, Among::Children))
    }

    pub(crate) fn wound(this: Gd<Self>, amount: f32, attacker: Option<Gd<Node>>) {
        if this.bind().is_dead() {
            return;
        }
        emit(&this, "damaged", vslice![amount]);
        Self::change(this.clone(), |vitals, toughness| {
            vitals.damage(toughness, amount)
        });
        if let Some(npc) = is_present(&this)
            .then(|| agent_of(&this.upcast()))
            .flatten()
        {
            memory::hurt(&npc, attacker.as_ref());
        }
    }

    /// Has other NPCs' senses pass over this one, and their bodies through it, or not.
    fn note_fate(&mut self, is_dead: bool) {
        if is_main_thread()
            && self.base().is_inside_tree()
            && let Some(body) = self.base().get_parent()
        {
            parts::set_dead(id_of(&body), is_dead);
            if is::<CharacterBody3D>(&body) || is::<CharacterBody2D>(&body) {
                self.set_passable(body, is_dead && !self.solid_when_dead);
            }
        }
    }

    fn set_passable(&mut self, body: Gd<Node>, is_passable: bool) {
        if is_passable {
            self.corpse.get_or_insert_with(|| Corpse::new(body));
        } else if let Some(corpse) = self.corpse.take() {
            corpse.revive();
        }
        let mut this = self.to_gd().upcast::<Node>();
        this.set_physics_process_internal(is_passable);
    }

    /// Whether `npc` has vitals, and no health.
    pub(crate) fn is_corpse(npc: &Gd<impl Inherits<Node>>) -> bool {
        component::<Self>(npc, Among::Subtree).is_some_and(|vitals| vitals.bind().is_dead())
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.vitals.is_dead(&self.toughness())
    }

    fn toughness(&self) -> Toughness {
        Toughness {
            max_health: self.max_health,
            stun_threshold: self.stun_threshold,
            stun_decay: self.stun_decay,
            stun_time: self.stun_time,
        }
    }

    /// Makes a change, and tells the blackboard, the tree and any listeners what came of it.
    fn change(mut this: Gd<Self>, change: impl FnOnce(&mut Vitals, &Toughness)) {
        if !this.is_instance_valid() {
            return;
        }
        let mut npc = this.bind_mut();
        let (toughness, before) = (npc.toughness(), npc.vitals);
        change(&mut npc.vitals, &toughness);
        let (after, stops_tree) = (npc.vitals, npc.death_stops_tree);
        let shown = |vitals: Vitals| (vitals.health(&toughness), vitals.is_stunned());
        let has_changed = shown(before) != shown(after) || !npc.published;
        npc.published |= npc.base().is_node_ready();
        let keys = has_changed.then(|| [npc.health_key.clone(), npc.stunned_key.clone()]);
        if before.is_dead(&toughness) != after.is_dead(&toughness) {
            npc.note_fate(after.is_dead(&toughness));
        }
        drop(npc);
        set_stepping(&this, !after.is_at_rest());
        if let Some(keys) = keys {
            let (health, stunned) = shown(after);
            let values = [health.to_variant(), stunned.to_variant()];
            publish(&this.clone().upcast(), keys.into_iter().zip(values));
        }
        let dead = after.is_dead(&toughness);
        if dead != before.is_dead(&toughness) && stops_tree && this.is_instance_valid() {
            Self::switch_tree(&this, !dead);
        }
        match (before.is_stunned(), after.is_stunned()) {
            _ if dead && !before.is_dead(&toughness) => emit(&this, "died", &[]),
            (false, true) => emit(&this, "stunned", &[]),
            (true, false) => emit(&this, "recovered", &[]),
            _ => {}
        }
    }

    fn switch_tree(this: &Gd<Self>, active: bool) {
        let agent = agent_of(&this.clone().upcast());
        if let Some(mut tree) =
            agent.and_then(|agent| component::<BehaviourTree>(&agent, Among::Subtree))
        {
            tree.set("active", &active.to_variant());
        }
    }
}

fn is_amount(vitals: &Gd<NpcVitals>, method: &'static str, name: &str, amount: f32) -> bool {
    Call::on(vitals, method)
        .and_then(|call| call.number(name, amount, AMOUNT))
        .is_some()
}
