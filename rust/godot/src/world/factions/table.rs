//! `NpcFactionTable`.

use std::collections::{BTreeMap, BTreeSet};

use prowl_save::Tag;
use prowl_tree::diagnostic::is_slip_for;
use prowl_world::factions::Relations;
use serde::{Deserialize, Serialize};

use super::{Attitude, NpcFaction, USUAL_TARGET_GROUP, attitude_from, relations_near};
use crate::engine::checkup::{Checkup, advance_checkup, begin_checkup, renew_warnings};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::state;

/// A world's tables, each by its id.
#[derive(Default)]
struct Tables(Vec<(u64, Entries)>);

/// What one table says.
#[derive(Clone, Default)]
struct Entries {
    lines: Vec<(String, Attitude)>,
    changes: Vec<([String; 2], Attitude)>,
}

/// How a level's factions stand towards each other. Put it anywhere in the level.
///
/// It is needed only where two factions are not foes, or where that changes. Each line of a list holds
/// names of factions, with commas between them: `guards, dogs`. A name alone stands for that faction
/// and every other, unless a line has the two together. Attitudes are mutual.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct NpcFactionTable {
    /// Factions that neither hunt nor listen for each other.
    #[export]
    #[var(set)]
    friends: PackedStringArray,
    /// Factions that leave each other alone, until one hurts another.
    #[export]
    #[var(set)]
    neutrals: PackedStringArray,
    /// Factions that hunt each other, as an exception to a name that stands alone in another list.
    #[export]
    #[var(set)]
    foes: PackedStringArray,

    changes: BTreeMap<[String; 2], Attitude>,
    checkup_frames: u32,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedTable {
    changes: Vec<([String; 2], Attitude)>,
}

impl State for SavedTable {
    const TAG: &'static Tag = b"PFTB";
}

#[godot_api]
impl INode for NpcFactionTable {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.apply(),
            NodeNotification::EXIT_TREE => self.post(None),
            NodeNotification::READY => begin_checkup(self),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => advance_checkup(self),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl NpcFactionTable {
    /// Sets [member friends].
    #[func]
    fn set_friends(&mut self, lines: PackedStringArray) {
        self.edit("set_friends", |table| table.friends = lines);
    }

    /// Sets [member neutrals].
    #[func]
    fn set_neutrals(&mut self, lines: PackedStringArray) {
        self.edit("set_neutrals", |table| table.neutrals = lines);
    }

    /// Sets [member foes].
    #[func]
    fn set_foes(&mut self, lines: PackedStringArray) {
        self.edit("set_foes", |table| table.foes = lines);
    }

    /// Makes two factions [constant NpcFaction.FRIEND], [constant NpcFaction.NEUTRAL] or
    /// [constant NpcFaction.FOE], whatever the lists say. Unlike a change to those, it is saved.
    #[func]
    fn set_attitude(&mut self, faction: GString, other: GString, attitude: i64) {
        let call = Call::on(&self.to_gd(), "set_attitude");
        if let Some(attitude) = call.and_then(|call| attitude_from(call, attitude)) {
            let mut names = [faction, other].map(|name| name.to_string());
            names.sort();
            self.changes.insert(names, attitude);
            self.apply();
        }
    }

    /// How two factions stand towards each other.
    #[func]
    fn get_attitude(&self, faction: GString, other: GString) -> i64 {
        let node = self.to_gd().upcast();
        let found = Call::in_scene(&node, "get_attitude").map(|_| {
            let relations = relations_near(&node);
            let mut relations = relations.borrow_mut();
            let [a, b] = [faction, other].map(|name| relations.faction(&name.to_string()));
            relations.between(a, b)
        });
        found.unwrap_or(Attitude::Neutral) as i64
    }

    /// What [method set_attitude] has changed, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let changes = self.changes.clone().into_iter().collect();
        SavedTable { changes }.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        saving::load(&self.to_gd(), &bytes, |saved: SavedTable| {
            self.changes = saved.changes.into_iter().collect();
            self.apply();
            Error::OK
        })
    }
}

impl Checkup for NpcFactionTable {
    fn mistakes(&self) -> Vec<String> {
        let lines = [&self.friends, &self.neutrals, &self.foes].map(PackedStringArray::as_slice);
        let lines = lines.into_iter().flatten().map(GString::to_string);
        let lines = Vec::from_iter(lines.chain(self.changes.keys().flatten().cloned()));
        let names =
            BTreeSet::from_iter(lines.iter().flat_map(|line| line.split(',')).map(str::trim));
        let in_use = self.factions_in_use();
        // Any other name may be that of a faction which has yet to be spawned.
        let slip = |name: &str| {
            let meant = in_use.iter().find(|known| is_slip_for(name, known))?;
            Some(format!(
                "Nobody is of the faction \"{name}\". Did you mean \"{meant}\"?"
            ))
        };
        let unused = names.into_iter().filter(|name| !in_use.contains(*name));
        unused.filter_map(slip).collect()
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl NpcFactionTable {
    fn factions_in_use(&self) -> BTreeSet<String> {
        let level = self
            .base()
            .get_tree_or_null()
            .and_then(|tree| match is_editor_hint() {
                true => tree.get_edited_scene_root(),
                false => self.base().get_viewport().map(Gd::upcast),
            });
        let members = level.iter().flat_map(descendants).filter(is::<NpcFaction>);
        let names = members.map(|member| member.get("faction").to_string().trim().to_owned());
        names.chain([USUAL_TARGET_GROUP.to_owned()]).collect()
    }

    fn edit(&mut self, method: &'static str, change: impl FnOnce(&mut Self)) {
        if Call::on(&self.to_gd(), method).is_some() {
            change(self);
            renew_warnings(self);
            self.apply();
        }
    }

    fn apply(&self) {
        let lists = [
            (&self.friends, Attitude::Friend),
            (&self.neutrals, Attitude::Neutral),
            (&self.foes, Attitude::Foe),
        ];
        let lines = lists.into_iter().flat_map(|(lines, attitude)| {
            (lines.as_slice().iter()).map(move |line| (line.to_string(), attitude))
        });
        self.post(Some(Entries {
            lines: lines.collect(),
            changes: self.changes.clone().into_iter().collect(),
        }));
    }

    /// Replaces what this table says. The tables of one world, such as of its streamed parts, add up.
    fn post(&self, entries: Option<Entries>) {
        let node = self.to_gd().upcast::<Node>();
        let viewport = node.is_inside_tree().then(|| node.get_viewport()).flatten();
        // It has no place, and so serves both the 2D and the 3D world.
        let worlds = viewport.into_iter().flat_map(|viewport| {
            let flat = viewport.find_world_2d().map(|world| world.instance_id());
            flat.into_iter()
                .chain(viewport.find_world_3d().map(|world| world.instance_id()))
        });
        for world in worlds {
            Tables::post(world, id_of(&node), entries.clone());
        }
    }
}

impl Tables {
    fn post(world: InstanceId, table: u64, entries: Option<Entries>) {
        let tables = state::of_world(world).get::<Self>();
        let tables = &mut tables.borrow_mut().0;
        tables.retain(|(id, _)| *id != table);
        tables.extend(entries.map(|entries| (table, entries)));
        let relations = state::of_world(world).get::<Relations>();
        let mut relations = relations.borrow_mut();
        relations.reset();
        for (line, attitude) in tables.iter().flat_map(|(_, table)| &table.lines) {
            relations.declare(line, *attitude);
        }
        for ([a, b], attitude) in tables.iter().flat_map(|(_, table)| &table.changes) {
            relations.set([a, b], *attitude);
        }
    }
}
