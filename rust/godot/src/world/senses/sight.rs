//! `SightSensor3D`.

mod looking;

pub(crate) use looking::{eyes_of, sight_of};
use prowl_save::Tag;
use prowl_world::senses::{Contact, Eye, Sight, Vision};
use serde::{Deserialize, Serialize};

use super::candidates::{Search, usual_points};
use super::{Rays, own_body_of};
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::tree::agents::agent_of;
use crate::world::factions::has_faction;
use crate::world::memory::NpcMemory;
use crate::world::motion::NavigationMover3D;
use crate::world::parts::{Listing, parts_of};
use crate::world::references::{finding, numbering};
use crate::world::roster;

/// Siblings spread their looks over this many phases of the interval.
const PHASES: i32 = 6;

/// An NPC's eyes. Put it under the NPC at eye height: it looks along its own -Z, but never
/// backwards on an NPC whose mover has `use_model_front`.
///
/// It watches the living members of [member target_group] or, with an [NpcFaction], the NPC's foes.
/// Several sensors of one NPC see together. Awareness of a target builds while it is inside the
/// cone with nothing in the way, faster when it is near, straight ahead and uncovered. At full
/// awareness the target is seen, and the sensor says so on the NPC's blackboard.
///
/// A target may have a float property `visibility`, which scales how fast it is noticed (0 is
/// invisible, 1 is normal), and a [PackedVector3Array] property `sight_points`, which replaces
/// [member target_points].
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct SightSensor3D {
    /// The group whose members are looked for.
    #[export]
    #[init(val = super::USUAL_TARGET_GROUP.into())]
    target_group: StringName,
    /// Whether what it looks for are foes. If not, as for food, it heeds neither factions nor the NPC's
    /// [NpcMemory]. Give such a sensor keys of its own.
    #[export]
    #[init(val = true)]
    looks_for_foes: bool,
    /// The distance within which a target can be noticed.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Vision::default().range)]
    range: f32,
    /// The full angle of the cone.
    #[export(range = (0.0, 360.0, 1.0, degrees))]
    #[var(set)]
    #[init(val = 180.0)]
    field_of_view: f32,
    /// The physics layers that block sight. Other NPCs never do.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// The points of a target that are looked for, from its origin, the head first. While they are
    /// left as they are, they are fitted to the target's collision shape, if it has one.
    #[export]
    #[var(set)]
    #[init(val = usual_points().into())]
    target_points: PackedVector3Array,

    /// The time that it takes to notice a near target straight ahead. With 0, anything in view is
    /// noticed at once.
    #[export_group(name = "Awareness")]
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Vision::default().notice_time)]
    notice_time: f32,
    /// The time for which a target still counts as seen once it is hidden.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Vision::default().memory)]
    memory: f32,
    /// The time that full awareness then takes to fade.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Vision::default().forget_time)]
    forget_time: f32,
    /// How far beyond [member range] a target that has been seen stays in sight.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 5.0)]
    lose_margin: f32,
    /// The distance within which a target is sensed in any direction, however dark it is.
    #[export(range = (0.0, 5.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Vision::default().touch_range)]
    touch_range: f32,
    /// The time between looks. With 0 it looks on every physics frame.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.1)]
    interval: f32,
    /// The most targets that it is aware of at once. Of more it keeps to the nearest, so that a
    /// battle costs few rays.
    #[export(range = (1.0, 64.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = 8)]
    max_targets: i64,

    /// The key for the target that was last seen. It stays set when the target is lost. A key
    /// that is left empty is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "target".into())]
    target_key: StringName,
    /// The key for whether a target is seen.
    #[export]
    #[init(val = "sees_target".into())]
    seen_key: StringName,
    /// The key for whether a target has caught the NPC's eye, but has not been noticed yet.
    #[export]
    #[init(val = "glimpses_target".into())]
    glimpse_key: StringName,
    /// The key for where a target was last seen or glimpsed.
    #[export]
    #[init(val = "last_seen_position".into())]
    position_key: StringName,
    /// The key for the highest awareness of any target, from 0 to 1.
    #[export]
    #[init(val = "awareness".into())]
    awareness_key: StringName,

    sight: Sight,
    /// In the first of several sensors, the target that they attend to together.
    attention: Option<u64>,
    /// How many looks it has taken.
    looks: u32,
    listing: Listing,
    /// The id of the NPC whose foes it looks for, and the group, as the factions were last told.
    duty: Option<(u64, StringName)>,
    /// Seconds since the last look.
    waited: f32,
    /// Seconds for which the group has been empty, until it has had a member or been reported.
    #[init(val = Some(0.0))]
    empty_for: Option<f32>,
    base: Base<Node3D>,
}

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

number_setters!(SightSensor3D {
    range: f32,
    field_of_view: f32 in 0.0..=360.0,
    notice_time: f32,
    memory: f32,
    forget_time: f32,
    lose_margin: f32,
    touch_range: f32,
    interval: f32,
});

