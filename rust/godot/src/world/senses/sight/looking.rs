//! One look, and telling the NPC what its eyes see together.

use prowl_world::senses::{Candidate, Eye, SUSPICIOUS, Sense, Sight, SightChange, Stimulus};
use smallvec::SmallVec;

use super::SightSensor3D;
use crate::engine::prelude::*;
use crate::tree::agents::publish;
use crate::world::budgets::Budget;
use crate::world::factions;
use crate::world::memory::{NpcMemory, memory_of};
use crate::world::parts::{is_corpse, parts_of};
use crate::world::senses::candidates::candidate;

/// Seconds that a game has to spawn its first target before the empty group is reported.
const GRACE: f32 = 2.0;

/// The sensors of the NPC with this id that write the keys of its first, which are its eyes.
pub(crate) fn eyes_of(npc: u64) -> SmallVec<[Gd<SightSensor3D>; 2]> {
    let sensors = parts_of::<SightSensor3D>(npc);
    match &sensors[..] {
        [first, _, ..] => first.bind().fellows(),
        _ => sensors,
    }
}

/// What `eyes` see together.
pub(crate) fn sight_of(eyes: &[Gd<SightSensor3D>]) -> Sight {
    match eyes {
        [] => Sight::default(),
        [only] => only.bind().sight.clone(),
        [first, ..] => {
            let sensors: Vec<_> = eyes.iter().map(Gd::bind).collect();
            let sights = sensors.iter().map(|sensor| &sensor.sight);
            Sight::merged(sights, first.bind().attention, origin_of(first))
        }
    }
}

