//! Whom a pair of eyes might see, and measuring them.

use std::rc::Rc;

use foldhash::HashMap;
use glam::Affine3A;
use prowl_world::bulk::Bulk;
use prowl_world::senses::{Candidate, POINT_HEIGHTS, points_across, points_of};

use super::{bulk_of_target, carrier_of, light_on};
use crate::engine::prelude::*;
use crate::engine::rota;
use crate::world::factions::{self, Attitude};
use crate::world::parts::is_dead;
use crate::world::roster::Group;

/// Metres from its origin within which the points of one of many targets are taken to lie.
const BODY_REACH: f32 = 4.0;

/// Whom one sensor looks for.
pub(super) struct Search<'a> {
    /// Its target group, round itself.
    pub group: Group<'a>,
    /// The id of its NPC, if that has a faction and the sensor heeds it.
    pub member: Option<u64>,
}

impl Search<'_> {
    /// The id and the position of each within `radius` of `centre`, and of a few beyond. Some may not
    /// be [targets](Self::wants) after all.
    pub fn near(&self, centre: Vec3, radius: f32) -> Vec<(u64, Vec3)> {
        let mut found = self.group.near(centre, radius + BODY_REACH);
        if let Some(npc) = self.member {
            let name = &factions::members_group();
            let mut foes = Group { name, ..self.group }.near(centre, radius + BODY_REACH);
            factions::keep_foes(npc, &mut foes);
            found.retain(|&(id, _)| present(id).is_some_and(|one| !factions::is_member(&one)));
            found.append(&mut foes);
        }
        found
    }

    /// Whether `node`, which is in the sensor's world, is a target.
    pub fn wants(&self, node: &Spatial) -> bool {
        let node = node.node();
        let is_wanted = match (self.member).and_then(|npc| factions::attitude(npc, &node)) {
            Some(attitude) => attitude == Attitude::Foe,
            None => node.is_in_group(self.group.name),
        };
        is_wanted && !is_dead(&node) && !node.is_ancestor_of(&self.group.around.node())
    }
}

/// What the sensors have found of each target in one round of steps.
#[derive(Default)]
struct Measures {
    round: Option<u64>,
    of: HashMap<u64, Option<Rc<Measure>>>,
}

pub(super) struct Measure {
    pub node: Spatial,
    pose: Affine3A,
    visibility: f32,
    shape: Shape,
}

enum Shape {
    Unknown,
    /// Its own `sight_points`, in metres from its origin.
    Listed(Vec<Vec3>),
    Upright(Bulk),
    /// Its middle, and the ways from there to two of its sides.
    Flat(Vec3, [Vec3; 2]),
}

/// What a 3D sensor's `target_points` start as.
pub(super) fn usual_points() -> PackedVector3Array {
    POINT_HEIGHTS.map(|height| Vector3::UP * height).into()
}

/// The points of an array of this `dimension`, in metres.
pub(super) fn points_in(array: &Variant, dimension: Dimension) -> Option<Vec<Vec3>> {
    Some(match dimension {
        _ if array.is_nil() => return None,
        Dimension::Two => {
            let points: PackedVector2Array = array.try_to_relaxed().ok()?;
            points.as_slice().iter().copied().map(to_metres).collect()
        }
        Dimension::Three => {
            let points: PackedVector3Array = array.try_to_relaxed().ok()?;
            points.as_slice().iter().copied().map(to_core).collect()
        }
    })
}

/// The properties that a target may have.
struct Properties([StringName; 2]);

impl Default for Properties {
    fn default() -> Self {
        Self(["visibility", "sight_points"].map(StringName::from))
    }
}

/// What `target`'s own properties say: its `visibility`, and its `sight_points`. `None` if their script
/// has taken it away.
fn properties_of(target: &Spatial) -> Option<(f32, Option<Vec<Vec3>>)> {
    let (node, names) = (target.node(), global::<Properties>());
    let [visibility, points] = &names.borrow().0;
    let property = |name: &StringName| is_present(&node).then(|| node.get(name));
    let visibility = Some(property(visibility)?).filter(|value| !value.is_nil());
    let visibility = visibility.and_then(|value| value.try_to_relaxed().ok());
    let points = points_in(&property(points)?, target.dimension());
    is_present(&node).then(|| {
        (
            visibility.filter(|it: &f32| !it.is_nan()).unwrap_or(1.0),
            points,
        )
    })
}

/// How easily `target` is noticed, in the light that is on it. It may run scripts.
pub(crate) fn visibility_of(target: &Spatial) -> Option<f32> {
    Some(Measure::new(target.clone())?.visibility)
}

impl Measure {
    /// Of the node with this id. Its properties may be scripted, so nothing may be borrowed.
    pub fn of(id: u64) -> Option<Rc<Self>> {
        let (measures, round) = (global::<Measures>(), rota::round());
        if std::mem::replace(&mut measures.borrow_mut().round, round) != round {
            measures.borrow_mut().of.clear();
        }
        let known = measures.borrow().of.get(&id).cloned();
        known.unwrap_or_else(|| {
            let measure = Self::new(Spatial::present(id)?).map(Rc::new);
            measures.borrow_mut().of.insert(id, measure.clone());
            measure
        })
    }

    fn new(target: Spatial) -> Option<Self> {
        let (visibility, points) = properties_of(&target)?;
        let light = light_on(&target);
        let fitted = || match &target {
            Spatial::Three(_) => bulk_of_target(&target).map(Shape::Upright),
            Spatial::Two(node) => {
                let Transform2D { a, b, origin } =
                    box_of_2d(node).or_else(|| box_of_2d(&carrier_of(node)?))?;
                Some(Shape::Flat(to_metres(origin), [a, b].map(to_metres)))
            }
        };
        Some(Self {
            pose: target.transform(),
            visibility: visibility * light,
            shape: (points.map(Shape::Listed).or_else(fitted)).unwrap_or(Shape::Unknown),
            node: target,
        })
    }

    /// As eyes at `eye` look for it, which have `points` of their own that may give way to its shape.
    pub fn candidate(&self, eye: Vec3, points: &[Vec3], is_fitted: bool) -> Candidate {
        let position = self.pose.translation.into();
        let placed = |points: &[Vec3]| match points {
            [] => std::iter::once(position).collect(),
            _ => (points.iter().map(|&it| self.pose.transform_point3(it))).collect(),
        };
        Candidate {
            id: self.node.id(),
            position,
            points: match &self.shape {
                Shape::Listed(own) => placed(own),
                Shape::Upright(bulk) if is_fitted => points_of(bulk).into_iter().collect(),
                &Shape::Flat(middle, axes) if is_fitted => {
                    points_across(middle, axes, eye).into_iter().collect()
                }
                _ => placed(points),
            },
            visibility: self.visibility,
        }
    }
}
