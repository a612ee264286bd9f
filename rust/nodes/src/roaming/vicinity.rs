//! Choosing points to walk to, with a navmesh where the host has one.

use std::cell::RefCell;

use glam::{Vec2, Vec3Swizzles};
use prowl_random::Random;
use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::navmesh::MeshPoint;

use crate::parts::{Body, Building, Ground, OnMesh, Platforms};

/// Metres from a point within which ground for it is looked for.
const SEARCH: f32 = 4.0;

/// Metres from a body within which the ground that it stands on lies.
const UNDERFOOT: f32 = 0.75;

/// Somewhere that the agent can walk to.
#[derive(Clone, Copy)]
pub(crate) struct WalkablePoint {
    pub position: Vec3,
    spot: Option<MeshPoint>,
}

impl From<MeshPoint> for WalkablePoint {
    fn from(spot: MeshPoint) -> Self {
        Self {
            position: spot.position,
            spot: Some(spot),
        }
    }
}

impl From<Vec3> for WalkablePoint {
    fn from(position: Vec3) -> Self {
        Self {
            position,
            spot: None,
        }
    }
}

/// What is known of the ground around the agent.
pub(crate) struct Vicinity {
    here: Vec3,
    footing: Option<OnMesh>,
    platforms: Option<Box<dyn Platforms>>,
    /// The centre and the radius that were last scattered in, and the places on platforms there.
    places: RefCell<(Vec3, f32, Vec<Vec3>)>,
}

impl Vicinity {
    pub fn around(cx: &mut Look, here: Vec3) -> Self {
        let ground = cx.part::<dyn Ground>();
        let platforms = ground.and_then(|ground| ground.platforms());
        Self {
            here,
            footing: ground
                .filter(|_| platforms.is_none())
                .and_then(|ground| ground.footing()),
            platforms,
            places: RefCell::new((Vec3::NAN, 0.0, Vec::new())),
        }
    }

    /// The place at `offset` from `anchor`, or as near to that as gets with no wall between them.
    pub fn beside(&self, anchor: Vec3, offset: Vec2) -> WalkablePoint {
        if let Some(platforms) = &self.platforms {
            let place = platforms.along(anchor, offset.length().copysign(offset.x));
            return place.unwrap_or(anchor).into();
        }
        let wanted = anchor.xz() + offset;
        let on_mesh = self
            .on_mesh(anchor)
            .map(|(footing, anchor)| footing.mesh.slide(anchor, wanted - anchor.flat()));
        on_mesh.map_or(
            WalkablePoint {
                position: Vec3::new(wanted.x, anchor.y, wanted.y),
                spot: None,
            },
            WalkablePoint::from,
        )
    }

    /// As [`Self::beside`], but also where only a link or a doorway leads to `target`.
    pub fn beside_target(&self, cx: &mut Look, target: Vec3, offset: Vec2) -> WalkablePoint {
        if self.platforms.is_some() {
            // There is no going round to its other side.
            return self.beside(
                target,
                offset.with_x(offset.x.copysign(self.here.x - target.x)),
            );
        }
        let place = self.beside(target, offset);
        let is_beside = place.position.distance(target) <= offset.length() + UNDERFOOT;
        let Some(footing) = self
            .footing
            .as_ref()
            .filter(|_| !is_beside || place.spot.is_none())
        else {
            return place;
        };
        let body = cx.part::<dyn Body>();
        if !body.is_some_and(|body| body.can_reach(Goal::Point(target), target, UNDERFOOT)) {
            return place;
        }
        let beyond = footing.mesh.nearest(target, UNDERFOOT);
        WalkablePoint {
            position: beyond.map_or(target, |spot| {
                footing
                    .mesh
                    .slide(spot, target.xz() + offset - spot.flat())
                    .position
            }),
            spot: None,
        }
    }

    /// A random place within `radius` of `centre`.
    pub fn scatter(&self, centre: Vec3, radius: f32, random: &mut Random) -> WalkablePoint {
        if let Some(platforms) = &self.platforms {
            let known = &mut *self.places.borrow_mut();
            if (known.0, known.1) != (centre, radius) {
                *known = (centre, radius, platforms.places_within(centre, radius));
            }
            let place = known.2.get((random.unit() * known.2.len() as f64) as usize);
            return place.copied().unwrap_or(self.here).into();
        }
        match self.on_mesh(centre) {
            Some((footing, centre)) => footing.mesh.scatter(centre, radius, random).into(),
            None => self.beside(
                centre,
                direction(random.unit()) * radius * (random.unit() as f32).sqrt(),
            ),
        }
    }

    /// As [`Self::scatter`], but from the side only on the platform under `centre`.
    pub fn stroll(&self, centre: Vec3, radius: f32, random: &mut Random) -> WalkablePoint {
        match self.platforms {
            Some(_) => self.beside(
                centre,
                Vec2::X * radius * (2.0 * random.unit() as f32 - 1.0),
            ),
            None => self.scatter(centre, radius, random),
        }
    }

    /// Whether `place` is in the agent's room. Without rooms, everywhere is.
    pub fn shares_room(&self, cx: &mut Look, place: WalkablePoint) -> bool {
        let graph = cx
            .part::<dyn Building>()
            .and_then(|building| building.graph());
        graph.is_none_or(|graph| graph.room_at(self.here) == graph.room_at(place.position))
    }

    /// Sends the agent off: straight if it `may_cut` and the ground is clear, or else along a path.
    pub fn walk(&self, cx: &mut Tick, place: WalkablePoint, within: f32, pace: f32, may_cut: bool) {
        let ends = self.footing.as_ref().zip(place.spot).filter(|_| may_cut);
        let is_clear =
            ends.is_some_and(|(footing, spot)| footing.mesh.is_clear(footing.spot, spot));
        let is_clear = is_clear && self.shares_room(cx, place);
        if let Some(body) = cx.part::<dyn Body>() {
            body.stop_facing();
            body.move_to(Order {
                pace,
                is_clear,
                ..Order::new(Goal::Point(place.position), within)
            });
        }
    }

    fn on_mesh(&self, point: Vec3) -> Option<(&OnMesh, MeshPoint)> {
        let footing = self.footing.as_ref()?;
        let spot = if point == self.here {
            footing.spot
        } else {
            footing
                .mesh
                .nearest_reachable(footing.spot, point, SEARCH)?
        };
        Some((footing, spot))
    }
}

/// Where the agent is and how its walk goes, if it has a body.
pub(super) fn whereabouts(cx: &mut Look) -> Option<(Vec3, Progress)> {
    cx.part::<dyn Body>()
        .map(|body| (body.position(), body.progress()))
}

/// The level direction at so many `turns`.
pub(super) fn direction(turns: f64) -> Vec2 {
    Vec2::from_angle(turns as f32 * std::f32::consts::TAU)
}

/// A stream for several draws, seeded from the agent's own.
pub(crate) fn dice(cx: &mut Tick) -> Random {
    Random::new(cx.random().to_bits())
}
