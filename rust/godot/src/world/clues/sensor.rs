//! `ClueSensor`.

use std::cell::RefCell;
use std::rc::Rc;

use prowl_save::{DecodeError, Tag};
use prowl_tree::blackboard::Value;
use prowl_world::senses::{Clue, Curiosity, Habituation, Heard, Reaction, Sense, Stimulus};
use serde::{Deserialize, Serialize};

use super::clue::{ClueNode, Clues, clues_near};
use super::noise_maker::trick_of;
use super::spotting::{floor_below, spot_beams, spot_clues};
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::rota::Metronome;
use crate::engine::saving::{self, State, require};
use crate::tree::agents::{agent_of, publish};
use crate::tree::behaviour_tree::runners_driving;
use crate::tree::value::to_key;
use crate::world::factions::hunts;
use crate::world::hunt::HuntBeliefs;
use crate::world::memory;
use crate::world::parts::is_dead;
use crate::world::senses::{
    eyes_of, filter_noises, is_hearing_sensor, is_sight_sensor, meters_near,
};

/// Seconds between looks.
const INTERVAL: f32 = 0.25;
/// Metres from a clue within which an NPC that has done with it has examined it.
const EXAMINING_RANGE: f32 = 4.0;
/// How sure a thrown thing makes an NPC, the first time.
const NOISE_CERTAINTY: f32 = 0.6;

/// Lets an NPC notice clues, and tire of tricks. Put it directly under the NPC.
///
/// With the NPC's eyes it notices each [NpcClue2D] or [NpcClue3D], and the beam of a torch whose holder
/// has a light meter. With its ears it notices a rigid body's [NoiseMaker2D] or [NoiseMaker3D]. A clue goes into the
/// NPC's memory and beliefs, and the most telling one onto its blackboard, until the tree sets
/// `has_clue` to false. While the NPC sees a target it cares for none.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct ClueSensor {
    /// The share of its interest that a trick loses with each use. Below 0.2 it is ignored, so by
    /// default it works three times. With 0 it always works.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = Habituation::default().loss)]
    habituation: f32,
    /// The time in which one use is forgotten.
    #[export(range = (1.0, 1200.0, 1.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Habituation::default().recovery_time)]
    recovery_time: f32,

    /// The key for whether a clue waits. The tree sets it to false when it has done with the clue.
    /// A key that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "has_clue".into())]
    clue_key: StringName,
    /// The key for the floor where it is.
    #[export]
    #[init(val = "clue_position".into())]
    position_key: StringName,
    /// The key for its kind: "body", "door", "light", "thing", "noise", "beam" or one of your own.
    #[export]
    #[init(val = "clue_kind".into())]
    kind_key: StringName,
    /// The key for its [NpcClue2D] or [NpcClue3D], the thing that was thrown, or the holder of the torch.
    #[export]
    #[init(val = "clue_source".into())]
    source_key: StringName,
    /// The key for how well it works: 1 the first time, and at least 0.2.
    #[export]
    #[init(val = "clue_interest".into())]
    interest_key: StringName,
    /// The key for a number that changes when another clue takes its place.
    #[export]
    #[init(val = "clue_number".into())]
    number_key: StringName,

    curiosity: Curiosity,
    /// The number of the clue that is on the blackboard.
    shown: Option<u32>,
    metronome: Metronome,
    clues: Rc<RefCell<Clues>>,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedCuriosity {
    /// Its ids are indices in `sources`.
    curiosity: Curiosity,
    sources: Vec<Identity>,
    shown: Option<u32>,
    waited: f32,
}

impl State for SavedCuriosity {
    const TAG: &'static Tag = b"PCUR";

    fn check(&self) -> Result<(), DecodeError> {
        require(self.curiosity.is_sound() && AMOUNT.contains(&self.waited.into()))
    }
}

number_setters!(ClueSensor {
    habituation: f32 in 0.0..=1.0,
    recovery_time: f32,
});

