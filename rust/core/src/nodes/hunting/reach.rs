//! Whom a blow can get to.

use crate::host::Need;
use crate::prelude::*;
use crate::rooms::Place;

/// Whether `target` is within `reach`, with nothing solid in between, and not in a safe room.
pub(super) fn can_strike(cx: &mut Look, target: NodeRef, reach: f32) -> bool {
    let (Some(here), Some(there)) = (super::own_position(cx), cx.host().position_of(target)) else {
        return false;
    };
    let is_near = here.distance(there) <= reach;
    if !is_near || is_sheltered(cx, there) {
        return false;
    }
    match cx.host().combat() {
        Some(combat) => combat.is_exposed(target),
        None => cx.lacks(Need::Combat) == Status::Success,
    }
}

/// Whether a step towards `there` leads through no door.
pub(super) fn shares_room(cx: &mut Look, there: Vec3) -> bool {
    super::own_position(cx).is_some_and(|here| place_of(cx, here) == place_of(cx, there))
}

fn place_of(cx: &mut Look, point: Vec3) -> Place {
    cx.host().building()?.graph()?.room_at(point)
}

fn is_sheltered(cx: &mut Look, there: Vec3) -> bool {
    let Some(graph) = cx.host().building().and_then(|building| building.graph()) else {
        return false;
    };
    let room = graph.room_at(there).and_then(|id| graph.room(id));
    room.is_some_and(|room| room.safe)
}
