//! Keeping remembered points on their ground, when that moves.

use glam::{Affine3A, Vec3};

/// Metres beyond the box round a piece of navmesh within which a point is on it: sideways, and up.
const MARGIN: Vec3 = Vec3::new(0.75, 2.5, 0.75);
/// The most points that one agent has pinned.
const PINS: usize = 8;

#[derive(Clone, Debug)]
struct Piece {
    /// From the world to its own space, before it moved.
    from_world: Affine3A,
    to_world: Affine3A,
    /// The least and the greatest corner of the box round it, in its own space.
    bounds: (Vec3, Vec3),
}

/// The ground that has moved since the last frame.
#[derive(Clone, Debug, Default)]
pub struct Drift {
    pieces: Vec<Piece>,
}

impl Drift {
    /// Notes that the ground within `bounds`, in its own space, went from `before` to `after`.
    pub fn add(&mut self, bounds: (Vec3, Vec3), before: Affine3A, after: Affine3A) {
        self.pieces.push(Piece {
            from_world: before.inverse(),
            to_world: after,
            bounds: (bounds.0 - MARGIN.with_y(1.0), bounds.1 + MARGIN),
        });
    }

    /// Whether a body whose feet are there now is on it.
    pub fn bears(&self, feet: Vec3) -> bool {
        self.pieces
            .iter()
            .any(|piece| piece.holds(piece.to_world.inverse().transform_point3(feet)))
    }

    /// Where `point` is now.
    pub fn carry(&self, point: Vec3) -> Vec3 {
        let moved = self.pieces.iter().find_map(|piece| {
            let local = piece.from_world.transform_point3(point);
            piece
                .holds(local)
                .then(|| piece.to_world.transform_point3(local))
        });
        moved.unwrap_or(point)
    }
}

impl Piece {
    fn holds(&self, local: Vec3) -> bool {
        local.cmpge(self.bounds.0).all() && local.cmple(self.bounds.1).all()
    }
}

/// The points that a tree has lately named, and where the ground has taken each since. A key holds
/// a plain vector, which cannot move by itself.
#[derive(Clone, Debug, Default)]
pub struct Pins {
    /// As named, and as it is now. The last was named last.
    points: Vec<(Vec3, Vec3)>,
}

impl Pins {
    /// Where `point` is now. If it is new, it is pinned to the ground from here on.
    pub fn locate(&mut self, point: Vec3) -> Vec3 {
        let known = self.points.iter().position(|pin| pin.0 == point);
        let pin = known.map_or((point, point), |index| self.points.remove(index));
        if self.points.len() == PINS {
            self.points.remove(0);
        }
        self.points.push(pin);
        pin.1
    }

    /// Moves them with the ground.
    pub fn carry(&mut self, drift: &Drift) {
        self.points
            .iter_mut()
            .for_each(|pin| pin.1 = drift.carry(pin.1));
    }
}
