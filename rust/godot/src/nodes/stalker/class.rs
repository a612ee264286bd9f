//! The `Stalker2D` and `Stalker3D` classes.

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{CharacterBody2D, CharacterBody3D, ICharacterBody2D, ICharacterBody3D};

use super::{Command, Stalker, State, saving};
use crate::engine::prelude::*;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::rooms::{Room2D, Room3D};

macro_rules! stalker_class {
    (
        $(#[$($about:tt)*])*
        $Class:ident($Base:ident, $Interface:ident, $Notification:ident), $kind:ident, $Vector:ident, $Room:ident;
        $(#[$($about_fit:tt)*])*
        fit
    ) => {
        $(#[$($about)*])*
        #[derive(GodotClass)]
        #[class(init, base = $Base)]
        pub struct $Class {
            /// The tree that he hunts by. It replaces that of his [BehaviourTree], which he keeps if this
            /// is empty: the addon's `stalker.bt.ron`, in the ready-made scene.
            #[export]
            #[var(get, set)]
            hunt_behaviour: PhantomVar<Option<Gd<BehaviourTreeResource>>>,
            /// How fast he goes. It replaces the speed of his mover, which he keeps if this is 0. In the
            /// ready-made scene he goes at 3.5 m/s.
            #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
            #[var(get, set)]
            mover_speed: PhantomVar<f32>,
            /// The tree that [method send_to] runs, with the destination under the key `errand`. Left
            /// empty, it is the addon's `errand.bt.ron`.
            #[export]
            #[var(get, set)]
            errand_behaviour: PhantomVar<Option<Gd<BehaviourTreeResource>>>,
            /// Whether he is fitted to a model or a sprite that is put under him, as by [method fit]. It is on in
            /// the ready-made scene. One who has a [CharacterAnimator] of your own making is left as he is.
            #[export]
            #[var(get, set)]
            auto_fit: PhantomVar<bool>,
            state: Rc<State>,
            base: Base<$Base>,
        }

        impl $Class {
            pub(super) fn stalker(&self) -> Stalker {
                Stalker {
                    body: Spatial::$kind(self.to_gd().upcast()),
                    state: self.state.clone(),
                }
            }

            /// The scripts of his parts may call back.
            fn unbound(&mut self, work: fn(&Stalker)) {
                let stalker = self.stalker();
                let _unbound = self.base_mut();
                work(&stalker);
            }
        }

        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                match what {
                    // A scene sets his properties before it makes his parts, or before it sets theirs.
                    $Notification::ENTER_TREE if !self.state.has_entered.replace(true) => {
                        self.unbound(Stalker::apply_settings);
                    }
                    $Notification::POST_ENTER_TREE | $Notification::CHILD_ORDER_CHANGED
                        if self.state.auto_fit.get() && self.base().is_inside_tree() =>
                    {
                        // Not at once: the script that has added the model may go on to place it.
                        defer(&self.to_gd(), |this| handle(&this).fit_if_due());
                    }
                    _ => {}
                }
            }
        }

        #[godot_api]
        impl $Class {
            /// He has got to where [method send_to] sent him, and stands there until the next order.
            #[signal]
            fn arrived();

            /// There is no way to where [method send_to] sent him. He stands until the next order.
            #[signal]
            fn errand_failed();

            #[func]
            fn get_hunt_behaviour(&self) -> Option<Gd<BehaviourTreeResource>> {
                self.state.hunt_behaviour.borrow().clone()
            }

            /// Sets [member hunt_behaviour].
            #[func]
            fn set_hunt_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
                self.state.hunt_behaviour.replace(behaviour);
                self.unbound(Stalker::apply_behaviour);
            }

            #[func]
            fn get_mover_speed(&self) -> f32 {
                self.state.mover_speed.get()
            }

            /// Sets [member mover_speed].
            #[func]
            fn set_mover_speed(&mut self, speed: f32) {
                if accepts_number(&self.to_gd(), "mover_speed", speed, AMOUNT) {
                    self.state.mover_speed.set(speed);
                    if speed > 0.0 {
                        self.state.speed.borrow_mut().set(speed);
                    }
                    self.unbound(Stalker::apply_speed);
                }
            }

            #[func]
            fn get_errand_behaviour(&self) -> Option<Gd<BehaviourTreeResource>> {
                self.state.errand_behaviour.borrow().clone()
            }

            #[func]
            fn set_errand_behaviour(&self, errand_behaviour: Option<Gd<BehaviourTreeResource>>) {
                self.state.errand_behaviour.replace(errand_behaviour);
            }

            #[func]
            fn get_auto_fit(&self) -> bool {
                self.state.auto_fit.get()
            }

            #[func]
            fn set_auto_fit(&self, auto_fit: bool) {
                self.state.auto_fit.set(auto_fit);
            }

            $(#[$($about_fit)*])*
            #[func(gd_self)]
            fn fit(this: Gd<Self>) -> PackedStringArray {
                Call::in_scene(&this, "fit").map_or_else(PackedStringArray::new, |_| handle(&this).fit())
            }

            /// Makes him stand still until the next order. His senses go on working.
            #[func(gd_self)]
            fn suspend(this: Gd<Self>) {
                if Call::on(&this, "suspend").is_some() {
                    handle(&this).give(Command::Stand);
                }
            }

            /// Puts him at a global position, where he takes up his hunt or his order afresh. A tree that
            /// is not `active` stays so.
            #[func(gd_self)]
            fn teleport(this: Gd<Self>, position: $Vector) {
                let call = Call::in_scene(&this, "teleport");
                let position = call.and_then(|call| call.point("position", &position.to_variant(), Dimension::$kind));
                if let Some(position) = position {
                    handle(&this).teleport(position);
                }
            }

            /// Sends him to `destination`, a global position, a room or another node, through any doors
            /// on the way. He ignores his targets until [method release].
            #[func(gd_self)]
            fn send_to(this: Gd<Self>, destination: Variant) {
                if let Some(call) = Call::in_scene(&this, "send_to") {
                    handle(&this).send_to(call, destination);
                }
            }

            /// Has him hunt only in `rooms`, an array of rooms, until [method release]. If he is in none
            /// of them, he first walks to the first.
            #[func(gd_self)]
            fn confine(this: Gd<Self>, rooms: AnyArray) {
                let rooms = Call::in_scene(&this, "confine").and_then(|call| {
                    call.require(!rooms.is_empty(), concat!("one ", stringify!($Room), " or more"))?;
                    let each = rooms.iter_shared();
                    let each = each.map(|room| Some(call.present_node::<$Room>("rooms[]", &room)?.upcast()));
                    each.collect::<Option<Vec<_>>>()
                });
                if let Some(rooms) = rooms {
                    handle(&this).confine(&rooms);
                }
            }

            /// Lets him hunt freely again, after any other order.
            #[func(gd_self)]
            fn release(this: Gd<Self>) {
                if Call::on(&this, "release").is_some() {
                    handle(&this).release();
                }
            }

            /// Whether he follows his own tree: he is not suspended, and has been sent nowhere.
            #[func]
            fn is_hunting(&self) -> bool {
                self.state.order.get() == Command::Hunt
            }

            /// His place, his orders and the state of every Prowl node under him: tree, blackboard, senses,
            /// vitals, beliefs and director. It is empty, with an error, during his own tick.
            #[func(gd_self)]
            fn save_state(this: Gd<Self>) -> PackedByteArray {
                let call = Call::in_scene(&this, "save_state");
                call.and_then(|_| saving::save(&handle(&this))).unwrap_or_default()
            }

            /// Restores what [method save_state] gave, even in a scene that has just been loaded. Damaged
            /// bytes change nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                let call = Call::in_scene(&this, "load_state");
                call.map_or(Error::ERR_UNCONFIGURED, |_| saving::load(&handle(&this), &bytes))
            }
        }
    };
}

