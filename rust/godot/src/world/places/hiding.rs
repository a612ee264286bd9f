//! `HidingPlace3D`.

use godot::classes::{InputEvent, InputMap, ProjectSettings};
use prowl_save::Tag;
use prowl_world::places::{Reservations, nearest_first};
use serde::{Deserialize, Serialize};

use super::occupant::{self, Held};
use super::walls::slot_mistake;
use super::witnesses::{Sound, tell_of_hider};
use super::{PLACES, slots_of};
use crate::engine::checkup::{Checkup, advance_checkup, begin_checkup, renew_warnings};
use crate::engine::identity::{self, Identity};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::world::senses::{USUAL_TARGET_GROUP, carrier_of, concealer_of, set_concealed};

/// The group of every hiding place.
pub const HIDING_PLACES: &str = "_prowl_hiding_places";

/// A locker, a bed or a vent to hide in. Whoever is inside cannot be seen or struck, until an NPC
/// looks in and drags them out.
///
/// Put its origin where the hider's feet go, with the way in on the +Z side. An NPC checks it from
/// [member stand_distance] in front or, if it has any, from a child [Marker3D] whose name starts with "Slot".
///
/// An NPC that sees or hears someone go in gets the place in its key `hiding_place`, and how sure it
/// is in `hiding_certainty`. The ready-made stalkers and guards act on those, and check others by chance.
///
/// An [AnimationPlayer] under it plays "open", if it has that, whenever someone goes in, comes out or looks.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct HidingPlace3D {
    /// The input action by which a member of [member hider_group] goes in and comes out. Leave it
    /// empty if your own script calls [method enter] and [method leave].
    #[export]
    #[var(set)]
    action: StringName,
    /// The group whose members [member action] is for.
    #[export]
    #[init(val = USUAL_TARGET_GROUP.into())]
    hider_group: StringName,
    /// How near to a slot someone must be, for [member action] and [method find_near].
    #[export(range = (0.0, 5.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    reach: f32,
    /// Whether it moves the body in and out, and meanwhile turns off its collision layers and its
    /// `_physics_process`. Turn this off if your game moves the body itself.
    #[export]
    #[init(val = true)]
    holds_occupant: bool,
    /// How far the noise of going in or coming out carries in the open. With 0 there is none.
    #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 4.0)]
    noise_radius: f32,

    /// The chance that an NPC who searches the room looks inside, when it has no reason to.
    #[export_group(name = "Checking")]
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 0.25)]
    pub(crate) check_chance: f32,
    /// How far in front of it the NPC stands, if it has no slot markers. Leave room for the hider between them.
    #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.5)]
    pub(super) stand_distance: f32,
    /// What the NPC plays as it looks, as for the tree's `PlayAnimation`.
    #[export]
    #[init(val = "door_open".into())]
    pub(crate) animation: StringName,
    /// How long it takes before it sees inside. With 0, that is as long as [member animation].
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 0.8)]
    pub(crate) check_time: f32,

    pub(super) reservations: Reservations,
    occupant: Option<(u64, Option<Held>)>,
    checkup_frames: u32,
    base: Base<Node3D>,
}

#[derive(Serialize, Deserialize)]
struct SavedHidingPlace {
    occupant: Option<(Identity, Option<Held>)>,
}

impl State for SavedHidingPlace {
    const TAG: &'static Tag = b"PHID";
}

number_setters!(HidingPlace3D {
    reach: f32,
    noise_radius: f32,
    check_chance: f32 in SHARE,
    stand_distance: f32,
    check_time: f32,
});

#[godot_api]
impl INode3D for HidingPlace3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                self.base_mut().add_to_group(PLACES);
                self.base_mut().add_to_group(HIDING_PLACES);
            }
            Node3DNotification::EXIT_TREE => step_unbound(self, |this| {
                Self::let_out(&this, None);
            }),
            Node3DNotification::READY => begin_checkup(self),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => advance_checkup(self),
            Node3DNotification::TRANSFORM_CHANGED => renew_warnings(self),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }

    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        let action = this.bind().action.clone();
        if !is_editor_hint()
            && !action.is_empty()
            && InputMap::singleton().has_action(&action)
            && event.is_action_pressed(&action)
            && let Some(mut viewport) = this.get_viewport()
            && Self::toggle(this)
        {
            viewport.set_input_as_handled();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }
}

#[godot_api]
impl HidingPlace3D {
    /// Someone has gone in.
    #[signal]
    fn entered(body: Gd<Node3D>);

    /// Someone has come out, or has been dragged out.
    #[signal]
    fn left(body: Gd<Node3D>);

    /// An NPC has begun to check it. There is still [member check_time] to get out.
    #[signal]
    fn check_started(by: Gd<Node>);

    /// An NPC has looked inside, whether or not anyone was there.
    #[signal]
    fn checked(by: Gd<Node>);

    /// An NPC has dragged someone out. This follows [signal left].
    #[signal]
    fn found(body: Gd<Node3D>, by: Gd<Node>);

