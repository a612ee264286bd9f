//! A sight sensor's saved state.

use std::rc::Rc;

use prowl_save::Tag;
use prowl_world::senses::Sight;
use serde::{Deserialize, Serialize};

use super::Eyes;
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::world::references::{finding, numbering};
use crate::world::roster;

#[derive(Serialize, Deserialize)]
struct SavedSight {
    /// Its ids are indices in `targets`.
    sight: Sight,
    targets: Vec<Identity>,
    waited: f32,
    #[serde(default)]
    attention: Option<u64>,
    #[serde(default)]
    looks: u32,
}

impl State for SavedSight {
    const TAG: &'static Tag = b"PSIG";
}

impl Eyes {
    pub(super) fn save(&self, sensor: &Gd<Node>) -> PackedByteArray {
        let mut saved = SavedSight {
            sight: self.sight().clone(),
            targets: Vec::new(),
            waited: self.waited.get(),
            attention: None,
            looks: self.looks.get(),
        };
        saved.sight.rename(numbering(sensor, &mut saved.targets));
        saved.attention = (self.attention.get()).and_then(numbering(sensor, &mut saved.targets));
        saved.to_bytes()
    }

    pub(super) fn load(self: &Rc<Self>, sensor: &Gd<Node>, bytes: &PackedByteArray) -> Error {
        saving::load(sensor, bytes, |mut saved: SavedSight| {
            let find = |index| identity::find(sensor, saved.targets.get(index as usize)?);
            saved.sight.rename(find);
            self.sight.replace(saved.sight);
            self.waited.set(saved.waited);
            (self.attention).set(saved.attention.and_then(finding(sensor, &saved.targets)));
            self.looks.set(saved.looks);
            roster::forget(sensor);
            self.publish();
            Error::OK
        })
    }
}
