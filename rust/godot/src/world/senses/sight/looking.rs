//! One look, and telling the NPC what its eyes see together.

use std::rc::Rc;

use prowl_tree::blackboard::Value;
use prowl_world::senses::{Candidate, Eye, SUSPICIOUS, Sense, SightChange, Stimulus};

use super::{Eyes, Settings, sight_of};
use crate::engine::prelude::*;
use crate::engine::rota::{Shift, Stepped};
use crate::world::budgets::Budget;
use crate::world::memory::memory_of;
use crate::world::parts::is_corpse;
use crate::world::senses::candidates::{Measure, Search};
use crate::world::station::{self, Mount};

/// Seconds that a game has to spawn its first target before the empty group is reported.
const GRACE: f32 = 2.0;

impl Stepped for Eyes {
    fn shift(&self) -> &Shift {
        &self.shift
    }

    fn step(self: Rc<Self>, delta: f32) {
        self.waited.set(self.waited.get() + delta);
        if self.waited.get() + 1e-4 >= self.interval.get()
            && let Some(mount) = station::renewed(&self)
            && !Budget::Rays.keeps_waiting(mount.node.instance_id_unchecked())
        {
            self.look(&mount, self.waited.take());
        }
    }
}

impl Eyes {
    fn look(self: &Rc<Self>, mount: &Mount, seconds: f32) -> Option<()> {
        self.report_for_duty();
        let settings = self.settings.borrow().clone();
        let search = settings.search(mount)?;
        let (targets, candidates) = self.candidates(&settings, &search)?;
        let had_contacts = !self.sight().contacts().is_empty();
        let eye = (had_contacts || !candidates.is_empty()).then(|| self.eye());
        let (eye, vision) = (eye.flatten(), &settings.vision);
        let rays_needed =
            || eye.map_or(0, |eye| self.sight().rays_needed(vision, eye, &candidates));
        if Budget::Rays.refuses(mount.node.instance_id_unchecked(), rays_needed) {
            // The look that is granted answers for this time too.
            self.waited.set(seconds);
            return None;
        }
        self.looks.set(self.looks.get().wrapping_add(1));
        let is_first = !self.is_group_checked.get();
        if is_first {
            self.check_group(&search, seconds);
        }
        let mut rays = None;
        let changes = eye.map_or_else(Vec::new, |eye| {
            let is_clear = |id, point| {
                let rays = rays.get_or_insert_with(|| self.rays()).as_mut();
                let target = targets.iter().find(|target| target.id() == id);
                (rays.zip(target.filter(|it| it.is_present())))
                    .is_some_and(|(rays, target)| rays.gets_to(eye.position, point, target.clone()))
            };
            (self.sight.borrow_mut()).look(vision, eye, &candidates, seconds, is_clear)
        });
        if !is_first && !had_contacts && self.sight().contacts().is_empty() {
            return None;
        }
        let stimuli = eye.map_or_else(Vec::new, |eye| self.stimuli(&settings, eye));
        self.publish();
        if !stimuli.is_empty()
            && let Some(memory) = memory_of(&mount.npc)
        {
            memory.take_in(stimuli);
        }
        for change in changes {
            let target = |id| Spatial::present(id).map(|target| target.node());
            match change {
                SightChange::Seen(id) => {
                    if let Some(target) = target(id) {
                        emit(&mount.node, "target_seen", vslice![target]);
                    }
                }
                SightChange::Lost(id) => emit(&mount.node, "target_lost", vslice![target(id)]),
            }
        }
        Some(())
    }

