//! What an overlay of either dimension draws.

mod class;
mod clues;
mod labels;
mod layers;
mod memory;
mod places;
mod queries;
mod sketch;
mod spacing;

use self::sketch::Sketch;
use super::agents;
use super::subject::Subject;
use crate::engine::prelude::*;

/// The agents that are drawn, the nearest to the camera first.
const MOST_AGENTS: usize = 16;
/// Seconds between searches for them.
const SEARCH_INTERVAL: f32 = 0.5;
/// Seconds for which a noise's ring shows.
const NOISE_TIME: f32 = 1.5;
const MOST_NOISES: usize = 64;

struct Noise {
    position: Vec3,
    /// Metres at which it is just heard in the open.
    radius: f32,
    /// Seconds since it was made.
    age: f32,
}

/// An overlay's properties.
struct Shown {
    agent: Option<Spatial>,
    sight: bool,
    clues: bool,
    noises: bool,
    routes: bool,
    beliefs: bool,
    memory: bool,
    places: bool,
    queries: bool,
}

/// What an overlay of either dimension keeps from one frame to the next.
#[derive(Default)]
struct Overlay {
    nearest: Vec<Subject>,
    /// Seconds until they are searched for again.
    search_in: f32,
    noises: Vec<Noise>,
}

impl Overlay {
    fn sketch(&mut self, viewer: &Spatial, shown: &Shown) -> Sketch {
        let delta = viewer.node().get_physics_process_delta_time() as f32;
        let mut sketch = Sketch::default();
        let agents = self.agents(viewer, shown, delta);
        if shown.clues {
            clues::light(viewer, &mut sketch);
        }
        if shown.beliefs {
            agents
                .iter()
                .find_map(|(agent, _)| layers::beliefs(agent, &mut sketch));
        }
        let layers: &[(bool, layers::Layer)] = &[
            (shown.sight, layers::sight),
            (shown.clues, clues::waiting),
            (shown.routes, layers::route),
            (shown.noises, layers::hearing),
            (shown.memory, memory::records),
            (shown.memory, memory::faction),
            (shown.memory, memory::squad),
        ];
        for (agent, subject) in &agents {
            for (_, draw) in layers.iter().filter(|(is_shown, _)| *is_shown) {
                draw(agent, &mut sketch);
            }
            let doing = subject.map(agents::doing).unwrap_or_default();
            let caption = format!("{}\n{doing}\n\n", agent.node().get_name());
            sketch.label(agent.origin() + Vec3::Y * 2.0, caption, Color::WHITE);
        }
        let elapsed = if viewer.node().get_tree().is_paused() {
            0.0
        } else {
            delta
        };
        if shown.places {
            places::places(viewer, &mut sketch);
        }
        if shown.queries {
            (agents.iter()).find_map(|(agent, _)| queries::query(agent, elapsed, &mut sketch));
        }
        self.noises
            .iter_mut()
            .for_each(|noise| noise.age += elapsed);
        self.noises
            .retain(|noise| noise.age < NOISE_TIME && shown.noises);
        for Noise {
            position,
            radius,
            age,
        } in &self.noises
        {
            let colour = layers::NOISE.with_alpha(1.0 - age / NOISE_TIME);
            sketch.ring(*position, *radius, 0.12, colour);
            sketch.ring(*position, 0.15, 0.3, colour);
        }
        sketch
    }

    fn agents(
        &mut self,
        viewer: &Spatial,
        shown: &Shown,
        delta: f32,
    ) -> Vec<(Spatial, Option<Subject>)> {
        if let Some(agent) = &shown.agent {
            let subject = Subject::of(&agent.node());
            return Vec::from_iter(agent.is_present().then(|| (agent.clone(), subject)));
        }
        self.search_in -= delta;
        if self.search_in <= 0.0 {
            self.search_in = SEARCH_INTERVAL;
            self.nearest = agents::nearest_bodies(viewer, MOST_AGENTS);
        }
        self.nearest
            .iter()
            .filter_map(|subject| Some((subject.body()?, Some(*subject))))
            .collect()
    }

    fn add_noise(&mut self, position: Vec3, radius: f32) {
        self.noises.push(Noise {
            position,
            radius,
            age: 0.0,
        });
        self.noises
            .drain(..self.noises.len().saturating_sub(MOST_NOISES));
    }
}