#[godot_api]
impl INode3D for SightSensor3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => _ = self.report_for_duty(),
            Node3DNotification::EXIT_TREE => {
                let this = self.to_gd();
                // An NPC with no eyes left has its memory feel for it.
                for memory in self
                    .listing
                    .npc()
                    .map(parts_of::<NpcMemory>)
                    .unwrap_or_default()
                {
                    set_stepping(&memory, true);
                }
                self.listing.end(&this);
                self.note_duty(None);
            }
            Node3DNotification::READY => {
                let agent = agent_of(&self.to_gd().upcast());
                let phase = agent.map_or(0, |agent| agent.get_index() % PHASES);
                self.waited = self.interval * phase as f32 / PHASES as f32;
            }
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl SightSensor3D {
    /// A target has been noticed.
    #[signal]
    fn target_seen(target: Gd<Node3D>);

    /// A target has been hidden for longer than [member memory], has died, or is a foe no longer. It is
    /// null if it has been freed.
    #[signal]
    fn target_lost(target: Option<Gd<Node3D>>);

    /// The target that is seen, or null. Of several it is the nearest, give or take: attention
    /// does not flit between two that are about as near.
    #[func]
    pub fn get_visible_target(&self) -> Option<Gd<Node3D>> {
        present(self.sight.focus()?.id)
    }

    /// Where to look: the head of the target that was last in view, or a point straight ahead.
    #[func]
    pub fn get_target_point(&self) -> Vector3 {
        let ahead = || self.eye().map(|eye| eye.position + eye.forward);
        let head = self.sight.strongest().map(|contact| contact.point);
        to_godot(head.or_else(ahead).unwrap_or_default())
    }

    /// Whether the node `target` is seen.
    #[func]
    fn can_see(&self, target: Variant) -> bool {
        self.contact_with("can_see", &target)
            .is_some_and(|contact| contact.seen)
    }

    /// The awareness of the node `target`, from 0 to 1. It is noticed at 1.
    #[func]
    fn get_awareness(&self, target: Variant) -> f32 {
        self.contact_with("get_awareness", &target)
            .map_or(0.0, |contact| contact.awareness)
    }

    #[func]
    fn set_target_points(&mut self, points: PackedVector3Array) {
        let is_valid = points
            .as_slice()
            .iter()
            .all(|&point| is_position(to_core(point)));
        if accepts(&self.to_gd(), "target_points", is_valid, "finite positions") {
            self.target_points = points;
        }
    }

    #[func]
    fn set_max_targets(&mut self, most: i64) {
        if accepts_number(&self.to_gd(), "max_targets", most as f64, 1.0..=LARGEST) {
            self.max_targets = most;
        }
    }

    /// The awareness of every target, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let mut saved = SavedSight {
            sight: self.sight.clone(),
            targets: Vec::new(),
            waited: self.waited,
            attention: None,
            looks: self.looks,
        };
        saved.sight.rename(numbering(&node, &mut saved.targets));
        saved.attention = self
            .attention
            .and_then(numbering(&node, &mut saved.targets));
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(mut this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast();
        saving::load(&node, &bytes, |mut saved: SavedSight| {
            let find = |index| identity::find(&node, saved.targets.get(index as usize)?);
            saved.sight.rename(find);
            let mut sensor = this.bind_mut();
            (sensor.sight, sensor.waited) = (saved.sight, saved.waited);
            sensor.attention = saved.attention.and_then(finding(&node, &saved.targets));
            sensor.looks = saved.looks;
            drop(sensor);
            roster::forget(&node);
            Self::publish(&this);
            Error::OK
        })
    }
}

impl SightSensor3D {
    pub(crate) fn sight(&self) -> &Sight {
        &self.sight
    }

    pub(crate) fn vision(&self) -> Vision {
        Vision {
            range: self.range,
            lose_range: self.range + self.lose_margin,
            touch_range: self.touch_range,
            field_of_view: self.field_of_view.to_radians(),
            notice_time: self.notice_time,
            forget_time: self.forget_time,
            memory: self.memory,
            ..Vision::default()
        }
    }

    pub(crate) fn eye(&self) -> Option<Eye> {
        let pose = self
            .base()
            .is_inside_tree()
            .then(|| self.base().get_global_transform())?;
        let mut forward = to_core(-pose.basis.col_c()).try_normalize()?;
        // A sensor that has been turned round by hand already looks the right way.
        if self
            .model_front()
            .is_some_and(|front| forward.dot(front) < -0.1)
        {
            forward *= Vec3::new(-1.0, 1.0, -1.0);
        }
        Some(Eye {
            position: to_core(pose.origin),
            forward,
        })
    }

    /// The way that the NPC faces, if that is its +Z.
    fn model_front(&self) -> Option<Vec3> {
        let agent = agent_of(&self.to_gd().upcast())?;
        component::<NavigationMover3D>(&agent, Among::Children)
            .filter(|mover| mover.bind().has_model_front())?;
        let front = agent.try_cast::<Node3D>().ok()?.get_global_basis().col_c();
        to_core(front).try_normalize()
    }

    pub(crate) fn rays(&self) -> Option<Rays> {
        let node = self.to_gd().upcast::<Node3D>();
        let own = own_body_of(&node.clone().upcast());
        Rays::new(&node, own, self.collision_mask)
    }

    /// All that it looks for, wherever they are.
    pub(crate) fn targets(&self) -> Vec<Gd<Node3D>> {
        self.targets_within(f32::INFINITY)
    }

    /// Those within `radius` metres of it, and a few beyond.
    pub(crate) fn targets_within(&self, radius: f32) -> Vec<Gd<Node3D>> {
        let search = self.search();
        let centre = global_position(search.sensor.clone().upcast()).unwrap_or_default();
        let near = search.near(centre, radius).into_iter();
        near.filter_map(|(id, _)| search.target(id)).collect()
    }

    fn search(&self) -> Search {
        Search {
            sensor: self.to_gd().upcast(),
            group: self.target_group.clone(),
            member: (self.listing.npc()).filter(|&npc| self.looks_for_foes && has_faction(npc)),
        }
    }

    fn contact_with(&self, method: &'static str, target: &Variant) -> Option<&Contact> {
        let target = Call::on(&self.to_gd(), method)?.optional_node::<Node>("target", target)?;
        self.sight.contact(id_of(&target?))
    }
}
