//! Sight: the sensor classes, and the eyes that each of them holds.

mod class;
mod looking;
mod saving;

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

pub(crate) use class::{SightSensor2D, SightSensor3D};
use prowl_tree::blackboard::Key;
use prowl_world::senses::{Eye, Sight, Vision};
use smallvec::SmallVec;

use super::Rays;
use super::bodies::own_body_of;
use super::candidates::Search;
use crate::engine::prelude::*;
use crate::engine::rota::{self, Stepped};
use crate::world::factions::{self, has_faction};
use crate::world::memory::Mind;
use crate::world::roster::Group;
use crate::world::station::{self, Mount, Part, Station};

/// Siblings spread their looks over this many phases of the interval.
const PHASES: i32 = 6;

/// What a sight sensor of either dimension knows and does. All is in metres.
#[derive(Default)]
pub(crate) struct Eyes {
    shift: rota::Shift,
    /// Seconds since the last look.
    waited: Cell<f32>,
    /// Seconds between looks.
    interval: Cell<f32>,
    station: Station,
    settings: RefCell<Rc<Settings>>,
    sight: RefCell<Sight>,
    /// In the first of several sensors, the target that they attend to together.
    attention: Cell<Option<u64>>,
    /// How many looks it has taken.
    looks: Cell<u32>,
    duty: RefCell<Option<Duty>>,
    /// Seconds for which the group has been empty.
    empty_for: Cell<f32>,
    /// Whether the group has had a member, or been reported.
    is_group_checked: Cell<bool>,
}

/// The sensor's properties, while it is in the scene tree.
#[derive(Default)]
struct Settings {
    group: StringName,
    looks_for_foes: bool,
    vision: Vision,
    collision_mask: u32,
    occlusion_mask: u32,
    points: Vec<Vec3>,
    /// Whether those give way to a target's shape.
    is_fitted: bool,
    max_targets: usize,
    target_key: Option<Key>,
    seen_key: Option<Key>,
    glimpse_key: Option<Key>,
    position_key: Option<Key>,
    awareness_key: Option<Key>,
}

/// What the factions were last told of a sensor that looks for foes.
struct Duty {
    npc: u64,
    sensor: u64,
    group: StringName,
}

impl Part for Eyes {
    fn station(&self) -> &Station {
        &self.station
    }
}

pub(crate) fn is_sight_sensor(node: &Gd<Node>) -> bool {
    is::<SightSensor3D>(node) || is::<SightSensor2D>(node)
}

/// Every sight sensor of the NPC with this id.
pub(crate) fn all_eyes_of(npc: u64) -> SmallVec<[Rc<Eyes>; 2]> {
    station::working_for(npc)
}

/// The sensors of the NPC with this id that write the keys of its first, which are its eyes.
pub(crate) fn eyes_of(npc: u64) -> SmallVec<[Rc<Eyes>; 2]> {
    let sensors = all_eyes_of(npc);
    match &sensors[..] {
        [first, _, ..] => first.fellows(npc),
        _ => sensors,
    }
}

/// What `eyes` see together.
pub(crate) fn sight_of(eyes: &[Rc<Eyes>]) -> Sight {
    match eyes {
        [] => Sight::default(),
        [only] => only.sight().clone(),
        [first, ..] => {
            let sights: Vec<_> = eyes.iter().map(|eyes| eyes.sight()).collect();
            let origin = first.node().map(|node| node.origin());
            let sights = sights.iter().map(|sight| &**sight);
            Sight::merged(sights, first.attention.get(), origin.unwrap_or_default())
        }
    }
}

impl Eyes {
    /// The first of the NPC `root` or, failing that, the nearest under it.
    pub(crate) fn under(root: &Gd<Node>) -> Option<Rc<Self>> {
        station::part_under(root)
    }

    /// The sensor.
    pub(crate) fn node(&self) -> Option<Spatial> {
        self.station.mount()?.spatial.clone()
    }

