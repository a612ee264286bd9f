//! Keeps a building's graph in step with its nodes and its navmesh, with the least work.

use std::sync::Arc;

use glam::Affine3A;
use godot::classes::NavigationServer3D;
use prowl_world::rooms::{RoomGraph, Survey};

use super::snapshot::{MapSnapshot, is_same};
use super::terrain::{Colliders, KnownFloors};
use super::{Door, Room3D};
use crate::engine::prelude::*;
use crate::world::navmesh::navmesh_of;

/// The fewest physics frames between two surveys for something that only moves, such as a lift.
const SURVEY_INTERVAL: u64 = 30;

/// What a graph was linked from.
#[derive(Default)]
pub(super) struct Surveyor {
    /// Where each room and door was.
    placings: Vec<Affine3A>,
    ground: MapSnapshot,
    pub survey: Survey,
    known_floors: KnownFloors,
    /// The physics frame on which that was made.
    surveyed_on: Option<u64>,
    /// Whether something has changed that it does not show.
    is_survey_due: bool,
    map_iteration: u32,
}

impl Surveyor {
    /// Whether the navmesh may no longer be the one that was surveyed.
    pub fn is_in_doubt(&mut self, map: Rid) -> bool {
        let iteration = NavigationServer3D::singleton().map_get_iteration_id(map);
        std::mem::replace(&mut self.map_iteration, iteration) != iteration
            || self.is_survey_due
            || self.ground.is_empty() && !MapSnapshot::of(map).is_empty()
    }

    /// The graph that follows `old`. Unless it `is_stale`, the same `members` have at most moved.
    pub fn update(
        &mut self,
        old: Arc<RoomGraph>,
        members: &[Gd<Node3D>],
        map: Rid,
        is_stale: bool,
    ) -> Arc<RoomGraph> {
        let placings: Vec<Affine3A> = members
            .iter()
            .map(|member| affine(member.get_global_transform()))
            .collect();
        let ground = MapSnapshot::of(map);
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
            let is_whole = self.make_survey(&marked, members.first(), &ground);
            // The navmesh is read once a frame, so a change since then was not in it.
            if age > 0 {
                (self.ground, self.is_survey_due) = (ground, !is_whole);
            } else {
                self.is_survey_due |= !is_whole || !is_on_same_ground;
            }
            self.surveyed_on = Some(frame);
        }
        self.placings = placings;
        Arc::new(old.followed_by(marked.fitted(&self.survey)))
    }

    /// Tells whether physics could answer all that was asked of it.
    fn make_survey(
        &mut self,
        marked: &RoomGraph,
        member: Option<&Gd<Node3D>>,
        ground: &MapSnapshot,
    ) -> bool {
        let space = member.and_then(|member| space_of(&member.get_world_3d()?));
        let mut colliders = Colliders::new(space, &mut self.known_floors);
        let mesh = member.and_then(|member| navmesh_of(member, u32::MAX));
        let survey = mesh.map(|mesh| Survey::of(marked, &mesh, &ground.links, &mut colliders));
        self.survey = survey.unwrap_or_default();
        !colliders.was_unanswered
    }

    /// The turn and shift that take every member to where it is now, if they have moved as one.
    fn motion_to(&self, placings: &[Affine3A]) -> Option<Affine3A> {
        if placings == self.placings {
            return Some(Affine3A::IDENTITY);
        }
        let motion = *placings.first()? * self.placings.first()?.inverse();
        let follows = |(&old, &new): (&Affine3A, &Affine3A)| is_same(motion * old, new);
        let is_rigid = (motion.matrix3.determinant() - 1.0).abs() < 1e-3;
        (is_rigid && self.placings.iter().zip(placings).all(follows)).then_some(motion)
    }
}

fn describe(members: &[Gd<Node3D>]) -> RoomGraph {
    let (mut rooms, mut doors) = (Vec::new(), Vec::new());
    for member in members {
        match_class! { member.clone(),
            room @ Room3D => rooms.push(room.bind().describe()),
            door @ Door => doors.push(door.bind().describe()),
            _ => {}
        }
    }
    RoomGraph::new(rooms, doors)
}
