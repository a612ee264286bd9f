//! The `RoomLights3D` class.

use foldhash::HashMap;
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Light3D, RenderingServer};
use prowl_world::rooms::{Place, RoomId};

use super::{Room3D, graph_of};
use crate::engine::prelude::*;

/// Frames between looks at one dark room after another.
const REVISIT_FRAMES: usize = 4;

/// Lights only the rooms that can be seen: the viewer's, and those that show through open doors.
///
/// Add one to a level that has a [RoomGraph]. It changes the energy of the lights under each
/// [Room3D] only during a fade, and never their visibility, so your game can still switch them.
/// A [LightMeter3D] finds a room as bright whether or not it is drawn.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct RoomLights3D {
    /// The group whose members see. While it is empty, the current camera does.
    #[export]
    #[init(val = "player".into())]
    viewer_group: StringName,
    /// How long a room takes to light up. Keep it shorter than a door's swing.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.2)]
    fade_in_time: f32,
    /// How long a room takes to go dark.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 1.0)]
    fade_out_time: f32,
    /// Whether it dims anything. Switch it off to show the whole level.
    #[export]
    #[init(val = true)]
    enabled: bool,
    brightness: HashMap<RoomId, f32>,
    frames: usize,
    base: Base<Node3D>,
}

number_setters!(RoomLights3D {
    fade_in_time: f32,
    fade_out_time: f32,
});

#[godot_api]
impl INode3D for RoomLights3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => self.base_mut().set_process_internal(true),
            Node3DNotification::INTERNAL_PROCESS => {
                step_unbound(self, |mut this| this.bind_mut().fade())
            }
            Node3DNotification::EXIT_TREE => self
                .brightness
                .drain()
                .for_each(|(room, _)| global::<Dimmer>().borrow_mut().dim(room, 1.0)),
            _ => {}
        }
    }
}

#[godot_api]
impl RoomLights3D {
    /// How brightly a [Room3D] is lit now, from 0 to 1.
    #[func]
    fn get_brightness(&self, room: Variant) -> f32 {
        let room = Call::on(&self.to_gd(), "get_brightness")
            .and_then(|call| call.optional_node::<Room3D>("room", &room)?);
        room.and_then(|room| self.brightness.get(&RoomId(id_of(&room))).copied())
            .unwrap_or(1.0)
    }
}

impl RoomLights3D {
    fn fade(&mut self) {
        let Some(graph) = graph_of(&self.to_gd().upcast()) else {
            return;
        };
        let viewers = self.viewers();
        let seen: Vec<Place> = viewers
            .iter()
            .flat_map(|viewer| graph.visible_from(origin_of(viewer)))
            .collect();
        let delta = self.base().get_process_delta_time() as f32;
        let rise = delta / self.fade_in_time.max(1e-3);
        let fall = delta / self.fade_out_time.max(1e-3);
        self.frames += 1;
        // Showing a light undoes its dimming, so the dark rooms are gone over in turn.
        let revisited = self
            .frames
            .checked_rem(graph.rooms().len() * REVISIT_FRAMES);
        for (index, room) in graph.rooms().iter().enumerate() {
            let is_lit = !self.enabled || viewers.is_empty() || seen.contains(&Some(room.id));
            let before = self.brightness.get(&room.id).copied();
            let now = match (before, is_lit) {
                (None, _) => f32::from(is_lit),
                (Some(before), true) => (before + rise).min(1.0),
                (Some(before), false) => (before - fall).max(0.0),
            };
            if before != Some(now) || now == 0.0 && revisited == Some(index * REVISIT_FRAMES) {
                self.brightness.insert(room.id, now);
                global::<Dimmer>().borrow_mut().dim(room.id, now);
            }
        }
        if self.brightness.len() > graph.rooms().len() {
            self.brightness
                .retain(|&room, _| graph.room(room).is_some());
        }
    }

    fn viewers(&self) -> Vec<Gd<Node3D>> {
        let mut viewers = group_members(&self.to_gd().upcast(), &self.viewer_group);
        if viewers.is_empty() {
            let viewport = self.base().get_viewport();
            let camera = viewport.and_then(|viewport| viewport.get_camera_3d());
            viewers.extend(camera.map(Gd::upcast));
        }
        viewers
    }
}

/// The lights that are part way through a fade: each one's own energy, and the energy it was given.
#[derive(Default)]
struct Dimmer(HashMap<InstanceId, (f32, f32)>);

/// The energy that the game has given `light`, whatever a fade has made of it.
pub(crate) fn undimmed_energy(light: &Gd<Light3D>) -> f32 {
    global::<Dimmer>().borrow().own_energy(light)
}

impl Dimmer {
    fn own_energy(&self, light: &Gd<Light3D>) -> f32 {
        let current = light.get_param(Param::ENERGY);
        // An energy other than the one it was given is the game's new wish.
        let fade = self.0.get(&light.instance_id());
        fade.filter(|&&(_, given)| given == current)
            .map_or(current, |&(own, _)| own)
    }

    fn dim(&mut self, room: RoomId, brightness: f32) {
        self.0.retain(|&light, _| is_alive(light));
        let mut pending: Vec<Gd<Node>> = lookup::<Node>(room.0).iter().flat_map(children).collect();
        while let Some(node) = pending.pop() {
            match_class! { node.clone(),
                _ @ Room3D => continue,
                _ @ DirectionalLight3D => {},
                light @ Light3D => self.dim_light(light, brightness),
                _ => {}
            }
            pending.extend(children(&node));
        }
    }

    fn dim_light(&mut self, mut light: Gd<Light3D>, brightness: f32) {
        let (current, own) = (light.get_param(Param::ENERGY), self.own_energy(&light));
        self.0.remove(&light.instance_id());
        let is_fading = brightness > 0.0 && brightness < 1.0;
        let energy = if is_fading { own * brightness } else { own };
        if is_fading {
            self.0.insert(light.instance_id(), (own, energy));
        }
        if energy != current {
            light.set_param(Param::ENERGY, energy);
        }
        RenderingServer::singleton().instance_set_visible(
            light.get_instance(),
            brightness > 0.0 && light.is_visible_in_tree(),
        );
    }
}

fn children(node: &Gd<Node>) -> Vec<Gd<Node>> {
    node.get_children().iter_shared().collect()
}