    pub(crate) fn sight(&self) -> Ref<'_, Sight> {
        self.sight.borrow()
    }

    pub(crate) fn vision(&self) -> Vision {
        self.settings.borrow().vision
    }

    pub(crate) fn collision_mask(&self) -> u32 {
        self.settings.borrow().collision_mask
    }

    pub(crate) fn eye(&self) -> Option<Eye> {
        let mount = self.station.mount()?;
        let sensor = mount.spatial.as_ref()?;
        let (position, forward) = mount
            .facing
            .eye(mount.body.as_ref().unwrap_or(sensor), sensor)?;
        Some(Eye { position, forward })
    }

    /// The head of the target that was last in view, or a point straight ahead.
    pub(crate) fn target_point(&self) -> Vec3 {
        let ahead = || self.eye().map(|eye| eye.position + eye.forward);
        let head = self.sight().strongest().map(|contact| contact.point);
        head.or_else(ahead).unwrap_or_default()
    }

    pub(crate) fn rays(&self) -> Option<Rays> {
        let (mount, settings) = (self.station.mount()?, self.settings.borrow());
        let own = own_body_of(&mount);
        let rays = Rays::new(mount.spatial.as_ref()?, own, settings.collision_mask)?;
        Some(rays.with_occluders(settings.occlusion_mask))
    }

    /// All that it looks for, wherever they are.
    pub(crate) fn targets(&self) -> Vec<Spatial> {
        self.targets_within(f32::INFINITY)
    }

    /// Those within `radius` metres of it, and a few beyond.
    pub(crate) fn targets_within(&self, radius: f32) -> Vec<Spatial> {
        let (mount, settings) = (self.station.mount(), self.settings.borrow());
        let Some(search) = mount.as_ref().and_then(|mount| settings.search(mount)) else {
            return Vec::new();
        };
        let near = search.near(search.group.around.origin(), radius);
        let near = near.into_iter().filter_map(|(id, _)| Spatial::present(id));
        near.filter(|one| search.wants(one)).collect()
    }

    /// This sensor, and the others of its `npc` that are at work and write the same keys.
    fn fellows(self: &Rc<Self>, npc: u64) -> SmallVec<[Rc<Self>; 2]> {
        let (mut sensors, settings) = (all_eyes_of(npc), self.settings.borrow());
        sensors.retain(|other| {
            Rc::ptr_eq(other, self)
                || other.shift().is_on() && other.settings.borrow().seen_key == settings.seen_key
        });
        sensors
    }

    fn follow(self: &Rc<Self>, what: i32, sensor: impl Fn() -> Gd<Node>) {
        station::follow(self, what, sensor);
        match NodeNotification::from(what) {
            NodeNotification::ENTER_TREE | NodeNotification::EXIT_TREE => self.report_for_duty(),
            NodeNotification::READY => {
                let index = self.station.mount().map_or(0, |it| it.npc.get_index());
                (self.waited).set(self.interval.get() * (index % PHASES) as f32 / PHASES as f32);
            }
            _ => {}
        }
    }

    /// Tells the factions whose foes it looks for, and in which group.
    fn report_for_duty(&self) {
        let (settings, mut duty) = (self.settings.borrow(), self.duty.borrow_mut());
        let mount = self.station.mount().filter(|_| settings.looks_for_foes);
        let wanted = mount.as_ref().map(|it| (it.npc_id(), &settings.group));
        if duty.as_ref().map(|duty| (duty.npc, &duty.group)) == wanted {
            return;
        }
        if let Some(Duty { npc, sensor, .. }) = duty.take() {
            factions::note_target_group(npc, sensor, None);
            // An NPC with no eyes left has its memory feel for it.
            station::working_for::<Mind>(npc)
                .iter()
                .for_each(rota::wake);
        }
        if let Some(mount) = mount {
            let (npc, sensor, group) = (mount.npc_id(), id_of(&mount.node), settings.group.clone());
            factions::note_target_group(npc, sensor, Some(group.clone()));
            *duty = Some(Duty { npc, sensor, group });
        }
    }
}

impl Settings {
    fn search<'a>(&'a self, mount: &'a Mount) -> Option<Search<'a>> {
        Some(Search {
            group: Group {
                name: &self.group,
                around: mount.spatial.as_ref()?,
                world: mount.world()?,
            },
            member: Some(mount.npc_id()).filter(|&npc| self.looks_for_foes && has_faction(npc)),
        })
    }
}
