//! What the overlay draws of one agent.

use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D};
use prowl_world::rooms::RoomId;

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::hunt::HuntBeliefs;
use crate::world::motion::NavigationMover3D;
use crate::world::parts::parts_of;
use crate::world::rooms::graph_of;
use crate::world::senses::{HearingSensor3D, SightSensor3D};

pub(super) const CALM: Color = Color::from_rgb(0.45, 0.75, 1.0);
pub(super) const WARY: Color = Color::from_rgb(1.0, 0.85, 0.3);
pub(super) const ALERT: Color = Color::from_rgb(1.0, 0.3, 0.25);
const ROUTE: Color = Color::from_rgb(0.4, 1.0, 0.55);
const BELIEF: Color = Color::from_rgb(0.85, 0.45, 1.0);
pub(super) const NOISE: Color = Color::from_rgb(1.0, 0.65, 0.2);

/// Gives `None` for an agent that lacks the part.
pub(super) type Layer = fn(&Gd<Node3D>, &mut Sketch) -> Option<()>;

/// Degrees between the rays that find where walls cut a cone.
const RAY_SPACING: f32 = 2.0;
/// Metres above or below an agent beyond which a room is on another storey.
const STOREY: f32 = 2.0;
/// A room that is less likely than this has no label. One on another storey needs four times as much.
const LEAST_LABELLED: f32 = 0.02;

/// Each cone on the floor, as far as the eyes see. It goes from blue through yellow to red with awareness.
pub(super) fn sight(agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    for sensor in parts_of(id_of(agent)) {
        cone(sensor, agent, sketch);
    }
    Some(())
}

fn cone(mut sensor: Gd<SightSensor3D>, agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    let (eye, seen, targets) = {
        let sensor = sensor.bind();
        let targets = sensor.targets_within(sensor.vision().reach());
        (sensor.eye()?, sensor.get_visible_target(), targets)
    };
    let awareness = targets.iter().filter_map(|target| {
        sensor
            .call("get_awareness", &[target.to_variant()])
            .try_to()
            .ok()
    });
    let colour = if seen.is_some() {
        ALERT
    } else {
        CALM.lerp(WARY, awareness.fold(0.0, f64::max))
    };
    let [range, degrees] =
        ["range", "field_of_view"].map(|name| sensor.get(name).try_to::<f32>().unwrap_or(0.0));

    let mut space = agent.get_world_3d()?.get_direct_space_state()?;
    let mut query = PhysicsRayQueryParameters3D::new_gd();
    query.set_collision_mask(sensor.get("collision_mask").try_to().ok()?);
    let bodies = targets
        .iter()
        .chain([agent])
        .filter_map(|node| node.as_a::<CollisionObject3D>());
    query.set_exclude(&bodies.map(|body| body.get_rid()).collect());

    let (from, feet) = (to_godot(eye.position), agent.get_global_position().y);
    let ahead = Vector3::new(eye.forward.x, 0.0, eye.forward.z)
        .try_normalized()
        .filter(|_| range.is_finite() && degrees.is_finite())?;
    let degrees = degrees.clamp(0.0, 360.0);
    let rays = (degrees / RAY_SPACING).ceil().max(1.0);
    let on_floor = |point: Vector3| Vector3::new(point.x, feet, point.z);
    query.set_from(from);
    let edge = (0..=rays as usize).map(|ray| {
        let to = from
            + ahead.rotated(
                Vector3::UP,
                (degrees * (ray as f32 / rays - 0.5)).to_radians(),
            ) * range;
        query.set_to(to);
        on_floor(
            space
                .intersect_ray(&query)
                .get("position")
                .and_then(|hit| hit.try_to().ok())
                .unwrap_or(to),
        )
    });
    let outline: Vec<_> = [on_floor(from)]
        .into_iter()
        .chain(edge)
        .chain([on_floor(from)])
        .collect();
    for pair in outline[1..outline.len() - 1].windows(2) {
        sketch.triangle([outline[0], pair[0], pair[1]], colour.with_alpha(0.16));
    }
    sketch.ribbon(&outline, 0.05, colour.with_alpha(0.7));
    let target = seen?.get_global_position();
    sketch.ribbon(&[outline[0], target], 0.08, ALERT);
    sketch.ring(target, 0.5, 0.08, ALERT);
    Some(())
}

