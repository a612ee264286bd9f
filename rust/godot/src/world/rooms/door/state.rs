//! What is saved of a door.

use prowl_world::rooms::Swing;
use serde::{Deserialize, Serialize};

use super::SharedDoor;
use crate::engine::tracked::Source;

/// Each is `None` while it is as the scene has it.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct DoorState {
    swing: Option<Swing>,
    locked: Option<bool>,
}

impl DoorState {
    pub fn is_valid(&self) -> bool {
        self.swing.is_none_or(|swing| swing.is_valid())
    }

    pub fn is_changed(&self) -> bool {
        self.swing.is_some() || self.locked.is_some()
    }
}

impl SharedDoor {
    pub(in crate::world::rooms) fn save(&mut self) -> DoorState {
        let swing = self.intended_swing();
        DoorState {
            swing: (swing != self.first_swing()).then_some(swing),
            locked: (self.lock.save() != Source::Scene).then_some(self.locked),
        }
    }

    pub(in crate::world::rooms) fn restore(&mut self, state: DoorState) {
        self.lock.restore(state.locked);
        self.show(state);
        self.is_newcomer = false;
    }

    /// Stands as `state` says, but leaves it to [`Self::restore`] to make that last.
    pub(super) fn show(&mut self, state: DoorState) {
        self.turn_lock(state.locked.unwrap_or(self.lock.get()));
        (self.swing, self.is_close_due) = (state.swing.unwrap_or(self.first_swing()), false);
        if self.locked && state.locked.is_none() {
            self.swing.close();
        }
        self.apply_state();
    }

    pub(super) fn first_swing(&self) -> Swing {
        match self.starts_open && !self.locked {
            true => Swing::OPEN,
            false => Swing::default(),
        }
    }

    /// Its swing, once nobody holds it.
    pub(super) fn intended_swing(&self) -> Swing {
        let mut swing = self.swing;
        if self.is_close_due {
            swing.close();
        }
        swing
    }
}
