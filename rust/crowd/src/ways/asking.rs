//! What one member needs to know of the way ahead.

use glam::{Vec2, Vec3};
use prowl_world::navmesh::{MeshLink, MeshPoint, NavMesh};

use super::Ways;
use crate::barriers::{Barrier, Kind, STRIDE};

/// Metres within which a goal is walked to straight, however dear the ground.
const CLOSE: f32 = 3.0;
/// Metres by which a detour clears an obstacle, beyond a member's own radius.
const LEEWAY: f32 = 0.15;

/// What lies on a straight walk.
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub end: MeshPoint,
    /// Whether it leads through a shut door.
    pub is_barred: bool,
    /// Whether it leads over dear ground, or where members may not go.
    pub is_dear: bool,
}

impl Line {
    /// Whether no route is likely to be better.
    pub fn is_best(&self) -> bool {
        !(self.is_barred || self.is_dear)
    }
}

/// What a member finds at the start of a link.
pub enum Touch {
    Free,
    /// A door with this id is shut.
    Shut(u64),
    /// It may not take the link.
    Forbidden,
    /// The link is no longer there.
    Gone,
}

impl Ways {
    /// `None` if the walk meets a border.
    #[inline]
    pub fn line(&self, mesh: &NavMesh, from: MeshPoint, to: Vec2) -> Option<Line> {
        let mut line = Line::default();
        if self.is_plain() {
            line.end = mesh.trace(from, to, |_| {})?;
            return Some(line);
        }
        let (start, mut last, mut nears_shelter) = (from.flat(), from.triangle, false);
        let cheapest = self.cheapest.filter(|_| start.distance(to) > CLOSE);
        let end = mesh.trace(from, to, |triangle| {
            if let Some(cheapest) = cheapest {
                let (each_metre, entry) = self.prices(mesh, triangle, last);
                (line.is_dear, last) = (
                    line.is_dear || each_metre > cheapest || entry > 0.0,
                    triangle,
                );
            }
            for barrier in self.barriers.near(triangle, start, to) {
                match (barrier.kind, barrier.stops(start)) {
                    (Kind::SafeRoom, _) => nears_shelter = true,
                    (Kind::Solid, _) => {
                        line.is_dear |= barrier.is_plug && barrier.shape.is_met_by(start, to, 0.0);
                    }
                    (_, (true, is_forbidden)) if barrier.shape.is_crossed_by(start, to) => {
                        line.is_barred |= !is_forbidden;
                        line.is_dear |= is_forbidden;
                    }
                    _ => {}
                }
            }
        })?;
        if nears_shelter && !self.is_safe(from.position) {
            let count = start.distance(to).ceil().clamp(1.0, 64.0);
            let at = |step: u8| from.position.lerp(end.position, f32::from(step) / count);
            line.is_dear |= (1..=count as u8).any(|step| self.is_safe(at(step)));
        }
        Some(Line { end, ..line })
    }

    /// The nearest ground to `point`, `within` so many metres, that can be got to from `from`.
    pub fn nearest(
        &self,
        mesh: &NavMesh,
        from: MeshPoint,
        point: Vec3,
        within: f32,
    ) -> Option<MeshPoint> {
        match self.links.is_empty() {
            true => mesh.nearest_reachable(from, point, within),
            false => mesh.nearest_on(
                point,
                within,
                self.links.reach_from(mesh.island_of(from.triangle)),
            ),
        }
    }

    /// Whether `point` is in a safe room.
    pub fn is_safe(&self, point: Vec3) -> bool {
        let building = self
            .building
            .as_ref()
            .filter(|_| !self.safe_rooms.is_empty());
        building.is_some_and(|graph| graph.is_safe(graph.room_at(point)))
    }

    pub(super) fn door_of(&self, link: &MeshLink) -> Option<&Barrier> {
        let owner = self.links.given[link.number as usize].owner;
        self.barriers.get(*self.door_slots.get(&owner)?)
    }

    /// How the link between two spots stands, and the id of its door, if it has one.
    pub fn touch(&self, (start, end): (MeshPoint, MeshPoint)) -> (Touch, Option<u64>) {
        let is_near = |a: MeshPoint, b: MeshPoint| a.position.distance(b.position) < STRIDE;
        let mut links = self.links.starting_in(start.triangle).iter();
        let Some(link) = links.find(|link| is_near(link.start, start) && is_near(link.end, end))
        else {
            return (Touch::Gone, None);
        };
        let door = self.door_of(link);
        let touch = match door.map(|door| (door.id, door.stops(start.flat()))) {
            Some((id, (true, false))) => Touch::Shut(id),
            Some((_, (true, true))) => Touch::Forbidden,
            _ if self.is_safe(end.position) && !self.is_safe(start.position) => Touch::Forbidden,
            _ => Touch::Free,
        };
        (touch, door.map(|door| door.id))
    }

    /// If a shut door runs through the triangle of `spot`, a point back from it in one that is whole.
    pub fn clear_of_door(&self, mesh: &NavMesh, spot: MeshPoint) -> Option<MeshPoint> {
        let divides = |door: &Barrier, at: MeshPoint| {
            let mut ends = door
                .shape
                .along()
                .filter_map(|point| mesh.trace(at, point, |_| {}));
            ends.any(|end| end.triangle == at.triangle)
        };
        let mut near = self.barriers.near(spot.triangle, Vec2::MIN, Vec2::MAX);
        let door = near.find(|door| door.is_shut() && divides(door, spot))?;
        let back = |at: &MeshPoint| Some(mesh.slide(*at, door.shape.gap(at.flat()).1 * STRIDE));
        (std::iter::successors(Some(spot), back).take(16)).find(|&at| !divides(door, at))
    }

