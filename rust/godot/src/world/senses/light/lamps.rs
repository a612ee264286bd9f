//! The lights and the occluders of one world, filed by where they reach.

use std::collections::VecDeque;
use std::iter::successors;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use godot::classes::light_3d::BakeMode;
use godot::classes::{
    AnimatableBody2D, AnimatableBody3D, CanvasModulate, Light2D, Light3D, LightOccluder2D,
    LightmapGi,
};
use prowl_world::senses::{Lamp, LampIndex};

use super::flat::{self, Pictures};
use super::solid;
use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::world::rooms::undimmed_energy;
use crate::world::senses::bodies::is_mobile;

/// A light says nothing when it moves, so this many of the fixed ones are checked for each frame.
const CHECKS_PER_FRAME: u64 = 8;
/// Physics frames that a light must last to be one of the level's, and no flash.
const LASTING_FRAMES: u64 = 300;

/// A light that is on.
#[derive(Clone)]
pub(super) struct Shining {
    pub(super) id: u64,
    pub(super) lamp: Lamp,
    /// The visual layers, or in 2D the light masks, that it lights.
    pub(super) layers: u32,
}

struct Entry {
    /// Where it was filed.
    position: Vec3,
    /// Whether it lights the level. One that is carried, or that waits at no energy to flash, does not.
    is_fixture: bool,
    /// Whether it is checked before every use.
    is_roaming: bool,
    /// The physics frame from which it counts as lasting.
    lasts_from: u64,
    /// The scene that it was placed in.
    scene: u64,
    /// How it shone, and on which physics frame.
    read: Option<(u64, Option<Shining>)>,
}

pub(super) struct Lamps {
    world: InstanceId,
    entries: HashMap<u64, Entry>,
    index: LampIndex,
    occluders: LampIndex,
    pictures: Pictures,
    /// Every entry, the one that was checked longest ago first.
    rota: VecDeque<u64>,
    roaming: Vec<u64>,
    /// Each `LightmapGI` or `CanvasModulate`.
    backdrops: Vec<u64>,
    /// A scene that has lost a lasting light. It stays dark when its last one has been broken.
    darkened: Option<u64>,
    arrivals: Arc<Mutex<Vec<InstanceId>>>,
    /// The physics frame of the last refresh.
    frame: u64,
    _on_arrival: Connection,
}

impl Lamps {
    /// Those in the world of `node`, which is in the scene tree.
    pub(super) fn new(node: &Gd<Node>) -> Option<Self> {
        let tree = node.get_tree_or_null()?;
        let arrivals = Arc::<Mutex<Vec<InstanceId>>>::default();
        let queue = arrivals.clone();
        let on_arrival = Connection::new(&tree, "node_added", move |arguments| {
            let node = arguments.first().and_then(|node| node.try_to().ok());
            if let Some(node) = node.filter(matters) {
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.push(node.instance_id());
            }
        });
        let mut lamps = Self {
            world: world_id(node)?,
            entries: HashMap::default(),
            index: LampIndex::default(),
            occluders: LampIndex::default(),
            pictures: Pictures::default(),
            rota: VecDeque::new(),
            roaming: Vec::new(),
            backdrops: Vec::new(),
            darkened: None,
            arrivals,
            frame: physics_frame(),
            _on_arrival: on_arrival,
        };
        descendants(&tree.get_root()?.upcast()).for_each(|node| lamps.add(node, 0));
        Some(lamps)
    }

    /// Takes in the lights that have come, gone or moved.
    pub(super) fn refresh(&mut self) {
        let frames = physics_frame() - self.frame;
        if frames == 0 {
            return;
        }
        self.frame += frames;
        let arrivals = self.arrivals.lock();
        let arrivals = std::mem::take(&mut *arrivals.unwrap_or_else(PoisonError::into_inner));
        for node in arrivals.into_iter().filter_map(present) {
            self.add(node, self.frame + LASTING_FRAMES);
        }
        self.backdrops.retain(|&id| present::<Node>(id).is_some());
        for id in self.roaming.clone() {
            self.check(id);
        }
        for _ in 0..self.rota.len().min((frames * CHECKS_PER_FRAME) as usize) {
            if let Some(id) = self.rota.pop_front()
                && self.check(id).is_some()
            {
                self.rota.push_back(id);
            }
        }
    }

    /// Whether the lights tell how bright the level is. They do not if it has none of its own, or
    /// if those that were baked into it are gone.
    pub(super) fn light_the_level(&self) -> bool {
        let is_baked = self.is_baked();
        let counts = |id: &u64| {
            self.entries.get(id).is_some_and(|entry| entry.is_fixture)
                && present::<Node>(*id).is_some_and(|light| {
                    let is_static = |light: Gd<Light3D>| light.get_bake_mode() == BakeMode::STATIC;
                    !is_baked || light.as_a().is_some_and(is_static)
                })
        };
        let has_gone =
            |(&id, entry): (&u64, &Entry)| present::<Node>(id).is_none() && self.leaves_dark(entry);
        self.rota.iter().any(counts)
            || !is_baked
                && (self.darkened.and_then(present::<Node>).is_some()
                    || self.entries.iter().any(has_gone))
    }

