//! Who may use which door.

use glam::Vec3;

use super::{Door, DoorId, Place, RoomGraph, RoomId, Stop};

/// What decides the doors that someone may use.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Traveller {
    /// Its groups, which give it keys and bar it from doors.
    pub groups: Vec<String>,
    /// Rooms that it may not leave once it is in them. With none it roams freely.
    pub confined_to: Vec<RoomId>,
    /// Doors that it lately failed to get through.
    pub avoiding: Vec<DoorId>,
    /// The navigation layers that it may not use.
    pub lacks_layers: u32,
    /// Whether safe rooms admit it, as they do a player.
    pub enters_safe_rooms: bool,
}

impl Traveller {
    /// Someone with no keys, whom nothing bars.
    pub const ANYONE: Self = Self {
        groups: Vec::new(),
        confined_to: Vec::new(),
        avoiding: Vec::new(),
        lacks_layers: 0,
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
    /// Whether `place` is a safe room.
    pub fn is_safe(&self, place: Place) -> bool {
        place
            .and_then(|id| self.room(id))
            .is_some_and(|room| room.safe)
    }

    /// The nearest entry point outside the safe rooms, for a `traveller` who should not be at `from`.
    pub fn way_out(&self, from: Stop, traveller: &Traveller) -> Option<Vec3> {
        if traveller.enters_safe_rooms {
            return None;
        }
        let leads_on = |door: &Door, place| {
            self.is_safe(place) && self.access(door, place, traveller) == Access::Free
        };
        let inside = self.spread(from.place, usize::MAX, |door, place| {
            leads_on(door, place) && self.is_safe(door.other_side(place))
        });
        let exits = inside.into_iter().flat_map(|place| {
            self.doors_of(place)
                .filter(move |door| leads_on(door, place) && !self.is_safe(door.other_side(place)))
                .map(move |door| door.entry_in(door.other_side(place)))
        });
        let distance = |exit: &Vec3| exit.distance(from.position);
        exits.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Whether `traveller` may go from one place to the next, whatever lies between them.
    pub(crate) fn admission(&self, from: Place, to: Place, traveller: &Traveller) -> Access {
        if traveller.is_confined_in(from) && !traveller.is_confined_in(to) {
            Access::Blocked
        // Whoever has been put in a safe room may have to pass another to get out.
        } else if !traveller.enters_safe_rooms && self.is_safe(to) && !self.is_safe(from) {
            Access::Barred
        } else {
            Access::Free
        }
    }

    /// Whether `traveller` may leave `from` by `door`.
    pub fn access(&self, door: &Door, from: Place, traveller: &Traveller) -> Access {
        let admission = self.admission(from, door.other_side(from), traveller);
        let belongs = |group: &str| traveller.groups.iter().any(|own| own == group);
        if !door.touches(from)
            || admission == Access::Blocked
            || traveller.avoiding.contains(&door.id)
            || door.layers & !traveller.lacks_layers == 0
        {
            Access::Blocked
        } else if door.bars(belongs) || admission == Access::Barred {
            Access::Barred
        } else if !door.admits(from == door.front, belongs) {
            Access::Blocked
        } else {
            Access::Free
        }
    }
}