    /// Those that it is aware of, wherever they are, and those that it might notice. `None` if the script
    /// of one has taken the sensor away.
    fn candidates(
        &self,
        settings: &Settings,
        search: &Search,
    ) -> Option<(Vec<Spatial>, Vec<Candidate>)> {
        let (sensor, vision) = (search.group.around, &settings.vision);
        let (origin, reach) = (sensor.origin(), vision.reach().max(vision.touch_range));
        let mut near = search.near(origin, reach);
        for contact in self.sight().contacts() {
            if near.iter().all(|(id, _)| *id != contact.id)
                && let Some(far) = Spatial::present(contact.id)
                && far.world() == Some(search.group.world)
            {
                near.push((contact.id, far.origin()));
            }
        }
        let most = settings.max_targets;
        if near.len() > most
            && let Some(eye) = self.eye()
        {
            near.retain(|&(id, _)| !is_corpse(id));
            (self.sight()).shortlist(vision, eye, &mut near, most, self.looks.get());
        }
        let (mut targets, mut candidates) = (Vec::new(), Vec::new());
        for (id, _) in near {
            let measure = Measure::of(id);
            self.shift.is_on().then_some(())?;
            let Some(measure) = measure else { continue };
            let candidate = measure.candidate(origin, &settings.points, settings.is_fitted);
            let matters = (candidate.points.iter()).any(|point| point.distance(origin) <= reach)
                || self.sight().contact(id).is_some();
            if matters && measure.node.is_present() && search.wants(&measure.node) {
                targets.push(measure.node.clone());
                candidates.push(candidate);
            }
        }
        Some((targets, candidates))
    }

    /// What is in view, and has at least caught the eye. What holds its attention comes first.
    fn stimuli(&self, settings: &Settings, eye: Eye) -> Vec<Stimulus> {
        let sight = self.sight();
        let in_view = sight.contacts().iter().filter(|contact| {
            settings.looks_for_foes && contact.hidden_for == 0.0 && contact.awareness >= SUSPICIOUS
        });
        let mut stimuli: Vec<_> = in_view
            .map(|contact| Stimulus {
                sense: match settings.vision.is_felt(eye, contact.point) {
                    true => Sense::Touch,
                    false => Sense::Sight,
                },
                ..Stimulus::sighting(contact.id, contact.position, contact.awareness)
            })
            .collect();
        let focus = sight.focus().map(|focus| focus.id);
        stimuli.sort_by_key(|stimulus| stimulus.source != focus);
        stimuli
    }

    fn check_group(&self, search: &Search, seconds: f32) {
        let sensor = search.group.around.node();
        let is_own = |&(id, _): &(u64, Vec3)| {
            present::<Node>(id).is_none_or(|one| one.is_ancestor_of(&sensor))
        };
        let is_empty =
            search.member.is_none() && search.near(Vec3::ZERO, f32::INFINITY).iter().all(is_own);
        self.empty_for.set(self.empty_for.get() + seconds);
        let is_late = self.empty_for.get() >= GRACE;
        self.is_group_checked.set(!is_empty || is_late);
        if is_empty && is_late {
            let suffix = search.group.around.dimension().suffix();
            godot_warn!(
                "SightSensor{suffix} {} has nothing to look for: no Node{suffix} is in the group \"{}\". \
                 Add the player to that group, or change Target Group.",
                sensor.get_path(),
                search.group.name
            );
        }
    }

    /// The flags come late, so that whoever they wake finds the other keys ready.
    pub(super) fn publish(self: &Rc<Self>) -> Option<()> {
        let (mount, keys) = (self.station.mount()?, self.settings.borrow().clone());
        let dimension = mount.spatial.as_ref()?.dimension();
        let eyes = self.fellows(mount.npc_id());
        let sight = sight_of(&eyes);
        let focus = sight.focus().map(|focus| focus.id);
        if let [first, _, ..] = &eyes[..] {
            first.attention.set(focus);
        }
        let strongest = sight.strongest();
        let awareness = strongest.map_or(0.0, |contact| contact.awareness);
        let target = focus.filter(|&id| is_alive(id)).map(NodeRef);
        let values = [
            (&keys.awareness_key, Some(awareness.into())),
            (
                &keys.position_key,
                strongest.map(|it| dimension.value(it.position)),
            ),
            (&keys.glimpse_key, Some(sight.has_glimpse().into())),
            (&keys.target_key, target.map(Value::Node)),
            (&keys.seen_key, Some(focus.is_some().into())),
        ];
        mount.publish(
            values
                .into_iter()
                .filter_map(|(key, value)| Some((key, value?))),
        );
        Some(())
    }
}
