//! Telling those who saw or heard someone go into a hiding place.

use prowl_world::places::Witness;

use crate::engine::prelude::*;
use crate::tree::agents::write_for;
use crate::tree::behaviour_tree::Runner;
use crate::world::senses::{HearingSensor3D, SightSensor3D};

const PLACE_KEY: &str = "hiding_place";
const CERTAINTY_KEY: &str = "hiding_certainty";

/// Has `body`, which has just gone into `place`, make a noise `at` a point that carries `radius` metres,
/// and writes the keys of each NPC that has noticed.
pub(super) fn tell(place: &Gd<Node3D>, body: &Gd<Node3D>, at: Vec3, radius: f32) {
    let (place_id, hider) = (id_of(place), id_of(body));
    if radius > 0.0 {
        HearingSensor3D::make_noise_at(body.to_variant(), to_godot(at), radius);
    }
    let agents = Vec::from_iter(Runner::all().iter().filter_map(|runner| runner.agent()));
    for agent in agents.into_iter().filter_map(present::<Node>) {
        // The listeners of one NPC's keys may free the place, or the next NPC.
        if let Some(certainty) = witness(&agent, hider, at).certainty()
            && let Some(place) = present::<Node>(place_id)
        {
            write_for(&agent, &CERTAINTY_KEY.into(), certainty.to_variant());
            if agent.is_instance_valid() && place.is_instance_valid() {
                write_for(&agent, &PLACE_KEY.into(), place.to_variant());
            }
        }
    }
}

/// What the sensors of `agent` have of `hider` at this moment.
fn witness(agent: &Gd<Node>, hider: u64, noise: Vec3) -> Witness {
    let body = lookup::<Node>(hider);
    // A target may be a marker on the body.
    let is_hider = |id: u64| {
        let part = body.as_ref().zip(lookup::<Node>(id));
        id == hider || part.is_some_and(|(body, part)| body.is_ancestor_of(&part))
    };
    let mut witness = Witness::default();
    for part in descendants(agent) {
        match_class! { part,
            eyes @ SightSensor3D => {
                for contact in eyes.bind().sight().contacts() {
                    if contact.hidden_for == 0.0 && is_hider(contact.id) {
                        witness.awareness = Some(contact.awareness.max(witness.awareness.unwrap_or(0.0)));
                    }
                }
            },
            ears @ HearingSensor3D => {
                let heard = ears.bind().heard();
                let heard = heard.filter(|heard| heard.source == Some(hider) && heard.position == noise);
                witness.loudness = heard.map(|heard| heard.loudness).or(witness.loudness);
            },
            _ => {},
        }
    }
    witness
}
