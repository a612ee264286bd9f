//! Taking a body over a link, or handing it to the game there.

use godot::classes::{CharacterBody3D, NavigationLink3D};
use prowl_world::motion::{Link, Manner, Situation};

use super::NavigationMover3D;
use crate::engine::prelude::*;
use crate::world::motion::feelers_3d::Feelers;
use crate::world::rig::animator::CharacterAnimator;
use crate::world::rooms::Door;

/// Metres from where a leap left it at which a body has been taken elsewhere by the game.
const TAKEN: f32 = 1.0;

/// The body stands at the start of `link`.
pub(super) fn reach(
    mut this: Gd<NavigationMover3D>,
    link: &Link,
    now: &Situation,
    feelers: &mut Feelers,
) {
    let node =
        lookup::<NavigationLink3D>(link.owner).filter(|_| this.has_connections("link_reached"));
    let mut mover = this.bind_mut();
    let Some(node) = node else {
        if lookup::<Door>(link.owner).is_none() {
            // He must not land in the body that he is after.
            feelers.sought = None;
            mover.errand.pilot.take_link(link, now, feelers);
        }
        return;
    };
    let mut ends = [
        node.get_global_start_position(),
        node.get_global_end_position(),
    ];
    let distance = |end: &Vector3| to_core(*end).distance(link.end);
    ends.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    mover.on_link = Some(0.0);
    mover.halt();
    drop(mover);
    this.emit_signal("link_reached", vslice![node, ends[0], ends[1]]);
}

/// Plays the animation of the leap that has begun, or stops that of the one that was `shown`.
pub(super) fn show(body: &Gd<Node3D>, manner: Option<Manner>, shown: Option<Manner>) {
    let Some(animator) = component::<CharacterAnimator>(body, Among::Subtree) else {
        return;
    };
    let name = |manner| match manner {
        Manner::Climb => "climb",
        _ => "jump",
    };
    match (manner, shown) {
        (Some(manner), _) => _ = CharacterAnimator::start_if_any(animator, name(manner)),
        (None, Some(shown)) => CharacterAnimator::cancel(animator, &name(shown).into()),
        (None, None) => {}
    }
}

impl NavigationMover3D {
    /// Puts the body's feet at a point of a leap, whose course is known to be the best there is.
    pub(super) fn leap_to(
        &mut self,
        body: &mut Gd<Node3D>,
        feet: Vec3,
        manner: Manner,
        now: &Situation,
    ) {
        let onward = self.errand.pilot.landing().unwrap_or(feet) - feet;
        // A ladder is gone down backwards.
        let is_backwards = manner == Manner::Climb && onward.y < -0.1;
        self.turn(body, if is_backwards { -onward } else { onward }, now.delta);
        self.halt();
        if let Ok(mut character) = body.clone().try_cast::<CharacterBody3D>() {
            character.set_velocity(Vector3::ZERO);
        }
        let origin = body.get_global_position() + to_godot(feet - now.bulk.feet);
        body.set_global_position(origin);
        self.errand.shove = Default::default();
        self.leapt_to = Some(feet);
        self.legs.wake();
    }

    /// From the body to where it will land, if it is in mid-leap.
    pub(crate) fn rest_of_leap(&self) -> Option<Vec3> {
        Some(self.errand.pilot.landing()? - self.leapt_to?)
    }

    /// Gives up a leap that the game has taken the body out of.
    pub(super) fn check_leap(&mut self, feet: Vec3) {
        if self
            .leapt_to
            .take()
            .is_some_and(|left| left.distance(feet) > TAKEN)
        {
            self.errand.forget_place();
        }
    }
}
