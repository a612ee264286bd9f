//! A whole crowd as bytes.

use std::collections::BTreeMap;

use foldhash::HashMap;
use prowl_random::Random;
use prowl_tree::blackboard::{NodeRef, Slot, Value};
use prowl_tree::envelope::{self, DecodeError};
use prowl_tree::runtime::Snapshot;
use prowl_tree::saved_value::SavedValue;
use prowl_world::navmesh::Search;
use prowl_world::senses::Noise;
use serde::{Deserialize, Serialize};

use super::eyes::Eyes;
use super::journey::Journey;
use super::known_nodes::KnownNodes;
use super::mind::Mind;
use super::routes::{RouteRecord, Routes};
use super::sightlines::Sightlines;
use super::walker::Walker;
use super::{Crowd, CrowdLevel, MemberId};

const TAG: &[u8; 4] = b"PRWC";
const VERSION: u16 = 1;

/// Why a crowd was not loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// The bytes are not a whole saved crowd.
    #[error(transparent)]
    Unreadable(#[from] DecodeError),
    /// The tree is not the one that it was saved with.
    #[error("the state was saved with another tree, or another version of this one")]
    OtherTree,
}

#[derive(Serialize, Deserialize)]
struct SavedMember {
    id: MemberId,
    walker: Walker,
    ticked_at: f64,
    health: f64,
    eyes: Eyes,
    journey: Journey,
    /// Of its blackboard's slots. The tree has the private ones.
    values: Vec<SavedValue>,
    tree: Snapshot,
}

#[derive(Serialize, Deserialize)]
struct SavedCrowd {
    now: f64,
    last_id: u64,
    random: Random,
    /// The path of each node that is named below.
    nodes: BTreeMap<NodeRef, String>,
    /// Those that the tree has asked for.
    paths: Vec<String>,
    noises: Vec<(Noise, f64)>,
    routes: RouteRecord,
    sightlines: Sightlines,
    members: Vec<SavedMember>,
}

impl Crowd {
    /// Every member in mid-stride. The tree, the settings, the navmesh and shared values are not included.
    pub fn save(&mut self, level: &mut dyn CrowdLevel) -> Vec<u8> {
        let slots = self.board_slots();
        let members = (0..self.minds.len()).map(|index| {
            let tree = self.act(index, Some(level), |instance, _, surroundings| {
                instance.snapshot(surroundings)
            });
            let Mind {
                id,
                ticked_at,
                health,
                eyes,
                journey,
                ref values,
                ..
            } = self.minds[index];
            let values = slots
                .iter()
                .map(|slot| SavedValue::new(&values[slot.index()], level))
                .collect();
            SavedMember {
                id,
                walker: self.walkers[index],
                ticked_at,
                health,
                eyes,
                journey,
                values,
                tree,
            }
        });
        let members = members.collect();
        let common = &self.common;
        let saved = SavedCrowd {
            now: common.now,
            last_id: self.last_id,
            random: self.random,
            nodes: common
                .known
                .nodes()
                .filter_map(|node| Some((node, level.path_of(node)?)))
                .collect(),
            paths: common.known.paths().cloned().collect(),
            noises: common.noises.clone(),
            routes: common.routes.record().clone(),
            sightlines: common.sightlines.clone(),
            members,
        };
        envelope::encode(TAG, VERSION, &saved)
    }

    /// Replaces the members with those that were [saved](Self::save). On an error nothing changes.
    pub fn load(&mut self, bytes: &[u8], level: &mut dyn CrowdLevel) -> Result<(), LoadError> {
        let saved: SavedCrowd = envelope::decode(TAG, VERSION, bytes)?;
        let places: HashMap<_, _> = saved
            .members
            .iter()
            .map(|member| member.id)
            .zip(0..)
            .collect();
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
            return Err(DecodeError::Damaged.into());
        }
        if !saved
            .members
            .iter()
            .all(|member| member.tree.fits(&self.common.program))
        {
            return Err(LoadError::OtherTree);
        }
        (0..self.minds.len()).for_each(|index| self.abort(index));

        let nodes: BTreeMap<_, _> = saved
            .nodes
            .iter()
            .filter_map(|(&old, path)| Some((old, level.find_node(path)?)))
            .collect();
        let rename = |node: NodeRef| nodes.get(&node).copied();
        let common = &mut self.common;
        common.known = KnownNodes::default();
        nodes
            .values()
            .for_each(|&node| common.known.note(&Value::Node(node)));
        common
            .shared
            .iter()
            .flatten()
            .for_each(|value| common.known.note(value));
        saved
            .paths
            .into_iter()
            .for_each(|path| common.known.note_path(path));
        common.known.refresh(level, &common.settings);
        common.noises = saved
            .noises
            .into_iter()
            .map(|(mut noise, made_at)| {
                noise.source = noise.source.and_then(|id| Some(rename(NodeRef(id))?.0));
                (noise, made_at)
            })
            .collect();
        common.routes =
            Routes::restore(saved.routes, common.mesh.as_deref(), &mut Search::default());
        common.sightlines = saved.sightlines.renamed(rename);
        (common.now, self.last_id, self.random, self.places) =
            (saved.now, saved.last_id, saved.random, places);
        self.walkers.clear();
        self.minds.clear();
        let slots = self.board_slots();
        for mut member in saved.members {
            member.eyes.seen = member.eyes.seen.and_then(rename);
            // A node that is gone fails the walk, as it would have.
            member.journey.followed = member
                .journey
                .followed
                .map(|node| rename(node).unwrap_or(NodeRef(0)));
            self.revive(member, &slots, level);
        }
        Ok(())
    }

    fn revive(&mut self, saved: SavedMember, slots: &[Slot], level: &mut dyn CrowdLevel) {
        let SavedMember {
            id,
            walker,
            ticked_at,
            health,
            eyes,
            journey,
            ..
        } = saved;
        let mut mind = Mind {
            health,
            eyes,
            journey,
            ..Mind::new(id, &self.common.program, 0, ticked_at)
        };
        for (&slot, stored) in slots.iter().zip(&saved.values) {
            let mut value = stored.to_value(level);
            if self
                .common
                .program
                .layout()
                .info(slot)
                .fit(&mut value)
                .is_ok()
            {
                mind.values[slot.index()] = value;
            }
        }
        let index = self.minds.len();
        self.minds.push(mind);
        self.walkers.push(walker);
        let has_moved = self
            .common
            .mesh
            .as_ref()
            .is_some_and(|mesh| !mesh.holds(walker.spot) || !journey.fits(mesh));
        if has_moved {
            self.put_down(index);
        }
        // Nodes that resume start their walks and animations again, which were saved more exactly.
        let exact = (self.walkers[index], self.minds[index].journey);
        self.act(index, Some(level), |instance, _, surroundings| {
            instance.resume(&saved.tree, surroundings)
        });
        (self.walkers[index], self.minds[index].journey) = exact;
    }

    fn board_slots(&self) -> Vec<Slot> {
        self.common
            .program
            .layout()
            .slots()
            .filter(|(_, info)| info.is_shared)
            .map(|(slot, _)| slot)
            .collect()
    }
}
