//! A setting that is saved only if the game has changed it, so that a new default reaches old saves.

use serde::{Deserialize, Serialize};

use super::frames::physics_frame;

/// Who gave a setting its value.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// It had it when its node entered the scene tree.
    #[default]
    Scene,
    /// A script, on that frame, such as in `_ready`.
    SetUp,
    /// The game, later.
    Play,
}

#[derive(Clone, Copy, Default)]
enum Phase {
    #[default]
    Outside,
    /// On this physics frame, unless it has been saved or loaded since.
    Entered(u64),
    Playing,
}

#[derive(Default)]
pub struct Tracked<T> {
    /// Its value when play began.
    default: T,
    is_set_up: bool,
    changed: Option<Box<T>>,
    phase: Phase,
}

impl<T: Clone> Tracked<T> {
    /// Call it when the node enters the scene tree.
    pub fn enter(&mut self) {
        if matches!(self.phase, Phase::Outside) {
            self.phase = Phase::Entered(physics_frame());
        }
    }

    pub fn set(&mut self, value: T) {
        match self.phase {
            Phase::Outside => self.default = value,
            Phase::Entered(frame) if frame == physics_frame() => {
                (self.default, self.is_set_up) = (value, true);
            }
            _ => self.changed = Some(Box::new(value)),
        }
    }

    pub fn get(&self) -> T {
        self.changed.as_deref().unwrap_or(&self.default).clone()
    }

    /// Whether a script has set it up.
    pub fn is_set_up(&self) -> bool {
        self.is_set_up
    }

    /// Where its value is from, for a save. Any change from now on is one of play.
    pub fn save(&mut self) -> Source {
        self.phase = Phase::Playing;
        match (&self.changed, self.is_set_up) {
            (Some(_), _) => Source::Play,
            (None, true) => Source::SetUp,
            (None, false) => Source::Scene,
        }
    }

    /// Takes a saved value, or with `None` its default, and gives that.
    pub fn restore(&mut self, saved: Option<T>) -> T {
        (self.changed, self.phase) = (saved.map(Box::new), Phase::Playing);
        self.get()
    }
}
