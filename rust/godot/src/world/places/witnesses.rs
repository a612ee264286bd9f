//! Telling those who saw or heard someone go into a hiding place, or heard an alarm.

use prowl_world::places::Witness;

use crate::engine::prelude::*;
use crate::tree::agents::write_for;
use crate::tree::behaviour_tree::Runner;
use crate::world::factions::{Attitude, attitude};
use crate::world::memory::pass_on;
use crate::world::senses::{ears_of, eyes_of, make_noise};

const PLACE_KEY: &str = "hiding_place";
const CERTAINTY_KEY: &str = "hiding_certainty";

/// A noise that has just been made.
#[derive(Clone, Copy)]
pub(super) struct Sound {
    source: u64,
    at: Vec3,
}

impl Sound {
    /// It carries `radius` metres. With 0 nobody hears it.
    pub fn make(source: &Spatial, at: Vec3, radius: f32) -> Self {
        let sound = Self {
            source: source.id(),
            at,
        };
        if radius > 0.0 {
            make_noise(source, at, radius);
        }
        sound
    }

    fn loudness_for(self, npc: u64) -> Option<f32> {
        let heard = ears_of(npc).into_iter().filter_map(|ears| ears.heard());
        let this =
            heard.filter(|heard| heard.source == Some(self.source) && heard.position == self.at);
        this.map(|heard| heard.loudness).reduce(f32::max)
    }
}

/// Each NPC that is still there when its turn comes, as the listeners of one may free the next.
fn npcs() -> impl Iterator<Item = Gd<Node>> {
    let agents = Vec::from_iter(Runner::all().iter().filter_map(|runner| runner.agent()));
    agents.into_iter().filter_map(present)
}

/// Writes the keys of each NPC that has noticed the source of `sound` go into `place`, and is no friend of it.
pub(super) fn tell_of_hider(place: u64, sound: Sound) {
    for npc in npcs() {
        let Some((hider, place)) = present::<Node>(sound.source).zip(present::<Node>(place)) else {
            return;
        };
        let witness = Witness {
            awareness: awareness_of(&hider, id_of(&npc)),
            loudness: sound.loudness_for(id_of(&npc)),
        };
        let cares =
            || attitude(id_of(&npc), &hider).is_none_or(|attitude| attitude == Attitude::Foe);
        if let Some(certainty) = witness.certainty().filter(|_| cares()) {
            write_for(&npc, &CERTAINTY_KEY.into(), certainty.to_variant());
            if npc.is_instance_valid() && place.is_instance_valid() {
                write_for(&npc, &PLACE_KEY.into(), place.to_variant());
            }
        }
    }
}

/// Has each NPC that heard `sound` learn what `user` knows, unless it is of another side.
pub(super) fn raise_alarm(user: u64, sound: Sound) {
    for npc in npcs().filter(|npc| id_of(npc) != user && sound.loudness_for(id_of(npc)).is_some()) {
        if let Some(user) = present::<Node>(user)
            && attitude(id_of(&npc), &user).is_none_or(|attitude| attitude == Attitude::Friend)
        {
            pass_on(&user, &npc);
        }
    }
}

/// How aware `npc` is of `body`, if that was in view at its last look.
fn awareness_of(body: &Gd<Node>, npc: u64) -> Option<f32> {
    // A target may be a marker on the body.
    let is_it =
        |id| lookup::<Node>(id).is_some_and(|seen| seen == *body || body.is_ancestor_of(&seen));
    let contacts = eyes_of(npc)
        .into_iter()
        .flat_map(|eyes| eyes.sight().contacts().to_vec());
    let in_view = contacts.filter(|contact| contact.hidden_for == 0.0 && is_it(contact.id));
    in_view.map(|contact| contact.awareness).reduce(f32::max)
}
