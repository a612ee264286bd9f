//! What a body can feel of the level round it.

use glam::Vec3;

use crate::bulk::Bulk;

/// The level's colliders, as one body meets them. Other walkers are no part of it.
pub trait Clearance {
    /// The walkable floor from half a metre above `point` to a metre below it.
    fn floor(&mut self, point: Vec3) -> Option<Vec3>;

    /// Whether the body touches nothing with its feet at `feet`, but in its lowest `spared` metres.
    fn fits(&mut self, feet: Vec3, spared: f32) -> bool;

    /// As [`Self::fits`], but for characters and loose things, which may have gone by the time it gets there.
    fn clears_walls(&mut self, feet: Vec3, spared: f32) -> bool {
        self.fits(feet, spared)
    }

    /// A character, walker or not, that the body would be inside with its feet at `feet`.
    fn character_at(&mut self, _feet: Vec3) -> Option<Bulk> {
        None
    }

    /// Whether something as tall as the body stands between two points of the floor.
    fn is_walled(&mut self, _from: Vec3, _to: Vec3) -> bool {
        false
    }

    /// Whether this short step keeps the body near its navmesh. Unless it `heeds_heights`, one that is
    /// a storey or two out will do.
    fn keeps_to_navmesh(&mut self, _from: Vec3, _to: Vec3, _heeds_heights: bool) -> bool {
        true
    }

    /// Whether this short step passes no door, and enters no room that is forbidden.
    fn keeps_to_room(&mut self, _from: Vec3, _to: Vec3) -> bool {
        true
    }

    /// Metres above its feet below which nothing stops the body, as it steps over it.
    fn knee_height(&self) -> f32;

    /// Where the body's feet would be at `point`, if it can stand there.
    fn stand(&mut self, point: Vec3) -> Option<Vec3> {
        let spared = self.knee_height();
        self.floor(point).filter(|&feet| self.fits(feet, spared))
    }
}
