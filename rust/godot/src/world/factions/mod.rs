//! Friends and foes: the faction of each body, and the table of a level's factions.

mod member;
mod table;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
pub(crate) use member::NpcFaction;
pub(crate) use prowl_world::factions::Attitude;
use prowl_world::factions::{Faction, Relations};

use super::parts::is_dead;
use crate::engine::prelude::*;
use crate::engine::state;

/// The targets of an agent that has no sensor to name others. It is also their faction, unless they have another.
pub(crate) const USUAL_TARGET_GROUP: &str = "player";
/// Of each body that has a faction. Godot hides groups whose names start with an underscore.
const MEMBERS: &str = "_prowl_faction_members";
/// By the values of `NpcFaction`'s constants.
const ATTITUDES: [Attitude; 3] = [Attitude::Friend, Attitude::Neutral, Attitude::Foe];

/// By the id of each body that has a faction.
#[derive(Default)]
struct Allegiances(HashMap<u64, Allegiance>);

struct Allegiance {
    /// Its `NpcFaction`.
    node: u64,
    faction: Faction,
    /// Those of its world.
    relations: Rc<RefCell<Relations>>,
    /// Towards single bodies.
    exceptions: Vec<(u64, Attitude)>,
}

/// By the id of each NPC: the id of each sensor that looks for its foes, and that sensor's group.
#[derive(Default)]
struct TargetGroups(HashMap<u64, Vec<(u64, StringName)>>);

/// Those of the world of `node`, or of the nearest node above it that has a place.
fn relations_near(node: &Gd<Node>) -> Rc<RefCell<Relations>> {
    let mut line = std::iter::once(node.clone()).chain(ancestors(node));
    let placed = line.find_map(|one| Spatial::of(&one));
    let world = (placed.zip(node.get_viewport())).and_then(|(it, viewport)| it.world_in(&viewport));
    let world = world.or_else(|| world_id(node));
    world.map(state::of_world).unwrap_or_default().get()
}

/// The group of each body that has a faction.
pub(crate) fn members_group() -> StringName {
    #[derive(Default)]
    struct Name(Option<StringName>);

    let name = global::<Name>();
    name.borrow_mut()
        .0
        .get_or_insert_with(|| MEMBERS.into())
        .clone()
}

fn attitude_from(call: Call, number: i64) -> Option<Attitude> {
    let attitude = usize::try_from(number)
        .ok()
        .and_then(|at| ATTITUDES.get(at));
    let need = format_args!("`attitude` to be NpcFaction.FRIEND, NEUTRAL or FOE, not {number}");
    call.require(attitude.is_some(), need)?;
    attitude.copied()
}

impl Allegiances {
    /// The body that answers for `node`, and its faction if that is not the players'.
    fn answerable(&self, node: &Gd<Node>) -> Option<(u64, Option<Faction>)> {
        let line = || std::iter::once(node.clone()).chain(ancestors(node));
        let member =
            line().find_map(|one| Some((id_of(&one), Some(self.0.get(&id_of(&one))?.faction))));
        member.or_else(|| {
            let player = line().find(|one| one.is_in_group(USUAL_TARGET_GROUP))?;
            Some((id_of(&player), None))
        })
    }
}

impl Allegiance {
    fn towards(&self, body: u64, faction: Option<Faction>) -> Attitude {
        let exception = self.exceptions.iter().find(|(id, _)| *id == body);
        exception.map(|&(_, attitude)| attitude).unwrap_or_else(|| {
            let mut relations = self.relations.borrow_mut();
            let faction = faction.unwrap_or_else(|| relations.faction(USUAL_TARGET_GROUP));
            relations.between(self.faction, faction)
        })
    }
}

/// Whether the body with this id has a faction.
pub(crate) fn has_faction(body: u64) -> bool {
    global::<Allegiances>().borrow().0.contains_key(&body)
}

/// How the NPC with this id stands towards `other`, or the body that it is a part of. `None` if
/// either has no faction.
pub(crate) fn attitude(npc: u64, other: &Gd<Node>) -> Option<Attitude> {
    let all = global::<Allegiances>();
    let all = all.borrow();
    let own = all.0.get(&npc)?;
    match all.answerable(other) {
        Some((body, _)) if body == npc => Some(Attitude::Friend),
        Some((body, faction)) => Some(own.towards(body, faction)),
        None => (own.exceptions.iter())
            .find_map(|&(id, attitude)| (id == id_of(other)).then_some(attitude)),
    }
}

