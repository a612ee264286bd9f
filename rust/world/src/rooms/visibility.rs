//! Which rooms can be seen from a point, through open doors.

use glam::Vec3;

use super::{Door, Doorway, Place, RoomGraph};

/// The most doors in a row that are seen through.
const DEPTH: usize = 6;
/// Metres by which each jamb is ignored, so that a room counts a little before it comes into view.
const MARGIN: f32 = 1.0;

impl RoomGraph {
    /// The place that `eye` is in, and those that show through doors which are at all open.
    pub fn visible_from(&self, eye: Vec3) -> Vec<Place> {
        let mut seen = vec![self.room_at(eye)];
        self.look_on(eye, seen[0], &mut Vec::new(), &mut seen);
        seen
    }

    fn look_on<'a>(
        &'a self,
        eye: Vec3,
        place: Place,
        through: &mut Vec<&'a Door>,
        seen: &mut Vec<Place>,
    ) {
        for door in self.doors_of(place).filter(|door| door.openness > 0.0) {
            let beyond = door.other_side(place);
            // An open way has no jambs to narrow the view.
            if door.is_open_way() {
                if !seen.contains(&beyond) {
                    seen.push(beyond);
                    self.look_on(eye, beyond, through, seen);
                }
                continue;
            }
            let is_new = through.iter().all(|passed| passed.id != door.id);
            if is_new && through.len() < DEPTH && shows_through(eye, through, &door.doorway) {
                if !seen.contains(&beyond) {
                    seen.push(beyond);
                }
                through.push(door);
                self.look_on(eye, beyond, through, seen);
                through.pop();
            }
        }
    }
}

/// Whether a line from `eye` to some part of `far` passes all the `near` doors, seen from above.
fn shows_through(eye: Vec3, near: &[&Door], far: &Doorway) -> bool {
    [-0.5, 0.0, 0.5].into_iter().any(|share| {
        let point = far.centre + far.across() * far.width * share;
        near.iter().all(|door| {
            let wide = Doorway {
                width: door.doorway.width + 2.0 * MARGIN,
                ..door.doorway
            };
            let (eye, point) = (eye.with_y(wide.centre.y), point.with_y(wide.centre.y));
            wide.contains(eye, MARGIN) || wide.is_crossed_by(eye, point)
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rooms::DoorId;
    use crate::rooms::fixtures::grid;

    #[test]
    fn sight_goes_through_open_doors_in_line_and_not_round_corners() {
        let (rooms, doors) = grid(3, 2);
        let mut graph = RoomGraph::new(rooms, doors);
        let mut seen_after_opening = |door| {
            graph.set_door_state(DoorId(door), 0.1, false);
            graph
                .visible_from(Vec3::new(1.0, 1.5, 2.0))
                .iter()
                .flatten()
                .map(|room| room.0)
                .collect::<Vec<_>>()
        };
        assert_eq!(seen_after_opening(102), [0]);
        assert_eq!(seen_after_opening(1), [0, 1, 2]);
        assert_eq!(seen_after_opening(104), [0, 1, 2]);
    }
}
