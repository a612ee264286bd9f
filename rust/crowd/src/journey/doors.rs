//! The parts of a journey that are not plain walking: waiting at a door, and taking a link.

use glam::Vec3Swizzles;
use prowl_nodes::parts::Playback;
use prowl_world::motion::Progress;
use prowl_world::navmesh::{MeshPoint, NavMesh};

use super::{BOARDING, Journey, WalkState};
use crate::common::Common;
use crate::walker::{Footing, Walker};
use crate::ways::{Touch, Ways};

/// The least seconds between a member's blows on a door. It takes up to half as long again.
const BLOW_INTERVAL: f32 = 1.2;
/// The least metres a second at which a link is crossed, even by one whose walk has been called off.
const LEAST_CROSSING_SPEED: f32 = 1.0;

impl Journey {
    /// Whether it means to go through a shut door.
    pub fn is_besieging(&self) -> bool {
        self.is_barred
    }

    /// Whether a door on its way has shut or, if one was shut already, any has moved.
    pub(super) fn has_way_changed(&mut self, walker: &Walker, mesh: &NavMesh, ways: &Ways) -> bool {
        if std::mem::replace(&mut self.checked, ways.state()) == ways.state() {
            return false;
        }
        self.is_barred = self.is_barred || self.meets_shut_door(walker.spot, mesh, ways);
        self.is_barred
    }

    pub(super) fn meets_shut_door(&self, mut at: MeshPoint, mesh: &NavMesh, ways: &Ways) -> bool {
        let end = (!self.corners.is_cut_short).then(|| self.leg_end().flat());
        for corner in self.corners.as_slice().iter().copied().chain(end) {
            match ways.line(mesh, at, corner) {
                Some(line) if line.is_barred => return true,
                Some(line) => at = line.end,
                None => at = mesh.slide(at, corner - at.flat()),
            }
        }
        (self.link).is_some_and(|link| matches!(ways.touch(link).0, Touch::Shut(_)))
    }

    /// Strikes the shut door that holds it, if that is in reach and a blow is due, and gives its id.
    pub fn batter(&mut self, walker: &mut Walker, common: &Common) -> Option<u64> {
        (self.is_barred && common.now >= self.next_blow_at).then_some(())?;
        let is_at = |link: &(MeshPoint, _)| link.0.flat().distance(walker.spot.flat()) <= BOARDING;
        let door = match self
            .link
            .filter(is_at)
            .map(|link| common.ways.touch(link).0)
        {
            Some(Touch::Shut(door)) => door,
            _ => common.ways.shut_door_at(walker.spot)?,
        };
        self.next_blow_at = common.now + f64::from(BLOW_INTERVAL * (1.0 + walker.variety / 2.0));
        (walker.animation).play(&common.settings.clips, "attack", Playback::default());
        Some(door)
    }

    /// Sets out along the link that it has come to, unless it must wait. Gives the door that it passes.
    pub(super) fn board(
        &mut self,
        link @ (start, end): (MeshPoint, MeshPoint),
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
    ) -> Option<u64> {
        match common.ways.touch(link) {
            (Touch::Free, door) => {
                // Several go abreast, so they do not all land on one spot.
                let across = (end.flat() - start.flat()).perp().normalize_or_zero();
                let aside = across * across.dot(walker.spot.flat() - start.flat());
                self.link = Some((start, mesh.slide(end, aside)));
                (walker.footing, self.is_barred) = (Footing::Crossing, false);
                return door;
            }
            (Touch::Shut(_), _) => self.is_barred = true,
            (Touch::Forbidden, _) => self.finish(WalkState::Failed, walker),
            (Touch::Gone, _) => self.find_way(walker, mesh, common),
        }
        None
    }

    /// Goes a step along its link, and on from there if that was the last.
    pub fn cross(&mut self, walker: &mut Walker, mesh: &NavMesh, common: &Common) {
        let end = self.link.map_or(walker.spot, |link| link.1);
        let (speed, way) = (
            walker.speed.max(LEAST_CROSSING_SPEED),
            end.position - walker.spot.position,
        );
        if way.length() > speed * common.delta {
            walker.spot.position += way.normalize() * speed * common.delta;
            (walker.aim, walker.velocity) = (end.flat(), way.xz().normalize_or_zero() * speed);
        } else {
            self.land(walker);
            if self.progress() == Progress::Moving {
                self.headway = (end.flat(), 0.0);
                walker.aim = end.flat() + walker.velocity;
                self.head_for(Some(self.goal), walker, mesh, common);
            }
        }
    }

    /// Puts it at the end of the link that it is on, if it is on one.
    pub fn land(&mut self, walker: &mut Walker) {
        if walker.footing == Footing::Crossing {
            walker.spot = self.link.take().map_or(walker.spot, |link| link.1);
            walker.footing = Footing::Standing;
        }
    }

    /// Finds the end of its link on a new `mesh`, and tells whether it is still there.
    pub fn keep_crossing(&mut self, walker: &mut Walker, mesh: &NavMesh) -> bool {
        let Some((_, end)) = &mut self.link else {
            return false;
        };
        let found = Some(*end).filter(|&end| mesh.holds(end));
        let found = found.or_else(|| mesh.nearest(end.position, BOARDING));
        found
            .map(|spot| (*end, walker.spot.triangle) = (spot, spot.triangle))
            .is_some()
    }
}
