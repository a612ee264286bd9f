//! Finding the clues that an NPC's eyes fall on. No script runs meanwhile.

use std::rc::Rc;

use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D};
use prowl_world::senses::{Clue, Vision};

use super::clue::ClueNode;
use crate::engine::prelude::*;
use crate::world::factions::hunts;
use crate::world::senses::{Eyes, MeterNode, light_at};

/// How sure a beam makes an NPC of where its holder is.
const BEAM_CERTAINTY: f32 = 0.7;
/// The most metres that a clue may be above its floor.
const HIGHEST: f32 = 8.0;

/// Those of the clues with these `ids` that are in view, each with its occasion.
pub(super) fn spot_clues(npc: &Spatial, eyes: &[Rc<Eyes>], ids: &[u64]) -> Vec<(Clue, u32)> {
    let here = npc.origin();
    let spot = |node: ClueNode| {
        let (clue, node) = (node.bind(), node.spatial());
        // The eyes are not far from the NPC's origin.
        (node.origin().distance(here) <= clue.range + 3.0).then_some(())?;
        let thing = node
            .parent()
            .filter(|it| !it.node().is_ancestor_of(&npc.node()));
        let (point, needs_light) = clue.appearance();
        let is_in_view = |sensor: &Rc<Eyes>| {
            let (eye, mut vision) = (sensor.eye()?, sensor.vision());
            vision = Vision {
                range: vision.range.min(clue.range),
                ..vision
            };
            let light = || {
                if needs_light {
                    light_at(npc, point)
                } else {
                    1.0
                }
            };
            let thing = thing.clone().unwrap_or_else(|| node.clone());
            let is_seen = vision.strength(eye, point) > 0.0
                && sensor.rays()?.gets_to(eye.position, point, thing)
                && vision.strength_in(eye, point, light()) > 0.0;
            is_seen.then(|| (clue.describe(eye.position), clue.occasion()))
        };
        eyes.iter().find_map(is_in_view)
    };
    ids.iter()
        .filter_map(|&id| spot(ClueNode::present(id)?))
        .collect()
}

/// The holder of each torch whose beam falls where it is seen.
pub(super) fn spot_beams(npc: &Spatial, eyes: &[Rc<Eyes>], meters: &[MeterNode]) -> Vec<Clue> {
    let spot = |meter: &MeterNode| {
        let (holder, patches) = (meter.bind().body()?, meter.bind().patches());
        let sees = |sensor: &Eyes, patch: Vec3| {
            let eye = sensor.eye()?;
            let is_seen = sensor.vision().strength(eye, patch) > 0.0
                && (sensor.rays()?).is_clear(eye.position, patch, std::slice::from_ref(&holder));
            is_seen.then_some(())
        };
        (eyes.iter()).find_map(|eye| patches.iter().find_map(|&at| sees(eye, at)))?;
        // The target may be a marker in the body.
        family(&holder.node()).find(|part| hunts(npc.id(), part))?;
        Some(Clue {
            source: Some(holder.id()),
            kind: "beam".to_owned(),
            position: holder.origin(),
            certainty: BEAM_CERTAINTY,
            wears_out: false,
        })
    };
    meters.iter().filter_map(spot).collect()
}

/// The fixed ground under `point`, which is where to go for a lamp or for a crash on a wall.
pub(super) fn floor_below(npc: &Spatial, point: Vec3) -> Vec3 {
    let Spatial::Three(npc) = npc else {
        return point.with_y(0.0);
    };
    let find = || {
        let mut space = space_of(&npc.get_world_3d()?)?;
        let [from, to] = [0.05, -HIGHEST].map(|rise| to_godot(point + Vec3::Y * rise));
        let mut query = PhysicsRayQueryParameters3D::create(from, to)?;
        let own = npc.as_a::<CollisionObject3D>();
        query.set_collision_mask(own.map_or(1, |own| own.get_collision_mask()));
        let mut passed = Array::new();
        loop {
            let hit = space.intersect_ray(&query);
            let collider: Gd<Node> = field_of(&hit, "collider")?;
            if !collider.is_class("RigidBody3D") && !collider.is_class("CharacterBody3D") {
                return field_of(&hit, "position").map(to_core);
            }
            passed.push(field_of::<Rid>(&hit, "rid")?);
            query.set_exclude(&passed);
        }
    };
    find().unwrap_or(point)
}
