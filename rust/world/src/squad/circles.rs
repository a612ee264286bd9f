//! Who hears whose calls.

use glam::Vec3;

use crate::rooms::RoomGraph;
use crate::senses::{Acoustics, PointGrid};

/// Splits those at `positions` into the circles within which a call that carries `earshot` metres
/// can be passed on. Each holds indices, in order.
pub fn circles_in_earshot(
    graph: Option<&RoomGraph>,
    positions: &[Vec3],
    earshot: f32,
) -> Vec<Vec<usize>> {
    let mut grid = PointGrid::default();
    grid.fill(positions.iter().copied());
    let (mut circles, mut is_placed) = (Vec::new(), vec![false; positions.len()]);
    for first in 0..positions.len() {
        if std::mem::replace(&mut is_placed[first], true) {
            continue;
        }
        let (mut circle, mut next) = (vec![first], 0);
        while let Some(caller) = circle.get(next).map(|&index| positions[index]) {
            for other in grid.within(caller, earshot) {
                let is_heard = || {
                    (Acoustics::default().trace(graph, caller, positions[other], earshot)).is_some()
                };
                if !is_placed[other] && is_heard() {
                    is_placed[other] = true;
                    circle.push(other);
                }
            }
            next += 1;
        }
        circle.sort_unstable();
        circles.push(circle);
    }
    circles
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::fixtures::grid;

    #[test]
    fn a_call_is_passed_on_but_a_shut_door_muffles_it() {
        let positions = [0.0, 40.0, 12.0, 6.0, 1.0].map(|x| Vec3::X * x);
        assert_eq!(
            circles_in_earshot(None, &positions, 8.0),
            [vec![0, 2, 3, 4], vec![1]]
        );
        let (rooms, doors) = grid(8, 1);
        let graph = RoomGraph::new(rooms, doors);
        assert_eq!(circles_in_earshot(Some(&graph), &positions, 8.0).len(), 4);
        assert_eq!(circles_in_earshot(Some(&graph), &positions, 17.0).len(), 2);
    }
}
