//! Where walls face each other: the ridge of the distance to the nearest wall.

use std::collections::VecDeque;

use glam::{IVec2, Vec2};

use super::columns::CELL;
use super::ground::{Ground, SIDES};

/// Metres between the walls of the widest doorway.
const WIDEST: f32 = 4.4;
/// The cosine of the least angle at which two walls are seen from between them.
const OPPOSITE: f32 = -0.85;

pub(super) struct Gap {
    /// A square midway.
    pub square: usize,
    /// The two walls' columns.
    pub ends: [IVec2; 2],
}

impl Gap {
    /// In metres. A wall's face is, on the whole, in the middle of its column.
    pub fn width(&self) -> f32 {
        (self.ends[1] - self.ends[0]).as_vec2().length() * CELL
    }

    pub fn across(&self) -> Vec2 {
        (self.ends[1] - self.ends[0])
            .as_vec2()
            .normalize_or(Vec2::X)
    }
}

/// The narrowest first. Furniture makes none.
pub(super) fn find(ground: &Ground) -> Vec<Gap> {
    let nearest = nearest_walls(ground);
    let mut gaps = Vec::new();
    for (index, square) in ground.squares.iter().enumerate() {
        let Some(own) = nearest[index] else { continue };
        let beside = square
            .neighbours()
            .filter(|next| *next > index)
            .filter_map(|next| nearest[next]);
        let walls = (0..4)
            .filter(|side| ground.has_wall(square, *side))
            .map(|side| square.at + SIDES[side]);
        let is_opposite = |other: &IVec2| {
            let [one, other] = [own, *other].map(|wall| (wall - square.at).as_vec2());
            one.dot(other) < 0.0 && one.normalize().dot(other.normalize()) <= OPPOSITE
        };
        let opposite = beside.chain(walls).find(is_opposite);
        gaps.extend(opposite.map(|other| Gap {
            square: index,
            ends: [own, other],
        }));
    }
    gaps.sort_by_key(|gap| gap.ends[0].distance_squared(gap.ends[1]));
    gaps
}

/// For each square near a wall, the column of the nearest.
fn nearest_walls(ground: &Ground) -> Vec<Option<IVec2>> {
    let reach = (WIDEST / 2.0 / CELL).powi(2) as i32;
    let (mut nearest, mut pending) = (vec![None; ground.squares.len()], VecDeque::new());
    for (index, square) in ground.squares.iter().enumerate() {
        if let Some(side) = (0..4).find(|side| ground.has_wall(square, *side)) {
            nearest[index] = Some(square.at + SIDES[side]);
            pending.push_back((index, square.at + SIDES[side]));
        }
    }
    while let Some((index, wall)) = pending.pop_front() {
        if nearest[index] != Some(wall) {
            continue;
        }
        for next in ground.squares[index].neighbours() {
            let at = ground.squares[next].at;
            if at.distance_squared(wall)
                < nearest[next].map_or(reach, |old| at.distance_squared(old))
            {
                nearest[next] = Some(wall);
                pending.push_back((next, wall));
            }
        }
    }
    nearest
}