fn handle(this: &Gd<impl Inherits<Node>>) -> Stalker {
    Stalker::of(&this.clone().upcast()).expect("it is of one of the two classes")
}

stalker_class! {
    /// A character that hunts, and that a script can take over for a cutscene.
    ///
    /// Instance `addons/prowl/stalker/stalker.tscn`, or give any character this type. It expects a
    /// [BehaviourTree] and a [NavigationMover3D] under it. Every order takes effect at once, even in
    /// the middle of a doorway: he gives up the door, is moved just clear of it, and straightens.
    Stalker3D(CharacterBody3D, ICharacterBody3D, Node3DNotification), Three, Vector3, Room3D;
    /// Fits him to the model under him: turns it, sizes his collider, finds his eyes, adds the
    /// modifiers and an animator, matches the clips and times the blow. What you have set by hand
    /// stays. Returns a line for each thing that was chosen or could not be found.
    fit
}

stalker_class! {
    /// A 2D character that hunts, and that a script can take over for a cutscene.
    ///
    /// Instance `addons/prowl/stalker/stalker_2d.tscn`, or give any character this type. It expects a
    /// [BehaviourTree] and a [NavigationMover2D] under it. Every order takes effect at once, even in
    /// the middle of a doorway: he gives up the door, and is moved just clear of it.
    Stalker2D(CharacterBody2D, ICharacterBody2D, CanvasItemNotification), Two, Vector2, Room2D;
    /// Sizes the ready-made collider by the project's pixels per metre, and adds an animator for the
    /// animations under him. What you have set by hand stays. Returns a line for each change.
    fit
}
