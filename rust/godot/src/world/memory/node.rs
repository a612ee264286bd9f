//! `NpcMemory`.

use prowl_save::{DecodeError, Tag};
use prowl_world::senses::{AlertLevel, CERTAIN, Inquiry, Memory, Record, Sense, Stimulus, Temper};
use serde::{Deserialize, Serialize};

use super::touch::foes_touching;
use crate::engine::identity::Identity;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State, require};
use crate::tree::agents::publish;
use crate::world::factions::{self, Attitude};
use crate::world::parts::{Listing, is_dead};
use crate::world::references::{finding, numbering};

/// Seconds between two reviews of who is still a foe.
const INTERVAL: f32 = 0.2;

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
    #[init(val = "alert_level".into())]
    level_key: StringName,
    /// The key for whether there is a lead.
    #[export]
    #[init(val = "has_lead".into())]
    lead_key: StringName,
    /// The key for where the lead was noticed.
    #[export]
    #[init(val = "lead_position".into())]
    position_key: StringName,
    /// The key for the node that the lead is of. It is unset where that is not known.
    #[export]
    #[init(val = "lead_source".into())]
    source_key: StringName,
    /// The key for the sense that it was noticed by.
    #[export]
    #[init(val = "lead_sense".into())]
    sense_key: StringName,
    /// The key for a foe that is known for certain, while none is seen.
    #[export]
    #[init(val = "target".into())]
    target_key: StringName,

    pub(crate) memory: Memory,
    /// What the blackboard was last told, if it has been.
    shown: Option<Summary>,
    /// Seconds since the last review.
    waited: f32,
    listing: Listing,
    base: Base<Node>,
}

#[derive(Clone, PartialEq)]
struct Summary {
    level: AlertLevel,
    lead: Option<(Option<u64>, Sense, Vec3)>,
    target: Option<u64>,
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
});

#[godot_api]
impl INode for NpcMemory {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                let this = self.to_gd();
                self.listing.renew(&this);
                self.shown = None;
                self.base_mut().set_physics_process(true);
            }
            NodeNotification::EXIT_TREE => {
                let this = self.to_gd();
                self.listing.end(&this);
            }
            NodeNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl NpcMemory {
    /// There is news of something: it was not on the NPC's mind a moment ago, or was not certain.
    /// `source` may be null.
    #[signal]
    fn noticed(source: Option<Gd<Node>>, position: Vector3, certainty: f32, sense: GString);

    /// The NPC has become `calm`, `suspicious`, `alert` or `searching`.
    #[signal]
    fn alert_level_changed(level: GString);

    /// Has the NPC notice the node `source`, which may be null, by a `sense` that you name, such as
    /// `"smell"`. A `certainty` of 1 makes it alert, 0.75 starts a search, and 0.15 makes it suspicious.
    #[func(gd_self)]
    fn notice(this: Gd<Self>, source: Variant, position: Vector3, certainty: f32, sense: GString) {
        let stimulus = Call::in_scene(&this, "notice").and_then(|call| {
            Some(Stimulus {
                source: call
                    .optional_node::<Node>("source", &source)?
                    .as_ref()
                    .map(id_of),
                sense: Sense::named(&sense.to_string()),
                position: call.position("position", position)?,
                certainty: call.number("certainty", certainty, SHARE)?,
            })
        });
        Self::take_in(this, stimulus);
    }

    /// Forgets everything, and is calm.
    #[func(gd_self)]
    fn forget(this: Gd<Self>) {
        if Call::on(&this, "forget").is_some() {
            Self::change(this, |memory, _| *memory = Memory::default());
        }
    }

    /// One of `calm`, `suspicious`, `alert` and `searching`.
    #[func]
    fn get_alert_level(&self) -> GString {
        self.memory.level().name().into()
    }

    /// Every record, as a dictionary of `source` (a node or null), `position`, `age` (seconds),
    /// `certainty` (as it has faded), `sense`, `foe`, `told` (true if another noticed it) and `lead`.
    #[func]
    fn get_records(&self) -> Array<VarDictionary> {
        let describe = |record: &Record| {
            vdict! {
                "source" => &source_variant(record.stimulus.source),
                "position" => to_godot(record.stimulus.position),
                "age" => record.age,
                "certainty" => record.certainty(&self.temper()),
                "sense" => record.stimulus.sense.name(),
                "foe" => record.is_foe,
                "told" => record.is_told,
                "lead" => record.inquiry == Inquiry::Lead,
            }
        };
        self.records().iter().map(describe).collect()
    }

    /// The records and the alert level, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let mut saved = SavedMemory {
            memory: self.memory.clone(),
            sources: Vec::new(),
            waited: self.waited,
        };
        saved.memory.rename(numbering(&node, &mut saved.sources));
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |mut saved: SavedMemory| {
            saved.memory.rename(finding(&node, &saved.sources));
            this.bind_mut().waited = saved.waited.max(0.0);
            Self::change(this, |memory, _| *memory = saved.memory);
            Error::OK
        })
    }
}

impl NpcMemory {
    pub(crate) fn records(&self) -> &[Record] {
        self.memory.records()
    }

    pub(crate) fn temper(&self) -> Temper {
        Temper {
            span: self.span,
            suspicion_time: self.suspicion_time,
            alert_time: self.alert_time,
            search_time: self.search_time,
        }
    }

    /// The NPC, if it is alive.
    fn npc(&self) -> Option<Gd<Node>> {
        lookup::<Node>(self.listing.npc()?).filter(|npc| !is_dead(npc))
    }

