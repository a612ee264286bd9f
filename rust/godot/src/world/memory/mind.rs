//! What an `NpcMemory` holds and does.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use prowl_tree::blackboard::Key;
use prowl_world::senses::{AlertLevel, CERTAIN, Memory, Record, Sense, Stimulus, Temper};

use super::touch::foes_touching;
use crate::engine::prelude::*;
use crate::engine::rota::{self, Shift, Stepped};
use crate::world::factions::{self, Attitude};
use crate::world::parts::is_dead;
use crate::world::station::{self, Mount, Part, Station, node_value};

/// Seconds between two reviews of who is still a foe.
const INTERVAL: f32 = 0.2;

/// It is stepped only while time changes it, or while its NPC has no eyes to feel for it.
#[derive(Default)]
pub(crate) struct Mind {
    shift: Shift,
    /// Seconds since the last review.
    pub(super) waited: Cell<f32>,
    pub(super) temper: Cell<Temper>,
    /// Hold no borrow while a script may run.
    pub(crate) memory: RefCell<Memory>,
    /// What the blackboard was last told, if it has been.
    pub(super) shown: RefCell<Option<Summary>>,
    pub(super) keys: RefCell<Rc<Keys>>,
    station: Station,
    /// The id of its `NpcMemory`.
    pub(super) node: Cell<u64>,
}

#[derive(Default)]
pub(super) struct Keys {
    pub level: Option<Key>,
    pub lead: Option<Key>,
    pub position: Option<Key>,
    pub source: Option<Key>,
    pub sense: Option<Key>,
    pub target: Option<Key>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Summary {
    level: AlertLevel,
    lead: Option<(Option<u64>, Sense, Vec3)>,
    target: Option<u64>,
}

impl Part for Mind {
    fn station(&self) -> &Station {
        &self.station
    }
}

impl Stepped for Mind {
    fn shift(&self) -> &Shift {
        &self.shift
    }

    fn step(self: Rc<Self>, delta: f32) {
        self.waited.set(self.waited.get() + delta);
        let reviewed = (self.waited.get() >= INTERVAL).then(|| {
            self.waited.set(0.0);
            station::renewed(&self)
        });
        let reviewed = reviewed.flatten();
        self.change(|memory, temper| {
            memory.advance(temper, delta);
            match reviewed.as_ref().map(|mount| &mount.npc) {
                Some(npc) if is_dead(npc) => *memory = Memory::default(),
                Some(npc) => memory.drop_records(temper, |record| is_over(npc, record)),
                None => {}
            }
        });
        match reviewed.and_then(|_| self.station.mount()) {
            Some(mount) if !factions::has_eyes(mount.npc_id()) => self.feel(&mount),
            Some(_) if self.memory.borrow().is_at_rest() => self.shift.rest(),
            _ => {}
        }
    }
}

impl Mind {
    /// The memory of the NPC `root` or, failing that, the nearest under it.
    pub(crate) fn under(root: &Gd<Node>) -> Option<Rc<Self>> {
        station::part_under(root)
    }

    pub(crate) fn temper(&self) -> Temper {
        self.temper.get()
    }

    /// The kind of level that it is in.
    pub(super) fn dimension(&self) -> Dimension {
        let mount = self.station.mount();
        let body = mount.as_ref().and_then(|mount| mount.body.as_ref());
        body.map(Spatial::dimension).unwrap_or_default()
    }

    /// Its mount, if the NPC is alive.
    fn living(&self) -> Option<Rc<Mount>> {
        self.station.mount().filter(|mount| !is_dead(&mount.npc))
    }

    /// Takes in what the NPC has sensed itself.
    pub(crate) fn take_in(self: &Rc<Self>, stimuli: impl IntoIterator<Item = Stimulus>) {
        let Some(mount) = self.living() else {
            return;
        };
        let mut news = Vec::new();
        self.change(|memory, temper| {
            for stimulus in stimuli {
                let is_foe = is_foe(&mount.npc, stimulus.source);
                if memory.notice(temper, stimulus.clone(), is_foe) {
                    news.push(stimulus);
                }
            }
        });
        announce(&mount, &news);
    }

    /// Takes in what others know. Gives what of it was news.
    pub(crate) fn learn(self: &Rc<Self>, told: &[Record]) -> Vec<Stimulus> {
        let mut news = Vec::new();
        let Some(mount) = self.living() else {
            return news;
        };
        let npc = &mount.npc;
        self.change(|memory, temper| {
            for record in told {
                if memory.could_learn(record)
                    && !is_over(npc, record)
                    && memory.learn(temper, record, is_foe(npc, record.stimulus.source))
                {
                    news.push(record.stimulus.clone());
                }
            }
        });
        announce(&mount, &news);
        news
    }

    /// Makes a change, and tells the blackboard and any listeners what came of it.
    pub(crate) fn change(self: &Rc<Self>, change: impl FnOnce(&mut Memory, &Temper)) {
        let mut memory = self.memory.borrow_mut();
        let before = memory.level();
        change(&mut memory, &self.temper());
        if !memory.is_at_rest() {
            rota::wake(self);
        }
        let lead = memory.lead().map(|lead| &lead.stimulus);
        let now = Summary {
            level: memory.level(),
            lead: lead.map(|lead| (lead.source, lead.sense.clone(), lead.position)),
            target: memory.unseen_foe(),
        };
        drop(memory);
        if self.shown.borrow().as_ref() != Some(&now) {
            self.publish(&now);
        }
        if now.level != before
            && let Some(node) = lookup::<Node>(self.node.get())
        {
            emit(&node, "alert_level_changed", vslice![now.level.name()]);
        }
    }

    fn feel(self: &Rc<Self>, mount: &Mount) {
        let foes = mount.body.as_ref().and_then(foes_touching);
        let touches = foes.into_iter().flatten().map(|foe| Stimulus {
            source: Some(foe.id()),
            sense: Sense::Touch,
            position: foe.origin(),
            certainty: CERTAIN,
        });
        self.take_in(touches);
    }

    /// The flag and the level come late, so that whoever they wake finds the other keys ready.
    fn publish(&self, now: &Summary) -> Option<()> {
        let (mount, keys) = (self.station.mount()?, self.keys.borrow().clone());
        let before = self.shown.replace(Some(now.clone()));
        let is_new = now.target.is_some() && before.is_none_or(|it| it.target != now.target);
        let target = is_new.then(|| (&keys.target, node_value(now.target)));
        let lead = now.lead.as_ref().map(|(source, sense, position)| {
            [
                (&keys.position, self.dimension().value(*position)),
                (&keys.source, node_value(*source)),
                (&keys.sense, sense.name().into()),
            ]
        });
        let flags = [
            (&keys.lead, now.lead.is_some().into()),
            (&keys.level, now.level.name().into()),
        ];
        mount.publish((target.into_iter().chain(lead.into_iter().flatten())).chain(flags));
        Some(())
    }
}

fn announce(mount: &Mount, news: &[Stimulus]) {
    let dimension = mount.body.as_ref().map(Spatial::dimension);
    for one in news {
        let source = one.source.and_then(lookup::<Node>);
        let position = dimension.unwrap_or_default().variant(one.position);
        let arguments = vslice![source, position, one.certainty, one.sense.name()];
        emit(&mount.node, "noticed", arguments);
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
