//! Reserving and using places, and checking hiding places.

#[cfg(test)]
mod tests;

use prowl_tree::prelude::*;

use crate::parts::{Body, PlaceInfo, PlaceUse, Places};
use crate::travel::Walks;

prowl_tree::kinds!(
    find_place::FindPlace,
    is_hiding::IsHiding,
    pick_hiding_place::PickHidingPlace,
    reserve_place::ReservePlace,
    use_place::UsePlace,
);

/// Metres from its slot within which an agent who gets no nearer may use a place.
const ARMS_LENGTH: f32 = 0.6;

/// A place that the agent could set off for.
struct Candidate {
    place: NodeRef,
    info: PlaceInfo,
    /// Its nearest slot.
    position: Vec3,
    /// Metres to there, in a straight line.
    distance: f32,
}

impl Candidate {
    fn walk(&self, cx: &mut Look, walks: &Walks) -> Option<f32> {
        let here = cx.part::<dyn Body>()?.position();
        walks.length(cx, here, self.position, ARMS_LENGTH)
    }
}

/// The free places of `group` that are `within` so many metres, the nearest first.
fn free_places(cx: &mut Look, group: Option<&str>, within: f32) -> Vec<Candidate> {
    let Some(here) = cx.part::<dyn Body>().map(|body| body.position()) else {
        cx.lacks::<dyn Body>();
        return Vec::new();
    };
    let Some(places) = cx.part::<dyn Places>() else {
        cx.lacks::<dyn Places>();
        return Vec::new();
    };
    let candidate = |place| {
        let info = places.place(place).filter(PlaceInfo::is_free)?;
        let slots = info.slots.iter().map(|slot| slot.position);
        let position = slots.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))?;
        let distance = position.distance(here);
        (distance <= within).then_some(Candidate {
            place,
            info,
            position,
            distance,
        })
    };
    let mut found = Vec::from_iter(places.places_in(group).into_iter().filter_map(candidate));
    found.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    found
}

/// `None` if `place` is gone. A node that is no place is an error.
fn info_of(cx: &mut Look, place: NodeRef) -> Option<PlaceInfo> {
    let Some(info) = cx.part::<dyn Places>().map(|places| places.place(place)) else {
        cx.lacks::<dyn Places>();
        return None;
    };
    if info.is_none() && cx.host().position_of(place).is_some() {
        cx.fault("`place` must be a UsablePlace3D or a HidingPlace3D or, for a 2D agent, a UsablePlace2D or a HidingPlace2D");
    }
    info
}

fn act_on(cx: &mut Tick, place: NodeRef, action: PlaceUse) {
    if let Some(places) = cx.part::<dyn Places>() {
        places.use_place(place, action);
    }
}