    /// Takes in what the NPC has sensed itself.
    pub(crate) fn take_in(this: Gd<Self>, stimuli: impl IntoIterator<Item = Stimulus>) {
        let Some(npc) = this.bind().npc() else {
            return;
        };
        let mut news = Vec::new();
        Self::change(this.clone(), |memory, temper| {
            for stimulus in stimuli {
                if memory.notice(temper, stimulus.clone(), is_foe(&npc, stimulus.source)) {
                    news.push(stimulus);
                }
            }
        });
        Self::announce(&this, &news);
    }

    /// Takes in what others know. Gives what of it was news.
    pub(crate) fn learn(this: Gd<Self>, told: &[Record]) -> Vec<Stimulus> {
        let mut news = Vec::new();
        let Some(npc) = this.bind().npc() else {
            return news;
        };
        Self::change(this.clone(), |memory, temper| {
            for record in told.iter().filter(|record| !is_over(&npc, record)) {
                if memory.learn(temper, record, is_foe(&npc, record.stimulus.source)) {
                    news.push(record.stimulus.clone());
                }
            }
        });
        Self::announce(&this, &news);
        news
    }

    fn announce(this: &Gd<Self>, news: &[Stimulus]) {
        for one in news {
            let (source, position) = (source_variant(one.source), to_godot(one.position));
            emit(
                this,
                "noticed",
                vslice![source, position, one.certainty, one.sense.name()],
            );
        }
    }

    /// Makes a change, and tells the blackboard and any listeners what came of it.
    pub(crate) fn change(mut this: Gd<Self>, change: impl FnOnce(&mut Memory, &Temper)) {
        let mut node = this.bind_mut();
        let (temper, before, was_at_rest) =
            (node.temper(), node.memory.level(), node.memory.is_at_rest());
        change(&mut node.memory, &temper);
        let (level, has_woken) = (
            node.memory.level(),
            was_at_rest && !node.memory.is_at_rest(),
        );
        let entries = node.changed_entries();
        drop(node);
        if has_woken {
            set_stepping(&this, true);
        }
        if !entries.is_empty() {
            publish(&this.clone().upcast(), entries);
        }
        if level != before {
            emit(&this, "alert_level_changed", vslice![level.name()]);
        }
    }

    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        let reviewed = {
            let handle = this.clone();
            let mut node = this.bind_mut();
            node.waited += delta;
            let is_due = node.waited >= INTERVAL;
            if is_due {
                node.waited = 0.0;
            }
            is_due.then(|| node.listing.renew(&handle)).flatten()
        };
        Self::change(this.clone(), |memory, temper| {
            memory.advance(temper, delta);
            match &reviewed {
                Some(npc) if is_dead(npc) => *memory = Memory::default(),
                Some(npc) => memory.drop_records(temper, |record| is_over(npc, record)),
                None => {}
            }
        });
        match reviewed.filter(|npc| is_present(npc) && is_present(&this)) {
            Some(npc) if !factions::has_eyes(id_of(&npc)) => Self::feel(this, npc),
            Some(_) if this.bind().memory.is_at_rest() => set_stepping(&this, false),
            _ => {}
        }
    }

    fn feel(this: Gd<Self>, npc: Gd<Node>) {
        let foes = npc.try_cast().ok().and_then(|npc| foes_touching(&npc));
        let touches = foes.into_iter().flatten().map(|foe| Stimulus {
            source: Some(id_of(&foe)),
            sense: Sense::Touch,
            position: origin_of(&foe),
            certainty: CERTAIN,
        });
        Self::take_in(this, touches);
    }

    /// The flag and the level come late, so that whoever they wake finds the other keys ready.
    fn changed_entries(&mut self) -> Vec<(StringName, Variant)> {
        let lead = self.memory.lead().map(|lead| &lead.stimulus);
        let now = Summary {
            level: self.memory.level(),
            lead: lead.map(|lead| (lead.source, lead.sense.clone(), lead.position)),
            target: self.memory.unseen_foe(),
        };
        let mut entries = Vec::new();
        if self.shown.as_ref() == Some(&now) {
            return entries;
        }
        let before = self.shown.replace(now.clone());
        if now.target.is_some() && before.is_none_or(|before| before.target != now.target) {
            entries.push((self.target_key.clone(), source_variant(now.target)));
        }
        if let Some((source, sense, position)) = &now.lead {
            entries.extend([
                (self.position_key.clone(), to_godot(*position).to_variant()),
                (self.source_key.clone(), source_variant(*source)),
                (self.sense_key.clone(), sense.name().to_variant()),
            ]);
        }
        entries.extend([
            (self.lead_key.clone(), now.lead.is_some().to_variant()),
            (self.level_key.clone(), now.level.name().to_variant()),
        ]);
        entries
    }
}

fn is_foe(npc: &Gd<Node>, source: Option<u64>) -> bool {
    (source.and_then(present)).is_some_and(|source| factions::hunts(id_of(npc), &source))
}

/// Whether a record is of a foe that has died, gone or made peace, or of a friend's noise.
fn is_over(npc: &Gd<Node>, record: &Record) -> bool {
    let source = record.stimulus.source;
    let is_friend = |source| factions::attitude(id_of(npc), &source) == Some(Attitude::Friend);
    match record.is_foe {
        true => !is_foe(npc, source),
        false => {
            record.stimulus.sense == Sense::Hearing
                && source.and_then(present).is_some_and(is_friend)
        }
    }
}

fn source_variant(id: Option<u64>) -> Variant {
    id.and_then(lookup::<Node>).to_variant()
}
