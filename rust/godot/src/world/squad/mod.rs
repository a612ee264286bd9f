//! `NpcSquad`.

mod conference;
mod posts;

use foldhash::HashMap;
use prowl_save::Tag;
use prowl_world::senses::AlertLevel;
use prowl_world::squad::{AttackTurns, Barks};
use serde::{Deserialize, Serialize};

use self::posts::Posts;
use super::memory::NpcMemory;
use super::references::{finding, numbering};
use crate::engine::identity::Identity;
use crate::engine::prelude::*;
use crate::engine::rota::Metronome;
use crate::engine::saving::{self, State};

/// Seconds between two exchanges of news.
const INTERVAL: f32 = 0.25;
/// Seconds that a game has to spawn its members before what the squad lacks is reported.
const GRACE: f32 = 2.0;

/// The id of each NPC's squad, by its own.
#[derive(Default)]
struct Memberships(HashMap<u64, u64>);

/// NPCs who work together. Put it anywhere in the level, and its members in [member member_group].
///
/// Each member needs an [NpcMemory]. They tell each other what they notice, and so are roused
/// together. Those with [HuntBeliefs] split a search between them. Spare members cover the exits of a
/// foe's room, by `cover_exit.bt.ron`, and all take turns to attack, by `TakeAttackTurn`.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NpcSquad {
    /// The group whose members, in this node's world, make up the squad. They may come and go.
    #[export]
    #[init(val = "squad".into())]
    member_group: StringName,
    /// Whether members hear each other wherever they are.
    #[export]
    #[init(val = true)]
    has_radio: bool,
    /// With no radio, how far a call carries in the open. Doors muffle it, and whoever hears it passes it on.
    #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    earshot: f32,
    /// The time that a member needs to tell the others. One who is killed or stunned in time does not.
    #[export(range = (0.0, 5.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.5)]
    call_time: f32,

    /// How many members may attack one target at once.
    #[export_group(name = "Tactics")]
    #[export(range = (1.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 1)]
    attackers: i64,
    /// The most members that cover exits. It is never more than half of those who know of the foe.
    #[export(range = (0.0, 16.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 2)]
    exit_guards: i64,
    /// The time for which they do, after the last certain news of the foe.
    #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 12.0)]
    cover_time: f32,

    /// Each member's key for whether it has an exit to cover. A key that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "has_post".into())]
    has_post_key: StringName,
    /// The key for where it should stand.
    #[export]
    #[init(val = "post".into())]
    post_key: StringName,

    plan: Plan,
    /// The ids of the members who can tell each other, as they last stood.
    circles: Vec<Vec<u64>>,
    metronome: Metronome,
    /// Seconds since it entered the scene tree, until what it lacks has been looked for.
    #[init(val = Some(0.0))]
    unchecked_for: Option<f32>,
    /// What the editor last showed.
    warning: Option<String>,
    base: Base<Node>,
}

/// All that is saved.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Plan {
    level: AlertLevel,
    turns: AttackTurns,
    posts: Posts,
    barks: Barks,
    /// Seconds since the last exchange, in a save.
    waited: f32,
    /// Searches are compared at every other one.
    compares_searches: bool,
}

impl Plan {
    fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        self.turns.rename(&mut new_id);
        self.posts.rename(&mut new_id);
        self.barks.rename(&mut new_id);
    }
}

#[derive(Serialize, Deserialize)]
struct SavedSquad {
    /// Its ids are indices in `nodes`.
    plan: Plan,
    nodes: Vec<Identity>,
}

impl State for SavedSquad {
    const TAG: &'static Tag = b"PSQD";
}

number_setters!(NpcSquad {
    earshot: f32,
    call_time: f32,
    cover_time: f32,
});