/// A line to the noise that it remembers.
pub(super) fn hearing(agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    let heard = component::<HearingSensor3D>(agent, Among::Subtree)?
        .bind()
        .loudest()?;
    let at = to_godot(heard.position);
    sketch.ribbon(&[agent.get_global_position(), at], 0.06, NOISE);
    sketch.label(
        at + Vector3::UP,
        format!("heard at {:.0}%", heard.loudness * 100.0),
        NOISE,
    );
    Some(())
}

/// The walk that it is on and, fainter, the doors that come after.
pub(super) fn route(agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    let mover = component::<NavigationMover3D>(agent, Among::Subtree)?;
    let waypoints = mover.bind().waypoints_ahead();
    let itinerary = mover.bind().itinerary.clone();
    let walk: Vec<_> = [agent.get_global_position()]
        .into_iter()
        .chain(waypoints.into_iter().map(to_godot))
        .collect();
    sketch.ribbon(&walk, 0.14, ROUTE);
    let mut onward = vec![*walk.last()?];
    if let Some(((doors, destination), graph)) = itinerary.zip(graph_of(&agent.clone().upcast())) {
        onward.extend(
            doors
                .iter()
                .filter_map(|door| graph.door(*door))
                .map(|door| to_godot(door.doorway.centre)),
        );
        onward[1..]
            .iter()
            .for_each(|door| sketch.ring(*door, 0.25, 0.08, ROUTE));
        onward.push(to_godot(destination));
        sketch.ribbon(&onward, 0.08, ROUTE.with_alpha(0.55));
    }
    if walk.len() + onward.len() > 2 {
        sketch.ring(*onward.last()?, 0.45, 0.12, ROUTE);
    }
    Some(())
}

/// Each room, tinted by how likely the hunter thinks it that its target is there.
pub(super) fn beliefs(agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    let agent_node = agent.clone().upcast::<Node>();
    let mut beliefs = component::<HuntBeliefs>(agent, Among::Subtree)?;
    let rooms = beliefs
        .call("get_room_beliefs", &[])
        .try_to::<VarDictionary>()
        .ok()?;
    let graph = graph_of(&agent_node)?;
    let chances = rooms.iter_shared().filter_map(|(room, chance)| {
        let id = RoomId(room.object_id()?.to_i64().cast_unsigned());
        Some((
            graph.room(id)?,
            room.try_to::<Gd<Node>>().ok()?.get_name(),
            chance.try_to::<f32>().ok()?,
        ))
    });
    let chances: Vec<_> = chances.collect();
    let highest = chances
        .iter()
        .map(|(.., chance)| *chance)
        .fold(f32::EPSILON, f32::max);
    for (room, name, chance) in chances {
        let centre = to_godot(room.floor.centre());
        let rise = centre.y - agent.get_global_position().y;
        let (strength, storey) = match rise {
            rise if rise > STOREY => (0.25, " (above)"),
            rise if rise < -STOREY => (0.25, " (below)"),
            _ => (1.0, ""),
        };
        let tint = BELIEF.with_alpha(0.4 * strength * chance / highest);
        room.floor
            .triangles()
            .for_each(|corners| sketch.triangle(corners.map(to_godot), tint));
        if chance * strength >= LEAST_LABELLED {
            let ink = BELIEF
                .lerp(Color::WHITE, 0.5)
                .with_alpha(0.5 + 0.5 * strength);
            let text = format!("{name} {:.0}%{storey}", chance * 100.0);
            sketch.label(centre, text, ink);
        }
    }
    Some(())
}
