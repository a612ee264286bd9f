//! `NpcFaction`.

use godot::classes::{CharacterBody2D, CharacterBody3D};
use prowl_save::Tag;
use serde::{Deserialize, Serialize};

use super::{
    Allegiance, Allegiances, Attitude, MEMBERS, answerable_for, attitude, attitude_from, hunts,
    relations_near,
};
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::tracked::{Source, Tracked};
use crate::tree::agents::character_of;

/// The side that a body is on. Put it anywhere under a [CharacterBody3D] or a [CharacterBody2D], or
/// directly under anything else that NPCs should hunt or spare.
///
/// Members of one faction are friends, and members of two are foes, unless an [NpcFactionTable] says
/// otherwise. An NPC's sight sensor looks for its foes, and its hearing sensor ignores its
/// friends. A node in the group `player` needs none: it is of the faction `player`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct NpcFaction {
    /// The faction's name. It may be changed at any time. With none, the body has no faction.
    #[export]
    #[var(set = set_faction)]
    #[init(val = "enemies".into())]
    pub(crate) faction: StringName,
    /// Whether a neutral who hurts this NPC becomes its foe. A friend never does.
    #[export]
    #[init(val = true)]
    retaliates: bool,

    tracked: Tracked<Option<String>>,
    exceptions: Vec<(u64, Attitude)>,
    /// The id of the body, while it is listed as a member.
    body: Option<u64>,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedFaction {
    /// If the game has changed it.
    faction: Option<String>,
    exceptions: Vec<(Identity, Attitude)>,
}

impl State for SavedFaction {
    const TAG: &'static Tag = b"PFAC";
}

#[godot_api]
impl INode for NpcFaction {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                if self.tracked.get().is_none() {
                    self.tracked.set(Some(self.faction.to_string()));
                }
                self.tracked.enter();
                self.enlist();
            }
            NodeNotification::EXIT_TREE => self.withdraw(),
            _ => {}
        }
    }
}

#[godot_api]
impl NpcFaction {
    /// Neither hunted nor listened for.
    #[constant]
    const FRIEND: i64 = Attitude::Friend as i64;
    /// Not hunted.
    #[constant]
    const NEUTRAL: i64 = Attitude::Neutral as i64;
    /// Hunted.
    #[constant]
    const FOE: i64 = Attitude::Foe as i64;

    /// Sets [member faction].
    #[func]
    fn set_faction(&mut self, faction: StringName) {
        if Call::on(&self.to_gd(), "set_faction").is_some() {
            self.tracked.set(Some(faction.to_string()));
            self.faction = faction;
            self.enlist();
        }
    }

    /// How this body stands towards the node `other`: [constant FRIEND], [constant NEUTRAL] or [constant FOE].
    #[func]
    fn get_attitude_to(&self, other: Variant) -> i64 {
        let other = Call::in_scene(&self.to_gd(), "get_attitude_to")
            .and_then(|call| call.present_node::<Node>("other", &other));
        let found = other.zip(self.owner()).and_then(|(other, body)| {
            let by_group = || hunts(id_of(&body), &other).then_some(Attitude::Foe);
            attitude(id_of(&body), &other).or_else(by_group)
        });
        found.unwrap_or(Attitude::Neutral) as i64
    }

    /// Has this body alone take an `attitude` to the node `other`, whatever their factions.
    #[func]
    fn set_attitude_to(&mut self, other: Variant, attitude: i64) {
        let asked = Call::on(&self.to_gd(), "set_attitude_to").and_then(|call| {
            Some((
                call.present_node::<Node>("other", &other)?,
                attitude_from(call, attitude)?,
            ))
        });
        if let Some((other, attitude)) = asked {
            self.except(id_of(&answerable_for(&other)), attitude);
        }
    }

    /// Undoes every [method set_attitude_to], and forgives whoever has hurt this NPC.
    #[func]
    fn reset_attitudes(&mut self) {
        if Call::on(&self.to_gd(), "reset_attitudes").is_some() {
            self.exceptions.clear();
            self.enlist();
        }
    }

    /// A change of faction, and the attitudes to single bodies, for [method load_state].
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let refer =
            |&(id, attitude): &(u64, Attitude)| Some((identity::refer(&node, id)?, attitude));
        let saved = SavedFaction {
            exceptions: self.exceptions.iter().filter_map(refer).collect(),
            faction: (self.tracked.save() == Source::Play).then(|| self.faction.to_string()),
        };
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let node = self.to_gd().upcast();
        saving::load(&node, &bytes, |saved: SavedFaction| {
            if let Some(faction) = self.tracked.restore(saved.faction.map(Some)) {
                self.faction = faction.as_str().into();
            }
            let find = |(other, attitude): &(Identity, Attitude)| {
                Some((identity::find(&node, other)?, *attitude))
            };
            self.exceptions = saved.exceptions.iter().filter_map(find).collect();
            self.enlist();
            Error::OK
        })
    }
}

impl NpcFaction {
    pub(super) fn take_offence(&mut self, attacker: u64) {
        if self.retaliates {
            self.except(attacker, Attitude::Foe);
        }
    }

    fn except(&mut self, other: u64, attitude: Attitude) {
        self.exceptions
            .retain(|&(id, _)| id != other && is_alive(id));
        self.exceptions.push((other, attitude));
        self.enlist();
    }

    /// The body whose side it gives.
    fn owner(&self) -> Option<Gd<Node>> {
        let character = character_of(&self.to_gd().upcast())
            .filter(|body| is::<CharacterBody3D>(body) || is::<CharacterBody2D>(body));
        character.or_else(|| self.base().get_parent())
    }

    /// Lists the body as it now stands.
    fn enlist(&mut self) {
        let node = self.to_gd().upcast::<Node>();
        let is_member = node.is_inside_tree() && !self.faction.is_empty();
        let Some(mut body) = self.owner().filter(|_| is_member) else {
            return self.withdraw();
        };
        let relations = relations_near(&node);
        let faction = relations.borrow_mut().faction(&self.faction.to_string());
        let allegiance = Allegiance {
            node: id_of(&node),
            faction,
            relations,
            exceptions: self.exceptions.clone(),
        };
        (global::<Allegiances>().borrow_mut().0).insert(id_of(&body), allegiance);
        self.body = Some(id_of(&body));
        body.add_to_group(MEMBERS);
    }

    fn withdraw(&mut self) {
        let Some(body) = self.body.take() else {
            return;
        };
        let all = global::<Allegiances>();
        let all = &mut all.borrow_mut().0;
        // Another may have taken this one's place under the body.
        if all
            .get(&body)
            .is_some_and(|own| own.node == id_of(&self.to_gd()))
        {
            all.remove(&body);
            if let Some(mut body) = lookup::<Node>(body).filter(|body| body.is_in_group(MEMBERS)) {
                body.remove_from_group(MEMBERS);
            }
        }
    }
}
