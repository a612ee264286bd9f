//! Handing the settings on a stalker's root down to his parts.

use godot::prelude::*;

use super::Stalker3D;
use crate::engine::scene::descendants;

impl Stalker3D {
    pub(super) fn hand_down_behaviour(&mut self) {
        let Some(behaviour) = self.hunt_behaviour.as_ref().map(ToGodot::to_variant) else {
            return;
        };
        match &mut self.swapped {
            // He ends his errand first.
            Some((own, _)) => *own = behaviour,
            None => self.hand_down("hunt_behaviour", "BehaviourTree", "behaviour", &behaviour),
        }
    }

    pub(super) fn hand_down_speed(&mut self) {
        if self.mover_speed > 0.0 {
            let speed = self.mover_speed.to_variant();
            self.hand_down("mover_speed", "NavigationMover3D", "speed", &speed);
        }
    }

    fn hand_down(&mut self, setting: &str, class: &str, property: &str, value: &Variant) {
        let this = self.to_gd().upcast::<Node>();
        match descendants(&this).find(|node| node.is_class(class)) {
            Some(mut part) => {
                // The part's script may call back.
                let _unbound = self.base_mut();
                part.set(property, value);
            }
            None if self.has_entered => godot_warn!(
                "Stalker3D \"{}\" cannot use `{setting}`: add a {class} under it.",
                this.get_name()
            ),
            None => {}
        }
    }
}
