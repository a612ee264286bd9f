//! An NPC's health, and the stun that builds up as it is hit.

use serde::{Deserialize, Serialize};

/// How much an NPC can take.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Toughness {
    /// The damage that kills it. 0 means that nothing does.
    pub max_health: f32,
    /// The recent damage that stuns it. 0 means that no damage does.
    pub stun_threshold: f32,
    /// The recent damage that it shakes off each second.
    pub stun_decay: f32,
    /// How long a stun lasts, in seconds.
    pub stun_time: f32,
}

impl Default for Toughness {
    fn default() -> Self {
        Self {
            max_health: 0.0,
            stun_threshold: 100.0,
            stun_decay: 5.0,
            stun_time: 8.0,
        }
    }
}

/// The harm that an NPC has suffered. The default is unharmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vitals {
    wounds: f32,
    recent_damage: f32,
    stun_left: f32,
}

impl Vitals {
    /// Wounded down to that [`health`](Self::health), and no more than that.
    pub fn at_health(toughness: &Toughness, health: f64) -> Self {
        Self {
            wounds: ((1.0 - health) * f64::from(toughness.max_health)) as f32,
            ..Self::default()
        }
    }

    /// Stays dead or alive, as it was at `health`, though its `max_health` has changed since.
    pub fn keep_fate(&mut self, toughness: &Toughness, health: f64) {
        if self.is_dead(toughness) != (health <= 0.0) {
            self.wounds = Self::at_health(toughness, health.clamp(0.0, 1.0)).wounds;
        }
    }

    /// Takes a hit. Hits during a stun wound, but neither prolong it nor count towards the next.
    pub fn damage(&mut self, toughness: &Toughness, amount: f32) {
        let amount = amount.max(0.0);
        if self.is_dead(toughness) {
            return;
        }
        self.wounds = (self.wounds + amount).min(toughness.max_health.max(0.0));
        if self.is_dead(toughness) {
            (self.recent_damage, self.stun_left) = (0.0, 0.0);
        } else if !self.is_stunned() && toughness.stun_threshold > 0.0 {
            self.recent_damage += amount;
            if self.recent_damage >= toughness.stun_threshold {
                self.stun(toughness, toughness.stun_time);
            }
        }
    }

    /// Gives health back, even to the dead.
    pub fn heal(&mut self, amount: f32) {
        self.wounds = (self.wounds - amount.max(0.0)).max(0.0);
    }

    /// Stuns the living for at least `seconds` from now.
    pub fn stun(&mut self, toughness: &Toughness, seconds: f32) {
        if !self.is_dead(toughness) {
            self.recent_damage = 0.0;
            self.stun_left = self.stun_left.max(seconds);
        }
    }

    /// Lets `seconds` pass.
    pub fn advance(&mut self, toughness: &Toughness, seconds: f32) {
        self.stun_left = (self.stun_left - seconds).max(0.0);
        self.recent_damage =
            (self.recent_damage - toughness.stun_decay.max(0.0) * seconds).max(0.0);
    }

    /// Whether time changes nothing.
    pub fn is_at_rest(&self) -> bool {
        self.stun_left == 0.0 && self.recent_damage == 0.0
    }

    /// From 1 (unharmed) to 0 (dead). 70 off 100 leaves just what a tree means by `0.3`.
    pub fn health(&self, toughness: &Toughness) -> f64 {
        let most = f64::from(toughness.max_health);
        match most > 0.0 {
            true => ((most - f64::from(self.wounds)) / most).max(0.0),
            false => 1.0,
        }
    }

    /// Whether its health has run out.
    pub fn is_dead(&self, toughness: &Toughness) -> bool {
        self.health(toughness) == 0.0
    }

    /// Whether a stun is in effect.
    pub fn is_stunned(&self) -> bool {
        self.stun_left > 0.0
    }

    /// Seconds until the stun wears off.
    pub fn stun_left(&self) -> f32 {
        self.stun_left
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quick_hits_stun_for_eight_seconds_that_more_hits_do_not_prolong() {
        let (toughness, mut vitals) = (Toughness::default(), Vitals::default());
        vitals.damage(&toughness, 75.0);
        assert!(!vitals.is_stunned());
        vitals.damage(&toughness, 25.0);
        vitals.advance(&toughness, 7.5);
        vitals.damage(&toughness, 500.0);
        assert_eq!(vitals.stun_left(), 0.5);
        vitals.advance(&toughness, 0.5);
        assert_eq!(vitals, Vitals::default());
    }

    #[test]
    fn slow_hits_are_shaken_off() {
        let (toughness, mut vitals) = (Toughness::default(), Vitals::default());
        for _ in 0..20 {
            vitals.damage(&toughness, 25.0);
            assert!(!vitals.is_stunned());
            vitals.advance(&toughness, 5.0);
        }
        assert_eq!(vitals.health(&toughness), 1.0);
    }

    #[test]
    fn a_mortal_dies_unstunned_and_can_be_revived() {
        let toughness = Toughness {
            max_health: 200.0,
            ..Toughness::default()
        };
        let mut vitals = Vitals::default();
        vitals.damage(&toughness, 150.0);
        assert_eq!(
            (vitals.health(&toughness), vitals.is_stunned()),
            (0.25, true)
        );
        vitals.damage(&toughness, f32::INFINITY);
        vitals.stun(&toughness, 3.0);
        assert!(vitals.is_dead(&toughness) && !vitals.is_stunned());
        vitals.heal(100.0);
        assert_eq!(vitals.health(&toughness), 0.5);
    }

    #[test]
    fn whole_wounds_leave_exact_shares_however_the_health_is_kept() {
        let toughness = Toughness {
            max_health: 100.0,
            ..Toughness::default()
        };
        let mut health = 1.0;
        for left in (0..100).rev() {
            let mut vitals = Vitals::at_health(&toughness, health);
            vitals.damage(&toughness, 1.0);
            health = vitals.health(&toughness);
            assert_eq!(health, f64::from(left) / 100.0);
        }
    }

    #[test]
    fn nonsense_amounts_change_nothing() {
        let toughness = Toughness {
            max_health: 200.0,
            ..Toughness::default()
        };
        let mut vitals = Vitals::default();
        for amount in [f32::NAN, -5.0, f32::NEG_INFINITY] {
            vitals.damage(&toughness, amount);
            vitals.heal(amount);
            vitals.stun(&toughness, amount);
        }
        assert_eq!(vitals, Vitals::default());
    }
}
