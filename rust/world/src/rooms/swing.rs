//! How a door opens, waits and shuts.

use serde::{Deserialize, Serialize};

/// The movement of a door's leaves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    openness: f32,
    wanted_open: bool,
    /// Whether the leaves are on the front side.
    to_front: bool,
    /// Seconds for which it has stood open and unused.
    unused: f32,
}

impl Swing {
    /// A door that stands open.
    pub const OPEN: Self = Self {
        openness: 1.0,
        wanted_open: true,
        to_front: false,
        unused: 0.0,
    };

    /// From 0, shut, to 1, wide open.
    pub fn openness(&self) -> f32 {
        self.openness
    }

    /// The eased position of the leaves: from -1, open to the back, to 1, open to the front.
    pub fn pose(&self) -> f32 {
        let eased = self.openness * self.openness * (3.0 - 2.0 * self.openness);
        if self.to_front { eased } else { -eased }
    }

    /// Whether it is open or on its way there.
    pub fn is_wanted_open(&self) -> bool {
        self.wanted_open
    }

    /// The side that it is open or opening to: 1 for the front, -1 for the back, and otherwise 0.
    pub fn direction(&self) -> i32 {
        match (self.wanted_open, self.to_front) {
            (false, _) => 0,
            (true, true) => 1,
            (true, false) => -1,
        }
    }

    /// Whether its numbers make sense, as those from a file may not.
    pub fn is_valid(&self) -> bool {
        (0.0..=1.0).contains(&self.openness) && self.unused >= 0.0
    }

    /// Starts to open, away from the user. Leaves that are already ajar keep to their side.
    pub fn open(&mut self, from_front: bool) {
        if self.openness == 0.0 {
            self.to_front = !from_front;
        }
        self.wanted_open = true;
        self.unused = 0.0;
    }

    /// Starts to shut as soon as nothing is in the way.
    pub fn close(&mut self) {
        self.wanted_open = false;
    }

    /// Whether time would change nothing.
    pub fn is_at_rest(&self, close_after: f32) -> bool {
        match self.wanted_open {
            true => self.openness == 1.0 && close_after <= 0.0,
            false => self.openness == 0.0,
        }
    }

    /// Moves on by `delta` seconds. `close_after` is 0 for a door that never shuts itself.
    /// `is_obstructed` is asked only when the door would move towards shut.
    pub fn advance(
        &mut self,
        delta: f32,
        swing_time: f32,
        close_after: f32,
        is_obstructed: impl FnOnce() -> bool,
    ) {
        let step = if swing_time > 0.0 {
            delta / swing_time
        } else {
            1.0
        };
        if self.wanted_open && self.openness == 1.0 {
            self.unused += delta;
            if close_after > 0.0 && self.unused >= close_after {
                self.wanted_open = is_obstructed();
                self.unused = 0.0;
            }
        } else if self.wanted_open || self.openness > 0.0 && is_obstructed() {
            self.openness = (self.openness + step).min(1.0);
        } else {
            self.openness = (self.openness - step).max(0.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(swing: &mut Swing, seconds: f32, obstructed: bool) {
        for _ in 0..(seconds * 8.0) as u32 {
            swing.advance(0.125, 0.5, 3.0, || obstructed);
        }
    }

    #[test]
    fn opens_away_from_its_user_and_shuts_itself() {
        let mut swing = Swing::default();
        swing.open(true);
        run(&mut swing, 3.25, false);
        assert_eq!((swing.pose(), swing.direction()), (-1.0, -1));
        run(&mut swing, 1.0, false);
        assert!(swing.openness() == 0.0 && swing.is_at_rest(3.0));
        swing.open(false);
        run(&mut swing, 0.5, false);
        assert_eq!((swing.pose(), swing.direction()), (1.0, 1));
    }

    #[test]
    fn never_shuts_on_a_body_and_shuts_once_it_has_gone() {
        let mut swing = Swing::OPEN;
        run(&mut swing, 10.0, true);
        assert_eq!(swing.openness(), 1.0);
        swing.close();
        run(&mut swing, 0.25, false);
        run(&mut swing, 1.0, true);
        assert_eq!(swing.openness(), 1.0);
        run(&mut swing, 0.5, false);
        assert_eq!(swing.openness(), 0.0);
    }

    #[test]
    fn leaves_that_are_ajar_do_not_jump_to_the_other_side() {
        let mut swing = Swing::default();
        swing.open(true);
        run(&mut swing, 0.25, false);
        swing.open(false);
        assert!(swing.pose() < 0.0);
    }
}
