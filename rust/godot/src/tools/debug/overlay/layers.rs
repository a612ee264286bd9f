//! What the overlay draws of one agent.

use prowl_world::rooms::RoomId;

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::hunt::HuntBeliefs;
use crate::world::motion::Mover;
use crate::world::rooms::graph_of;
use crate::world::senses::{Ears, Eyes, all_eyes_of};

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
    for eyes in all_eyes_of(id_of(agent)) {
        cone(&eyes, agent, sketch);
    }
    Some(())
}

fn cone(eyes: &Eyes, agent: &Gd<Node3D>, sketch: &mut Sketch) -> Option<()> {
    let (eye, vision, mut lines) = (eyes.eye()?, eyes.vision(), eyes.rays()?);
    let (sight, targets) = (eyes.sight(), eyes.targets_within(vision.reach()));
    let seen = sight.focus().and_then(|focus| present::<Node3D>(focus.id));
    let colour = if seen.is_some() {
        ALERT
    } else {
        CALM.lerp(
            WARY,
            sight.strongest().map_or(0.0, |it| it.awareness.into()),
        )
    };
    let (range, degrees) = (vision.range, vision.field_of_view.to_degrees());

    let (from, feet) = (to_godot(eye.position), agent.get_global_position().y);
    let ahead = Vector3::new(eye.forward.x, 0.0, eye.forward.z)
        .try_normalized()
        .filter(|_| range.is_finite() && degrees.is_finite())?;
    let degrees = degrees.clamp(0.0, 360.0);
    let rays = (degrees / RAY_SPACING).ceil().max(1.0);
    let on_floor = |point: Vector3| Vector3::new(point.x, feet, point.z);
    let edge = (0..=rays as usize).map(|ray| {
        let to = from
            + ahead.rotated(
                Vector3::UP,
                (degrees * (ray as f32 / rays - 0.5)).to_radians(),
            ) * range;
        on_floor(to_godot(lines.reach(eye.position, to_core(to), &targets)))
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
    let heard = Ears::under(&agent.clone().upcast())?.loudest()?;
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
    let mover = Mover::of(agent)?;
    let waypoints = mover.waypoints_ahead();
    let itinerary = mover.with_errand(|errand| errand.itinerary.clone());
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