    /// The shut door that a member at `spot` can strike.
    pub fn shut_door_at(&self, spot: MeshPoint) -> Option<u64> {
        let here = spot.flat();
        let mut near = self
            .barriers
            .near(spot.triangle, here - STRIDE, here + STRIDE);
        let door = near.find(|one| one.is_shut() && one.shape.gap(here).0 < self.berth + STRIDE)?;
        Some(door.id)
    }

    /// Cuts short a step `to` there, if a barrier does. `passed` is told each door that it goes through.
    #[inline]
    pub fn hold(
        &self,
        mesh: &NavMesh,
        from: MeshPoint,
        to: &mut MeshPoint,
        passed: impl FnMut(u64),
    ) {
        let (start, end) = (from.flat(), to.flat());
        if start.distance_squared(end) > STRIDE * STRIDE {
            *to = self.hold_in_parts(mesh, from, end);
        } else if (self.barriers.near(from.triangle, start, end).next()).is_some() {
            *to = self.hold_near(mesh, from, *to, passed);
        }
    }

    #[cold]
    fn hold_in_parts(&self, mesh: &NavMesh, from: MeshPoint, to: Vec2) -> MeshPoint {
        let count = (from.flat().distance(to) / STRIDE).ceil().min(255.0);
        let step = ((to - from.flat()) / count).clamp_length_max(STRIDE);
        (0..count as u8).fold(from, |at, _| {
            self.hold_near(mesh, at, mesh.slide(at, step), |_| {})
        })
    }

    fn hold_near(
        &self,
        mesh: &NavMesh,
        from: MeshPoint,
        mut to: MeshPoint,
        mut passed: impl FnMut(u64),
    ) -> MeshPoint {
        let start = from.flat();
        let near = || {
            self.barriers
                .near(from.triangle, start - STRIDE, start + STRIDE)
        };
        let is_solid = |barrier: &&Barrier| match barrier.kind {
            Kind::Solid => from.position.y <= barrier.shape.bounds.1.y,
            _ => barrier.stops(start).0,
        };
        let resolve = |end, barrier: &Barrier| barrier.shape.resolve(start, end, self.berth);
        let end = near().filter(is_solid).fold(to.flat(), resolve);
        if end != to.flat() {
            to = mesh.slide(from, (end - start).clamp_length_max(STRIDE));
        }
        for barrier in near() {
            if barrier.kind == Kind::SafeRoom {
                // It stops short, so that no part of it is inside.
                let ahead = (to.position - from.position).normalize_or_zero() * self.berth;
                let enters = self.is_safe(to.position + ahead) || self.is_safe(to.position);
                if enters && !self.is_safe(from.position) {
                    return from;
                }
            } else if barrier.shape.is_crossed_by(start, to.flat()) {
                if is_solid(&barrier) {
                    return from;
                } else if barrier.kind != Kind::Solid {
                    passed(barrier.id);
                }
            }
        }
        to
    }

    pub fn has_obstacles(&self) -> bool {
        self.barriers.has_solids()
    }

    /// Whether an obstacle stands on `point`, and a member at `spot` is within `reach` metres of touching it.
    pub fn is_stopped_short(&self, spot: MeshPoint, point: Vec2, reach: f32) -> bool {
        let here = spot.flat();
        self.barriers
            .near(spot.triangle, here - STRIDE, here + STRIDE)
            .any(|one| {
                let gap = |point| one.shape.gap(point).0 - self.berth;
                one.kind == Kind::Solid && gap(point) < 0.0 && gap(here) < reach
            })
    }

    /// Where to aim instead of `to`, so as to pass the obstacles on the way there.
    pub fn detour(&self, mesh: &NavMesh, from: MeshPoint, to: Vec2) -> Option<Vec2> {
        let start = from.flat();
        let (first, forwards) = (
            self.first_met(mesh, from, to)?,
            (to - start).try_normalize()?,
        );
        if first.shape.gap(to).0 < self.berth {
            return None;
        }
        let heap = self.barriers.heap_of(first);
        let round = |side: f32| {
            let passes = heap.iter().map(|one| {
                one.shape
                    .tangent(start, forwards, side, self.berth + LEEWAY)
            });
            let (angle, distance) = passes.max_by(|a, b| a.0.total_cmp(&b.0))?;
            let aim = start + Vec2::from_angle(angle * side).rotate(forwards) * distance;
            self.line(mesh, from, aim)?.is_best().then_some(aim)
        };
        let length = |aim: &Vec2| aim.distance(start) + aim.distance(to);
        let aims = [1.0, -1.0].into_iter().filter_map(round);
        aims.min_by(|a, b| length(a).total_cmp(&length(b)))
    }

    fn first_met(&self, mesh: &NavMesh, from: MeshPoint, to: Vec2) -> Option<&Barrier> {
        let (start, mut first) = (from.flat(), None::<(f32, &Barrier)>);
        // One who touches an obstacle may still walk away from it.
        let berth = self.berth * 0.8;
        mesh.trace(from, to, |triangle| {
            for one in self.barriers.near(triangle, start, to) {
                if one.kind == Kind::Solid
                    && !one.shape.is_pen
                    && one.shape.is_met_by(start, to, berth)
                {
                    let gap = one.shape.gap(start).0;
                    if gap > berth && first.is_none_or(|first| gap < first.0) {
                        first = Some((gap, one));
                    }
                }
            }
        });
        Some(first?.1)
    }
}
