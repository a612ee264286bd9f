//! `NpcMemory`.

use std::rc::Rc;

use prowl_save::{DecodeError, Tag};
use prowl_world::senses::{Inquiry, Memory, Record, Sense, Stimulus, Temper};
use serde::{Deserialize, Serialize};

use super::mind::{Keys, Mind};
use crate::engine::identity::Identity;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, require};
use crate::world::references::{finding, numbering};
use crate::world::station::{self, key_named};

/// What an NPC has noticed, and how roused it is. Put it under the NPC, beside its sensors.
///
/// It keeps one record for each thing that the NPC has seen, heard, felt, been hurt by or been told
/// of: what, where, when, how surely and by which sense. Add a sense of your own with [method notice].
///
/// The surest record that has yet to be looked into is the lead. A tree reads it from the blackboard,
/// and ends it with `DismissLead`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct NpcMemory {
    /// The time over which a record fades and is forgotten.
    #[export(range = (1.0, 600.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Temper::default().span)]
    span: f32,

    /// The time for which a glimpse or a noise leaves a calm NPC `suspicious`.
    #[export_group(name = "Alert Levels")]
    #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Temper::default().suspicion_time)]
    suspicion_time: f32,
    /// The time for which it stays `alert`, after the last certain news of a foe.
    #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Temper::default().alert_time)]
    alert_time: f32,
    /// The time for which it is then `searching`. Any news starts this again.
    #[export(range = (0.0, 300.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Temper::default().search_time)]
    search_time: f32,

    /// The key for the alert level. A key that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[var(set)]
    #[init(val = "alert_level".into())]
    level_key: StringName,
    /// The key for whether there is a lead.
    #[export]
    #[var(set)]
    #[init(val = "has_lead".into())]
    lead_key: StringName,
    /// The key for where the lead was noticed.
    #[export]
    #[var(set)]
    #[init(val = "lead_position".into())]
    position_key: StringName,
    /// The key for the node that the lead is of. It is unset where that is not known.
    #[export]
    #[var(set)]
    #[init(val = "lead_source".into())]
    source_key: StringName,
    /// The key for the sense that it was noticed by.
    #[export]
    #[var(set)]
    #[init(val = "lead_sense".into())]
    sense_key: StringName,
    /// The key for a foe that is known for certain, while none is seen.
    #[export]
    #[var(set)]
    #[init(val = "target".into())]
    target_key: StringName,

    mind: Rc<Mind>,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedMemory {
    /// Its ids are indices in `sources`.
    memory: Memory,
    sources: Vec<Identity>,
    waited: f32,
}

impl State for SavedMemory {
    const TAG: &'static Tag = b"PMEM";

    fn check(&self) -> Result<(), DecodeError> {
        require(self.memory.is_sound())
    }
}

number_setters!(NpcMemory {
    span: f32,
    suspicion_time: f32,
    alert_time: f32,
    search_time: f32,
} then Self::pass_on);

plain_setters!(NpcMemory {
    level_key: StringName,
    lead_key: StringName,
    position_key: StringName,
    source_key: StringName,
    sense_key: StringName,
    target_key: StringName,
} then Self::pass_on);

#[godot_api]
impl INode for NpcMemory {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::ENTER_TREE {
            self.pass_on();
            self.mind().shown.take();
        }
        station::follow(&self.mind, what.into(), || self.to_gd().upcast());
    }
}

#[godot_api]
impl NpcMemory {
    /// There is news of something: it was not on the NPC's mind a moment ago, or was not certain.
    /// `source` may be null. `position` is a [Vector3], or under a 2D body a [Vector2].
    #[signal]
    fn noticed(source: Option<Gd<Node>>, position: Variant, certainty: f32, sense: GString);

    /// The NPC has become `calm`, `suspicious`, `alert` or `searching`.
    #[signal]
    fn alert_level_changed(level: GString);

    /// Has the NPC notice the node `source`, which may be null, by a `sense` that you name, such as
    /// `"smell"`. A `certainty` of 1 makes it alert, 0.75 starts a search, and 0.15 makes it suspicious.
    /// `position` is a [Vector3], or under a 2D body a [Vector2].
    #[func(gd_self)]
    fn notice(this: Gd<Self>, source: Variant, position: Variant, certainty: f32, sense: GString) {
        let mind = this.bind().mind();
        let stimulus = Call::in_scene(&this, "notice").and_then(|call| {
            Some(Stimulus {
                source: call
                    .optional_node::<Node>("source", &source)?
                    .as_ref()
                    .map(id_of),
                sense: Sense::named(&sense.to_string()),
                position: call.point("position", &position, mind.dimension())?,
                certainty: call.number("certainty", certainty, SHARE)?,
            })
        });
        if let Some(stimulus) = stimulus {
            mind.take_in([stimulus]);
        }
    }

    /// Forgets everything, and is calm.
    #[func(gd_self)]
    fn forget(this: Gd<Self>) {
        if Call::on(&this, "forget").is_some() {
            let mind = this.bind().mind();
            mind.change(|memory, _| *memory = Memory::default());
        }
    }

    /// One of `calm`, `suspicious`, `alert` and `searching`.
    #[func]
    fn get_alert_level(&self) -> GString {
        self.mind.memory.borrow().level().name().into()
    }

    /// Every record, as a dictionary of `source` (a node or null), `position`, `age` (seconds),
    /// `certainty` (as it has faded), `sense`, `foe`, `told` (true if another noticed it) and `lead`.
    #[func]
    fn get_records(&self) -> Array<VarDictionary> {
        let describe = |record: &Record| {
            vdict! {
                "source" => &record.stimulus.source.and_then(lookup::<Node>).to_variant(),
                "position" => &self.mind.dimension().variant(record.stimulus.position),
                "age" => record.age,
                "certainty" => record.certainty(&self.mind.temper()),
                "sense" => record.stimulus.sense.name(),
                "foe" => record.is_foe,
                "told" => record.is_told,
                "lead" => record.inquiry == Inquiry::Lead,
            }
        };
        self.mind
            .memory
            .borrow()
            .records()
            .iter()
            .map(describe)
            .collect()
    }

    /// The records and the alert level, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let mut saved = SavedMemory {
            memory: self.mind.memory.borrow().clone(),
            sources: Vec::new(),
            waited: self.mind.waited.get(),
        };
        saved.memory.rename(numbering(&node, &mut saved.sources));
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |mut saved: SavedMemory| {
            saved.memory.rename(finding(&node, &saved.sources));
            let mind = this.bind().mind();
            mind.waited.set(saved.waited.max(0.0));
            mind.change(|memory, _| *memory = saved.memory);
            Error::OK
        })
    }
}

impl NpcMemory {
    fn mind(&self) -> Rc<Mind> {
        self.mind.node.set(id_of(&self.to_gd()));
        self.mind.clone()
    }

    /// Gives its properties to its mind.
    fn pass_on(&mut self) {
        self.mind.temper.set(Temper {
            span: self.span,
            suspicion_time: self.suspicion_time,
            alert_time: self.alert_time,
            search_time: self.search_time,
        });
        self.mind.keys.replace(Rc::new(Keys {
            level: key_named(&self.level_key),
            lead: key_named(&self.lead_key),
            position: key_named(&self.position_key),
            source: key_named(&self.source_key),
            sense: key_named(&self.sense_key),
            target: key_named(&self.target_key),
        }));
    }
}
