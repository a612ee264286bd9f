//! The part of a member that only its ticks touch.

use std::cell::RefCell;
use std::sync::Arc;

use prowl_tree::blackboard::{NodeRef, Slot, Value};
use prowl_tree::declare::NodeId;
use prowl_tree::host::Host;
use prowl_tree::runtime::{Instance, Observer, Program, Surroundings, Time};
use prowl_world::navmesh::NavMesh;

use super::common::Common;
use super::events::Outbox;
use super::eyes::Eyes;
use super::host::MemberHost;
use super::journey::Journey;
use super::memory::MemberMemory;
use super::walker::Walker;
use super::{MemberEvent, MemberId};

pub(super) struct Mind {
    pub id: MemberId,
    /// The crowd's time at its last tick.
    pub ticked_at: f64,
    /// From 1 (unharmed) to 0 (dead).
    pub health: f64,
    pub eyes: Eyes,
    pub journey: Journey,
    pub values: Box<[Value]>,
    pub observer: Option<Box<dyn Observer + Send>>,
    pub instance: Instance,
}

impl Mind {
    pub fn new(id: MemberId, program: &Arc<Program>, seed: u64, now: f64) -> Self {
        let slots = program.layout().slots();
        Self {
            id,
            ticked_at: now,
            health: 1.0,
            eyes: Eyes::default(),
            journey: Journey::default(),
            values: slots.map(|(_, info)| info.default.clone()).collect(),
            observer: None,
            instance: Instance::new(program.clone(), seed),
        }
    }

    /// Writes these slots. Gives a line for each value that does not fit.
    pub fn take_values(&mut self, values: impl Iterator<Item = (Slot, Value)>) -> Vec<String> {
        let mut losses = Vec::new();
        for (slot, mut value) in values {
            match self.instance.program().layout().info(slot).fit(&mut value) {
                Ok(()) => {
                    self.instance.note_write(slot, &value);
                    self.values[slot.index()] = value;
                }
                Err(error) => losses.push(format!("{error}, and has its default")),
            }
        }
        losses
    }

    /// Reads a little of each part, so that many minds come from memory at once and not in turn.
    #[inline]
    pub fn fetch(&self) {
        let values = self.values.iter().step_by(2).filter(|value| value.is_set());
        let (tree, is_running) = (self.instance.rest(), self.instance.is_running(NodeId::ROOT));
        let body = (
            self.journey.fetch(),
            self.eyes.seen,
            self.id,
            self.ticked_at,
        );
        std::hint::black_box((values.count(), tree.slots, is_running, body));
    }

    /// Takes its turn: checks its way, looks, listens, and ticks its tree.
    pub fn think(
        &mut self,
        walker: &mut Walker,
        mesh: &NavMesh,
        common: &Common,
        outbox: &mut Outbox,
    ) {
        let settings = &common.settings;
        let nearest = common.nearest_target(walker.spot.position);
        let distance = nearest.map_or(0.0, |(_, distance)| distance);
        let interval = settings.interval_at(distance);
        // What is left over is kept, so that members stay spread over the interval.
        walker.countdown = if interval > common.delta {
            (walker.countdown + interval).max(0.0)
        } else {
            0.0
        };
        walker.is_asleep = settings.sleep_distance > 0.0 && distance > settings.sleep_distance;
        if walker.is_asleep {
            self.ticked_at = common.now;
            return;
        }
        self.journey
            .review((common.now - self.ticked_at) as f32, walker, mesh, common);
        if let Some(door) = self.journey.batter(walker, common) {
            outbox
                .events
                .push((self.id, MemberEvent::Battered(NodeRef(door))));
        }
        let is_besieging = self.journey.is_besieging();
        let (in_view, is_answered) = self.eyes.look(walker, is_besieging, mesh, common);
        let (seen, noise) = (self.eyes.seen, common.heard_at(walker.spot.position));
        outbox.ticks += 1;
        outbox.sight_answers += u64::from(is_answered);
        let tick = |instance: &Instance, memory: &MemberMemory, surroundings: Surroundings| {
            let slots = common.slots;
            if let Some(position) = in_view {
                memory.inform(slots.target, seen);
                memory.inform(slots.last_seen_position, settings.value_of(position));
            }
            memory.inform(slots.sees_target, seen.is_some());
            if let Some(noise) = noise {
                memory.inform(slots.noise_position, settings.value_of(noise.position));
            }
            memory.inform(slots.heard_noise, noise.is_some());
            instance.tick(surroundings);
        };
        self.act(walker, common, outbox, None, tick);
        self.ticked_at = common.now;
    }

    /// Does something with its tree. `level` is given only between steps.
    #[inline]
    pub fn act<R>(
        &mut self,
        walker: &mut Walker,
        common: &Common,
        outbox: &mut Outbox,
        level: Option<&mut dyn Host>,
        action: impl FnOnce(&Instance, &MemberMemory, Surroundings) -> R,
    ) -> R {
        let memory = MemberMemory {
            layout: common.program.layout(),
            own: RefCell::new(&mut self.values),
            shared: &common.shared,
            pending: RefCell::default(),
        };
        let level = level.map(|level| level as &mut dyn Host);
        let mut host = MemberHost {
            id: self.id,
            walker,
            journey: &mut self.journey,
            eyes: &self.eyes,
            common,
            outbox,
            level,
        };
        let (now, delta) = (common.now, common.now - self.ticked_at);
        let mut surroundings = Surroundings::new(&memory, &mut host, Time { now, delta });
        if let Some(observer) = &mut self.observer {
            surroundings = surroundings.observed_by(&mut **observer);
        }
        let result = action(&self.instance, &memory, surroundings);
        for (slot, value) in memory.pending.into_inner() {
            outbox.writes.push((self.id, slot, value));
        }
        result
    }
}