/// As [`attitude`], for those of a `faction` who have no body, in the world of `near`.
pub(crate) fn attitude_of_faction(
    near: &Gd<Node>,
    faction: &str,
    other: &Gd<Node>,
) -> Option<Attitude> {
    let (_, theirs) = global::<Allegiances>().borrow().answerable(other)?;
    let relations = relations_near(near);
    let relations = &mut *relations.borrow_mut();
    let [own, players] = [faction, USUAL_TARGET_GROUP].map(|name| relations.faction(name));
    Some(relations.between(own, theirs.unwrap_or(players)))
}

/// How two factions stand towards each other in the world of `near`.
pub(crate) fn attitude_between(near: &Gd<Node>, one: &str, other: &str) -> Attitude {
    let relations = relations_near(near);
    let relations = &mut *relations.borrow_mut();
    let [one, other] = [one, other].map(|name| relations.faction(name));
    relations.between(one, other)
}

/// Keeps those of `members`, which are of the [`members_group`], that are foes of the NPC with this id.
pub(crate) fn keep_foes(npc: u64, members: &mut Vec<(u64, Vec3)>) {
    let all = global::<Allegiances>();
    let all = &all.borrow().0;
    let own = all.get(&npc);
    members.retain(|&(id, _)| {
        let attitude = own
            .zip(all.get(&id))
            .map(|(own, other)| own.towards(id, Some(other.faction)));
        id != npc && attitude == Some(Attitude::Foe)
    });
}

/// Whether `node`, or a body that it is a part of, has a faction.
pub(crate) fn is_member(node: &Gd<Node>) -> bool {
    matches!(
        global::<Allegiances>().borrow().answerable(node),
        Some((_, Some(_)))
    )
}

/// Notes the group in which a sensor of `npc` looks for foes, or that it no longer does.
pub(crate) fn note_target_group(npc: u64, sensor: u64, group: Option<StringName>) {
    let groups = global::<TargetGroups>();
    let groups = &mut groups.borrow_mut().0;
    let noted = groups.entry(npc).or_default();
    noted.retain(|(id, _)| *id != sensor);
    noted.extend(group.map(|group| (sensor, group)));
    if noted.is_empty() {
        groups.remove(&npc);
    }
}

/// Whether the NPC with this id has a sensor that looks for foes.
pub(crate) fn has_eyes(npc: u64) -> bool {
    global::<TargetGroups>().borrow().0.contains_key(&npc)
}

/// Whether the NPC with this id hunts `other`: by their factions, or else by its sensors' groups.
pub(crate) fn hunts(npc: u64, other: &Gd<Node>) -> bool {
    let is_target = || match global::<TargetGroups>().borrow().0.get(&npc) {
        Some(noted) => noted.iter().any(|(_, group)| other.is_in_group(group)),
        None => other.is_in_group(USUAL_TARGET_GROUP),
    };
    id_of(other) != npc
        && !is_dead(other)
        && attitude(npc, other).map_or_else(is_target, |attitude| attitude == Attitude::Foe)
}

/// The body that answers for `node`, such as the one who holds a gun. Failing that, `node` itself.
pub(crate) fn answerable_for(node: &Gd<Node>) -> Gd<Node> {
    let body = global::<Allegiances>().borrow().answerable(node);
    (body.and_then(|(id, _)| lookup(id))).unwrap_or_else(|| node.clone())
}

/// The NPC with this id has been hurt by `attacker`, and may make a foe of it.
pub(crate) fn provoke(npc: u64, attacker: &Gd<Node>) {
    let node = (global::<Allegiances>().borrow().0.get(&npc)).map(|own| own.node);
    if let Some(mut faction) = node.and_then(lookup::<NpcFaction>)
        && attitude(npc, attacker) == Some(Attitude::Neutral)
    {
        faction.bind_mut().take_offence(id_of(attacker));
    }
}
