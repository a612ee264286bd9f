//! Keeping members on their ground while it comes, goes and moves.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};
use prowl_world::navmesh::{MeshPoint, NavMesh};

use super::Crowd;
use super::walker::Footing;

/// Metres that a member is moved to get back on a region that has been baked again.
const RESETTLING: f32 = 6.0;
/// The same for one whose region has gone, or is not known.
const UNDERFOOT: f32 = 0.75;

impl Crowd {
    /// The ground that members walk on.
    pub fn mesh(&self) -> Option<&Arc<NavMesh>> {
        self.common.mesh.as_ref()
    }

    /// Members ride the regions that have moved, and go on with their walks. Those whose ground has
    /// gone wait for it where they are.
    pub fn set_mesh(&mut self, mesh: Option<Arc<NavMesh>>) {
        let old = std::mem::replace(&mut self.common.mesh, mesh.clone());
        let Some(mesh) = mesh else { return };
        self.common.ways.set_mesh(old.as_deref(), &mesh);
        self.common.forget_outdated_routes();
        let motions = old
            .as_ref()
            .map(|old| motions(old, &mesh))
            .unwrap_or_default();
        for index in 0..self.walkers.len() {
            let (walker, journey) = (&mut self.walkers[index], &mut self.minds[index].journey);
            let region_of = |spot: MeshPoint| {
                let old = old
                    .as_ref()
                    .filter(|old| (spot.triangle as usize) < old.triangle_count());
                old.map(|old| old.region_of(spot.triangle))
            };
            let region = region_of(walker.spot).filter(|_| walker.footing == Footing::Standing);
            if !motions.is_empty() {
                let motion_at = |spot| motions.get(&region_of(spot)?).copied();
                let own = region.and_then(|region| motions.get(&region)).copied();
                own.into_iter().for_each(|motion| walker.carry(motion));
                journey.carry(own, motion_at);
            }
            let remains = region.is_some_and(|region| mesh.regions().contains_key(&region));
            self.settle(index, if remains { RESETTLING } else { UNDERFOOT });
        }
    }

    /// Has a member stand on the mesh, if that is within `reach` metres, and otherwise wait.
    pub(super) fn settle(&mut self, index: usize, reach: f32) {
        let (walker, journey) = (&mut self.walkers[index], &mut self.minds[index].journey);
        let Some(mesh) = &self.common.mesh else {
            return;
        };
        let footing = walker.footing;
        match footing {
            Footing::Away => walker.spot.triangle = 0,
            Footing::Unplaced => self.put_down(index),
            Footing::Standing if mesh.holds(walker.spot) && journey.fits(mesh) => {}
            Footing::Crossing if journey.keep_crossing(walker, mesh) => {}
            _ => self.place(index, reach),
        }
    }

    /// Moves a member onto the mesh, however far that is, or onto the first that comes.
    pub(super) fn put_down(&mut self, index: usize) {
        let walker = &mut self.walkers[index];
        if walker.footing != Footing::Away {
            walker.footing = Footing::Unplaced;
            self.place(index, f32::INFINITY);
        }
    }

    fn place(&mut self, index: usize, reach: f32) {
        let (walker, common) = (&mut self.walkers[index], &self.common);
        let Some(mesh) = &common.mesh else { return };
        // Beyond this, distances overflow.
        let farthest = Vec3::splat(1e9);
        match mesh.nearest(walker.spot.position.clamp(-farthest, farthest), reach) {
            Some(spot) => {
                (walker.spot, walker.footing) = (spot, Footing::Standing);
                self.minds[index].journey.restart(walker, mesh, common);
            }
            None => (walker.spot.triangle, walker.footing) = (0, Footing::Waiting),
        }
    }
}

/// How each region that has moved has.
fn motions(old: &NavMesh, new: &NavMesh) -> HashMap<u32, Affine3A> {
    let moved = new.regions().iter().filter_map(|(number, region)| {
        let before = old.regions().get(number)?.placement;
        let motion = (before != region.placement).then(|| region.placement * before.inverse());
        Some((*number, motion.filter(Affine3A::is_finite)?))
    });
    moved.collect()
}
