//! How an agent that is a node uses places.

use prowl_nodes::parts::{PlaceInfo, PlaceUse, Places};
use prowl_world::places::Standing;

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::places::{AnyPlace, HIDING_PLACES};
use crate::world::roster::members_of;
use crate::world::senses::is_concealed;

impl Places for NodeHost {
    fn place(&self, place: NodeRef) -> Option<PlaceInfo> {
        let (place, agent) = (AnyPlace::with_id(place)?, self.agent.0);
        let is_foreign = |agent: Spatial| agent.dimension() != place.spatial().dimension();
        if self.agent_spatial().is_some_and(is_foreign) {
            return None;
        }
        let slots = place.slots();
        let (has_room, own_slot) = place
            .with_reservations(|all| (all.has_room_for(agent, slots.len()), all.slot_of(agent)));
        let text = |name: &StringName| (!name.is_empty()).then(|| name.to_string().into());
        let common = PlaceInfo {
            slots,
            has_room,
            own_slot,
            ..PlaceInfo::default()
        };
        Some(match place {
            AnyPlace::Usable(place) => {
                let place = place.bind();
                PlaceInfo {
                    is_enabled: place.enabled,
                    is_resting: place.is_resting(),
                    animation: text(&place.animation),
                    seconds: place.use_time.into(),
                    ..common
                }
            }
            AnyPlace::Hiding(place) => {
                let place = place.bind();
                PlaceInfo {
                    is_enabled: true,
                    animation: text(&place.animation),
                    seconds: place.check_time.into(),
                    check_chance: place.check_chance.into(),
                    ..common
                }
            }
        })
    }

    fn places_in(&self, group: Option<&str>) -> Vec<NodeRef> {
        let group = group.unwrap_or(HIDING_PLACES).into();
        let members = self.agent_spatial().map(|agent| members_of(&agent, &group));
        let members = members.iter().flatten().map(|member| NodeRef(member.id()));
        members
            .filter(|&member| AnyPlace::with_id(member).is_some())
            .collect()
    }

    fn is_hiding(&self, node: NodeRef) -> bool {
        Spatial::present(node).is_some_and(|node| is_concealed(&node))
    }

    fn reserve(&mut self, place: NodeRef, slots: &[usize]) -> Option<Standing> {
        Some(AnyPlace::with_id(place)?.with_reservations(|all| all.reserve(self.agent.0, slots)))
    }

    fn use_place(&mut self, place: NodeRef, action: PlaceUse) {
        let (Some(place), own) = (AnyPlace::with_id(place), self.agent.0) else {
            return;
        };
        match (action, place, self.agent_node()) {
            (PlaceUse::Release, place, _) => {
                place.with_reservations(|all| all.retain(|other| other != own))
            }
            (PlaceUse::Restore(standing), place, _) => {
                place.with_reservations(|all| all.restore(own, standing))
            }
            (_, _, None) | (PlaceUse::BreakOff, AnyPlace::Hiding(_), _) => {}
            (PlaceUse::Begin, AnyPlace::Hiding(place), Some(agent)) => {
                emit(&place.node(), "check_started", vslice![agent])
            }
            (PlaceUse::Finish, AnyPlace::Hiding(place), Some(agent)) => place.check(&agent),
            (PlaceUse::Begin, AnyPlace::Usable(place), Some(agent)) => {
                emit(&place.node(), "use_started", vslice![agent])
            }
            (_, AnyPlace::Usable(place), Some(agent)) => {
                let node = place.node();
                if action == PlaceUse::Finish {
                    place.finish(&agent);
                }
                if agent.is_instance_valid() {
                    emit(&node, "use_ended", vslice![agent]);
                }
            }
        }
        self.after_script();
    }
}
