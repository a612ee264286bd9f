//! Whom a pair of eyes might see, and measuring them.

use foldhash::HashMap;
use prowl_world::bulk::Bulk;
use prowl_world::senses::{Candidate, POINT_HEIGHTS, points_of};

use super::{bulk_of_target, light_on};
use crate::engine::prelude::*;
use crate::world::factions::{self, Attitude};
use crate::world::parts::is_dead;
use crate::world::roster;

/// Metres from its origin within which the points of one of many targets are taken to lie.
const BODY_REACH: f32 = 4.0;

/// Whom one sensor looks for.
pub(super) struct Search {
    pub sensor: Gd<Node3D>,
    pub group: StringName,
    /// The id of its NPC, if that has a faction and the sensor heeds it.
    pub member: Option<u64>,
}

impl Search {
    /// The id and the position of each within `radius` of `centre`, and of a few beyond. Some may not
    /// be [targets](Self::target) after all.
    pub fn near(&self, centre: Vec3, radius: f32) -> Vec<(u64, Vec3)> {
        let near = |group| roster::near(&self.sensor, group, centre, radius + BODY_REACH);
        let mut found = near(&self.group);
        if let Some(npc) = self.member {
            let members = factions::MEMBERS.into();
            let mut foes = near(&members);
            factions::keep_foes(npc, &mut foes);
            found.retain(|&(id, _)| present(id).is_some_and(|one| !factions::is_member(&one)));
            found.append(&mut foes);
        }
        found
    }

    /// The node with this id, which is in the sensor's world, if it is a target.
    pub fn target(&self, id: u64) -> Option<Gd<Node3D>> {
        let target = present::<Node3D>(id)?;
        let attitude =
            (self.member).and_then(|npc| factions::attitude(npc, &target.clone().upcast()));
        let is_wanted = match attitude {
            Some(attitude) => attitude == Attitude::Foe,
            None => target.is_in_group(&self.group),
        };
        (is_wanted && !is_dead(&target) && !target.is_ancestor_of(&self.sensor)).then_some(target)
    }
}

/// What the sensors have found of each target on one frame.
#[derive(Default)]
struct Measures {
    frame: u64,
    of: HashMap<u64, Measure>,
}

#[derive(Clone)]
struct Measure {
    pose: Transform3D,
    visibility: f32,
    points: Option<PackedVector3Array>,
    bulk: Option<Bulk>,
}

pub(super) fn usual_points() -> [Vector3; 3] {
    POINT_HEIGHTS.map(|height| Vector3::UP * height)
}

/// A target's properties may be scripted, so nothing may be bound.
pub(super) fn candidate(
    target: &Gd<Node3D>,
    sensors_points: &PackedVector3Array,
) -> Option<Candidate> {
    let measure = measure_once(target)?;
    let (pose, own_points) = (measure.pose, measure.points);
    let is_fitted = own_points.is_none() && sensors_points.as_slice() == usual_points();
    let listed = own_points.as_ref().unwrap_or(sensors_points);
    let points = match (measure.bulk.filter(|_| is_fitted), listed.as_slice()) {
        (Some(bulk), _) => points_of(&bulk).into_iter().collect(),
        (None, []) => std::iter::once(to_core(pose.origin)).collect(),
        (None, points) => points.iter().map(|&point| to_core(pose * point)).collect(),
    };
    Some(Candidate {
        id: id_of(target),
        position: to_core(pose.origin),
        points,
        visibility: measure.visibility,
    })
}

fn measure_once(target: &Gd<Node3D>) -> Option<Measure> {
    let pose = is_present(target).then(|| target.get_global_transform())?;
    let (measures, frame) = (global::<Measures>(), physics_frame());
    if measures.borrow().frame != frame {
        measures.borrow_mut().frame = frame;
        measures.borrow_mut().of.clear();
    }
    let known = measures.borrow().of.get(&id_of(target)).cloned();
    known.filter(|known| known.pose == pose).or_else(|| {
        let measure = measure(target)?;
        measures
            .borrow_mut()
            .of
            .insert(id_of(target), measure.clone());
        Some(measure)
    })
}

fn measure(target: &Gd<Node3D>) -> Option<Measure> {
    let property = |name: &str| is_present(target).then(|| target.get(name));
    let visibility = property("visibility")?
        .try_to_relaxed()
        .ok()
        .filter(|scale: &f32| !scale.is_nan())
        .unwrap_or(1.0);
    let points = property("sight_points")?.try_to_relaxed().ok();
    Some(Measure {
        pose: is_present(target).then(|| target.get_global_transform())?,
        visibility: visibility * light_on(target),
        bulk: points.is_none().then(|| bulk_of_target(target)).flatten(),
        points,
    })
}
