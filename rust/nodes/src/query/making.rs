//! What the steps that make points have in common.

use glam::Vec2;
use prowl_tree::prelude::*;
use prowl_world::navmesh::{MeshPoint, NavMesh};
use prowl_world::query::{Candidate, MOST_POINTS};

use super::points::Query;
use super::subjects::Subject;
use crate::hunting::reach::bulk_of;
use crate::parts::{Ground, OnMesh};

/// Metres from a point within which ground for it is looked for.
const SEARCH: f32 = 2.0;
/// Metres by which a point may be moved sideways on to the ground. That puts many along walls.
const SHIFT: f32 = 0.75;
/// The most metres by which a navmesh floats above its floor.
const FLOAT: f32 = 0.6;

/// Puts points where an agent can stand. With no navmesh, that is anywhere.
pub(super) struct Projector {
    footing: Option<OnMesh>,
    /// Metres from the floor up to the navmesh.
    float: f32,
    /// Metres that a point keeps from the ground's edge.
    margin: f32,
}

impl Projector {
    pub fn new(cx: &mut Look) -> Self {
        let footing = cx.part::<dyn Ground>().and_then(|ground| ground.footing());
        let heights = footing.as_ref().zip(Subject::agent(cx));
        let float = heights.map_or(0.0, |(footing, agent)| {
            footing.spot.position.y - agent.feet.y
        });
        // The navigation of tiles runs right up to their walls, where nobody can stand.
        let flat = cx.pixels_per_metre().and_then(|_| cx.host().agent());
        let bulk = flat.and_then(|agent| bulk_of(cx, agent));
        Self {
            footing,
            margin: bulk.map_or(0.0, |bulk| bulk.radius),
            float: float.clamp(0.0, FLOAT),
        }
    }

    pub fn floor_under(&self, on_mesh: Vec3) -> Vec3 {
        on_mesh - Vec3::Y * self.float
    }

    pub fn project(&self, centre: Vec3, offset: Vec2) -> Option<Vec3> {
        let wanted = centre + Vec3::new(offset.x, self.float, offset.y);
        let Some(OnMesh { mesh, spot }) = &self.footing else {
            return Some(wanted);
        };
        let is_near = |found: &MeshPoint| (found.position - wanted).with_y(0.0).length() <= SHIFT;
        // A navmesh may be cut at doors, so other islands count too. On a hillside none is level.
        let own = mesh.nearest_reachable(*spot, wanted, SEARCH);
        let any = || {
            mesh.nearest(wanted, SEARCH)
                .or_else(|| mesh.spot_over(wanted, offset.length()))
        };
        let found = own.filter(is_near).or_else(|| any().filter(is_near))?;
        Some(self.floor_under(off_the_edge(mesh, found, self.margin).position))
    }
}

/// `spot`, pushed back by whatever stops a step of `margin` metres in each direction.
fn off_the_edge(mesh: &NavMesh, spot: MeshPoint, margin: f32) -> MeshPoint {
    let turns = (0..8u8).filter(|_| margin > 0.0);
    turns.fold(spot, |spot, turn| {
        let step = Vec2::from_angle(f32::from(turn) * std::f32::consts::FRAC_PI_4) * margin;
        let shortfall = spot.flat() + step - mesh.slide(spot, step).flat();
        match shortfall.length() > 0.01 {
            true => mesh.slide(spot, -shortfall),
            false => spot,
        }
    })
}

/// Adds a point for each offset from each centre, where there is ground.
pub(super) fn lay_out(
    cx: &mut Tick,
    query: Query,
    patterns: impl IntoIterator<Item = (Vec3, impl Iterator<Item = Vec2>)>,
) -> Status {
    let wanted = (patterns.into_iter())
        .flat_map(|(centre, offsets)| offsets.map(move |offset| (centre, offset)));
    let wanted = Vec::from_iter(wanted.take(MOST_POINTS + 1));
    if wanted.len() > MOST_POINTS {
        return refuse(cx);
    }
    let projector = Projector::new(cx);
    let points = wanted
        .into_iter()
        .filter_map(|(centre, offset)| projector.project(centre, offset));
    add(cx, query, points.map(Candidate::at))
}

/// It succeeds even if there are none, as another step may make some.
pub(super) fn add(cx: &mut Tick, query: Query, new: impl IntoIterator<Item = Candidate>) -> Status {
    let mut candidates = query.load(cx);
    candidates.extend(
        new.into_iter()
            .filter(|one| one.position.is_finite())
            .take(MOST_POINTS + 1),
    );
    if candidates.len() > MOST_POINTS {
        return refuse(cx);
    }
    query.store(cx, &candidates);
    Status::Success
}

fn refuse(cx: &mut Tick) -> Status {
    cx.fault(&format!(
        "a query may have at most {MOST_POINTS} points; use a smaller radius, or a larger spacing"
    ))
}
