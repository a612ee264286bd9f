use prowl_tree::prelude::*;

use super::{Candidate, free_places};
use crate::parts::{Body, Places};
use crate::travel::Walks;

node! {
    /// Picks the place of a group that is the shortest walk away, among those that have a free slot.
    /// It fails when there is none. Give the place to `use_place.bt.ron`.
    FindPlace: Action, label "Find a free place in {group}", needs [Body, Places] {
        /// The key that gets the place.
        into: KeyOf<NodeRef>,
        /// The group, such as `"chair"` or `"alarm"`.
        group: Param<Text>,
        /// The longest walk.
        within: Param<f32> => default("30.0").min(0.0).unit("m"),
    }
}

impl FindPlace {
    fn find(&self, cx: &mut Look) -> Option<NodeRef> {
        let (group, mut shortest) = (cx.read(&self.group)?, cx.read(&self.within)?);
        let candidates = free_places(cx, Some(&group), shortest);
        let walks = (!candidates.is_empty()).then(|| Walks::of(cx))?;
        let mut best = None;
        for candidate @ Candidate {
            place, distance, ..
        } in &candidates
        {
            if *distance <= shortest
                && let Some(walk) = candidate.walk(cx, &walks).filter(|&walk| walk <= shortest)
            {
                (best, shortest) = (Some(*place), walk);
            }
        }
        best
    }
}

impl Behaviour for FindPlace {
    fn look(&self, cx: &mut Look) -> Outlook {
        self.find(cx).map_or(Outlook::Fails, |_| Outlook::Acts)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        match self.find(cx) {
            Some(place) => cx.write(self.into, place),
            None => cx.fail_because(|cx| {
                let group = cx.read(&self.group).unwrap_or_default();
                let places = cx.part::<dyn Places>();
                match places.map_or(0, |places| places.places_in(Some(&group)).len()) {
                    0 => format!("no place is in the group \"{group}\""),
                    count => format!("each of the {count} is taken, resting, disabled or too far"),
                }
            }),
        }
    }
}
