//! Keeping a 2D character's clips in the direction that it faces.

use std::rc::Rc;

use super::CharacterAnimator;
use super::gaits::Gaits;
use crate::engine::prelude::*;
use crate::world::facing::{Aspect, Facing, facing_of};
use crate::world::rig::compass::Compass;
use crate::world::rig::mixer::Mixer;

pub struct Turning {
    pub compass: Compass,
    facing: Rc<Facing>,
    /// The way that the character last went, which is all that is known of one with no mover.
    travel: Vector2,
    /// The animation whose direction was last shown.
    shown: StringName,
}

impl Turning {
    pub fn note_travel(&mut self, way: Vector2) {
        if way.length() > 0.05 && way.is_finite() {
            self.travel = way.normalized();
        }
    }

    fn aspect(&self) -> Aspect {
        self.facing.aspect.get().unwrap_or(Aspect {
            direction: self.travel,
            flips: true,
        })
    }
}

impl CharacterAnimator {
    pub(super) fn turning_of(&self, mixer: &Mixer) -> Option<Turning> {
        let character = self.character();
        let mut turning = Turning {
            compass: Compass::of(mixer, &character)?,
            facing: facing_of(id_of(&character)),
            travel: Vector2::RIGHT,
            shown: StringName::default(),
        };
        let known = turning.facing.direction.get();
        turning.travel = known
            .or_else(|| turning.compass.on_screen(mixer))
            .unwrap_or(Vector2::RIGHT);
        turning.facing.survey(&character.try_cast().ok()?);
        turning.compass.point(turning.aspect().direction);
        Some(turning)
    }

    /// Takes the clips for the present direction, and gives the flip that is due.
    pub(super) fn turn(&mut self, mixer: &Mixer) -> Option<(Rc<Facing>, bool)> {
        let turning = self.turning.as_mut()?;
        let aspect = turning.aspect();
        if turning.facing.aspect.get().is_none() {
            turning.facing.direction.set(Some(aspect.direction));
        }
        let has_turned = turning.compass.point(aspect.direction);
        let name = self.get_animation();
        if !has_turned && self.turning.as_ref()?.shown == name {
            return None;
        }
        let action = self.selector.action().and_then(|action| {
            let clip = self.clip(mixer, &action.name).ok()??;
            Some(mixer.resolve(clip, action.speed, action.is_held).0)
        });
        self.selector
            .turn(Gaits::unmeasured(self.gait_clips(mixer)), action);
        let renamed = self.renamed(&name);
        let turning = self.turning.as_mut()?;
        turning.shown = name;
        let is_flipped = turning
            .compass
            .show(mixer, &renamed)
            .filter(|_| aspect.flips)?;
        Some((turning.facing.clone(), is_flipped))
    }
}
