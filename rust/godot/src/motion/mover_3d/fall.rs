//! A body with no floor under it does not fall for ever.

use godot::classes::CharacterBody3D;
use godot::prelude::*;

use crate::motion::feelers_3d::Feelers;
use crate::scene::describe;

/// Metres down in which a floor is looked for.
const ABYSS: f32 = 1000.0;
/// Seconds for which a level may still be making its colliders.
const GRACE: f32 = 1.0;
/// Seconds of falling, some 100 m, in which a game can deal with a body that it has thrown off a cliff.
const LONGEST_FALL: f32 = 4.5;
/// Seconds between notes of where the body stands, so that it is not put back on the very edge.
const NOTE_INTERVAL: f32 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Footing {
    /// It stands, or falls towards something.
    Sound,
    /// It hangs where it was put, until there is a floor.
    Awaited,
    /// As that, or it has been brought back from a fall. Either way, its move has failed.
    Lost,
}

#[derive(Default)]
pub(super) struct Fall {
    /// Where the body lately stood, or began to fall.
    ledge: Option<Vector3>,
    /// Seconds since that was noted, or for which the body has been in the air.
    seconds: f32,
    is_airborne: bool,
    has_warned: bool,
}

impl Fall {
    /// The body has been put somewhere else.
    pub fn forget(&mut self) {
        (self.ledge, self.seconds) = (None, 0.0);
    }

    pub fn watch(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        is_supported: bool,
        feelers: &Feelers,
        delta: f32,
    ) -> Footing {
        // A new body has no gravity until the next physics step.
        let is_airborne = !is_supported && feelers.falls() && body.get_gravity().y < 0.0;
        let has_changed = std::mem::replace(&mut self.is_airborne, is_airborne) != is_airborne;
        self.seconds = if has_changed {
            0.0
        } else {
            self.seconds + delta
        };
        if !is_airborne {
            if self.seconds > NOTE_INTERVAL {
                (self.ledge, self.seconds) = (Some(body.get_global_position()), 0.0);
            }
            return Footing::Sound;
        }
        let is_due = match self.ledge {
            Some(_) => self.seconds > LONGEST_FALL,
            None => body.get_velocity().y == 0.0,
        };
        if !is_due || !is_over_nothing(body, feelers) {
            self.ledge.get_or_insert_with(|| body.get_global_position());
            return Footing::Sound;
        }
        let fault = match self.ledge.take() {
            Some(ledge) => {
                body.set_global_position(ledge);
                body.set_velocity(Vector3::ZERO);
                body.reset_physics_interpolation();
                "fell out of the level, and was put back"
            }
            None if self.seconds < GRACE => return Footing::Awaited,
            None => "has no floor under it, and waits for one",
        };
        if !std::mem::replace(&mut self.has_warned, true) {
            godot_warn!(
                "{} {fault}. Give the floor a collider, on a layer in the body's Collision Mask.",
                describe(body)
            );
        }
        Footing::Lost
    }
}

fn is_over_nothing(body: &mut Gd<CharacterBody3D>, feelers: &Feelers) -> bool {
    let placed = body.get_global_transform();
    feelers.floor_under(feelers.bulk.at(0.5), ABYSS).is_none()
        && !body.test_move(placed, Vector3::DOWN * feelers.bulk.height)
}