#[godot_api]
impl INode for ClueSensor {
    fn on_notification(&mut self, what: NodeNotification) {
        if is_editor_hint() {
            return;
        }
        self.metronome.follow(self, what, INTERVAL, Self::look);
        if what == NodeNotification::ENTER_TREE {
            // Only its NPC tells whether its world is 2D or 3D.
            let node = self.to_gd().upcast();
            self.clues = clues_near(&agent_of(&node).unwrap_or(node));
            self.clues.borrow_mut().has_had_a_sensor = true;
            filter_noises(Self::hear);
            // Siblings look on different frames.
            let place = self.base().get_parent().map_or(0, |npc| npc.get_index());
            self.metronome
                .set_waited(INTERVAL * (place % 15) as f32 / 15.0);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let is_sense = |node: Gd<Node>| is_sight_sensor(&node) || is_hearing_sensor(&node);
        let has_senses =
            (self.base().get_parent()).is_some_and(|npc| descendants(&npc).any(is_sense));
        let advice = "Put it directly under an NPC that has a sight sensor or a hearing sensor.";
        (!has_senses).then(|| advice.into()).into_iter().collect()
    }
}

#[godot_api]
impl ClueSensor {
    /// A clue has been noticed. `interest` is 1 the first time, and less for a trick that he has met
    /// before. One that he ignores is not told of. `position` is a [Vector2] in 2D, and a [Vector3] in 3D.
    #[signal]
    fn clue_noticed(kind: StringName, position: Variant, interest: f32);

    /// How well the next trick of this kind would work, from 1 down to 0.
    #[func]
    fn get_interest(&self, kind: StringName) -> f32 {
        self.curiosity.interest_in(&kind.to_string(), &self.habit())
    }

    /// What it has noticed and is tired of, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let (mut curiosity, mut sources) = (self.curiosity.clone(), Vec::new());
        curiosity.rename(|id| {
            sources.push(identity::refer(&node, id)?);
            Some(sources.len() as u64 - 1)
        });
        let (shown, waited) = (self.shown, self.metronome.waited());
        SavedCuriosity {
            curiosity,
            sources,
            shown,
            waited,
        }
        .to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |mut saved: SavedCuriosity| {
            // A bottle need not come back for the noise that it made to count.
            let find = |index| identity::search(&node, saved.sources.get(index as usize)?);
            saved.curiosity.rename(find);
            let mut sensor = this.bind_mut();
            sensor.curiosity = saved.curiosity;
            sensor.metronome.set_waited(saved.waited);
            sensor.shown = sensor.shown.or(saved.shown);
            drop(sensor);
            Self::show(&mut this);
            Error::OK
        })
    }
}

impl ClueSensor {
    pub(crate) fn curiosity(&self) -> &Curiosity {
        &self.curiosity
    }

    fn habit(&self) -> Habituation {
        Habituation {
            loss: self.habituation,
            recovery_time: self.recovery_time,
        }
    }

    fn npc(this: &Gd<Self>) -> Option<Spatial> {
        Spatial::of(&agent_of(
            &is_present(this).then(|| this.clone().upcast())?,
        )?)
    }

    fn look(mut this: Gd<Self>, seconds: f32) {
        let mut sensor = this.bind_mut();
        let habit = sensor.habit();
        sensor.curiosity.advance(seconds, &habit);
        sensor.curiosity.rename(|id| is_alive(id).then_some(id));
        let mut unnoticed = sensor.clues.borrow().active.clone();
        unnoticed.retain(|&id| {
            let occasion = ClueNode::present(id).map(|clue| clue.bind().occasion());
            occasion.is_some_and(|occasion| !sensor.curiosity.has_noticed(id, occasion))
        });
        let is_idle = unnoticed.is_empty() && sensor.shown.is_none();
        drop(sensor);
        let Some(npc) = Self::npc(&this) else {
            return;
        };
        let meters = meters_near(&npc);
        if is_idle && meters.is_empty() {
            return;
        }
        Self::close_if_done(&mut this);
        let Some(npc) = Self::npc(&this) else {
            return;
        };
        let eyes = eyes_of(npc.id());
        let is_busy = eyes.iter().any(|eye| eye.sight().focus().is_some());
        if is_busy || is_dead(&npc.node()) {
            this.bind_mut().curiosity.close_all();
            return Self::show(&mut this);
        }
        let found = spot_clues(&npc, &eyes, &unnoticed).into_iter();
        let found = found.map(|(clue, occasion)| (clue, Some(occasion)));
        let beams = spot_beams(&npc, &eyes, &meters)
            .into_iter()
            .map(|beam| (beam, None));
        for (clue, occasion) in found.chain(beams) {
            Self::notice(&mut this, clue, occasion);
        }
        Self::show(&mut this);
    }

