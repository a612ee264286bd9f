//! A body with no floor under it does not fall for ever.

use godot::classes::CharacterBody3D;

use crate::engine::prelude::*;
use crate::world::motion::feelers_3d::Feelers;

/// Metres down in which a floor is looked for.
const ABYSS: f32 = 1000.0;
/// Seconds for which a level may still be making its colliders.
const GRACE: f32 = 2.0;
/// Seconds of falling, some 100 m, in which a game can deal with a body that it has thrown off a cliff.
const LONGEST_FALL: f32 = 4.5;
/// Seconds between notes of where the body stands, so that it is not put back on the very edge.
const NOTE_INTERVAL: f32 = 0.5;

#[derive(Default)]
pub(super) struct Fall {
    /// Where the body lately stood, or began to fall.
    ledge: Option<Vector3>,
    /// Seconds since that was noted, or for which the body has been in the air.
    seconds: f32,
    is_airborne: bool,
    /// Whether it is kept where it is, until there is a floor.
    pub is_hanging: bool,
    has_warned: bool,
}

impl Fall {
    /// The body has been put somewhere else.
    pub fn forget(&mut self) {
        (self.ledge, self.seconds) = (None, 0.0);
    }

    /// Tells whether the body is lost: it has waited in vain for a floor, or been brought back from a fall.
    pub fn watch(
        &mut self,
        body: &mut Gd<CharacterBody3D>,
        is_supported: bool,
        feelers: &Feelers,
        delta: f32,
    ) -> bool {
        self.is_hanging = false;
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
            return false;
        }
        let is_due = match self.ledge {
            Some(_) => self.seconds > LONGEST_FALL,
            None => body.get_velocity().y == 0.0,
        };
        if !is_due || !is_over_nothing(body, feelers) {
            self.ledge.get_or_insert_with(|| body.get_global_position());
            return false;
        }
        self.is_hanging = true;
        let fault = match self.ledge.take() {
            Some(ledge) => {
                body.set_global_position(ledge);
                body.set_velocity(Vector3::ZERO);
                body.reset_physics_interpolation();
                "fell out of the level, and was put back"
            }
            None if self.seconds < GRACE => return false,
            None => "has no floor under it, and waits for one",
        };
        if !std::mem::replace(&mut self.has_warned, true) {
            godot_warn!(
                "{} {fault}. Give the floor a collider, on a layer in the body's Collision Mask.",
                describe(body)
            );
        }
        true
    }
}

fn is_over_nothing(body: &mut Gd<CharacterBody3D>, feelers: &Feelers) -> bool {
    let placed = body.get_global_transform();
    feelers.floor_under(feelers.bulk.at(0.5), ABYSS).is_none()
        && !body.test_move(placed, Vector3::DOWN * feelers.bulk.height)
}
