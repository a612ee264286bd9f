//! `LightMeter3D`.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D};
use prowl_world::senses::{Lamp, Spread, brightness_at, points_of};

use super::ambient::ambient_of;
use super::lamps::{Lamps, Shining};
use crate::engine::checkup::{Checkup, advance_checkup, begin_checkup};
use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::factions::NpcFaction;
use crate::world::senses::{Rays, carrier_of, is_concealed};

/// Metres from a surface at which the light on it is measured.
const SKIN: f32 = 0.1;
/// The share of `full_brightness` below which a beam's patch is too faint to notice.
const FAINT_PATCH: f32 = 0.2;

/// The meter of each body that has one.
#[derive(Default)]
struct Metered(HashMap<u64, u64>);

/// A world's meters, and the lamps that are kept for as long as it has one.
#[derive(Default)]
struct Lighting {
    meters: Vec<u64>,
    lamps: Option<Lamps>,
}

fn lighting_near(node: &Gd<Node3D>) -> Rc<RefCell<Lighting>> {
    let world = world_id(&node.clone().upcast());
    world.map(state::of_world).unwrap_or_default().get()
}

/// The meters in the world of `node`.
pub(crate) fn meters_near(node: &Gd<Node3D>) -> Vec<Gd<LightMeter3D>> {
    if global::<Metered>().borrow().0.is_empty() {
        return Vec::new();
    }
    let lighting = lighting_near(node);
    let meters = &lighting.borrow().meters;
    meters.iter().filter_map(|&id| present(id)).collect()
}

/// How well lit `target` is, from 0 to 1. Without a meter it is 1.
pub(crate) fn light_on(target: &Gd<Node3D>) -> f32 {
    let metered = global::<Metered>();
    let metered = &metered.borrow().0;
    let of_carrier = || metered.get(&id_of(&carrier_of(target)?));
    let id = metered.get(&id_of(target));
    let id = id.or_else(|| (!metered.is_empty()).then(of_carrier)?);
    let meter = id.and_then(|&id| present::<LightMeter3D>(id));
    meter.map_or(1.0, |meter| meter.bind().get_level())
}

/// How well lit something at `point` would be, by the first meter in the world of `near`.
pub(crate) fn light_at(near: &Gd<Node3D>, point: Vec3) -> f32 {
    let meters = meters_near(near);
    let level = meters
        .first()
        .and_then(|meter| meter.bind().measure(&[point], false));
    level.unwrap_or(1.0)
}

/// Makes its body only as visible as the light on it. Put it under the player.
///
/// It adds up the ambient light and the omni, spot and directional lights that reach the body's
/// head, belly and knees. A [SightSensor3D] notices a dim target slowly, and only from near. A lit
/// torch under the body shows its holder fully. In a level that has no lights of its own, or whose
/// baked lights are gone, everything is fully lit.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct LightMeter3D {
    /// The brightness at which the level is 1. A white [DirectionalLight3D] of energy 1 gives 1.
    #[export(range = (0.01, 4.0, 0.01, or_greater))]
    #[var(set)]
    #[init(val = 0.5)]
    full_brightness: f32,
    /// The physics layers that cast shadows. NPCs never do.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: u32,
    /// A light counts only if its cull mask has one of these visual layers.
    #[export(flags_3d_render)]
    #[init(val = 1)]
    layers: u32,
    /// Whether walls also stop the lights that are drawn with no shadows.
    #[export]
    always_shadowed: bool,
    /// The time between measurements. With 0 it measures on every physics frame.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.1)]
    interval: f32,
    /// Whether [member ambient_level] replaces the environment's ambient light. Use it under a sky
    /// that is a picture or a shader, which otherwise counts as daylight.
    #[export_group(name = "Ambient Light")]
    #[export]
    overrides_ambient: bool,
    /// The level where no light reaches, if [member overrides_ambient] is on.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.1)]
    ambient_level: f32,

    /// `None` until it has been measured.
    level: Option<f32>,
    /// Seconds since the last measurement.
    waited: f32,
    body: u64,
    lighting: Rc<RefCell<Lighting>>,
    /// Where its torches' beams fell, and on which physics frame.
    patches: RefCell<Option<(u64, Vec<Vec3>)>>,
    checkup_frames: u32,
    base: Base<Node3D>,
}

