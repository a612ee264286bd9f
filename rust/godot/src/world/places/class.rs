//! `UsablePlace2D`, `UsablePlace3D`, `HidingPlace2D` and `HidingPlace3D`.

use godot::classes::InputEvent;
use godot::classes::notify::CanvasItemNotification;

use super::hiding::{HidingNode, SharedHidingPlace};
use super::usable::{SharedUsablePlace, UsableNode};
use crate::engine::prelude::*;
use crate::engine::twins::twin_class;
use crate::world::senses::concealer_of;

macro_rules! usable_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident), $twin:ident) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedUsablePlace {
            properties {
                /// Whether NPCs may use it. Turning this off stops those who do.
                #[export]
                enabled: bool, set set_enabled;
                /// How far in front of it the NPC stands, if it has no slot markers.
                #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]
                stand_distance: f32, in AMOUNT;
                /// What the NPC plays meanwhile, as for the tree's `PlayAnimation`.
                #[export]
                animation: StringName;
                /// How long a use takes. With 0, it takes as long as [member animation].
                #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
                use_time: f32, in AMOUNT;
                /// How long after a use nobody else may reserve it.
                #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
                rest_time: f32, in AMOUNT;
                /// How far the noise of a use carries in the open. With 0 it makes none.
                #[export(range = (0.0, 100.0, 0.5, or_greater, suffix = "m"))]
                noise_radius: f32, in AMOUNT;
                /// Whether those who hear that noise learn all that its user knows, if they are on its side and
                /// both have an [NpcMemory].
                #[export]
                is_alarm: bool;
            }

            /// An NPC has lined up, and begun to use it.
            #[signal]
            fn use_started(by: Gd<Node>);

            /// An NPC has used it to the end.
            #[signal]
            fn used(by: Gd<Node>);

            /// An NPC has stopped using it, whether or not it was done. This follows [signal used].
            #[signal]
            fn use_ended(by: Gd<Node>);

            /// The NPCs that have a slot, whether they are using it or still on their way.
            #[func(gd_self)]
            fn get_users(this: Gd<Self>) -> Array<Gd<Node>> {
                UsableNode::$twin(this).users()
            }

            /// Whether it was used less than [member rest_time] ago.
            #[func]
            fn is_resting(&self) -> bool {
                self.shared.is_resting()
            }

            /// Whether it is enabled and how long it still rests, for [method load_state]. Each NPC's tree
            /// saves its own reservation.
            #[func]
            fn save_state(&mut self) -> PackedByteArray {
                self.shared.save()
            }

            /// Restores what [method save_state] gave. Damaged bytes change nothing.
            #[func]
            fn load_state(&mut self, bytes: PackedByteArray) -> Error {
                self.shared.load(&bytes)
            }
        }
    }};
}

usable_class! {
    /// Something that NPCs reserve, walk to, line up with and use, such as a chair, a switch or an alarm.
    ///
    /// Put it in a group that says what it is, for the tree's `FindPlace`, and give it to
    /// `use_place.bt.ron`. Each child [Marker2D] whose name starts with "Slot" takes one NPC, who stands
    /// on it and faces along its +X. With none, one NPC stands in front, on the +X side, and faces the place.
    ///
    /// When a use is done, an [AnimationPlayer] under it plays "used", if it has that.
    UsablePlace2D(Node2D, CanvasItemNotification), Two
}

usable_class! {
    /// Something that NPCs reserve, walk to, line up with and use, such as a chair, a switch or an alarm.
    ///
    /// Put it in a group that says what it is, for the tree's `FindPlace`, and give it to
    /// `use_place.bt.ron`. Each child [Marker3D] whose name starts with "Slot" takes one NPC, who stands
    /// on it and faces along its -Z. With none, one NPC stands in front, on the +Z side, and faces the place.
    ///
    /// When a use is done, an [AnimationPlayer] under it plays "used", if it has that.
    UsablePlace3D(Node3D, Node3DNotification), Three
}

