//! What the overlay draws of an agent's memory, faction and squad.

use prowl_world::senses::{AlertLevel, Inquiry};

use super::layers::{ALERT, CALM, NOISE, WARY};
use super::sketch::Sketch;
use crate::engine::prelude::*;
use crate::world::factions::NpcFaction;
use crate::world::memory::memory_of;
use crate::world::squad::NpcSquad;

const SQUAD: Color = Color::from_rgb(0.3, 0.95, 0.95);

/// A ring round the agent for its alert level, and one for each record, which fades with it.
pub(super) fn records(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let node = memory_of(&agent.node())?;
    let (memory, feet) = (node.memory.borrow(), agent.origin());
    let level = memory.level();
    let colour = match level {
        AlertLevel::Calm => CALM,
        AlertLevel::Suspicious => WARY,
        AlertLevel::Searching => NOISE,
        AlertLevel::Alert => ALERT,
    };
    if level != AlertLevel::Calm {
        sketch.ring(feet, 0.7, 0.12, colour);
        sketch.label(feet, level.name().to_owned(), colour);
    }
    for record in memory.records() {
        let (at, certainty) = (record.stimulus.position, record.certainty(&node.temper()));
        let ink = if record.is_foe { ALERT } else { WARY };
        sketch.ring(at, 0.35, 0.06, ink.with_alpha(0.25 + 0.75 * certainty));
        if record.inquiry == Inquiry::Lead {
            sketch.ribbon(&[feet, at], 0.04, ink.with_alpha(0.6));
        }
        // One that was told has its label from the teller, and one in view needs none.
        if !record.is_told && record.age >= 0.5 {
            let source = record.stimulus.source.and_then(lookup::<Node>);
            let name = source.map(|source| format!("{}: ", source.get_name()));
            let (name, sense) = (name.unwrap_or_default(), record.stimulus.sense.name());
            let text = format!(
                "{name}{sense} {:.0}%, {:.0} s ago",
                certainty * 100.0,
                record.age
            );
            sketch.label(at + Vec3::Y * 0.4, text, ink);
        }
    }
    Some(())
}

/// Its faction's name, in a colour of that faction's own.
pub(super) fn faction(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let name = component::<NpcFaction>(&agent.node(), Among::Children)?
        .bind()
        .faction
        .clone();
    let hue = f64::from(name.hash_u32() % 12) / 12.0;
    let at = agent.origin() + Vec3::Y;
    (!name.is_empty()).then(|| sketch.label(at, name.to_string(), Color::from_hsv(hue, 0.5, 1.0)))
}

/// A line to the next of those who can tell it what they know, and one to the exit that it covers.
pub(super) fn squad(agent: &Spatial, sketch: &mut Sketch) -> Option<()> {
    let (id, feet) = (agent.id(), agent.origin());
    let squad = NpcSquad::of(id)?;
    let squad = squad.bind();
    if let Some(post) = squad.post_of(id) {
        sketch.ribbon(&[feet, post], 0.06, SQUAD);
        sketch.ring(post, 0.5, 0.1, SQUAD);
        sketch.label(
            post + Vec3::Y,
            format!("{}'s post", agent.node().get_name()),
            SQUAD,
        );
    }
    let next = squad
        .circle_of(id)
        .iter()
        .skip_while(|&&other| other != id)
        .nth(1);
    let mate = Spatial::present(*next?)?.origin();
    sketch.ribbon(&[feet, mate], 0.04, SQUAD.with_alpha(0.45));
    Some(())
}
