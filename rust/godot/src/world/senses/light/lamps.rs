//! The lights of one world, filed by where they reach.

use std::collections::VecDeque;
use std::iter::successors;
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::light_3d::{BakeMode, Param};
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, DirectionalLight3D, Light3D, LightmapGi, RigidBody3D,
    SpotLight3D,
};
use prowl_world::senses::{Lamp, LampIndex, Spread};

use super::ambient::luminance;
use crate::engine::connection::Connection;
use crate::engine::prelude::*;
use crate::world::rooms::undimmed_energy;

/// A light says nothing when it moves, so this many of the fixed ones are checked for each frame.
const CHECKS_PER_FRAME: u64 = 8;
/// Physics frames that a light must last to be one of the level's, and no flash.
const LASTING_FRAMES: u64 = 300;

/// A light that is on.
#[derive(Clone, Copy)]
pub(super) struct Shining {
    pub(super) id: u64,
    pub(super) lamp: Lamp,
    /// The visual layers that it lights.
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
    /// Every entry, the one that was checked longest ago first.
    rota: VecDeque<u64>,
    roaming: Vec<u64>,
    lightmaps: Vec<u64>,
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
            if let Some(node) = node.filter(|node| is::<Light3D>(node) || is::<LightmapGi>(node)) {
                let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
                queue.push(node.instance_id());
            }
        });
        let mut lamps = Self {
            world: world_id(node)?,
            entries: HashMap::default(),
            index: LampIndex::default(),
            rota: VecDeque::new(),
            roaming: Vec::new(),
            lightmaps: Vec::new(),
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
        self.lightmaps.retain(|&id| present::<Node>(id).is_some());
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
                && present::<Light3D>(*id)
                    .is_some_and(|light| !is_baked || light.get_bake_mode() == BakeMode::STATIC)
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

    fn shining(&mut self, id: u64) -> Option<Shining> {
        if let Some((frame, shining)) = self.entries.get(&id)?.read
            && frame == self.frame
        {
            return shining;
        }
        let shining = read(&self.check(id)?, self.is_baked());
        self.entries.get_mut(&id)?.read = Some((self.frame, shining));
        shining
    }

    fn is_baked(&self) -> bool {
        let mut lightmaps = self.lightmaps.iter().filter_map(|&id| present(id));
        lightmaps.any(|lightmap: Gd<LightmapGi>| lightmap.get_light_data().is_some())
    }

    fn leaves_dark(&self, entry: &Entry) -> bool {
        entry.is_fixture && self.frame >= entry.lasts_from && present::<Node>(entry.scene).is_some()
    }

    fn add(&mut self, node: Gd<Node>, lasts_from: u64) {
        let (id, is_light) = (id_of(&node), is::<Light3D>(&node));
        if !(is_light || is::<LightmapGi>(&node)) {
            return;
        }
        // It may have come back, under another parent or in another world.
        if self.entries.remove(&id).is_some() {
            self.index.remove(id);
            self.roaming.retain(|&other| other != id);
            self.rota.retain(|&other| other != id);
        }
        self.lightmaps.retain(|&other| other != id);
        if world_id(&node) != Some(self.world) {
            return;
        }
        if !is_light {
            return self.lightmaps.push(id);
        }
        let is_carried = ancestors(&node)
            .any(|above| is::<CharacterBody3D>(&above) || is::<RigidBody3D>(&above));
        let is_roaming = is_carried || ancestors(&node).any(|above| is::<AnimatableBody3D>(&above));
        let scene = successors(node.get_owner(), |owner| owner.get_owner()).last();
        let entry = Entry {
            position: global_position(node.clone()).unwrap_or_default(),
            is_fixture: !is_carried && node.as_a().is_some_and(|it| undimmed_energy(&it) != 0.0),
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

    /// Files a light where it is now, or forgets one that has gone.
    fn check(&mut self, id: u64) -> Option<Gd<Light3D>> {
        let Some(light) = present::<Light3D>(id) else {
            let entry = self.entries.remove(&id)?;
            if self.leaves_dark(&entry) {
                self.darkened = Some(entry.scene);
            }
            self.index.remove(id);
            self.roaming.retain(|&other| other != id);
            return None;
        };
        let (entry, position) = (self.entries.get_mut(&id)?, origin_of(&light));
        if !entry.is_roaming && entry.position != position {
            entry.is_roaming = true;
            self.roaming.push(id);
        }
        let range = match is::<DirectionalLight3D>(&light.clone().upcast()) {
            true => f32::INFINITY,
            false => light.get_param(Param::RANGE),
        };
        self.index.place(id, position, range);
        Some(light)
    }
}

/// `None` for a light that is off.
fn read(light: &Gd<Light3D>, has_lightmap: bool) -> Option<Shining> {
    // What is baked stays lit when its light is hidden, and always has shadows.
    let is_baked = has_lightmap && light.get_bake_mode() == BakeMode::STATIC;
    if !is_baked && (!light.is_visible_in_tree() || light.is_editor_only()) {
        return None;
    }
    let spread = match_class! { light.clone(),
        sun @ DirectionalLight3D => (sun.get_sky_mode() != SkyMode::SKY_ONLY).then_some(Spread::Sun)?,
        _ @ SpotLight3D => Spread::Spot {
            angle: light.get_param(Param::SPOT_ANGLE).to_radians(),
            softness: light.get_param(Param::SPOT_ATTENUATION),
        },
        _ => Spread::Omni,
    };
    let pose = light.get_global_transform();
    let sign = if light.is_negative() { -1.0 } else { 1.0 };
    let lamp = Lamp {
        position: to_core(pose.origin),
        direction: to_core(-pose.basis.col_c()).try_normalize()?,
        spread,
        energy: sign * undimmed_energy(light) * luminance(light.get_color()),
        range: light.get_param(Param::RANGE),
        decay: light.get_param(Param::ATTENUATION),
        casts_shadows: is_baked || light.has_shadow(),
    };
    Some(Shining {
        id: id_of(light),
        lamp,
        layers: light.get_cull_mask(),
    })
}
