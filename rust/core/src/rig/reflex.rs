//! Ducking unasked. A tall character leans and wears a hat, so his head reaches a lintel before his
//! body does, even when he only steps up to a doorway to look in or to strike.

use glam::Vec3;

use crate::rooms::{Doorway, RoomGraph};

/// Seconds that such a duck takes.
pub const REFLEX_TIME: f32 = 0.1;
/// Metres from a doorway at which walking at it is too close.
const APPROACHING: f32 = 0.95;
/// Metres at which standing is.
const STANDING: f32 = 0.7;
/// Metres beside a jamb from which a hat still reaches into the opening.
const BRIM: f32 = 0.2;
/// Metres a second below which he counts as standing.
const SLOW: f32 = 0.5;

/// The height of the lintel that a body is about to meet. One that `is_ducking` stays so until it is clear.
pub fn lintel_at_hand(
    graph: &RoomGraph,
    position: Vec3,
    velocity: Vec3,
    is_ducking: bool,
) -> Option<f32> {
    let is_threat = |doorway: &Doorway| {
        let wide = Doorway {
            width: doorway.width + 2.0 * BRIM,
            ..*doorway
        };
        let is_approaching = velocity.dot(doorway.side_of(position)) < -SLOW;
        wide.contains(position, APPROACHING)
            && (is_ducking
                || is_approaching
                || (velocity.length() < SLOW && wide.contains(position, STANDING)))
    };
    let doorways = graph
        .doors_of(graph.room_at(position))
        .map(|door| door.doorway);
    doorways
        .filter(is_threat)
        .map(|doorway| doorway.height)
        .reduce(f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::tests::grid;

    #[test]
    fn he_ducks_on_stepping_up_to_a_doorway_but_not_on_passing_it() {
        let (rooms, doors) = grid(2, 1);
        let doorway = doors[0].doorway;
        let graph = RoomGraph::new(rooms, doors);
        let at = |depth: f32, velocity| {
            lintel_at_hand(
                &graph,
                doorway.centre + doorway.normal * depth,
                velocity,
                false,
            )
        };
        assert_eq!(at(0.9, -doorway.normal * 3.0), Some(doorway.height));
        assert_eq!(at(0.5, Vec3::ZERO), Some(doorway.height));
        assert_eq!(at(0.5, doorway.across() * 3.0), None);
        assert_eq!(at(0.9, doorway.normal * 3.0), None);
        assert_eq!(at(1.2, -doorway.normal * 3.0), None);
    }
}