macro_rules! hiding_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident), $twin:ident) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedHidingPlace {
            overrides {
                #[func(gd_self)]
                fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
                    HidingNode::$twin(this).answer(&event);
                }
            }
            properties {
                /// The input action by which a member of [member hider_group] goes in and comes out. Leave it
                /// empty if your own script calls [method enter] and [method leave].
                #[export]
                action: StringName, set set_action;
                /// The group whose members [member action] is for.
                #[export]
                hider_group: StringName;
                /// How near to a slot someone must be, for [member action] and [method find_near].
                #[export(range = (0.0, 5.0, 0.05, or_greater, suffix = "m"))]
                reach: f32, in AMOUNT;
                /// Whether it moves the body in and out, and meanwhile turns off its collision layers and its
                /// `_physics_process`, and in 2D hides it. Turn this off if your game moves the body itself.
                #[export]
                holds_occupant: bool;
                /// How far the noise of going in or coming out carries in the open. With 0 there is none.
                #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "m"))]
                noise_radius: f32, in AMOUNT;
                /// The chance that an NPC who searches the room looks inside, when it has no reason to.
                #[export_group(name = "Checking")]
                #[export(range = (0.0, 1.0, 0.01))]
                check_chance: f32, in SHARE;
                /// How far in front of it the NPC stands, if it has no slot markers. Leave room for the hider between them.
                #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]
                stand_distance: f32, in AMOUNT;
                /// What the NPC plays as it looks, as for the tree's `PlayAnimation`.
                #[export]
                animation: StringName;
                /// How long it takes before it sees inside. With 0, that is as long as [member animation].
                #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
                check_time: f32, in AMOUNT;
            }

            /// Someone has gone in.
            #[signal]
            fn entered(body: Gd<$Base>);

            /// Someone has come out, or has been dragged out.
            #[signal]
            fn left(body: Gd<$Base>);

            /// An NPC has begun to check it. There is still [member check_time] to get out.
            #[signal]
            fn check_started(by: Gd<Node>);

            /// An NPC has looked inside, whether or not anyone was there.
            #[signal]
            fn checked(by: Gd<Node>);

            /// An NPC has dragged someone out. This follows [signal left].
            #[signal]
            fn found(body: Gd<$Base>, by: Gd<Node>);

            /// Hides the node `body` in it, from however far. Returns false if someone is in it, or
            /// `body` is hiding already.
            #[func(gd_self)]
            fn enter(this: Gd<Self>, body: Variant) -> bool {
                let body = Call::in_scene(&this, "enter").and_then(|call| {
                    let body = call.present_node::<$Base>("body", &body)?;
                    let is_apart = id_of(&body) != id_of(&this) && !body.is_ancestor_of(&this);
                    call.require(is_apart, "a `body` that the hiding place is no part of")?;
                    Some(body)
                });
                body.is_some_and(|body| HidingNode::$twin(this).take_in(body.spatial()))
            }

            /// Lets out whoever is in it, on to the nearest free floor that no wall parts from it. With
            /// none, they go back to where they came from.
            #[func(gd_self)]
            fn leave(this: Gd<Self>) {
                if Call::in_scene(&this, "leave").is_some() {
                    HidingNode::$twin(this).leave();
                }
            }

            /// Whoever is in it, or null.
            #[func]
            fn get_occupant(&self) -> Option<Gd<$Base>> {
                Placed::from_spatial(self.shared.occupant()?)
            }

            /// The nearest empty hiding place that the node `body` is within [member reach] of, with no
            /// wall between, or null. Use it to show a prompt.
            #[func]
            fn find_near(body: Variant) -> Option<Gd<Self>> {
                let call = Call::of_class(concat!(stringify!($Class), ".find_near"))?;
                let body = call.present_node::<$Base>("body", &body)?;
                lookup(HidingNode::nearest_to(&body.spatial())?.id())
            }

            /// The hiding place that the node `body` is in, or null.
            #[func]
            fn holding(body: Variant) -> Option<Gd<Self>> {
                let call = Call::of_class(concat!(stringify!($Class), ".holding"))?;
                lookup(concealer_of(&call.optional_node::<$Base>("body", &body)??)?)
            }

            /// Who is in it, for [method load_state].
            #[func]
            fn save_state(&self) -> PackedByteArray {
                self.shared.save()
            }

            /// Restores what [method save_state] gave, with the signals for whatever that changes. One who
            /// is no longer inside is not moved, as your own save does that. Damaged bytes change nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                HidingNode::$twin(this).load(&bytes)
            }
        }
    }};
}

hiding_class! {
    /// A locker, a bed or a bush to hide in. Whoever is inside cannot be seen or struck, until an NPC
    /// looks in and drags them out.
    ///
    /// Put its origin where the middle of the hider's collider goes, with the way in on the +X side. An NPC checks it from
    /// [member stand_distance] in front or, if it has any, from a child [Marker2D] whose name starts with "Slot".
    ///
    /// An NPC that sees or hears someone go in gets the place in its key `hiding_place`, and how sure it
    /// is in `hiding_certainty`. The ready-made stalkers and guards act on those, and check others by chance.
    ///
    /// An [AnimationPlayer] under it plays "open", if it has that, whenever someone goes in, comes out or looks.
    HidingPlace2D(Node2D, CanvasItemNotification), Two
}

hiding_class! {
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
    HidingPlace3D(Node3D, Node3DNotification), Three
}
