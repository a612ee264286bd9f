//! A light meter of either dimension.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use godot::classes::{
    CanvasItem, CollisionObject2D, CollisionObject3D, LightOccluder2D, PhysicsRayQueryParameters3D,
};
use prowl_world::senses::{Lamp, Spread, brightness_at, points_of};

use super::ambient::ambient_of;
use super::class::{LightMeter2D, LightMeter3D};
use super::flat;
use super::lamps::{Lamps, Shining};
use crate::engine::checkup::{Checkup, Examined, advance_checkup, begin_checkup};
use crate::engine::prelude::*;
use crate::engine::state;
use crate::engine::twins::{Event, Twin, Unbound};
use crate::world::factions::NpcFaction;
use crate::world::senses::occluders::Occluders;
use crate::world::senses::{Rays, carrier_of, is_concealed, is_moving_npc};
use crate::world::station::{report_misfit, with_misfit};

/// Metres from a surface at which the light on it is measured.
const SKIN: f32 = 0.1;
/// The share of `full_brightness` below which a beam's patch is too faint to notice.
const FAINT_PATCH: f32 = 0.2;
/// Into how many steps a 2D beam is cut, to find how far it lights the floor.
const BEAM_STEPS: u8 = 12;
/// How far from its middle to its edge the light on a 2D body is measured.
const OFF_CENTRE: f32 = 0.6;

pub(crate) type MeterNode = Twin<LightMeter2D, LightMeter3D>;

/// The meter of each body that has one.
#[derive(Default)]
struct Metered(HashMap<u64, u64>);

/// A world's meters, and the lamps that are kept for as long as it has one.
#[derive(Default)]
struct Lighting {
    meters: Vec<u64>,
    lamps: Option<Lamps>,
}

fn lighting_near(node: &Spatial) -> Rc<RefCell<Lighting>> {
    node.world().map(state::of_world).unwrap_or_default().get()
}

/// The meters in the world of `node`.
pub(crate) fn meters_near(node: &impl Placed) -> Vec<MeterNode> {
    if global::<Metered>().borrow().0.is_empty() {
        return Vec::new();
    }
    let lighting = lighting_near(&node.spatial());
    let meters = &lighting.borrow().meters;
    meters.iter().filter_map(|&id| Twin::present(id)).collect()
}

/// How well lit `target` is, from 0 to 1. Without a meter it is 1.
pub(crate) fn light_on(target: &impl Placed) -> f32 {
    let (target, metered) = (target.spatial(), global::<Metered>());
    let metered = &metered.borrow().0;
    let of_carrier = || metered.get(&carrier_of(&target)?.id());
    let id = metered.get(&target.id());
    let id = id.or_else(|| (!metered.is_empty()).then(of_carrier)?);
    let meter = id.and_then(|&id| MeterNode::present(id));
    meter.map_or(1.0, |meter| meter.bind().level())
}

/// How well lit something at `point` would be, by the first meter in the world of `near`.
pub(crate) fn light_at(near: &impl Placed, point: Vec3) -> f32 {
    let meters = meters_near(near);
    let level = meters
        .first()
        .and_then(|meter| meter.bind().measure(&[point], false));
    level.unwrap_or(1.0)
}

/// The fields up to `ambient_level` are the classes' properties.
pub struct SharedMeter {
    pub(super) full_brightness: f32,
    pub(super) collision_mask: u32,
    pub(super) layers: u32,
    pub(super) always_shadowed: bool,
    pub(super) interval: f32,
    pub(super) overrides_ambient: bool,
    pub(super) ambient_level: f32,
    /// `None` until it has been measured.
    level: Option<f32>,
    /// Seconds since the last measurement.
    waited: f32,
    body: u64,
    lighting: Rc<RefCell<Lighting>>,
    /// Where its torches' beams fell, and on which physics frame.
    patches: RefCell<Option<(u64, Vec<Vec3>)>>,
    checkup_frames: u32,
    spatial: Spatial,
}