    /// Hides the [Node3D] `body` in it, from however far. Returns false if someone is in it, or
    /// `body` is hiding already.
    #[func(gd_self)]
    fn enter(this: Gd<Self>, body: Variant) -> bool {
        let body = Call::in_scene(&this, "enter").and_then(|call| {
            let body = call.present_node::<Node3D>("body", &body)?;
            let is_apart = id_of(&body) != id_of(&this) && !body.is_ancestor_of(&this);
            call.require(is_apart, "a `body` that the hiding place is no part of")?;
            Some(body)
        });
        body.is_some_and(|body| Self::take_in(this, body))
    }

    /// Lets out whoever is in it, on to the nearest free floor that no wall parts from it. With
    /// none, they go back to where they came from.
    #[func(gd_self)]
    fn leave(this: Gd<Self>) {
        if Call::in_scene(&this, "leave").is_none() {
            return;
        }
        let radius = this.bind().noise_radius;
        if let Some(body) = Self::let_out(&this, None) {
            super::play(&this, "open");
            if is_present(&body) {
                Sound::make(&body, origin_of(&body), radius);
            }
        }
    }

    /// Whoever is in it, or null.
    #[func]
    pub(crate) fn get_occupant(&self) -> Option<Gd<Node3D>> {
        present(self.occupant?.0)
    }

    /// The nearest empty hiding place that the [Node3D] `body` is within [member reach] of, with no
    /// wall between, or null. Use it to show a prompt.
    #[func]
    fn find_near(body: Variant) -> Option<Gd<Self>> {
        let call = Call::of_class("HidingPlace3D.find_near")?;
        Self::nearest_to(&call.present_node("body", &body)?)
    }

    /// The hiding place that the [Node3D] `body` is in, or null.
    #[func]
    fn holding(body: Variant) -> Option<Gd<Self>> {
        let call = Call::of_class("HidingPlace3D.holding")?;
        lookup(concealer_of(
            &call.optional_node::<Node3D>("body", &body)??,
        )?)
    }

    /// Sets [member action].
    #[func]
    fn set_action(&mut self, action: StringName) {
        self.action = action;
        renew_warnings(self);
    }

    /// Who is in it, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let node = self.to_gd().upcast();
        let occupant =
            (self.occupant).and_then(|(id, held)| Some((identity::refer(&node, id)?, held)));
        SavedHidingPlace { occupant }.to_bytes()
    }

    /// Restores what [method save_state] gave, with the signals for whatever that changes. One who
    /// is no longer inside is not moved, as your own save does that. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        let node = this.clone().upcast::<Node>();
        saving::load(&node, &bytes, |saved: SavedHidingPlace| {
            let hider = saved.occupant.and_then(|(who, held)| {
                let body = present::<Node3D>(identity::find(&node, &who)?)?;
                (body != this.clone().upcast() && !body.is_ancestor_of(&node))
                    .then_some((body, held))
            });
            let id = hider.as_ref().map(|(body, _)| id_of(body));
            if this.bind().occupant.map(|(id, _)| id) == id {
                return Error::OK;
            }
            let other = hider
                .as_ref()
                .and_then(|(body, _)| lookup::<Self>(concealer_of(body)?));
            for place in [Some(this.clone()), other].into_iter().flatten() {
                if let Some(body) = is_present(&place).then(|| Self::release(&place)).flatten() {
                    emit(&place, "left", vslice![body]);
                }
            }
            if let Some((body, held)) =
                hider.filter(|(body, _)| is_present(body) && is_present(&this))
            {
                Self::occupy(this.clone(), &body, held);
                emit(&this, "entered", vslice![body]);
            }
            Error::OK
        })
    }
}

impl Checkup for HidingPlace3D {
    fn mistakes(&self) -> Vec<String> {
        let slot = slot_mistake(&self.to_gd().upcast(), self.stand_distance);
        self.action_mistake().into_iter().chain(slot).collect()
    }

    fn frames_waited(&mut self) -> &mut u32 {
        &mut self.checkup_frames
    }
}

impl HidingPlace3D {
    fn action_mistake(&self) -> Option<String> {
        let (action, this) = (&self.action, self.to_gd());
        let is_known = match is_editor_hint() {
            true => ProjectSettings::singleton().has_setting(&format!("input/{action}")),
            false => InputMap::singleton().has_action(action),
        };
        // In a game, the first of a row of lockers speaks for them all.
        let is_first = || {
            let places = group_members(&this.clone().upcast(), &HIDING_PLACES.into());
            let others = places.iter().filter_map(|place| place.as_a::<Self>());
            others
                .take_while(|other| *other != this)
                .all(|other| other.bind().action != *action)
        };
        (!action.is_empty() && !is_known && (is_editor_hint() || is_first())).then(|| {
            format!(
                "There is no input action \"{action}\", so nobody can go in. Add it in Project Settings > \
                 Input Map, or empty Action and call enter() and leave()."
            )
        })
    }

