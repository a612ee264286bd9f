//! What the overlay draws of one agent.

use prowl_world::rooms::RoomId;

use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::cone::{Palette, View};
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
pub(super) type Layer = fn(&Spatial, &mut Sketch) -> Option<()>;

/// Metres above or below an agent beyond which a room is on another storey.
const STOREY: f32 = 2.0;
/// A room that is less likely than this has no label. One on another storey needs four times as much.
const LEAST_LABELLED: f32 = 0.02;

/// Each cone on the floor, as far as the eyes see. It goes from blue through yellow to red with awareness.
pub(super) fn sight(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    for eyes in all_eyes_of(agent.id()) {
        cone(&eyes, agent, sketch);
    }
    Some(())
}

fn cone(eyes: &Eyes, agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let colour = Palette::USUAL.colour_for(eyes);
    View::of(eyes)?.draw(colour, 0.05, 1.0, sketch);
    let target = Spatial::present(eyes.sight().focus()?.id)?.origin();
    sketch.ribbon(&[agent.origin(), target], 0.08, ALERT);
    sketch.ring(target, 0.5, 0.08, ALERT);
    Some(())
}

/// A line to the noise that it remembers.
pub(super) fn hearing(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let heard = Ears::under(&agent.node())?.loudest()?;
    let at = heard.position;
    sketch.ribbon(&[agent.origin(), at], 0.06, NOISE);
    sketch.label(
        at + Vec3::Y,
        format!("heard at {:.0}%", heard.loudness * 100.0),
        NOISE,
    );
    Some(())
}

/// The walk that it is on and, fainter, the doors that come after.
pub(super) fn route(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let mover = Mover::of(&agent.node())?;
    let itinerary = mover.with_errand(|errand| errand.itinerary.clone());
    let walk = [vec![agent.origin()], mover.waypoints_ahead()].concat();
    sketch.ribbon(&walk, 0.14, ROUTE);
    let mut onward = vec![*walk.last()?];
    if let Some(((doors, destination), graph)) = itinerary.zip(graph_of(&agent.node())) {
        onward.extend(
            doors
                .iter()
                .filter_map(|door| graph.door(*door))
                .map(|door| door.doorway.centre),
        );
        onward[1..]
            .iter()
            .for_each(|door| sketch.ring(*door, 0.25, 0.08, ROUTE));
        onward.push(destination);
        sketch.ribbon(&onward, 0.08, ROUTE.with_alpha(0.55));
    }
    if walk.len() + onward.len() > 2 {
        sketch.ring(*onward.last()?, 0.45, 0.12, ROUTE);
    }
    Some(())
}

/// Each room, tinted by how likely the hunter thinks it that its target is there.
pub(super) fn beliefs(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let agent_node = agent.node();
    let mut beliefs = component::<HuntBeliefs>(&agent.node(), Among::Subtree)?;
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
        let centre = room.floor.centre();
        let rise = centre.y - agent.origin().y;
        let (strength, storey) = match rise {
            rise if rise > STOREY => (0.25, " (above)"),
            rise if rise < -STOREY => (0.25, " (below)"),
            _ => (1.0, ""),
        };
        let tint = BELIEF.with_alpha(0.4 * strength * chance / highest);
        room.floor
            .triangles()
            .for_each(|corners| sketch.triangle(corners, tint));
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
