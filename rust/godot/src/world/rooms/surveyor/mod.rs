//! Keeps a building's graph in step with its nodes and its navmesh, with the least work.

mod local;

use std::sync::Arc;

use foldhash::HashMap;
use glam::Affine3A;
use prowl_world::rooms::{Extent, RoomGraph, Survey};

pub(super) use self::local::Touched;
use super::placing::iteration_of;
use super::snapshot::{MapSnapshot, is_same};
use super::terrain::{Colliders, KnownFloors, Unfelt};
use super::{DoorNode, RoomNode};
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;

/// The fewest physics frames between two surveys for something that only moves, such as a lift.
const SURVEY_INTERVAL: u64 = 30;

/// What a graph was linked from.
#[derive(Default)]
pub(super) struct Surveyor {
    /// Where each room and door was.
    placings: HashMap<u64, Affine3A>,
    ground: MapSnapshot,
    pub survey: Survey,
    known_floors: KnownFloors,
    /// The physics frame on which that was made.
    surveyed_on: Option<u64>,
    /// Whether something has changed that it does not show.
    is_survey_due: bool,
    /// Whether the graph has been changed in parts since.
    is_amended: bool,
    /// The parts that have changed, and are yet to be surveyed.
    doubts: Vec<Extent>,
    map_iteration: u32,
    /// Whether the map has changed since `ground` was compared with it.
    is_map_in_doubt: bool,
    /// The physics frame of the last such comparison, if that found that something had only moved.
    moved_on: Option<u64>,
}

impl Surveyor {
    /// Whether the navmesh may no longer be the one that was surveyed.
    pub fn is_in_doubt(&mut self, anchor: &Spatial) -> bool {
        let iteration = iteration_of(anchor);
        self.is_map_in_doubt |= std::mem::replace(&mut self.map_iteration, iteration) != iteration
            || self.ground.is_empty() && !MapSnapshot::of(anchor).is_empty();
        self.is_map_in_doubt || self.is_survey_due || !self.doubts.is_empty()
    }

    /// The graph that follows `old`. Unless it `is_stale`, the same `members` have at most moved.
    pub fn update(
        &mut self,
        old: Arc<RoomGraph>,
        members: &[Spatial],
        anchor: &Spatial,
        mut is_stale: bool,
    ) -> Arc<RoomGraph> {
        // What has been amended is not in the survey.
        if std::mem::take(&mut self.is_amended) {
            (self.is_survey_due, is_stale) = (true, true);
        }
        self.doubts.clear();
        self.is_map_in_doubt = false;
        let placings: Vec<(u64, Affine3A)> = members
            .iter()
            .map(|member| (member.id(), member.transform()))
            .collect();
        let ground = MapSnapshot::of(anchor);
        let frame = physics_frame();
        let age = self.surveyed_on.map_or(u64::MAX, |then| frame - then);
        let has_same_parts = self.ground.has_parts_of(&ground);
        let may_wait = !is_stale && has_same_parts && age < SURVEY_INTERVAL;
        if let Some(motion) = self
            .motion_to(&placings)
            .filter(|_| !is_stale && has_same_parts)
        {
            self.is_survey_due |= !self.ground.is_carried_to(&ground, motion);
            if may_wait || !self.is_survey_due {
                return match old.placement().abs_diff_eq(motion, 1e-4) {
                    true => old,
                    false => Arc::new(old.carried(motion)),
                };
            }
        }
        let marked = describe(members);
        let is_on_same_ground =
            has_same_parts && self.ground.is_carried_to(&ground, Affine3A::IDENTITY);
        if may_wait && old.placement() == Affine3A::IDENTITY {
            self.is_survey_due = true;
        } else if self.is_survey_due || !is_on_same_ground || !self.survey.is_of(&marked) {
            if !has_same_parts || old.placement() != Affine3A::IDENTITY {
                self.known_floors.clear();
            }
            let is_whole = self.make_survey(&marked, anchor, &ground);
            // The navmesh is read once a frame, so a change since then was not in it.
            if age > 0 {
                (self.ground, self.is_survey_due) = (ground, !is_whole);
            } else {
                self.is_survey_due |= !is_whole || !is_on_same_ground;
            }
            self.surveyed_on = Some(frame);
        }
        self.placings = placings.into_iter().collect();
        let mut graph = old.followed_by(marked.fitted(&self.survey));
        // Hunters go by a large building's word, also for the ground outside it.
        if graph.is_large() && !has_same_parts {
            graph.outdate();
        }
        Arc::new(graph)
    }

    /// Tells whether physics could answer all that was asked of it.
    fn make_survey(&mut self, marked: &RoomGraph, anchor: &Spatial, ground: &MapSnapshot) -> bool {
        let mesh = navmesh_of(&anchor.node(), u32::MAX)
            .filter(|_| marked.rooms().len() + marked.doors().len() > 0);
        let Some(mesh) = mesh else {
            self.survey = Survey::default();
            return true;
        };
        let Spatial::Three(anchor) = anchor else {
            self.survey = Survey::of(marked, &mesh, &ground.links, &mut Unfelt);
            return true;
        };
        let space = anchor.get_world_3d().and_then(|world| space_of(&world));
        let mut colliders = Colliders::new(space, &mut self.known_floors);
        self.survey = Survey::of(marked, &mesh, &ground.links, &mut colliders);
        !colliders.was_unanswered
    }

    /// The turn and shift that take every member to where it is now, if they have moved as one.
    fn motion_to(&self, placings: &[(u64, Affine3A)]) -> Option<Affine3A> {
        let pairs = || {
            placings
                .iter()
                .map(|(id, new)| Some((*self.placings.get(id)?, *new)))
        };
        if pairs().all(|pair| pair.is_some_and(|(old, new)| old == new)) {
            return Some(Affine3A::IDENTITY);
        }
        let motion = pairs().next()?.map(|(old, new)| new * old.inverse())?;
        let follows = |(old, new): (Affine3A, Affine3A)| is_same(motion * old, new);
        let is_rigid = (motion.matrix3.determinant() - 1.0).abs() < 1e-3;
        (is_rigid && pairs().all(|pair| pair.is_some_and(follows))).then_some(motion)
    }
}

fn describe(members: &[Spatial]) -> RoomGraph {
    let rooms = members
        .iter()
        .filter_map(|member| RoomNode::of(&member.node()));
    let doors = members
        .iter()
        .filter_map(|member| DoorNode::of(&member.node()));
    RoomGraph::new(
        rooms.map(|room| room.describe()).collect(),
        doors.map(|door| door.bind().describe()).collect(),
    )
}
