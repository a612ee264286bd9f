//! A whole crowd as bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use prowl_random::Random;
use prowl_save::DecodeError;
use prowl_tree::blackboard::{Key, KeyMap, NodeRef, Slot, Text, Value};
use prowl_tree::outline::TreeOutline;
use prowl_tree::runtime::Snapshot;
use prowl_tree::saved_value::SavedValue;
use prowl_tree::{BareHost, Program};
use prowl_world::senses::Noise;
use serde::{Deserialize, Serialize};

use super::eyes::Eyes;
use super::journey::Journey;
use super::known_nodes::KnownNodes;
use super::mind::Mind;
use super::others::is_stranger;
use super::routes::{RouteRecord, Routes};
use super::sightlines::Sightlines;
use super::walker::Walker;
use super::{Crowd, CrowdLevel, MemberId};

const TAG: &[u8; 4] = b"PRWC";
/// Metres that a member is moved to get onto a navmesh that is not as it was saved. Beyond that it waits.
const EDITED_GROUND: f32 = 3.0;

#[derive(Serialize, Deserialize)]
struct SavedMember {
    id: MemberId,
    walker: Walker,
    ticked_at: f64,
    health: f64,
    eyes: Eyes,
    journey: Journey,
    /// The blackboard keys that have been written. The tree has the private ones.
    #[serde(default)]
    values: Vec<(Text, SavedValue)>,
    /// Version 1 has every blackboard key instead, by position.
    #[serde(default, skip_serializing)]
    version_1_values: Vec<SavedValue>,
    tree: Snapshot,
}

#[derive(Serialize, Deserialize)]
struct SavedCrowd {
    /// Of the members' tree.
    #[serde(default)]
    outline: Option<Arc<TreeOutline>>,
    now: f64,
    last_id: u64,
    random: Random,
    /// The path of each node that is named below.
    nodes: BTreeMap<NodeRef, String>,
    /// Those that the tree has asked for.
    paths: Vec<String>,
    noises: Vec<(Noise, f64)>,
    /// The blows that each door has taken.
    #[serde(default)]
    door_blows: BTreeMap<NodeRef, u32>,
    /// The crowds whose members are named as foes.
    #[serde(default)]
    foes: Vec<Option<NodeRef>>,
    routes: RouteRecord,
    sightlines: Sightlines,
    members: Vec<SavedMember>,
}

impl Crowd {
    /// Every member in mid-stride. The tree, the settings, the navmesh and shared values are not included.
    pub fn save(&mut self, level: &mut dyn CrowdLevel) -> Vec<u8> {
        let program = self.common.program.clone();
        let members = (0..self.minds.len()).map(|index| {
            let mut tree = self.act(index, Some(level), |instance, _, surroundings| {
                instance.snapshot(surroundings)
            });
            tree.outline = None;
            let mind = &self.minds[index];
            let values = program.layout().shared_slots().filter_map(|(slot, info)| {
                let value = &mind.values[slot.index()];
                let is_written = mind.instance.has_written(slot, value);
                is_written.then(|| (info.key.as_str().into(), SavedValue::new(value, level)))
            });
            SavedMember {
                id: mind.id,
                walker: self.walkers[index],
                ticked_at: mind.ticked_at,
                health: mind.health,
                eyes: mind.eyes,
                journey: mind.journey,
                values: values.collect(),
                version_1_values: Vec::new(),
                tree,
            }
        });
        let members = members.collect();
        let common = &self.common;
        let with_path = |node| Some((node, level.path_of(node)?));
        let named = self
            .door_blows
            .keys()
            .chain(common.others.crowds.iter().flatten());
        let noises = common
            .noises
            .iter()
            .map(|(heard, made_at)| (heard.noise, *made_at));
        let saved = SavedCrowd {
            outline: Some(program.outline().clone()),
            now: common.now,
            last_id: self.last_id,
            random: self.random,
            nodes: common
                .known
                .nodes()
                .chain(named.copied())
                .filter_map(with_path)
                .collect(),
            paths: common.known.paths().cloned().collect(),
            noises: noises.chain(self.new_noises.iter().copied()).collect(),
            door_blows: self.door_blows.clone(),
            foes: common.others.crowds.clone(),
            routes: common.routes.record().clone(),
            sightlines: common.sightlines.clone(),
            members,
        };
        prowl_save::encode(TAG, &saved)
    }

