use std::sync::Arc;

use prowl_tree::prelude::*;

use super::free_places;
use crate::parts::{Body, Places};
use crate::travel::Walks;

node! {
    /// Picks a hiding place of the agent's room to look into. It casts a die for each, the nearest
    /// first, and then leaves that one alone for a while. It fails when it picks none.
    ///
    /// It does not know whether anyone is inside.
    PickHidingPlace: Action, label "Pick a hiding place to check", needs [Body, Places] {
        /// The key that gets the place.
        into: KeyOf<NodeRef>,
        /// The longest walk.
        within: Param<f32> => default("12.0").min(0.0).unit("m"),
        /// The chance of picking each. Left out, it is the place's own `check_chance`.
        chance: Option<Param<f64>> => min(0.0).max(1.0),
        /// The time before it casts the die for the same place again.
        again_after: Param<f64> => default("45.0").min(0.0).unit("s"),
        // Each place that it has cast the die for, followed by when it may again.
        considered: Scratch,
    }
}

impl Behaviour for PickHidingPlace {
    fn tick(&self, cx: &mut Tick) -> Status {
        let within = cx.read(&self.within).unwrap_or(0.0);
        let candidates = free_places(cx, None, within);
        let here = cx.part::<dyn Body>().map(|body| body.position());
        let Some(here) = here.filter(|_| !candidates.is_empty()) else {
            return Status::Failure;
        };
        let (now, walks) = (cx.now(), Walks::of(cx));
        let again_at = now + cx.read(&self.again_after).unwrap_or(0.0);
        let chance = self.chance.as_ref().and_then(|chance| cx.read(chance));
        let kept: Arc<[Value]> = cx.kept(self.considered).unwrap_or_default();
        let is_recent = |pair: &&[Value]| pair[1].as_number().is_some_and(|time| time > now);
        let mut considered =
            Vec::from_iter(kept.chunks_exact(2).filter(is_recent).flatten().cloned());
        let picked = candidates.iter().find(|candidate| {
            let place = Value::from(candidate.place);
            let is_due = !considered.contains(&place)
                && walks.share_a_room(here, candidate.position)
                && candidate
                    .walk(cx, &walks)
                    .is_some_and(|walk| walk <= within);
            is_due && {
                considered.extend([place, again_at.into()]);
                cx.random() < chance.unwrap_or(candidate.info.check_chance)
            }
        });
        cx.keep(self.considered, Value::Array(considered.into()));
        picked.map_or(Status::Failure, |picked| cx.write(self.into, picked.place))
    }
}