number_setters!(LightMeter3D {
    full_brightness: f32 in 0.001..=LARGEST,
    interval: f32,
    ambient_level: f32 in 0.0..=1.0,
});

#[godot_api]
impl INode3D for LightMeter3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if is_editor_hint() => {}
            Node3DNotification::READY => begin_checkup(self),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => advance_checkup(self),
            Node3DNotification::ENTER_WORLD => self.join(),
            Node3DNotification::EXIT_WORLD => self.leave(),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        if !is_editor_hint() {
            on_main_thread(this, Self::step);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl LightMeter3D {
    /// The level has changed. Connect it to a [ProgressBar]'s `set_value` for a light gem.
    #[signal]
    fn level_changed(level: f32);

    /// How well lit the body is, from 0 to 1. It multiplies the body's `visibility`.
    #[func]
    pub(crate) fn get_level(&self) -> f32 {
        self.level
            .or_else(|| is_main_thread().then(|| self.measure_body())?)
            .unwrap_or(1.0)
    }

    /// How well lit the global `position` is, from 0 to 1. It casts rays, so if physics has a
    /// thread of its own, call it from `_physics_process`.
    #[func]
    fn get_level_at(&self, position: Vector3) -> f32 {
        let level = Call::in_scene(&self.to_gd(), "get_level_at").and_then(|call| {
            let level = self.measure(&[call.position("position", position)?], false);
            call.require(
                level.is_some(),
                "a physics frame, as physics has its own thread",
            )?;
            level
        });
        level.unwrap_or(1.0)
    }
}

impl Checkup for LightMeter3D {
    fn mistakes(&self) -> Vec<String> {
        // A sensor may look for any group. Godot's own start with an underscore.
        let may_be_target = |parent: Gd<Node>| {
            let groups = parent.get_groups();
            groups
                .iter_shared()
                .any(|group| !group.to_string().starts_with('_'))
                || component::<NpcFaction>(&parent, Among::Children).is_some()
        };
        let is_placed = ancestors(&self.to_gd().upcast()).any(|it| is::<CollisionObject3D>(&it))
            || self.base().get_parent().is_some_and(may_be_target);
        let advice =
            "It is under no body or target, so darkness hides nobody. Put it under the player.";
        Vec::from_iter((!is_placed).then(|| advice.to_owned()))
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl LightMeter3D {
    fn join(&mut self) {
        let node = self.to_gd().upcast::<Node3D>();
        let body = carrier_of(&node).or_else(|| node.get_parent_node_3d());
        (self.body, self.level) = (id_of(body.as_ref().unwrap_or(&node)), None);
        let metered = global::<Metered>();
        metered.borrow_mut().0.insert(self.body, id_of(&node));
        self.lighting = lighting_near(&node);
        self.lighting.borrow_mut().meters.push(id_of(&node));
    }

    fn leave(&mut self) {
        let id = self.base().instance_id().number();
        let metered = global::<Metered>();
        metered.borrow_mut().0.retain(|_, &mut meter| meter != id);
        let lighting = std::mem::take(&mut self.lighting);
        let mut lighting = lighting.borrow_mut();
        lighting.meters.retain(|&meter| meter != id);
        if lighting.meters.is_empty() {
            lighting.lamps = None;
        }
    }

    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time() as f32;
        let mut meter = this.bind_mut();
        meter.waited += delta;
        if meter.level.is_some() && meter.waited + 1e-4 < meter.interval {
            return;
        }
        let level = meter.measure_body();
        let changed = level.filter(|_| level != meter.level);
        (meter.level, meter.waited) = (level, 0.0);
        drop(meter);
        if let Some(level) = changed {
            emit(&this, "level_changed", vslice![level]);
        }
    }

    /// The body that it measures.
    pub(crate) fn body(&self) -> Option<Gd<Node3D>> {
        present(self.body)
    }

    fn measure_body(&self) -> Option<f32> {
        self.measure(&points_of(&bulk_or_person(&self.body()?)), true)
    }

    /// The mean level at `points`. `None` if no ray can be cast now.
    fn measure(&self, points: &[Vec3], is_body: bool) -> Option<f32> {
        let body = self.body()?;
        let world = body.get_world_3d()?;
        space_of(&world)?;
        let ambient = match self.overrides_ambient {
            true => self.ambient_level * self.full_brightness,
            false if self.with_lamps(|lamps| lamps.light_the_level())? => ambient_of(&world),
            false => return Some(1.0),
        };
        let (mut rays, mut total) = (None, 0.0);
        for &point in points {
            let (carried, others) = self.lamps_near(&body, point);
            // A beam points away from its holder, who shows up by the glare of its lens.
            let is_beam = |lamp: &&Lamp| is_body && lamp.spread != Spread::Omni;
            let glare: f32 = carried.iter().filter(is_beam).map(|lamp| lamp.energy).sum();
            // A hunter must learn nothing of an unseen torch from the places that he looks at.
            let lamps = [if is_body { carried } else { Vec::new() }, others].concat();
            total += brightness_at(
                point,
                ambient + glare,
                &lamps,
                self.full_brightness,
                |from| {
                    rays.get_or_insert_with(|| {
                        Rays::new(&body, body.clone().upcast(), self.collision_mask)
                    })
                    .as_mut()
                    .is_some_and(|rays| rays.is_open(from, point))
                },
            );
        }
        Some(total / (points.len() as f32 * self.full_brightness))
    }

    fn with_lamps<T>(&self, work: impl FnOnce(&mut Lamps) -> T) -> Option<T> {
        let lamps = &mut self.lighting.borrow_mut().lamps;
        if lamps.is_none() {
            *lamps = Lamps::new(&self.to_gd().upcast());
        }
        let lamps = lamps.as_mut()?;
        lamps.refresh();
        Some(work(lamps))
    }

    /// Those that `body` carries, and the others.
    fn lamps_near(&self, body: &Gd<Node3D>, point: Vec3) -> (Vec<Lamp>, Vec<Lamp>) {
        let (mut carried, mut others) = (Vec::new(), Vec::new());
        let near = self.with_lamps(|lamps| lamps.near(point));
        for Shining {
            id,
            mut lamp,
            layers,
        } in near.unwrap_or_default()
        {
            lamp.casts_shadows |= self.always_shadowed;
            if layers & self.layers != 0 {
                let is_carried = present::<Node>(id).is_some_and(|it| body.is_ancestor_of(&it));
                if is_carried {
                    &mut carried
                } else {
                    &mut others
                }
                .push(lamp);
            }
        }
        (carried, others)
    }

    /// Where the beams of the body's torches fall, brightly enough to stand out.
    pub(crate) fn patches(&self) -> Vec<Vec3> {
        let (frame, mut patches) = (physics_frame(), self.patches.borrow_mut());
        patches.take_if(|(then, _)| *then != frame);
        let find = || (frame, self.find_patches().unwrap_or_default());
        patches.get_or_insert_with(find).1.clone()
    }

    fn find_patches(&self) -> Option<Vec<Vec3>> {
        let body = self.body().filter(|body| !is_concealed(body))?;
        let mut space = space_of(&body.get_world_3d()?)?;
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        query.set_collision_mask(self.collision_mask);
        let own = body.as_a::<CollisionObject3D>().map(|own| own.get_rid());
        query.set_exclude(&own.into_iter().collect());
        let mut patches = Vec::new();
        for torch in self.lamps_near(&body, origin_of(&body)).0 {
            query.set_from(to_godot(torch.position));
            for way in torch.beam() {
                query.set_to(to_godot(torch.position + way * torch.range));
                let hit = field_of(&space.intersect_ray(&query), "position");
                patches.extend(hit.map(|hit| to_core(hit) - way * SKIN).filter(|&patch| {
                    let level = torch.brightness_at(patch) / self.full_brightness;
                    let around = || self.measure(&[patch], false).unwrap_or(1.0);
                    level >= FAINT_PATCH && around() < (level * 2.0).min(1.0)
                }));
            }
        }
        Some(patches)
    }
}
