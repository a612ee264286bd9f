//! The same decisions as a loop over structs.

use crate::{Contender, Fact};

/// What an agent knows, and the wait that it is in.
#[derive(Clone)]
pub struct Mind {
    pub stunned: bool,
    pub health: f64,
    pub sees: bool,
    pub distance: f64,
    pub heard: bool,
    pub laps: i64,
    state: Option<u8>,
    seconds_left: f64,
}

impl Mind {
    pub const NEW: Self = Self {
        stunned: false,
        health: 1.0,
        sees: false,
        distance: 5.0,
        heard: false,
        laps: 0,
        state: None,
        seconds_left: 0.0,
    };

    pub fn learn(&mut self, fact: Fact) {
        match fact {
            Fact::Stunned(stunned) => self.stunned = stunned,
            Fact::Health(health) => self.health = health,
            Fact::Sees(sees) => self.sees = sees,
            Fact::Distance(distance) => self.distance = distance,
            Fact::Heard(heard) => self.heard = heard,
        }
    }

    /// Starts or goes on with the wait of `state`, and says whether it is over.
    pub fn wait(&mut self, state: u8, seconds: f64, delta: f64) -> bool {
        self.seconds_left = if self.state == Some(state) {
            self.seconds_left - delta
        } else {
            seconds
        };
        self.state = (self.seconds_left > 1e-7).then_some(state);
        self.state.is_none()
    }
}

pub struct Crowd(Vec<Mind>);

impl Contender for Crowd {
    fn spawn(count: usize) -> Self {
        Self(vec![Mind::NEW; count])
    }

    fn write(&mut self, agent: usize, fact: Fact) {
        self.0[agent].learn(fact);
    }

    fn tick(&mut self, delta: f64) {
        for mind in &mut self.0 {
            let (state, seconds) = match mind {
                Mind { stunned: true, .. } => (0, 3.0),
                Mind { health: ..0.3, .. } => (1, 1.0),
                Mind {
                    sees: true,
                    distance: ..2.0,
                    ..
                } => (2, 0.5),
                Mind { sees: true, .. } => (3, 0.25),
                Mind { heard: true, .. } => (4, 2.0),
                _ => (5, 1.5),
            };
            if mind.wait(state, seconds, delta) && state == 5 {
                mind.laps += 1;
            }
        }
    }

    fn laps(&self) -> i64 {
        self.0.iter().map(|mind| mind.laps).sum()
    }
}
