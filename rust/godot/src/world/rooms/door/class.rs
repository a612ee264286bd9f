//! The `Door` and `Door2D` classes.

use godot::classes::notify::CanvasItemNotification;

use super::{DoorControls, DoorNode, SharedDoor};
use crate::engine::prelude::*;
use crate::engine::twins::twin_class;
use crate::world::rooms::{Room2D, Room3D};

macro_rules! door_class {
    (
        $(#[$($attribute:tt)*])*
        $Class:ident($Base:ident, $Notification:ident), $twin:ident, $Room:ident, $Vector:ident,
        $to_godot:ident, $layers:ident { $($height:tt)* }
    ) => { twin_class! {
        $(#[$($attribute)*])*
        $Class($Base, $Notification) holds SharedDoor {
            properties {
                /// How the door opens. Two leaves make a double door.
                #[export(enum = (Hinged, Sliding, Archway, Animated))]
                kind: i32, set set_kind;
                /// The distance between the jambs. A ready-made door resizes itself to match.
                #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
                width: f32, set set_width;
                $($height)*
                /// How far from the threshold, on each side, an agent stands to use the door. It stands nearer
                /// where the level floor ends sooner.
                #[export(range = (0.6, 4.0, 0.01, or_greater, suffix = "m"))]
                entry_distance: f32, set set_entry_distance;
                /// Whether it opens only for those with its key. Locking an open door shuts it.
                #[export_group(name = "Access")]
                #[export]
                locked: bool, set set_locked;
                /// The group whose members hold the key. They unlock the door by opening it.
                #[export]
                key_group: StringName, set set_key_group;
                /// The groups whose members may not use the door.
                #[export]
                barred_groups: PackedStringArray, set set_barred_groups;
                /// Whether it leads only from the front to the back.
                #[export]
                one_way: bool, set set_one_way;
                /// Whether it stands open when the game starts.
                #[export_group(name = "Movement")]
                #[export]
                starts_open: bool;
                /// How long it takes to open or to shut.
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
                swing_time: f32, set set_swing_time;
                /// How far a hinged leaf turns.
                #[export(range = (80.0, 180.0, 1.0, suffix = "°"))]
                swing_degrees: f32, set set_swing_degrees;
                /// How long it stays open after it was last used. At 0 it never shuts itself.
                #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
                close_after: f32, set set_close_after;
                /// Collision layers that the leaves are on whenever the door is not shut, as for a ray that
                /// picks things to use. They are also on their own layers, except while they swing or give way
                /// to an agent. Leave out the layers that agents collide with.
                #[export($layers)]
                open_layer: u32, set set_open_layer;
                /// A door of your own that this one works, and whose state and lock it follows.
                #[export_group(name = "Your Own Door")]
                #[export]
                adopted: NodePath, set set_adopted;
                /// How [member adopted] is opened, shut and locked.
                #[export]
                controls: Option<Gd<DoorControls>>;
                /// The way that the door is open or opening: 1 towards the front, -1 towards the back, and 0
                /// when it is shut or about to shut. Setting it moves the door, whatever its lock, so a
                /// [MultiplayerSynchronizer] can keep another peer's door in step.
                open_direction: i32, set set_open_direction get open_direction;
            }

            /// Leaves turn on their origins, away from whoever opens the door.
            #[constant]
            const KIND_HINGED: i32 = super::HINGED;
            /// Leaves slide into the wall.
            #[constant]
            const KIND_SLIDING: i32 = super::SLIDING;
            /// There is no leaf, and the way is always open.
            #[constant]
            const KIND_ARCHWAY: i32 = super::ARCHWAY;
            /// The door moves along the animation "open" of an [AnimationPlayer] under it. With none, move
            /// it yourself by [method get_openness].
            #[constant]
            const KIND_ANIMATED: i32 = super::ANIMATED;

            /// The door has started to open.
            #[signal]
            fn opened();
            /// The door has shut.
            #[signal]
            fn closed();
            /// Someone has struck the door.
            #[signal]
            fn banged();
            /// Someone has tried the door, and it did not open.
            #[signal]
            fn rattled();
            /// [member locked] has changed. This is emitted at the end of the frame.
            #[signal]
            fn lock_changed(locked: bool);
            /// An agent has gone through.
            #[signal]
            fn crossed(by: Gd<Node>);

            /// Opens the door, away from the node [param by]. Returns false if it is locked and [param by] has
            /// no key, or [param by] is barred or on the wrong side of a one-way door.
            #[func(gd_self)]
            fn open(this: Gd<Self>, #[opt(default = OptionalArg::default())] by: OptionalArg) -> bool {
                Call::on(&this, "open")
                    .and_then(|call| call.optional_node("by", &by.0))
                    .is_some_and(|by| DoorNode::$twin(this).open_for(by))
            }

            /// Shuts the door as soon as no body is in the doorway and no agent is going through.
            #[func]
            fn close(&mut self) {
                self.shared.close();
            }

            /// Whether the door is open or opening, and not on its way to shutting.
            #[func]
            fn is_open(&self) -> bool {
                self.shared.is_open()
            }

            /// How far the door is open: from 0, shut, to 1.
            #[func]
            fn get_openness(&self) -> f32 {
                self.shared.openness()
            }

            /// Where to stand to use the door from the side that the global [param from_position] is on.
            #[func]
            fn get_entry_point(&self, from_position: $Vector) -> $Vector {
                $to_godot(self.shared.entry_point(&from_position.to_variant()))
            }

            /// The room on the front side, or null for the outside.
            #[func(gd_self)]
            fn get_front_room(this: Gd<Self>) -> Option<Gd<$Room>> {
                lookup(DoorNode::$twin(this).sides()?[0]?.0)
            }

            /// The room on the back side, or null for the outside.
            #[func(gd_self)]
            fn get_back_room(this: Gd<Self>) -> Option<Gd<$Room>> {
                lookup(DoorNode::$twin(this).sides()?[1]?.0)
            }
        }
    }};
}

door_class! {
    /// A way between two rooms, or between a room and the outside.
    ///
    /// Put its origin on the floor, in the middle of the threshold, with the way through along Z. The
    /// front is the +Z side. Children whose names start with "Leaf" are what moves: give each its origin
    /// at its hinge. A [RoomGraph] links the door to the rooms on its two sides.
    #[cfg_attr(not(feature = "prefixed"), class(tool, base = Node3D))]
    #[cfg_attr(feature = "prefixed", class(tool, base = Node3D, rename = ProwlDoor))]
    Door(Node3D, Node3DNotification), Three, Room3D, Vector3, to_godot, flags_3d_physics {
        /// The height of the lintel. A taller character ducks under it. A ready-made door resizes itself to match.
        #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
        height: f32, set set_height;
    }
}

door_class! {
    /// A way between two rooms of a 2D level, or between a room and the outside.
    ///
    /// Put its origin in the middle of the threshold, with the way through along X. The front is the +X
    /// side. Children whose names start with "Leaf" are what moves: give each its origin at its hinge.
    /// A [RoomGraph2D] links the door to the rooms on its two sides.
    #[class(tool, base = Node2D)]
    Door2D(Node2D, CanvasItemNotification), Two, Room2D, Vector2, to_pixels, flags_2d_physics {}
}