    /// Replaces the members with those that were [saved](Self::save). On an error nothing changes.
    /// Gives a line for each thing that an edit of the tree has left no place for.
    pub fn load(
        &mut self,
        bytes: &[u8],
        level: &mut dyn CrowdLevel,
    ) -> Result<BTreeSet<String>, DecodeError> {
        let saved: SavedCrowd = prowl_save::decode(TAG, bytes)?;
        let ids = saved.members.iter().map(|member| member.id);
        let places: HashMap<_, _> = ids.zip(0..).collect();
        let is_sound = |member: &SavedMember| {
            member.walker.is_sound()
                && member.id.0 <= saved.last_id
                && member.ticked_at.is_finite()
                && (0.0..=1.0).contains(&member.health)
        };
        if !(saved.now.is_finite()
            && saved.last_id < 1 << 62
            && places.len() == saved.members.len()
            && saved.members.iter().all(is_sound))
        {
            return Err(DecodeError::Damaged);
        }
        (0..self.minds.len()).for_each(|index| self.abort(index));

        let find = |(&old, path): (_, &String)| Some((old, level.find_node(path)?));
        let nodes: BTreeMap<NodeRef, _> = saved.nodes.iter().filter_map(find).collect();
        let rename = |node: NodeRef| {
            nodes
                .get(&node)
                .copied()
                .or(is_stranger(node).then_some(node))
        };
        let common = &mut self.common;
        common.known = KnownNodes::default();
        for &node in nodes.values() {
            common.known.note(&Value::Node(node));
        }
        for value in common.shared.iter().flatten() {
            common.known.note(value);
        }
        for path in saved.paths {
            common.known.note_path(path);
        }
        common.known.refresh(level, &common.settings);
        common.others.crowds = saved.foes.iter().map(|crowd| rename((*crowd)?)).collect();
        let door_blows = saved.door_blows.iter();
        self.door_blows = door_blows
            .filter_map(|(&door, &blows)| Some((rename(door)?, blows)))
            .collect();
        common.noises.clear();
        self.new_noises = saved.noises;
        for (noise, _) in &mut self.new_noises {
            noise.source = noise.source.and_then(|id| Some(rename(NodeRef(id))?.0));
        }
        if let Some(mesh) = &common.mesh {
            (common.ways).set_building(level.building(), &common.settings, mesh);
        }
        common.forget_outdated_routes();
        common.routes = Routes::restore(saved.routes, common.mesh.as_deref(), &common.ways);
        common.sightlines = saved.sightlines.renamed(rename);
        (common.now, self.last_id, self.random, self.places) =
            (saved.now, saved.last_id, saved.random, places);
        self.walkers.clear();
        self.minds.clear();
        let program = self.common.program.clone();
        let first = saved.members.first();
        let old_program = first.and_then(|first| first.tree.version_1_program(&program));
        let outline = old_program.map(Program::outline).or(saved.outline.as_ref());
        let keys = outline.map_or_else(KeyMap::default, |old| program.keys_from(old));
        let mut losses = BTreeSet::new();
        for mut member in saved.members {
            member.tree.outline.clone_from(&saved.outline);
            if let Some(old) = old_program {
                member.values = written_in_version_1(&member.version_1_values, old);
            }
            member.eyes.seen = member.eyes.seen.and_then(rename);
            // A node that is gone fails the walk, as it would have.
            if let Some(node) = &mut member.journey.followed {
                *node = rename(*node).unwrap_or(NodeRef(0));
            }
            losses.extend(self.revive(member, &keys, level));
        }
        self.common.ways.building = None;
        Ok(losses)
    }

    fn revive(
        &mut self,
        saved: SavedMember,
        keys: &KeyMap<Slot>,
        level: &mut dyn CrowdLevel,
    ) -> Vec<String> {
        let (walker, journey) = (saved.walker, saved.journey);
        let mut mind = Mind {
            health: saved.health,
            eyes: saved.eyes,
            journey,
            ..Mind::new(saved.id, &self.common.program, 0, saved.ticked_at)
        };
        let values = saved
            .values
            .iter()
            .filter_map(|(key, value)| Some((*keys.get(&Key::new(key))?, value.to_value(level))));
        let mut losses = mind.take_values(values);
        let index = self.minds.len();
        self.minds.push(mind);
        self.walkers.push(walker);
        self.settle(index, EDITED_GROUND);
        self.show_health_if_new(index, keys);
        // Nodes that resume start their walks and animations again, which were saved more exactly.
        let exact = (self.walkers[index], self.minds[index].journey);
        let lost = self.act(index, Some(level), |instance, _, surroundings| {
            instance.resume(&saved.tree, surroundings)
        });
        (self.walkers[index], self.minds[index].journey) = exact;
        if !lost.is_empty() && !walker.is_dead {
            // A node that has gone cannot call off what it began, and the others begin again.
            let walker = &mut self.walkers[index];
            self.minds[index].journey.stop(walker);
            walker.animation.stop(&self.common.settings.clips, None);
            walker.is_gazing = false;
        }
        losses.extend(lost);
        losses
    }
}

/// The values that differ from their defaults, as version 1 does not tell which were written.
fn written_in_version_1(values: &[SavedValue], program: &Program) -> Vec<(Text, SavedValue)> {
    let keys = program.layout().shared_slots();
    keys.zip(values)
        .filter(|((_, info), value)| **value != SavedValue::new(&info.default, &mut BareHost))
        .map(|((_, info), value)| (info.key.as_str().into(), value.clone()))
        .collect()
}
