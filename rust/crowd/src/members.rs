//! Adding, removing and changing members, between steps.

use glam::Vec3;
use prowl_nodes::parts::Playback;
use prowl_tree::blackboard::{Key, KeyMap, Memory, Slot, Value, WrongType};
use prowl_tree::host::Host;
use prowl_tree::runtime::{Instance, Observer, Surroundings};
use prowl_world::combat::Vitals;
use prowl_world::navmesh::MeshPoint;
use prowl_world::rooms::RoomGraph;

use super::events::Outbox;
use super::memory::MemberMemory;
use super::mind::Mind;
use super::walker::Walker;
use super::{Crowd, MemberEvent, MemberId};

/// Why a member's key was not written, or an event not sent.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SetError {
    /// It was removed, or never was.
    #[error("the crowd has no member {}", .0.0)]
    NoMember(MemberId),
    /// Members have room for their tree's keys only.
    #[error("the crowd's tree has no key \"{0}\"; declare it in the tree's `blackboard`")]
    NoKey(Key),
    /// The value does not fit.
    #[error(transparent)]
    WrongType(#[from] WrongType),
    /// The tree does not take the event.
    #[error(transparent)]
    Event(#[from] prowl_tree::EventError),
}

impl Crowd {
    /// Adds a member on the ground that is nearest to `position`, unless that is not finite.
    pub fn spawn(&mut self, position: Vec3) -> Option<MemberId> {
        let id = position.is_finite().then_some(MemberId(self.last_id + 1))?;
        let triangle = 0;
        self.add(id, MeshPoint { position, triangle });
        self.put_down(self.walkers.len() - 1);
        Some(id)
    }

    /// Adds members at random, where the navmesh leads from `centre` and within `radius` metres of it.
    /// It adds none without a navmesh.
    pub fn scatter(&mut self, count: usize, centre: Vec3, radius: f32) -> Vec<MemberId> {
        self.scatter_in(None, count, centre, radius)
    }

    /// As [`scatter`](Self::scatter), but not into the safe rooms of a `building`.
    pub fn scatter_in(
        &mut self,
        building: Option<&RoomGraph>,
        count: usize,
        centre: Vec3,
        radius: f32,
    ) -> Vec<MemberId> {
        let mesh = self.common.mesh.clone();
        let ground = mesh.and_then(|mesh| Some((mesh.nearest(centre, f32::INFINITY)?, mesh)));
        let Some((centre, mesh)) = ground else {
            return Vec::new();
        };
        let ids = (self.last_id + 1..).take(count).map(MemberId);
        let is_free = |spot: &MeshPoint| {
            building.is_none_or(|graph| !graph.is_safe(graph.room_at(spot.position)))
        };
        let mut pick = || {
            let mut spots =
                (0..16).map(|_| mesh.scatter(centre, radius.max(0.0), &mut self.random));
            spots.find(is_free).unwrap_or(centre)
        };
        let mut newcomers: Vec<_> = ids.clone().map(|id| (id, pick())).collect();
        // Neighbours in the tables then start as neighbours on the ground, which caches like.
        newcomers.sort_by_key(|(_, spot)| ((spot.position.z / 8.0) as i32, spot.position.x as i32));
        self.walkers.reserve(count);
        self.minds.reserve(count);
        newcomers
            .into_iter()
            .for_each(|(id, spot)| self.add(id, spot));
        ids.collect()
    }

    /// Aborts a member's tree and forgets it. Returns false if there is no such member.
    pub fn remove(&mut self, member: MemberId) -> bool {
        let Some(index) = self.index_of(member) else {
            return false;
        };
        self.abort(index);
        self.places.remove(&member);
        self.walkers.swap_remove(index);
        self.minds.swap_remove(index);
        if let Some(moved) = self.minds.get(index) {
            self.places.insert(moved.id, index as u32);
        }
        true
    }

    /// Puts a member on the ground that is nearest to `position`. Returns whether it could.
    pub fn teleport(&mut self, member: MemberId, position: Vec3) -> bool {
        let index = self.index_of(member).filter(|_| position.is_finite());
        if let Some(index) = index {
            self.walkers[index].spot.position = position;
            self.put_down(index);
        }
        index.is_some()
    }

    /// Wounds a member, or with a negative `amount` heals it. One that has no target yet takes the
    /// nearest for its attacker. Returns false if there is no such living member.
    pub fn damage(&mut self, member: MemberId, amount: f32) -> bool {
        let index = self.index_of(member).filter(|_| !amount.is_nan());
        let Some(index) = index.filter(|&index| !self.walkers[index].is_dead) else {
            return false;
        };
        let walker = &mut self.walkers[index];
        let mind = &mut self.minds[index];
        let settings = &self.common.settings;
        let toughness = settings.toughness();
        let mut vitals = Vitals::at_health(&toughness, mind.health);
        vitals.damage(&toughness, amount);
        vitals.heal(-amount);
        mind.health = vitals.health(&toughness);
        let is_dead = vitals.is_dead(&toughness);
        if amount > 0.0 {
            walker.flash = 1.0;
            let nearest = self.common.nearest_target(walker.spot.position);
            if let Some(((attacker, _), slot)) = nearest.zip(self.common.slots.target) {
                self.act(index, None, |_, memory, _| {
                    memory.inform(Some(slot).filter(|_| !memory.read(slot).is_set()), attacker)
                });
            }
        }
        self.show_health(index);
        if is_dead {
            self.kill(index);
        }
        true
    }

    /// Writes one of a member's keys, or erases it if `value` is unset.
    pub fn set_value(&mut self, member: MemberId, key: &Key, value: Value) -> Result<(), SetError> {
        let index = self.index_of(member).ok_or(SetError::NoMember(member))?;
        let slot = self.common.program.layout().find(key);
        let slot = slot.ok_or_else(|| SetError::NoKey(key.clone()))?;
        self.common.known.note(&value);
        self.minds[index].instance.note_write(slot, &value);
        Ok(self.act(index, None, |_, memory, _| memory.write(slot, value))?)
    }

    /// Sends an event to a member's state machines, which take it on its next tick.
    pub fn send_event(
        &mut self,
        member: MemberId,
        name: &str,
        value: &Value,
    ) -> Result<(), SetError> {
        let index = self.index_of(member).ok_or(SetError::NoMember(member))?;
        self.common.known.note(value);
        Ok(self.act(index, None, |instance, memory, _| {
            instance.send_event(memory, name, value)
        })?)
    }

    /// Sends what a member's tree does to `observer`, on whichever thread ticks it. Returns false if
    /// there is no such member.
    pub fn watch(&mut self, member: MemberId, observer: Box<dyn Observer + Send>) -> bool {
        self.index_of(member)
            .map(|index| self.minds[index].observer = Some(observer))
            .is_some()
    }

    /// Ends [`watch`](Self::watch).
    pub fn unwatch(&mut self, member: MemberId) {
        if let Some(index) = self.index_of(member) {
            self.minds[index].observer = None;
        }
    }

    /// Shows a member's tree, its blackboard and its clock, in seconds, to `inspector`.
    pub fn inspect<R>(
        &mut self,
        member: MemberId,
        inspector: impl FnOnce(&Instance, &dyn Memory, f64) -> R,
    ) -> Option<R> {
        let (index, now) = (self.index_of(member)?, self.common.now);
        Some(self.act(index, None, |instance, memory, _| {
            inspector(instance, memory, now)
        }))
    }

    pub(super) fn index_of(&self, member: MemberId) -> Option<usize> {
        self.places.get(&member).map(|&index| index as usize)
    }

    pub(super) fn act<R>(
        &mut self,
        index: usize,
        level: Option<&mut dyn Host>,
        action: impl FnOnce(&Instance, &MemberMemory, Surroundings) -> R,
    ) -> R {
        let mut outbox = Outbox::default();
        let (mind, walker) = (&mut self.minds[index], &mut self.walkers[index]);
        let result = mind.act(walker, &self.common, &mut outbox, level, action);
        self.deliver(&mut outbox);
        result
    }

    pub(super) fn abort(&mut self, index: usize) {
        self.act(index, None, |instance, _, surroundings| {
            instance.abort(surroundings)
        });
    }

    pub(super) fn show_health(&mut self, index: usize) {
        let (slot, health) = (self.common.slots.health, self.minds[index].health);
        self.act(index, None, |_, memory, _| memory.inform(slot, health));
    }

    /// `kept` are the keys that an older tree had too.
    pub(super) fn show_health_if_new(&mut self, index: usize, kept: &KeyMap<Slot>) {
        let health = self.common.slots.health;
        if kept.values().all(|&slot| Some(slot) != health) {
            self.show_health(index);
        }
    }

    fn add(&mut self, id: MemberId, spot: MeshPoint) {
        self.last_id = self.last_id.max(id.0);
        self.places.insert(id, self.walkers.len() as u32);
        let (common, random) = (&self.common, &mut self.random);
        let walker = Walker::new(id, spot, common.settings.tick_interval, random);
        let mind = Mind::new(id, &common.program, random.bits(), common.now);
        self.walkers.push(walker);
        self.minds.push(mind);
        self.show_health(self.minds.len() - 1);
    }

    pub(super) fn kill(&mut self, index: usize) {
        self.abort(index);
        let walker = &mut self.walkers[index];
        let mind = &mut self.minds[index];
        let settings = &self.common.settings;
        mind.journey.stop(walker);
        mind.journey.land(walker);
        walker
            .animation
            .play(&settings.clips, "death", Playback::default());
        (walker.is_dead, walker.countdown, walker.velocity) =
            (true, settings.corpse_time, Default::default());
        self.events.push((mind.id, MemberEvent::Died));
    }
}
