//! Getting through where a bake for a wider body has left no navmesh: behind a desk, or down an aisle.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::path::marks_along;
use super::search::{Effort, Hindrances, Outcome, Search, SearchGoal};
use super::{Clearance, Destination};
use crate::bulk::Bulk;
use crate::navmesh::{MeshPoint, NavMesh};

/// Metres beyond the end of its path that a body feels its way to a goal.
const FARTHEST: f32 = 5.0;
/// Metres from that end within which the search starts from the body, which may be in the nook already.
const AT_HAND: f32 = 3.0;
/// Metres free on every side of a body that no bake would leave out. Ground like that with no
/// navmesh is forbidden on purpose.
const ROOMY: f32 = 0.55;
/// The most metres by which a navmesh floats above its floor, or a walk by feel changes its height.
const FLOAT: f32 = 0.6;

/// Where the search for a walk by feel starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// At the body, which is near the end of its path.
    Body,
    /// At the end of the path.
    PathEnd,
    /// At the goal, from which it goes back to the body or to its navmesh.
    Goal,
    /// At a body that is off the navmesh, from which it goes to the nearest that it can walk to.
    Stray,
}

/// A walk by feel, from where a path over the navmesh falls short.
#[derive(Clone, Copy, Debug)]
pub struct Squeeze {
    /// The body, where the search starts.
    start: Bulk,
    /// What that place is.
    pub origin: Origin,
    goal: Destination,
    /// A point of the navmesh at which it may end.
    beyond: Option<MeshPoint>,
}

impl Squeeze {
    /// For a body whose path to `goal` stops at `end`, unless a quick look shows that there is no hope.
    pub fn after(
        end: Vec3,
        body: Bulk,
        goal: &Destination,
        mesh: &NavMesh,
        level: &mut dyn Clearance,
    ) -> Option<Self> {
        let level = &mut Walls(level);
        let is_from_body = body.feet.xz().distance(end.xz()) < AT_HAND
            && (end.y - body.feet.y).abs() < 2.0 * FLOAT;
        let feet = if is_from_body {
            body.feet
        } else {
            level.floor(end)?
        };
        let is_near = goal.distance(end) < FARTHEST && (goal.ground.y - feet.y).abs() < body.height;
        let own = mesh.nearest(end, FLOAT)?;
        let beyond = (mesh.nearest(goal.ground, goal.within + 2.0 * FLOAT))
            .filter(|point| mesh.nearest_reachable(own, point.position, 0.05).is_none())
            .filter(|point| !is_near || (point.position.y - end.y).abs() < level.knee_height());
        let goal = Destination {
            within: goal.nearest(&body).max(body.radius / 2.0),
            ..*goal
        };
        let has_hope = match (is_near, beyond) {
            (true, Some(_)) => true,
            (true, None) => has_room(goal.ground.with_y(feet.y), goal.within, level),
            (false, beyond) => beyond.is_some() && is_from_body && !is_roomy(feet, level),
        };
        has_hope.then_some(Self {
            start: Bulk { feet, ..body },
            origin: if is_from_body {
                Origin::Body
            } else {
                Origin::PathEnd
            },
            goal,
            beyond,
        })
    }

    /// Out of the nook that `goal` is in, if it is in one. The navmesh that is nearest to that, where
    /// the path stops at `end`, may be on the other side of a wall.
    pub fn out_of_nook(
        end: Vec3,
        body: Bulk,
        goal: &Destination,
        mesh: &NavMesh,
        level: &mut dyn Clearance,
    ) -> Option<Self> {
        let level = &mut Walls(level);
        let feet = (goal.distance(end) < FARTHEST).then(|| level.floor(goal.ground))??;
        let is_nook =
            (feet.y - end.y).abs() < FLOAT && level.stand(feet).is_some() && !is_roomy(feet, level);
        is_nook.then_some(Self {
            start: Bulk { feet, ..body },
            origin: Origin::Goal,
            goal: Destination::point(body.feet, body.radius / 2.0),
            beyond: Some(mesh.nearest(end, FLOAT)?),
        })
    }

    /// Back to the navmesh, for a body whose path starts at `first`, if a wall is between the two.
    pub fn back_to_navmesh(first: Vec3, body: Bulk, level: &mut dyn Clearance) -> Option<Self> {
        let is_beside = first.xz().distance(body.feet.xz()) > body.radius;
        (is_beside && level.is_walled(body.feet, first)).then_some(Self {
            start: body,
            origin: Origin::Stray,
            goal: Destination::point(first, 0.0),
            beyond: None,
        })
    }