    /// What is left of a noise for `npc`, once it has thought whether that is a trick.
    fn hear(npc: &Gd<Node>, source: &Spatial, heard: Heard) -> Option<Heard> {
        // A target that is itself a rigid body is no trick.
        let trick = trick_of(&source.node()).filter(|_| !hunts(id_of(npc), &source.node()));
        let trick = trick.and_then(|kind| Some((kind, component::<Self>(npc, Among::Children)?)));
        let Some((kind, mut this)) = trick else {
            return Some(heard);
        };
        Self::close_if_done(&mut this);
        let clue = Clue {
            source: heard.source,
            kind,
            position: heard.position,
            certainty: NOISE_CERTAINTY,
            wears_out: true,
        };
        let interest = Self::notice(&mut this, clue, None)?;
        Self::show(&mut this);
        (interest > 0.0).then_some(Heard {
            loudness: heard.loudness * interest,
            // The memory and the beliefs have had it as a clue.
            is_considered: true,
            ..heard
        })
    }

    /// Gives the interest in `clue`, which lasts if it has an `occasion`.
    fn notice(this: &mut Gd<Self>, mut clue: Clue, occasion: Option<u32>) -> Option<f32> {
        let npc = Self::npc(this)?;
        clue.position = floor_below(&npc, clue.position);
        let mut sensor = this.bind_mut();
        let habit = sensor.habit();
        let Reaction { interest, is_new } = match occasion {
            Some(occasion) => sensor.curiosity.find(clue.clone(), occasion, &habit),
            None => sensor.curiosity.witness(clue.clone(), &habit),
        };
        drop(sensor);
        if !is_new || interest <= 0.0 {
            return Some(interest);
        }
        let (position, npc) = (npc.dimension().variant(clue.position), npc.node());
        let by = npc.to_variant();
        let stimulus = Stimulus {
            source: clue.source,
            sense: Sense::Other("clue".to_owned()),
            position: clue.position,
            certainty: clue.certainty * interest,
        };
        // A memory passes it on to the beliefs, and to the squad.
        if !memory::notice(&npc, stimulus)
            && let Some(mut beliefs) = component::<HuntBeliefs>(&npc, Among::Subtree)
        {
            beliefs
                .bind_mut()
                .suspect_at(clue.position, clue.certainty * interest);
        }
        if let Some(source) = clue.source.and_then(ClueNode::present) {
            emit(&source.node(), "noticed", &[by]);
        }
        let kind = StringName::from(&clue.kind);
        emit(this, "clue_noticed", vslice![kind, position, interest]);
        Some(interest)
    }

    /// Closes the clue that is on the blackboard, if a tree has done with it.
    fn close_if_done(this: &mut Gd<Self>) -> Option<()> {
        let npc = Self::npc(this)?;
        let mut sensor = this.bind_mut();
        let (number, key) = (sensor.shown?, to_key(&sensor.clue_key));
        let runners = runners_driving(&npc.node());
        let mut boards = runners.iter().filter_map(|runner| runner.board());
        boards.find(|board| matches!(board.get(&key), Value::Bool(false)))?;
        let clue = sensor.curiosity.close(number)?;
        drop(sensor);
        if npc.origin().distance(clue.position) <= EXAMINING_RANGE {
            ClueNode::present(clue.source?)?.examine(&npc.node());
        }
        Some(())
    }

    /// Writes the keys. The flag comes last, so that whoever it wakes finds the others ready.
    fn show(this: &mut Gd<Self>) {
        let Some(npc) = Self::npc(this) else {
            return;
        };
        let mut sensor = this.bind_mut();
        let current = sensor.curiosity.current().cloned();
        let number = current.as_ref().map(|open| open.number);
        if std::mem::replace(&mut sensor.shown, number)
            .or(number)
            .is_none()
        {
            return;
        }
        let mut entries = Vec::new();
        if let Some(open) = current {
            let source = open.clue.source.and_then(present::<Node>);
            entries.extend([
                (
                    sensor.position_key.clone(),
                    npc.dimension().variant(open.clue.position),
                ),
                (sensor.kind_key.clone(), open.clue.kind.to_variant()),
                (sensor.source_key.clone(), source.to_variant()),
                (sensor.interest_key.clone(), open.interest.to_variant()),
                (sensor.number_key.clone(), open.number.to_variant()),
            ]);
        }
        entries.push((sensor.clue_key.clone(), number.is_some().to_variant()));
        drop(sensor);
        publish(&this.clone().upcast(), entries);
    }
}