    /// The lights that are on, and may reach `point`.
    pub(super) fn near(&mut self, point: Vec3) -> Vec<Shining> {
        let ids: Vec<_> = self.index.near(point).collect();
        ids.into_iter().filter_map(|id| self.shining(id)).collect()
    }

    /// Those that may lie on a line.
    pub(super) fn occluders_along(&mut self, [from, to]: [Vec3; 2]) -> Vec<Gd<LightOccluder2D>> {
        let ids = self.occluders.along(from, to);
        ids.into_iter().filter_map(present).collect()
    }

    /// The brightness that a 2D `canvas` has without its lights.
    pub(super) fn tint_of(&self, canvas: Rid) -> f32 {
        let tints = self.backdrops.iter().filter_map(|&id| present(id));
        let is_at_work =
            |tint: &Gd<CanvasModulate>| tint.is_visible_in_tree() && tint.get_canvas() == canvas;
        let tint = tints.rev().find(is_at_work);
        tint.map_or(1.0, |tint| flat::luma(tint.get_color()))
    }

    fn shining(&mut self, id: u64) -> Option<Shining> {
        if let Some((frame, shining)) = &self.entries.get(&id)?.read
            && *frame == self.frame
        {
            return shining.clone();
        }
        let read = match_class! { self.check(id)?,
            light @ Light3D => solid::read(&light, self.is_baked()),
            light @ Light2D => flat::read(&light, &mut self.pictures),
            _ => None,
        };
        let shining = read.map(|(lamp, layers)| Shining { id, lamp, layers });
        self.entries.get_mut(&id)?.read = Some((self.frame, shining.clone()));
        shining
    }

    fn is_baked(&self) -> bool {
        let mut lightmaps = self.backdrops.iter().filter_map(|&id| present(id));
        lightmaps.any(|lightmap: Gd<LightmapGi>| lightmap.get_light_data().is_some())
    }

    fn leaves_dark(&self, entry: &Entry) -> bool {
        entry.is_fixture && self.frame >= entry.lasts_from && present::<Node>(entry.scene).is_some()
    }

    fn add(&mut self, node: Gd<Node>, lasts_from: u64) {
        let Some(spatial) = Spatial::of(&node).filter(|_| matters(&node)) else {
            return;
        };
        let id = spatial.id();
        // It may have come back, under another parent or in another world.
        if self.entries.remove(&id).is_some() {
            self.index.remove(id);
            self.occluders.remove(id);
            self.roaming.retain(|&other| other != id);
            self.rota.retain(|&other| other != id);
        }
        self.backdrops.retain(|&other| other != id);
        if world_id(&node) != Some(self.world) {
            return;
        }
        if is::<LightmapGi>(&node) || is::<CanvasModulate>(&node) {
            return self.backdrops.push(id);
        }
        let is_carried = ancestors(&node).any(|above| is_mobile(&above));
        let is_driven = |above| is::<AnimatableBody3D>(&above) || is::<AnimatableBody2D>(&above);
        let is_roaming = is_carried || ancestors(&node).any(is_driven);
        let scene = successors(node.get_owner(), |owner| owner.get_owner()).last();
        let entry = Entry {
            position: spatial.origin(),
            is_fixture: !is_carried && is_lit(&node),
            is_roaming,
            lasts_from,
            scene: scene
                .or_else(|| node.get_parent())
                .map_or(0, |it| id_of(&it)),
            read: None,
        };
        self.entries.insert(id, entry);
        self.rota.push_back(id);
        self.roaming.extend(is_roaming.then_some(id));
        self.check(id);
    }

    /// Files a light or an occluder where it is now, or forgets one that has gone.
    fn check(&mut self, id: u64) -> Option<Gd<Node>> {
        let Some(node) = Spatial::present(id) else {
            let entry = self.entries.remove(&id)?;
            if self.leaves_dark(&entry) {
                self.darkened = Some(entry.scene);
            }
            self.index.remove(id);
            self.occluders.remove(id);
            self.roaming.retain(|&other| other != id);
            return None;
        };
        let (entry, position) = (self.entries.get_mut(&id)?, node.origin());
        if !entry.is_roaming && entry.position != position {
            entry.is_roaming = true;
            self.roaming.push(id);
        }
        match_class! { node.node(),
            light @ Light3D => self.index.place(id, position, solid::range_of(&light)),
            light @ Light2D => self.index.place(id, position, flat::range_of(&light)),
            occluder @ LightOccluder2D => self.occluders.place(id, position, flat::size_of(&occluder)),
            _ => {},
        }
        Some(node.node())
    }
}

/// Whether `node` gives light, stops it, or tints it.
fn matters(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        node @ Node3D => node.as_a::<Light3D>().is_some() || node.as_a::<LightmapGi>().is_some(),
        _ @ Light2D => true,
        _ @ LightOccluder2D => true,
        _ @ CanvasModulate => true,
        _ => false,
    }
}

/// Whether `node` is a light with any energy.
fn is_lit(node: &Gd<Node>) -> bool {
    match_class! { node.clone(),
        light @ Light3D => undimmed_energy(&light) != 0.0,
        light @ Light2D => light.get_energy() != 0.0,
        _ => false,
    }
}
