//! Handing the settings on a stalker's root down to his parts.

use super::Stalker;
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::BehaviourTree;

impl Stalker {
    pub(super) fn apply_settings(&self) {
        self.apply_behaviour();
        self.apply_speed();
        let own = self.mover().map(|mover| mover.speed());
        let mut speed = self.state.speed.borrow_mut();
        if let Some(own) = own {
            speed.set(own);
        }
        speed.enter();
    }

    pub(super) fn apply_behaviour(&self) {
        let behaviour = self.state.hunt_behaviour.borrow().clone();
        let Some((behaviour, node)) = behaviour.zip(self.node()) else {
            return;
        };
        match component::<BehaviourTree>(&node, Among::Subtree) {
            Some(mut tree) => tree.bind_mut().set_own_behaviour(Some(behaviour)),
            None => self.miss_for("hunt_behaviour", "BehaviourTree"),
        }
    }

    pub(super) fn apply_speed(&self) {
        let speed = self.state.mover_speed.get();
        if speed > 0.0 {
            match self.mover() {
                Some(mover) => mover.set_speed(speed),
                None => self.miss_for("mover_speed", self.mover_class()),
            }
        }
    }

    pub(super) fn restore_speed(&self, saved: Option<f32>) {
        let before = self.state.speed.borrow().get();
        let after = self.state.speed.borrow_mut().restore(saved);
        if after != before {
            self.state.mover_speed.set(after);
            self.apply_speed();
        }
    }

    fn miss_for(&self, setting: &str, part: &str) {
        if self.state.has_entered.get() {
            self.miss(&format!("cannot use `{setting}`"), part);
        }
    }
}