impl Examined for SharedMeter {
    fn node(&self) -> Gd<Node> {
        self.spatial.node()
    }
}

impl Checkup for SharedMeter {
    fn mistakes(&self) -> Vec<String> {
        // A sensor may look for any group. Godot's own start with an underscore.
        let may_be_target = |parent: Gd<Node>| {
            let groups = parent.get_groups();
            groups
                .iter_shared()
                .any(|group| !group.to_string().starts_with('_'))
                || component::<NpcFaction>(&parent, Among::Children).is_some()
        };
        let is_solid = |it| is::<CollisionObject3D>(&it) || is::<CollisionObject2D>(&it);
        let is_placed = ancestors(&self.node()).any(is_solid)
            || self.node().get_parent().is_some_and(may_be_target);
        let advice =
            "It is under no body or target, so darkness hides nobody. Put it under the player.";
        Vec::from_iter((!is_placed).then(|| advice.to_owned()))
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl MeterNode {
    fn step(mut self) {
        let node = self.node();
        let mut meter = self.bind_mut();
        meter.waited += node.get_physics_process_delta_time() as f32;
        if meter.level.is_some() && meter.waited + 1e-4 < meter.interval {
            return;
        }
        let level = meter.measure_body();
        let changed = level.filter(|_| level != meter.level);
        (meter.level, meter.waited) = (level, 0.0);
        drop(meter);
        if let Some(level) = changed {
            emit(&node, "level_changed", vslice![level]);
        }
    }
}

impl SharedMeter {
    pub(super) fn new(spatial: Spatial) -> Self {
        Self {
            full_brightness: 0.5,
            collision_mask: 1,
            layers: 1,
            always_shadowed: false,
            interval: 0.1,
            overrides_ambient: false,
            ambient_level: 0.1,
            level: None,
            waited: 0.0,
            body: 0,
            lighting: Rc::default(),
            patches: RefCell::default(),
            checkup_frames: 0,
            spatial,
        }
    }

    pub(super) fn notify(&mut self, event: Event) -> Unbound {
        match event {
            _ if is_editor_hint() => {}
            Event::Ready => {
                report_misfit(&self.node());
                begin_checkup(self);
                set_stepping(&self.node(), true);
            }
            Event::PhysicsFrame => advance_checkup(self),
            Event::EnteredWorld => self.join(),
            Event::LeftWorld => self.leave(),
            Event::Step => return Some(|node| _ = MeterNode::of(&node).map(MeterNode::step)),
            _ => {}
        }
        None
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        with_misfit(&self.node(), Checkup::warnings(self))
    }

    pub(crate) fn level(&self) -> f32 {
        self.level
            .or_else(|| is_main_thread().then(|| self.measure_body())?)
            .unwrap_or(1.0)
    }

    pub(super) fn level_at(&self, position: &Variant) -> f32 {
        let level = Call::in_scene(&self.node(), "get_level_at").and_then(|call| {
            let point = call.point("position", position, self.spatial.dimension())?;
            let level = self.measure(&[point], false);
            call.require(
                level.is_some(),
                "a physics frame, as physics has its own thread",
            )?;
            level
        });
        level.unwrap_or(1.0)
    }

    fn join(&mut self) {
        let (own, id) = (&self.spatial, self.spatial.id());
        let body = carrier_of(own).or_else(|| own.parent());
        (self.body, self.level) = (body.map_or(id, |body| body.id()), None);
        global::<Metered>().borrow_mut().0.insert(self.body, id);
        self.lighting = lighting_near(own);
        self.lighting.borrow_mut().meters.push(id);
    }

    fn leave(&mut self) {
        let (id, metered) = (self.spatial.id(), global::<Metered>());
        metered.borrow_mut().0.retain(|_, &mut meter| meter != id);
        let lighting = std::mem::take(&mut self.lighting);
        let mut lighting = lighting.borrow_mut();
        lighting.meters.retain(|&meter| meter != id);
        if lighting.meters.is_empty() {
            lighting.lamps = None;
        }
    }

    /// The body that it measures.
    pub(crate) fn body(&self) -> Option<Spatial> {
        Spatial::present(self.body)
    }

    fn measure_body(&self) -> Option<f32> {
        let bulk = self.body()?.bulk_or_person();
        let points = match self.spatial {
            Spatial::Two(_) => [0.0, 120.0, 240.0].map(|degrees: f32| {
                bulk.feet + Vec3::X.rotate_y(degrees.to_radians()) * bulk.radius * OFF_CENTRE
            }),
            Spatial::Three(_) => points_of(&bulk),
        };
        self.measure(&points, true)
    }

    /// From a linear brightness to that in which its lamps add up.
    fn encoded(&self, linear: f32) -> f32 {
        match self.spatial {
            Spatial::Two(_) => Color::from_rgb(linear, 0.0, 0.0).linear_to_srgb().r,
            Spatial::Three(_) => linear,
        }
    }

    /// The other way.
    fn decoded(&self, sum: f32) -> f32 {
        match self.spatial {
            Spatial::Two(_) => Color::from_rgb(sum, 0.0, 0.0).srgb_to_linear().r,
            Spatial::Three(_) => sum,
        }
    }

    /// The mean level at `points`. `None` if no ray can be cast now.
    fn measure(&self, points: &[Vec3], is_body: bool) -> Option<f32> {
        let body = self.body().filter(Spatial::can_be_probed)?;
        let ambient = match &body {
            _ if self.overrides_ambient => self.encoded(self.ambient_level * self.full_brightness),
            _ if !self.with_lamps(|lamps| lamps.light_the_level())? => return Some(1.0),
            Spatial::Two(body) => self.with_lamps(|lamps| lamps.tint_of(body.get_canvas()))?,
            Spatial::Three(body) => ambient_of(&body.get_world_3d()?),
        };
        let (enough, mut rays, mut total) = (self.encoded(self.full_brightness), None, 0.0);
        for &point in points {
            let point = body.dimension().grounded(point);
            let (carried, others) = self.lamps_near(&body, point);
            // A beam points away from its holder, who shows up by the glare of its lens.
            let is_beam =
                |lamp: &&Lamp| is_body && (lamp.spread == Spread::Sun || !lamp.beam().is_empty());
            let glare: f32 = carried.iter().filter(is_beam).map(|lamp| lamp.energy).sum();
            // A hunter must learn nothing of an unseen torch from the places that he looks at.
            let lamps = [if is_body { carried } else { Vec::new() }, others].concat();
            let is_clear = |lamp: &Lamp| self.gets_to(lamp, point, &body, &mut rays);
            let sum = brightness_at(point, ambient + glare, &lamps, enough, is_clear);
            total += if sum < enough {
                self.decoded(sum)
            } else {
                self.full_brightness
            };
        }
        Some(total / (points.len() as f32 * self.full_brightness))
    }

    /// Whether no shadow of `lamp` lies on `point`. Neither `body` nor an NPC casts one.
    fn gets_to(
        &self,
        lamp: &Lamp,
        point: Vec3,
        body: &Spatial,
        rays: &mut Option<Option<Rays>>,
    ) -> bool {
        let (from, mask) = (lamp.source_for(point), lamp.shadow_mask);
        if let Spatial::Two(body) = body {
            let stops = |occluder: &Gd<LightOccluder2D>| {
                flat::stops(occluder, lamp, point)
                    && occluder.get_canvas() == body.get_canvas()
                    && !body.is_ancestor_of(occluder)
                    && !is_moving_npc(&occluder.clone().upcast())
            };
            let occluders = self.with_lamps(|lamps| lamps.occluders_along([from, point]));
            let is_shaded = occluders.iter().flatten().any(stops)
                || Occluders::near(body, mask)
                    .is_some_and(|tiles| tiles.first_hit(point, from).is_some());
            if is_shaded || !self.always_shadowed {
                return !is_shaded;
            }
        }
        let rays = rays.get_or_insert_with(|| Rays::new(body, body.node(), self.collision_mask));
        rays.as_mut().is_some_and(|rays| rays.is_open(from, point))
    }

    fn with_lamps<T>(&self, work: impl FnOnce(&mut Lamps) -> T) -> Option<T> {
        let lamps = &mut self.lighting.borrow_mut().lamps;
        if lamps.is_none() {
            *lamps = Lamps::new(&self.node());
        }
        let lamps = lamps.as_mut()?;
        lamps.refresh();
        Some(work(lamps))
    }

    /// Those that `body` carries, and the others.
    fn lamps_near(&self, body: &Spatial, point: Vec3) -> (Vec<Lamp>, Vec<Lamp>) {
        let (body, mut carried, mut others) = (body.node(), Vec::new(), Vec::new());
        // The lights of another canvas are those of a menu, or of a backdrop.
        let canvas_of = |node: &Gd<Node>| node.as_a::<CanvasItem>().map(|it| it.get_canvas());
        let near = self.with_lamps(|lamps| lamps.near(point));
        for Shining {
            id,
            mut lamp,
            layers,
        } in near.unwrap_or_default()
        {
            let light = present::<Node>(id).filter(|it| canvas_of(it) == canvas_of(&body));
            let Some(light) = light.filter(|_| layers & self.layers != 0) else {
                continue;
            };
            if self.always_shadowed && lamp.shadow_mask == 0 {
                lamp.shadow_mask = 1;
            }
            match body.is_ancestor_of(&light) {
                true => carried.push(lamp),
                false => others.push(lamp),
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
        let body = self
            .body()
            .filter(|body| !is_concealed(body) && body.can_be_probed())?;
        let mut patches = Vec::new();
        for torch in self.lamps_near(&body, body.origin()).0 {
            let level_at = |patch| self.decoded(torch.brightness_at(patch)) / self.full_brightness;
            for way in torch.beam() {
                let mut lit = match &body {
                    Spatial::Two(_) => {
                        self.floor_lit(&torch, way, &body, |at| level_at(at) >= FAINT_PATCH)
                    }
                    Spatial::Three(body) => Vec::from_iter(self.wall_lit(&torch, way, body)),
                };
                lit.retain(|&patch| {
                    let around = || self.measure(&[patch], false).unwrap_or(1.0);
                    level_at(patch) >= FAINT_PATCH && around() < (level_at(patch) * 2.0).min(1.0)
                });
                patches.append(&mut lit);
            }
        }
        Some(patches)
    }

    /// Where a 3D beam along `way` meets something.
    fn wall_lit(&self, torch: &Lamp, way: Vec3, body: &Gd<Node3D>) -> Option<Vec3> {
        let [from, to] = [0.0, torch.range].map(|far| to_godot(torch.position + way * far));
        let mut query = PhysicsRayQueryParameters3D::create(from, to)?;
        query.set_collision_mask(self.collision_mask);
        let own = body.as_a::<CollisionObject3D>().map(|own| own.get_rid());
        query.set_exclude(&own.into_iter().collect());
        let hit = space_of(&body.get_world_3d()?)?.intersect_ray(&query);
        Some(to_core(field_of(&hit, "position")?) - way * SKIN)
    }

    /// A 2D beam lights the floor all along `way`. These are the end of that, and its middle.
    fn floor_lit(
        &self,
        torch: &Lamp,
        way: Vec3,
        body: &Spatial,
        is_bright: impl Fn(Vec3) -> bool,
    ) -> Vec<Vec3> {
        let at =
            |step: u8| torch.position + way * torch.range * f32::from(step) / f32::from(BEAM_STEPS);
        let mut rays = None;
        let mut is_clear =
            |point| torch.shadow_mask == 0 || self.gets_to(torch, point, body, &mut rays);
        let end = (1..=BEAM_STEPS)
            .rev()
            .map(at)
            .find(|&point| is_bright(point) && is_clear(point));
        end.into_iter()
            .flat_map(|end| [end, end.midpoint(torch.position)])
            .collect()
    }
}
