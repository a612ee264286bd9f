//! Hearing: the sensor classes, and the ears that each of them holds.

mod class;
mod noises;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(crate) use class::{HearingSensor2D, HearingSensor3D};
pub(crate) use noises::{make_noise, subscribe_to_noises, trace};
use prowl_save::Tag;
use prowl_tree::blackboard::Key;
use prowl_world::senses::{Heard, Hearing, Noise, Stimulus};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::bodies::own_body_of;
use super::noise_filter::filtered;
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::rota::{self, Shift, Stepped};
use crate::engine::saving::{self, State};
use crate::world::factions::{Attitude, attitude};
use crate::world::memory;
use crate::world::rooms::graph_of;
use crate::world::station::{self, Mount, Part, Station, node_value};

/// How sure a neutral's noise makes an NPC of a foe: too little to rouse it.
const NEUTRAL_CERTAINTY: f32 = 0.1;

/// What a hearing sensor of either dimension knows and does. It is stepped only while it remembers a noise.
#[derive(Default)]
pub(crate) struct Ears {
    shift: Shift,
    station: Station,
    settings: RefCell<Rc<Settings>>,
    heard: Cell<Option<Heard>>,
}

/// The sensor's properties, while it is in the scene tree.
#[derive(Default)]
struct Settings {
    hearing: Hearing,
    ignored_group: StringName,
    heard_key: Option<Key>,
    position_key: Option<Key>,
    loudness_key: Option<Key>,
    source_key: Option<Key>,
    doorway_key: Option<Key>,
}

#[derive(Serialize, Deserialize)]
struct SavedHearing {
    noise: Option<SavedNoise>,
}

impl State for SavedHearing {
    const TAG: &'static Tag = b"PEAR";
}

#[derive(Serialize, Deserialize)]
struct SavedNoise {
    heard: Heard,
    source: Option<Identity>,
    doorway: Option<Identity>,
}

impl Part for Ears {
    fn station(&self) -> &Station {
        &self.station
    }
}

impl Stepped for Ears {
    fn shift(&self) -> &Shift {
        &self.shift
    }

    fn step(self: Rc<Self>, delta: f32) {
        let aged = self.heard().map(|heard| Heard {
            age: heard.age + delta,
            ..heard
        });
        match aged.filter(|heard| self.hearing().remembers(heard.age, delta)) {
            Some(heard) => self.heard.set(Some(heard)),
            None => self.remember(None),
        }
    }
}

pub(crate) fn is_hearing_sensor(node: &Gd<Node>) -> bool {
    is::<HearingSensor3D>(node) || is::<HearingSensor2D>(node)
}

/// The sensors of the NPC with this id that write the keys of its first, which are its ears.
pub(crate) fn ears_of(npc: u64) -> SmallVec<[Rc<Ears>; 2]> {
    let first = station::working_for::<Ears>(npc).into_iter().next();
    first.map(|first| first.fellows()).unwrap_or_default()
}

impl Ears {
    /// The first of the NPC `root` or, failing that, the nearest under it.
    pub(crate) fn under(root: &Gd<Node>) -> Option<Rc<Self>> {
        station::part_under(root)
    }

    pub(crate) fn heard(&self) -> Option<Heard> {
        self.heard.get()
    }

    /// The remembered noise, the first time that it is asked for.
    pub(crate) fn take_unconsidered(&self) -> Option<Heard> {
        let heard = self.heard().filter(|heard| !heard.is_considered)?;
        self.heard.set(Some(Heard {
            is_considered: true,
            ..heard
        }));
        self.heard()
    }

    /// The loudest noise that it or its fellows remember.
    pub(crate) fn loudest(self: &Rc<Self>) -> Option<Heard> {
        let faded = |ears: Rc<Self>| ears.heard().map(|it| (it, ears.hearing().faded(&it)));
        let remembered = self.fellows().into_iter().filter_map(faded);
        Some(remembered.max_by(|a, b| a.1.total_cmp(&b.1))?.0)
    }

    fn hearing(&self) -> Hearing {
        self.settings.borrow().hearing
    }

