//! Handing the settings on a stalker's root down to his parts.

use godot::prelude::*;

use super::Stalker3D;
use crate::engine::scene::{Among, component};
use crate::tree::behaviour_tree::BehaviourTree;
use crate::world::motion::NavigationMover3D;

impl Stalker3D {
    pub(super) fn apply_behaviour(&mut self) {
        let Some(behaviour) = self.hunt_behaviour.as_ref().map(ToGodot::to_variant) else {
            return;
        };
        match &mut self.swapped {
            // He ends his errand first.
            Some((own, _)) => *own = behaviour,
            None => self.apply_to::<BehaviourTree>("hunt_behaviour", "behaviour", &behaviour),
        }
    }

    pub(super) fn apply_speed(&mut self) {
        if self.mover_speed > 0.0 {
            let speed = self.mover_speed.to_variant();
            self.apply_to::<NavigationMover3D>("mover_speed", "speed", &speed);
        }
    }

    fn apply_to<T: Inherits<Node>>(&mut self, setting: &str, property: &str, value: &Variant) {
        let this = self.to_gd().upcast::<Node>();
        match component::<T>(&this, Among::Subtree) {
            Some(part) => {
                // The part's script may call back.
                let _unbound = self.base_mut();
                part.upcast::<Node>().set(property, value);
            }
            None if self.has_entered => godot_warn!(
                "Stalker3D \"{}\" cannot use `{setting}`: add a {} under it.",
                this.get_name(),
                T::class_id()
            ),
            None => {}
        }
    }
}
