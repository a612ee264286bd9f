//! Handing the settings on a stalker's root down to his parts.

use super::Stalker3D;
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::world::motion::NavigationMover3D;

impl Stalker3D {
    pub(super) fn apply_settings(&mut self) {
        self.apply_behaviour();
        self.apply_speed();
        if let Some(mover) = component::<NavigationMover3D>(&self.to_gd(), Among::Subtree) {
            self.speed
                .set(mover.get("speed").try_to().unwrap_or_default());
        }
        self.speed.enter();
    }

    pub(super) fn apply_behaviour(&mut self) {
        if let Some(behaviour) = self.hunt_behaviour.clone()
            && let Some(mut tree) = self.part::<BehaviourTree>("hunt_behaviour")
        {
            // The exits of script nodes may call back.
            let _unbound = self.base_mut();
            tree.bind_mut().set_own_behaviour(Some(behaviour));
        }
    }

    pub(super) fn apply_speed(&mut self) {
        let speed = self.mover_speed;
        if speed > 0.0
            && let Some(mut mover) = self.part::<NavigationMover3D>("mover_speed")
        {
            // The mover's script may call back.
            let _unbound = self.base_mut();
            mover.set("speed", &speed.to_variant());
        }
    }

    pub(super) fn restore_speed(&mut self, saved: Option<f32>) {
        let before = self.speed.get();
        if self.speed.restore(saved) != before {
            self.mover_speed = self.speed.get();
            self.apply_speed();
        }
    }

    fn part<T: Inherits<Node>>(&self, setting: &str) -> Option<Gd<T>> {
        let part = component(&self.to_gd(), Among::Subtree);
        if part.is_none() && self.has_entered {
            godot_warn!(
                "Stalker3D \"{}\" cannot use `{setting}`: add a {} under it.",
                self.base().get_name(),
                T::class_id()
            );
        }
        part
    }
}