    /// This sensor, and the NPC's others that are at work and write the same keys.
    fn fellows(self: &Rc<Self>) -> SmallVec<[Rc<Self>; 2]> {
        let npc = self.station.mount().map_or(0, |mount| mount.npc_id());
        let (mut sensors, settings) = (station::working_for::<Self>(npc), self.settings.borrow());
        sensors.retain(|other| {
            !Rc::ptr_eq(other, self)
                && other.shift.is_on()
                && other.settings.borrow().heard_key == settings.heard_key
        });
        sensors.push(self.clone());
        sensors
    }

    fn remember(self: &Rc<Self>, heard: Option<Heard>) {
        self.heard.set(heard);
        match heard {
            Some(_) => rota::wake(self),
            None => self.shift.rest(),
        }
        let (keys, heard) = (self.settings.borrow().clone(), self.loudest());
        if let Some(mount) = self.station.mount()
            && let Some(sensor) = &mount.spatial
        {
            let details = heard.map(|heard| {
                [
                    (&keys.position_key, sensor.dimension().value(heard.position)),
                    (&keys.loudness_key, heard.loudness.into()),
                    (&keys.source_key, node_value(heard.source)),
                    (&keys.doorway_key, node_value(heard.doorway)),
                ]
            });
            let flag = (&keys.heard_key, heard.is_some().into());
            mount.publish(details.into_iter().flatten().chain([flag]));
        }
    }

    fn listen(self: &Rc<Self>, source: &Spatial, position: Vec3, radius: f32) -> Option<()> {
        let mount = station::renewed(self).filter(|_| self.shift.is_on())?;
        let attitude = attitude(mount.npc_id(), &source.node());
        let is_ignored = match attitude {
            Some(attitude) => attitude == Attitude::Friend,
            None => (source.node()).is_in_group(&self.settings.borrow().ignored_group),
        };
        let heard = (!is_ignored).then(|| self.perceive(&mount, source, position, radius))??;
        let mut heard = filtered(&mount, source, heard)?;
        // The filter has seen to one that it marks so.
        let is_news = !heard.is_considered;
        let mut stimulus = Stimulus::noise(heard.source, position, heard.loudness);
        if attitude == Some(Attitude::Neutral) {
            (heard.is_considered, stimulus.certainty) = (true, NEUTRAL_CERTAINTY);
        }
        if !(self.heard()).is_some_and(|old| self.hearing().drowns(&old, &heard)) {
            self.remember(Some(heard));
        }
        if is_news {
            memory::notice(&mount.npc, stimulus);
        }
        let position = source.dimension().variant(position);
        let (source, doorway) = (node_variant(heard.source), node_variant(heard.doorway));
        let arguments = vslice![position, heard.loudness, source, doorway];
        emit(&mount.node, "noise_heard", arguments);
        Some(())
    }

    fn perceive(
        &self,
        mount: &Mount,
        source: &Spatial,
        position: Vec3,
        radius: f32,
    ) -> Option<Heard> {
        let noise = Noise {
            source: Some(source.id()),
            position,
            radius,
        };
        let (graph, ear) = (graph_of(&mount.node), mount.spatial.as_ref()?.origin());
        let heard = self.hearing().hear(graph.as_deref(), &noise, ear)?;
        let own = own_body_of(mount);
        (id_of(&own) != source.id() && !own.is_ancestor_of(&source.node())).then_some(heard)
    }

    fn save(&self, sensor: &Gd<Node>) -> PackedByteArray {
        let refer = |id: Option<u64>| identity::refer(sensor, id?);
        let noise = self.heard().map(|heard| SavedNoise {
            heard,
            source: refer(heard.source),
            doorway: refer(heard.doorway),
        });
        SavedHearing { noise }.to_bytes()
    }

    fn load(self: &Rc<Self>, sensor: &Gd<Node>, bytes: &PackedByteArray) -> Error {
        saving::load(sensor, bytes, |saved: SavedHearing| {
            let find = |saved: Option<Identity>| identity::find(sensor, &saved?);
            self.remember(saved.noise.map(|noise| Heard {
                source: find(noise.source),
                doorway: find(noise.doorway),
                ..noise.heard
            }));
            Error::OK
        })
    }
}

fn node_variant(id: Option<u64>) -> Variant {
    id.and_then(present::<Node>).to_variant()
}