    /// Whether the body can stand anywhere at its goal. A bake leaves an island inside a solid box, which
    /// a search would spend all its effort on.
    pub fn has_room_at_goal(&self, level: &mut dyn Clearance) -> bool {
        let Destination { ground, within, .. } = self.goal;
        let middles = [ground, ground.with_y(self.start.feet.y)];
        matches!(self.origin, Origin::Goal | Origin::Stray)
            || (middles.into_iter()).any(|middle| has_room(middle, within, &mut Walls(&mut *level)))
    }

    /// Whether a search like this one stands for it, if both its ends are within `slack` metres.
    pub fn is_like(&self, other: &Self, slack: f32) -> bool {
        let sizes = |squeeze: &Self| (squeeze.origin, squeeze.start.radius, squeeze.goal.within);
        sizes(self) == sizes(other)
            && self.start.feet.distance(other.start.feet) < slack
            && self.goal.ground.distance(other.goal.ground) < slack
    }

    /// The waypoints from its origin. This may feel hundreds of places.
    pub fn find(&self, mesh: &NavMesh, level: &mut dyn Clearance) -> Option<Vec<Vec3>> {
        let level = &mut Walls(level);
        let nothing = Hindrances {
            bodies: Vec::new(),
            obstacles: &[],
            own_way: &[],
        };
        let mut search = Search::new(self.start, Effort::Squeeze);
        let way = loop {
            match search.advance(&(self, mesh), &nothing, level) {
                Outcome::Pending => {}
                Outcome::Found(way) => break way,
                Outcome::Exhausted => return None,
            }
        };
        let marks = marks_along(self.start.feet, &way, 0.0..=f32::INFINITY);
        let mut places = marks
            .iter()
            .map(|(place, _)| *place)
            .chain(way.last().copied());
        let is_forbidden =
            |place| !is_over(mesh.nearest(place, FLOAT), place) && is_roomy(place, level);
        (self.origin == Origin::Stray || !places.any(is_forbidden)).then_some(way)
    }
}

impl SearchGoal for (&Squeeze, &NavMesh) {
    fn ends_at(&self, feet: Vec3) -> bool {
        let (squeeze, mesh) = self;
        if squeeze.origin == Origin::Stray {
            return is_over(mesh.nearest(feet, FLOAT), feet);
        }
        let beyond = squeeze
            .beyond
            .and_then(|beyond| mesh.nearest_reachable(beyond, feet, FLOAT));
        squeeze.goal.is_reached_by(&Bulk {
            feet,
            ..squeeze.start
        }) || is_over(beyond, feet)
    }

    fn estimate(&self, feet: Vec3) -> f32 {
        match self.0.origin {
            Origin::Stray => 0.0,
            _ => (self.0.goal.distance(feet) - self.0.goal.within).max(0.0),
        }
    }
}

/// The level with no heed to its navmesh, or to what may have moved on by the time the body gets there.
struct Walls<'a>(&'a mut dyn Clearance);

impl Clearance for Walls<'_> {
    fn floor(&mut self, point: Vec3) -> Option<Vec3> {
        self.0.floor(point)
    }

    fn fits(&mut self, feet: Vec3, spared: f32) -> bool {
        self.0.clears_walls(feet, spared)
    }

    fn keeps_to_room(&mut self, from: Vec3, to: Vec3) -> bool {
        self.0.keeps_to_room(from, to)
    }

    fn knee_height(&self) -> f32 {
        self.0.knee_height()
    }
}

/// Whether the body can stand at `middle`, or somewhere `within` so many metres of it.
fn has_room(middle: Vec3, within: f32, level: &mut Walls) -> bool {
    let rings = [0.5, 0.95].map(|share| around(middle, share * within));
    let mut places = [middle].into_iter().chain(rings.into_iter().flatten());
    places.any(|place| level.stand(place).is_some())
}

fn is_over(nearest: Option<MeshPoint>, feet: Vec3) -> bool {
    nearest.is_some_and(|point| point.flat().distance(feet.xz()) < 0.1)
}

fn is_roomy(feet: Vec3, level: &mut dyn Clearance) -> bool {
    around(feet, ROOMY)
        .into_iter()
        .all(|point| level.stand(point).is_some())
}

fn around(centre: Vec3, radius: f32) -> [Vec3; 8] {
    std::array::from_fn(|eighth| {
        let (sine, cosine) = (eighth as f32 * TAU / 8.0).sin_cos();
        centre + Vec3::new(cosine, 0.0, sine) * radius
    })
}