#[godot_api]
impl INode for NpcSquad {
    fn on_notification(&mut self, what: NodeNotification) {
        self.metronome.follow(self, what, INTERVAL, Self::step);
        match what {
            NodeNotification::ENTER_TREE => self.metronome.hurry(),
            NodeNotification::EXIT_TREE => self.disband(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.lack().iter().map(GString::from).collect()
    }
}

#[godot_api]
impl NpcSquad {
    /// A member has something to say: `suspicious`, `spotted`, `answer` (to another's call), `cover`
    /// (it makes for an exit), `search`, `lost`, or `stand_down`. Of several with one thing to say, one speaks.
    #[signal]
    fn barked(member: Gd<Node>, bark: GString);

    /// The level of its most roused member has become `calm`, `suspicious`, `searching` or `alert`.
    #[signal]
    fn alert_level_changed(level: GString);

    /// The level of its most roused member.
    #[func]
    fn get_alert_level(&self) -> GString {
        self.plan.level.name().into()
    }

    /// Its living members.
    #[func]
    fn get_members(&self) -> Array<Gd<Node>> {
        let members = Call::on(&self.to_gd(), "get_members").map(|_| self.members());
        members
            .into_iter()
            .flatten()
            .map(|member| member.body.node())
            .collect()
    }

    #[func]
    fn set_attackers(&mut self, count: i64) {
        if accepts_number(&self.to_gd(), "attackers", count as f64, 1.0..=LARGEST) {
            self.attackers = count;
        }
    }

    #[func]
    fn set_exit_guards(&mut self, count: i64) {
        if accepts_number(&self.to_gd(), "exit_guards", count as f64, AMOUNT) {
            self.exit_guards = count;
        }
    }

    /// Its posts and turns, for [method load_state]. What a member knows is in its own [NpcMemory].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let mut saved = SavedSquad {
            plan: self.plan.clone(),
            nodes: Vec::new(),
        };
        saved.plan.waited = self.metronome.waited();
        saved
            .plan
            .rename(numbering(&self.to_gd().upcast(), &mut saved.nodes));
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |mut saved: SavedSquad| {
            saved.plan.rename(finding(&node, &saved.nodes));
            let mut squad = this.bind_mut();
            squad.metronome.set_waited(saved.plan.waited.max(0.0));
            let members = squad.members();
            squad.link(&members);
            let before = std::mem::replace(&mut squad.plan, saved.plan);
            // Its members may not have been put in their places yet.
            squad.metronome.hurry();
            drop(squad);
            Self::announce(&this, &before.posts, before.level);
            Error::OK
        })
    }
}

impl NpcSquad {
    /// The squad of the NPC with this id.
    pub(crate) fn of(npc: u64) -> Option<Gd<Self>> {
        lookup(*global::<Memberships>().borrow().0.get(&npc)?)
    }

    pub(crate) fn take_turn(&mut self, member: u64, target: Option<u64>) -> bool {
        self.plan.turns.ask(member, target, self.attackers as usize)
    }

    pub(crate) fn end_turn(&mut self, member: u64) {
        self.plan.turns.end(member);
    }

    /// The ids of those who can tell `member` what they know, with its own.
    pub(crate) fn circle_of(&self, member: u64) -> &[u64] {
        (self.circles.iter().find(|circle| circle.contains(&member))).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn post_of(&self, member: u64) -> Option<Vec3> {
        self.plan.posts.of(member)
    }

    /// With 0 `seconds`, it only finds its members.
    fn step(mut this: Gd<Self>, seconds: f32) {
        let mut squad = this.bind_mut();
        if is_editor_hint() {
            let lack = squad.lack();
            if std::mem::replace(&mut squad.warning, lack.clone()) != lack {
                squad.base_mut().update_configuration_warnings();
            }
            return;
        }
        if seconds == 0.0 {
            let members = squad.members();
            return squad.link(&members);
        }
        squad.unchecked_for = squad.unchecked_for.map(|waited| waited + seconds);
        let is_check_due = squad
            .unchecked_for
            .take_if(|waited| *waited >= GRACE)
            .is_some();
        let lack = is_check_due.then(|| squad.lack()).flatten();
        drop(squad);
        if let Some(lack) = lack {
            godot_warn!("NpcSquad {}: {lack}", describe(&this));
        }
        Self::confer(this, seconds);
    }

    /// The members of its group, dead or alive.
    fn bodies(&self) -> Vec<Gd<Node>> {
        let node = self.base();
        let Some((tree, viewport)) = node.get_tree_or_null().zip(node.get_viewport()) else {
            return Vec::new();
        };
        let is_here = |one: &Gd<Node>| {
            let shares_world = |one: Spatial| one.world() == one.world_in(&viewport);
            one.is_inside_tree()
                && (one
                    .get_viewport()
                    .is_some_and(|own| id_of(&own) == id_of(&viewport))
                    || Spatial::of(one).is_some_and(shares_world))
        };
        let group = tree.get_nodes_in_group(&self.member_group);
        nodes_in(group).filter(is_here).collect()
    }

    fn lack(&self) -> Option<String> {
        let mut bodies = self.bodies();
        bodies.retain(|body| Spatial::of(body).is_some());
        let mindless = bodies
            .iter()
            .find(|body| component::<NpcMemory>(*body, Among::Subtree).is_none());
        match mindless {
            Some(body) => Some(format!(
                "{} can be told nothing. Add an NpcMemory under it.",
                body.get_name()
            )),
            None if bodies.is_empty() => Some(format!(
                "No NPC is in the group \"{}\". Add the members to that group, or change Member Group.",
                self.member_group
            )),
            None => None,
        }
    }
}
