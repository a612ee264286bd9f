//! Who may use which door.

use super::{Door, DoorId, Place, RoomGraph, RoomId};

/// What decides the doors that someone may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traveller {
    /// Its groups, which give it keys and bar it from doors.
    pub groups: Vec<String>,
    /// Rooms that it may not leave once it is in them. With none it roams freely.
    pub confined_to: Vec<RoomId>,
    /// Doors that it lately failed to get through.
    pub avoiding: Vec<DoorId>,
    /// Whether safe rooms admit it, as they do a player.
    pub enters_safe_rooms: bool,
}

impl Traveller {
    /// Someone with no keys, whom nothing bars.
    pub const ANYONE: Self = Self {
        groups: Vec::new(),
        confined_to: Vec::new(),
        avoiding: Vec::new(),
        enters_safe_rooms: true,
    };

    fn is_confined_in(&self, place: Place) -> bool {
        place.is_some_and(|room| self.confined_to.contains(&room))
    }
}

/// Whether a traveller may go through a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It may.
    Free,
    /// The door, or the room beyond, is forbidden to it. It may still come and bang.
    Barred,
    /// The door is locked, leads the other way, or is otherwise not worth walking to.
    Blocked,
}

impl RoomGraph {
    /// Whether `traveller` may leave `from` by `door`.
    pub fn access(&self, door: &Door, from: Place, traveller: &Traveller) -> Access {
        let to = door.other_side(from);
        let belongs = |group: &str| traveller.groups.iter().any(|own| own == group);
        let strays = traveller.is_confined_in(from) && !traveller.is_confined_in(to);
        let is_safe = || {
            to.and_then(|id| self.room(id))
                .is_some_and(|room| room.safe)
        };
        if !door.touches(from) || strays || traveller.avoiding.contains(&door.id) {
            Access::Blocked
        } else if door.bars(belongs) || !traveller.enters_safe_rooms && is_safe() {
            Access::Barred
        } else if !door.admits(from == door.front, belongs) {
            Access::Blocked
        } else {
            Access::Free
        }
    }
}
