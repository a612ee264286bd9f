use prowl_tree::prelude::*;
use prowl_world::places::{Standing, nearest_first};

use super::{act_on, info_of};
use crate::parts::{Body, PlaceInfo, PlaceUse, Places};

node! {
    /// Reserves the nearest free slot of a place, and keeps it for as long as its child runs. Nobody
    /// else gets that slot meanwhile. It starts again if `place` changes, and fails if that is disabled.
    ReservePlace: Decorator, label "Reserve {place}", needs [Body, Places] {
        /// A `UsablePlace3D` or a `HidingPlace3D`, or in 2D their twins.
        place: Param<NodeRef>,
        /// A key that gets the position of the slot.
        slot: Option<KeyOf<Vec3>>,
        /// How long it waits for a slot before it fails. Those who wait are served in order.
        patience: Param<f64> => default("0.0").min(0.0).unit("s"),
        /// What to do meanwhile: go to `slot`, and then `UsePlace`.
        child: Child,
        reserved: Scratch,
        has_slot: Local<bool>,
        // The number of the slot, or else how many must leave first. At 0 it is in no queue.
        number: Local<usize>,
        deadline: Local<f64>,
    }
}

impl ReservePlace {
    fn standing(&self, cx: &Look) -> Option<Standing> {
        match (cx.get(self.has_slot), cx.get(self.number)) {
            (true, slot) => Some(Standing::Has(slot)),
            (false, ahead) => (ahead > 0).then_some(Standing::Waits(ahead)),
        }
    }

    fn note(&self, cx: &mut Tick, standing: Option<Standing>) {
        let (Standing::Has(number) | Standing::Waits(number)) =
            standing.unwrap_or(Standing::Waits(0));
        cx.set(self.has_slot, matches!(standing, Some(Standing::Has(_))));
        cx.set(self.number, number);
    }

    fn release(&self, cx: &mut Tick) {
        if let Some(place) = cx.kept(self.reserved) {
            act_on(cx, place, PlaceUse::Release);
        }
        cx.keep(self.reserved, Value::Unset);
        self.note(cx, None);
    }

    /// The place to go on with. One that may not be interrupted keeps the place that it has.
    fn follow(&self, cx: &mut Tick) -> Option<NodeRef> {
        let reserved = cx.kept(self.reserved);
        if cx.is_held(self.child) {
            return reserved;
        }
        let place = cx.read(&self.place)?;
        if reserved != Some(place) {
            cx.abort(self.child);
            self.release(cx);
            cx.keep(self.reserved, place);
            cx.start_timer(self.deadline, &self.patience);
        }
        Some(place)
    }
}

fn ask(cx: &mut Tick, place: NodeRef, info: &PlaceInfo) -> Option<Standing> {
    if info.is_resting && info.own_slot.is_none() {
        return None;
    }
    let here = cx.part::<dyn Body>()?.position();
    (cx.part::<dyn Places>()?).reserve(place, &nearest_first(&info.slots, here))
}

impl Behaviour for ReservePlace {
    fn look(&self, cx: &mut Look) -> Outlook {
        let is_patient = cx.read(&self.patience).is_some_and(|seconds| seconds > 0.0);
        match cx.read(&self.place).and_then(|place| info_of(cx, place)) {
            Some(info) if info.is_free() || info.is_enabled && is_patient => Outlook::Acts,
            _ => Outlook::Fails,
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let found = self
            .follow(cx)
            .and_then(|place| Some((place, info_of(cx, place)?)));
        let Some((place, info)) = found.filter(|(_, info)| info.is_enabled) else {
            return match cx.is_held(self.child) {
                true => cx.run(self.child),
                false => cx.fail_because(|_| "the place is unset, gone or disabled".to_owned()),
            };
        };
        if cx.is_held(self.child) {
            return cx.run(self.child);
        }
        let standing = ask(cx, place, &info);
        if standing != self.standing(cx) {
            cx.abort(self.child);
            self.note(cx, standing);
        }
        match standing {
            Some(Standing::Has(slot)) => {
                let position = info.slots.get(slot).map(|slot| slot.position);
                // It is written again for a place that moves.
                if let Some((key, position)) = self.slot.zip(position)
                    && cx.read_key(key) != Some(position)
                {
                    cx.write(key, position);
                }
                cx.run(self.child)
            }
            _ if cx.has_expired(self.deadline) => cx.fail_because(|_| match info.is_resting {
                true => "the place has just been used".to_owned(),
                false => "every slot is taken".to_owned(),
            }),
            _ => Status::Running,
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        self.release(cx);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        if let Some((place, standing)) = cx.kept(self.reserved).zip(self.standing(cx)) {
            act_on(cx, place, PlaceUse::Restore(standing));
        }
    }
}
