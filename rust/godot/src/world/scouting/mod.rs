//! What position queries feel for, and what they leave behind: reserved positions, and results to draw.

mod scenery;

use std::cell::RefCell;
use std::rc::Rc;

use prowl_tree::runtime::Site;
use prowl_world::query::Candidate;

pub use self::scenery::Scenery;
use super::rooms::can_act;
use crate::engine::prelude::*;
use crate::engine::state;

/// The agents whose last queries are kept.
const MOST_RESULTS: usize = 32;

struct Reservation {
    agent: u64,
    key: Site,
    position: Vec3,
    /// Metres.
    radius: f32,
}

pub struct QueryResult {
    pub agent: u64,
    pub candidates: Vec<Candidate>,
    pub picked: Option<usize>,
    /// Seconds for which it has been drawn.
    pub shown_for: f32,
}

#[derive(Default)]
pub struct Scouted {
    reservations: Vec<Reservation>,
    /// The last of each agent, the oldest first.
    pub results: Vec<QueryResult>,
}

impl Scouted {
    /// Of the world that `node` is in.
    pub fn near(node: impl Id) -> Rc<RefCell<Self>> {
        let world = present(node).and_then(|node| world_id(&node));
        world.map(state::of_world).unwrap_or_default().get()
    }

    pub fn reserve(&mut self, agent: u64, key: Site, reserved: Option<(Vec3, f32)>) {
        (self.reservations)
            .retain(|old| (old.agent, old.key) != (agent, key) && is_alive(old.agent));
        self.reservations
            .extend(reserved.map(|(position, radius)| Reservation {
                agent,
                key,
                position,
                radius,
            }));
    }

    /// What all but `agent` have reserved.
    pub fn reserved_from(&self, agent: u64) -> Vec<(Vec3, f32)> {
        let others = self
            .reservations
            .iter()
            .filter(|one| one.agent != agent && can_act(one.agent));
        others.map(|one| (one.position, one.radius)).collect()
    }

    pub fn note(&mut self, agent: u64, candidates: &[Candidate], picked: Option<usize>) {
        self.results.retain(|old| old.agent != agent);
        self.results
            .drain(..self.results.len().saturating_sub(MOST_RESULTS - 1));
        self.results.push(QueryResult {
            agent,
            candidates: candidates.to_vec(),
            picked,
            shown_for: 0.0,
        });
    }
}
