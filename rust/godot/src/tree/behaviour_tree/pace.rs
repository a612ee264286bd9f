//! When a tree ticks: its interval, pausing, and its distance from the players.

use prowl_tree::scheduler::Pace;

use super::BehaviourTree;
use crate::engine::prelude::*;

impl BehaviourTree {
    /// Gives the scheduler the node's present settings.
    pub(super) fn reschedule(&mut self) {
        let Some(runner) = self.runner() else { return };
        let pace = self.pace();
        if pace.depends_on_distance() && !std::mem::replace(&mut self.is_measured, true) {
            super::distance::follow(node_ref(&self.to_gd()));
        }
        let interval = pace
            .interval_at(self.player_distance)
            .filter(|_| self.active && self.base().can_process());
        runner.schedule(|scheduler, ticket| {
            scheduler.set_paused(ticket, interval.is_none());
            scheduler.set_interval(ticket, interval.unwrap_or(pace.interval));
        });
    }

    /// Takes a new distance to the nearest of its players. With none, it runs at full pace.
    /// Gives whether it wants to be measured again.
    pub fn measure(&mut self, nearest: impl FnOnce(&StringName) -> Option<f32>) -> bool {
        let (pace, old) = (self.pace(), self.player_distance);
        self.is_measured = self.has_entered && pace.depends_on_distance();
        self.player_distance = nearest(&self.player_group).map_or(0.0, f64::from);
        if pace.interval_at(old) != pace.interval_at(self.player_distance) {
            self.reschedule();
        }
        self.is_measured
    }

    /// Stores a time or a distance, unless it is negative or not a number.
    pub(super) fn set_amount(&mut self, name: &str, amount: f64, field: fn(&mut Self) -> &mut f64) {
        if amount.is_finite() && amount >= 0.0 {
            *field(self) = amount;
            self.reschedule();
        } else {
            godot_error!(
                "{}: {name} must be 0 or more, not {amount}.",
                describe(&self.to_gd())
            );
        }
    }

    fn pace(&self) -> Pace {
        Pace {
            interval: self.tick_interval,
            far_interval: self.far_tick_interval,
            slow_distance: self.slow_distance,
            sleep_distance: self.sleep_distance,
        }
    }
}