impl SightSensor3D {
    pub(super) fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        let due = this.bind_mut().wait(delta as f32);
        if let Some(seconds) = due {
            Self::look(this, seconds);
        }
    }

    fn wait(&mut self, delta: f32) -> Option<f32> {
        self.waited += delta;
        let is_due = self.waited + 1e-4 >= self.interval.max(0.0);
        (is_due && !Budget::Rays.keeps_waiting(self.base().instance_id()))
            .then(|| std::mem::take(&mut self.waited))
    }

    fn look(mut this: Gd<Self>, seconds: f32) {
        let (npc, targets, points) = {
            let mut sensor = this.bind_mut();
            (
                sensor.report_for_duty(),
                sensor.targets_worth_a_look(),
                sensor.target_points.clone(),
            )
        };
        let candidates: Vec<_> = (targets.iter())
            .filter_map(|target| candidate(target, &points))
            .collect();
        if !is_present(&this) {
            return;
        }
        let mut sensor = this.bind_mut();
        let eye = (!candidates.is_empty() || !sensor.sight.contacts().is_empty())
            .then(|| sensor.eye())
            .flatten();
        let rays_needed = || {
            eye.map_or(0, |eye| {
                sensor.sight.rays_needed(&sensor.vision(), eye, &candidates)
            })
        };
        if Budget::Rays.refuses(sensor.base().instance_id(), rays_needed) {
            // The look that is granted answers for this time too.
            sensor.waited += seconds;
            return;
        }
        sensor.looks = sensor.looks.wrapping_add(1);
        let unheeded = sensor.empty_for.is_none() && sensor.sight.contacts().is_empty();
        let complaint = sensor.check_group(seconds);
        let changes = eye.map_or_else(Vec::new, |eye| sensor.update(eye, &candidates, seconds));
        let is_heeded = !(unheeded && sensor.sight.contacts().is_empty());
        let stimuli = eye.map_or_else(Vec::new, |eye| sensor.stimuli(eye));
        drop(sensor);
        if let Some(complaint) = complaint {
            godot_warn!("{complaint}");
        }
        if is_heeded {
            Self::publish(&this);
        }
        if !stimuli.is_empty()
            && let Some(memory) = npc.filter(is_present).and_then(|npc| memory_of(&npc))
        {
            NpcMemory::take_in(memory, stimuli);
        }
        for change in changes {
            match change {
                SightChange::Seen(id) => {
                    if let Some(target) = present::<Node3D>(id) {
                        emit(&this, "target_seen", vslice![target]);
                    }
                }
                SightChange::Lost(id) => emit(&this, "target_lost", vslice![present::<Node3D>(id)]),
            }
        }
    }

    /// Lists this sensor and its group under its NPC, and gives that.
    pub(super) fn report_for_duty(&mut self) -> Option<Gd<Node>> {
        let this = self.to_gd();
        let npc = self.listing.renew(&this);
        let duty = npc.as_ref().filter(|_| self.looks_for_foes);
        self.note_duty(duty.map(|npc| (id_of(npc), self.target_group.clone())));
        npc
    }

    pub(super) fn note_duty(&mut self, duty: Option<(u64, StringName)>) {
        if self.duty == duty {
            return;
        }
        let id = id_of(&self.to_gd());
        if let Some((npc, _)) = std::mem::replace(&mut self.duty, duty.clone()) {
            factions::note_target_group(npc, id, None);
        }
        if let Some((npc, group)) = duty {
            factions::note_target_group(npc, id, Some(group));
        }
    }

    /// Those that it is aware of, wherever they are, and those that it might notice.
    fn targets_worth_a_look(&self) -> Vec<Gd<Node3D>> {
        let (search, vision) = (self.search(), self.vision());
        let mut near = search.near(
            origin_of(&search.sensor),
            vision.reach().max(vision.touch_range),
        );
        for contact in self.sight.contacts() {
            if near.iter().all(|(id, _)| *id != contact.id)
                && let Some(far) = present::<Node3D>(contact.id)
                && far.get_world_3d() == search.sensor.get_world_3d()
            {
                near.push((contact.id, origin_of(&far)));
            }
        }
        let most = self.max_targets as usize;
        if near.len() > most
            && let Some(eye) = self.eye()
        {
            near.retain(|&(id, _)| !is_corpse(id));
            self.sight
                .shortlist(&vision, eye, &mut near, most, self.looks);
        }
        near.iter()
            .filter_map(|&(id, _)| search.target(id))
            .collect()
    }

    fn update(&mut self, eye: Eye, candidates: &[Candidate], seconds: f32) -> Vec<SightChange> {
        let (mut sight, mut rays) = (std::mem::take(&mut self.sight), None);
        let changes = sight.look(&self.vision(), eye, candidates, seconds, |id, point| {
            let rays = rays.get_or_insert_with(|| self.rays()).as_mut();
            rays.zip(present(id))
                .is_some_and(|(rays, target)| rays.gets_to(eye.position, point, target))
        });
        self.sight = sight;
        changes
    }

    /// What is in view, and has at least caught the eye. What holds its attention comes first.
    fn stimuli(&self, eye: Eye) -> Vec<Stimulus> {
        let in_view = self.sight.contacts().iter().filter(|contact| {
            self.looks_for_foes && contact.hidden_for == 0.0 && contact.awareness >= SUSPICIOUS
        });
        let mut stimuli: Vec<_> = in_view
            .map(|contact| Stimulus {
                sense: match self.vision().is_felt(eye, contact.point) {
                    true => Sense::Touch,
                    false => Sense::Sight,
                },
                ..Stimulus::sighting(contact.id, contact.position, contact.awareness)
            })
            .collect();
        let focus = self.sight.focus().map(|focus| focus.id);
        stimuli.sort_by_key(|stimulus| stimulus.source != focus);
        stimuli
    }

    fn check_group(&mut self, seconds: f32) -> Option<String> {
        let empty_for = self.empty_for.take()? + seconds;
        let search = self.search();
        let is_own = |&(id, _): &(u64, Vec3)| {
            present::<Node>(id).is_none_or(|one| one.is_ancestor_of(&search.sensor))
        };
        if search.member.is_some() || !search.near(Vec3::ZERO, f32::INFINITY).iter().all(is_own) {
            return None;
        }
        if empty_for < GRACE {
            self.empty_for = Some(empty_for);
            return None;
        }
        Some(format!(
            "SightSensor3D {} has nothing to look for: no Node3D is in the group \"{}\". \
             Add the player to that group, or change Target Group.",
            self.base().get_path(),
            self.target_group
        ))
    }

    /// This sensor, and the NPC's others that are at work and write the same keys.
    fn fellows(&self) -> SmallVec<[Gd<Self>; 2]> {
        let mut sensors = self.listing.npc().map(parts_of::<Self>).unwrap_or_default();
        let this = self.to_gd();
        sensors.retain(|other| {
            *other == this || other.can_process() && other.bind().seen_key == self.seen_key
        });
        if sensors.is_empty() {
            sensors.push(this);
        }
        sensors
    }

    /// The flags come late, so that whoever they wake finds the other keys ready.
    pub(super) fn publish(this: &Gd<Self>) {
        let mut eyes = this.bind().fellows();
        let sight = sight_of(&eyes);
        let focus = sight.focus().map(|focus| focus.id);
        if let [first, _, ..] = &mut eyes[..] {
            first.bind_mut().attention = focus;
        }
        let strongest = sight.strongest();
        let awareness = strongest.map_or(0.0, |contact| contact.awareness);
        let position = strongest.map(|contact| to_godot(contact.position).to_variant());
        let target = focus
            .and_then(present::<Node3D>)
            .map(|target| target.to_variant());
        let sensor = this.bind();
        let values = [
            (&sensor.awareness_key, Some(awareness.to_variant())),
            (&sensor.position_key, position),
            (&sensor.glimpse_key, Some(sight.has_glimpse().to_variant())),
            (&sensor.target_key, target),
            (&sensor.seen_key, Some(focus.is_some().to_variant())),
        ];
        let entries = values.map(|(key, value)| Some((key.clone(), value?)));
        drop(sensor);
        publish(&this.clone().upcast(), entries.into_iter().flatten());
    }
}
