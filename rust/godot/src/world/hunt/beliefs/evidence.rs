//! What a hunter's eyes, ears and memory do to his beliefs.

use std::rc::Rc;

use prowl_world::hunt::SearchSpot;
use prowl_world::rooms::RoomGraph;
use prowl_world::senses::{ALARMING, Contact};

use super::HuntBeliefs;
use crate::engine::prelude::*;
use crate::world::factions::hunts;
use crate::world::memory::memory_of;
use crate::world::senses::{Eyes, ears_of, eyes_of, light_at, sight_of};

/// Metres above a spot at which a target there would be seen.
const BODY_HEIGHT: f32 = 0.9;
/// How many open doors in a row the hunter looks through.
const DOORS_SEEN_THROUGH: usize = 2;
/// How many targets in view he keeps track of, beside the one that holds his attention.
const OTHERS_TRACKED: usize = 2;
/// How sure the hunter is that a noise it can just hear is its target. A loud one is certain.
const FAINT_NOISE_CERTAINTY: f32 = 0.6;

/// Something that speaks for a target being somewhere.
struct News {
    source: Option<u64>,
    position: Vec3,
    certainty: f32,
    is_heard: bool,
}

impl HuntBeliefs {
    /// Takes in all that has come to him in the last `seconds`.
    pub(super) fn weigh_evidence(&mut self, agent: &Spatial, graph: &RoomGraph, seconds: f32) {
        let npc = agent.node();
        let is_hunted = |id| present(id).is_some_and(|target| hunts(id_of(&npc), &target));
        for target in self
            .beliefs
            .targets()
            .filter(|&id| !is_hunted(id))
            .collect::<Vec<_>>()
        {
            self.beliefs.forget(target);
        }
        let mut news = self.look(&eyes_of(id_of(&npc)), agent, graph, seconds);
        for ear in ears_of(id_of(&npc)) {
            let noise = ear.take_unconsidered();
            // Two ears are no surer of one noise than one is.
            let noise = noise.filter(|noise| {
                !news
                    .iter()
                    .any(|other| other.is_heard && other.position == noise.position)
            });
            news.extend(noise.map(|noise| News {
                source: noise.source,
                position: noise.position,
                certainty: FAINT_NOISE_CERTAINTY + (1.0 - FAINT_NOISE_CERTAINTY) * noise.loudness,
                is_heard: true,
            }));
        }
        if let Some(mind) = memory_of(&npc) {
            let temper = mind.temper();
            let evidence = mind.memory.borrow_mut().take_evidence();
            if let Some(record) = (evidence.iter())
                .rfind(|record| record.is_foe && record.certainty(&temper) >= ALARMING)
            {
                self.beliefs.make_for(record.stimulus.position);
            }
            news.extend(evidence.iter().map(|record| News {
                source: record.stimulus.source,
                position: record.stimulus.position,
                certainty: record.certainty(&temper),
                is_heard: false,
            }));
        }
        for one in news {
            let at = graph.stop_at(one.position);
            match one.source.filter(|&id| is_hunted(id)) {
                Some(target) => self.beliefs.suspect_of(target, at, one.certainty),
                None => self.beliefs.suspect(at, one.certainty),
            }
        }
    }

    /// Gives the targets that are in view, the one that holds his attention last. With none, it clears
    /// the spots that are.
    fn look(
        &mut self,
        eyes: &[Rc<Eyes>],
        agent: &Spatial,
        graph: &RoomGraph,
        seconds: f32,
    ) -> Vec<News> {
        let sight = sight_of(eyes);
        let is_in_view = |contact: &&Contact| contact.hidden_for < seconds;
        let Some(strongest) = sight.strongest().filter(is_in_view) else {
            for sensor in eyes {
                self.clear_view(sensor, agent, graph, seconds);
            }
            return Vec::new();
        };
        let others = sight
            .contacts()
            .iter()
            .filter(|other| other.id != strongest.id);
        let in_view = others
            .filter(is_in_view)
            .take(OTHERS_TRACKED)
            .chain([strongest]);
        let news = |contact: &Contact| News {
            source: Some(contact.id),
            position: contact.position,
            // Short of his attention, so that it does not flit between them.
            certainty: contact.awareness.min(strongest.awareness)
                * if contact == strongest { 1.0 } else { 0.9 },
            is_heard: false,
        };
        in_view.map(news).collect()
    }

    fn clear_view(&mut self, sensor: &Eyes, agent: &Spatial, graph: &RoomGraph, seconds: f32) {
        let (Some(eye), Some(mut rays)) = (sensor.eye(), sensor.rays()) else {
            return;
        };
        let here = graph.room_at(agent.origin());
        let in_view = graph.spread(here, DOORS_SEEN_THROUGH, |door, _| door.openness > 0.0);
        self.settle(agent, graph, &in_view);
        // An unnoticed target must not cast a shadow on the beliefs.
        let vision = sensor.vision();
        let targets = sensor.targets_within(vision.reach());
        let height = if agent.dimension() == Dimension::Three {
            BODY_HEIGHT
        } else {
            0.0
        };
        let body_at = |spot: &SearchSpot| spot.position + Vec3::Y * height;
        let is_near =
            |spot: &SearchSpot| eye.position.distance(body_at(spot)) <= self.inspect_range;
        self.beliefs.look(&in_view, is_near, |spot| {
            let gain = vision.gain(vision.strength(eye, body_at(spot)), seconds);
            let is_seen = gain > 0.0 && rays.is_clear(eye.position, body_at(spot), &targets);
            let strength =
                || vision.strength_in(eye, body_at(spot), light_at(agent, body_at(spot)));
            if is_seen {
                vision.gain(strength(), seconds)
            } else {
                0.0
            }
        });
    }
}