    fn step(this: Gd<Self>) {
        let occupant = this.bind().occupant;
        match occupant.map(|(id, held)| (present::<Node3D>(id), held)) {
            Some((Some(body), Some(_))) => occupant::hold(&body, &this.upcast()),
            Some((Some(_), None)) => {}
            Some((None, _)) => _ = Self::release(&this),
            None => set_stepping(&this, false),
        }
    }

    /// The slot that is nearest to `point`.
    fn slot_near(this: &Gd<Self>, point: Vec3) -> Vec3 {
        let slots = slots_of(&this.clone().upcast(), this.bind().stand_distance);
        slots[nearest_first(&slots, point)[0]].position
    }

    fn nearest_to(body: &Gd<Node3D>) -> Option<Gd<Self>> {
        let feet = bulk_or_person(body).feet;
        let places = group_members(body, &HIDING_PLACES.into()).into_iter();
        let places = places.filter_map(|place| place.try_cast::<Self>().ok());
        let is_near = |place: &Gd<Self>| {
            let slot = Self::slot_near(place, feet);
            place.bind().get_occupant().is_none()
                && slot.distance(feet) <= place.bind().reach
                && occupant::has_way_to(body, slot)
        };
        let distance = |place: &Gd<Self>| origin_of(place).distance(feet);
        let nearest = places
            .filter(is_near)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.filter(|_| concealer_of(body).is_none())
    }

    /// Answers its input action, and gives whether that was meant for it.
    fn toggle(this: Gd<Self>) -> bool {
        let hiders = group_members(&this.clone().upcast(), &this.bind().hider_group);
        let mut hiders = hiders
            .into_iter()
            .filter(|hider| hider.is_multiplayer_authority());
        let is_inside = |hider: &Gd<Node3D>| concealer_of(hider) == Some(id_of(&this));
        let is_near = |hider: &Gd<Node3D>| Self::nearest_to(hider).as_ref() == Some(&this);
        match hiders.find(|hider| is_inside(hider) || is_near(hider)) {
            Some(hider) if is_inside(&hider) => Self::leave(this),
            Some(hider) => return Self::take_in(this, carrier_of(&hider).unwrap_or(hider)),
            None => return false,
        }
        true
    }

    fn take_in(this: Gd<Self>, body: Gd<Node3D>) -> bool {
        if this.bind().get_occupant().is_some() || concealer_of(&body).is_some() {
            return false;
        }
        Self::release(&this);
        let (radius, holds) = (this.bind().noise_radius, this.bind().holds_occupant);
        let door = Self::slot_near(&this, origin_of(&body));
        let held = holds.then(|| Held::of(&body, origin_of(&this)));
        Self::occupy(this.clone(), &body, held);
        if holds {
            occupant::face_out(&body, &this.clone().upcast());
        }
        tell_of_hider(id_of(&this), Sound::make(&body, door, radius));
        super::play(&this, "open");
        if body.is_instance_valid() {
            emit(&this, "entered", vslice![body]);
        }
        true
    }

    fn occupy(mut this: Gd<Self>, body: &Gd<Node3D>, held: Option<Held>) {
        this.bind_mut().occupant = Some((id_of(body), held));
        set_concealed(id_of(&this), Some(id_of(body)));
        set_stepping(&this, true);
        Self::step(this);
    }

    /// Lets go of its occupant where that is, and gives it unless it has been freed.
    fn release(this: &Gd<Self>) -> Option<Gd<Node3D>> {
        let (id, held) = this.clone().bind_mut().occupant.take()?;
        set_concealed(id_of(this), None);
        let body = lookup::<Node3D>(id)?;
        held.inspect(|held| held.restore(&body));
        Some(body)
    }

    fn let_out(this: &Gd<Self>, finder: Option<&Gd<Node3D>>) -> Option<Gd<Node3D>> {
        let held = this.bind().occupant?.1;
        let body = Self::release(this)?;
        if let Some(held) = held.filter(|_| is_present(&body)) {
            let slot = Self::slot_near(this, origin_of(finder.unwrap_or(&body)));
            occupant::put_out(
                &body,
                &this.clone().upcast(),
                slot,
                held,
                finder.map(bulk_or_person),
            );
        }
        // As a whole scene goes, the body may have left before the place does.
        if is_present(&body) {
            emit(this, "left", vslice![body]);
        }
        Some(body)
    }

    /// `finder` looks inside.
    pub(crate) fn check(this: Gd<Self>, finder: &Gd<Node>) {
        let found = Self::let_out(&this, finder.as_a::<Node3D>().filter(is_present).as_ref());
        super::play(&this, "open");
        if finder.is_instance_valid() {
            emit(&this, "checked", vslice![*finder]);
        }
        if let Some(body) =
            found.filter(|body| body.is_instance_valid() && finder.is_instance_valid())
        {
            emit(&this, "found", vslice![body, *finder]);
        }
    }
}
