//! Buildings for tests.

use glam::{Vec2, Vec3, vec3};

use super::{Door, DoorId, Doorway, Floor, Room, RoomId};

/// Rooms 6 m square, numbered by row from 0, with a door in every shared wall. A door is numbered
/// 100 times its lower room plus its higher room, and its front is the lower.
pub fn grid(columns: u64, rows: u64) -> (Vec<Room>, Vec<Door>) {
    let (mut rooms, mut doors) = (Vec::new(), Vec::new());
    for id in 0..columns * rows {
        let centre = vec3((id % columns) as f32, 0.0, (id / columns) as f32) * 6.0;
        rooms.push(Room::new(
            RoomId(id),
            Floor::rectangle(centre, Vec2::splat(5.6)),
        ));
        let mut join = |other, way: Vec3| {
            doors.push(Door::new(
                DoorId(id * 100 + other),
                Doorway::new(centre + way * 3.0, -way),
            ));
        };
        if id % columns + 1 < columns {
            join(id + 1, Vec3::X);
        }
        if id / columns + 1 < rows {
            join(id + columns, Vec3::Z);
        }
    }
    (rooms, doors)
}
