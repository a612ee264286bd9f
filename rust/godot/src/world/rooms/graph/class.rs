//! The `RoomGraph` and `RoomGraph2D` classes.

use godot::classes::PackedScene;
use godot::classes::notify::CanvasItemNotification;
use prowl_world::rooms::RoomId;

use super::{GraphNode, SharedGraph};
use crate::engine::prelude::*;
use crate::engine::twins::twin_class;
use crate::world::rooms::level::nodes_in;
use crate::world::rooms::{Door, Door2D, DoorControls, Room2D, Room3D, graph_of, warnings};

macro_rules! graph_class {
    (
        $(#[$($attribute:tt)*])*
        $Class:ident($Base:ident, $Notification:ident), $twin:ident, $Room:ident, $Door:ident,
        $Vector:ident, $layers:ident { $($links:tt)* }
    ) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedGraph {
            /// The inspector's button for [method bake].
            #[export_tool_button(fn = Self::bake_whole, name = "Bake rooms", icon = "Bake")]
            button bake_rooms;
            properties {
                /// What makes one route better than another.
                #[export(enum = (FewestDoors, Distance))]
                route_mode: i32, set set_route_mode;
                /// The physics layers of the floors, walls and furniture that a bake reads.
                #[export_group(name = "Bake", prefix = "bake_")]
                #[export($layers)]
                bake_collision_mask: u32;
                /// A scene whose root is a door, for a bake to hang in each new doorway. With none, doorways stay open.
                #[export]
                bake_door_scene: Option<Gd<PackedScene>>, set set_bake_door_scene;
                /// The scenes that are doors of your own. A bake gives each instance a door that works it.
                #[export]
                bake_own_doors: Array<Option<Gd<DoorControls>>>;
                $($links)*
            }

            fn bake_whole(&mut self) {
                self.request_bake(None);
            }

            /// Routes pass as few doors as they can. The shorter walk settles a tie.
            #[constant]
            const ROUTE_FEWEST_DOORS: i32 = super::FEWEST_DOORS;
            /// Routes are as short as they can be, measured in straight lines from door to door.
            #[constant]
            const ROUTE_DISTANCE: i32 = super::DISTANCE;

            /// A bake has ended, and its nodes are in the level.
            #[signal]
            fn baked();

            /// Finds the level's rooms and doorways, in 3D also its drops and jumps, and makes a navmesh if there
            /// is none. The work is done on other threads, and [signal baked] follows. What was placed, reshaped
            /// or deleted by hand stays so. Given a [param part] of the level, such as one that was streamed in,
            /// it covers only that, and puts its nodes under it.
            #[func(gd_self)]
            fn bake(this: Gd<Self>, #[opt(default = OptionalArg::default())] part: OptionalArg) {
                GraphNode::$twin(this).bake(&part.0);
            }

            /// Whether a bake is under way, or is about to begin because [method bake] was called.
            #[func]
            fn is_baking(&self) -> bool {
                self.baker.is_busy()
            }

            /// The room at a global position, or null outside. Give the last answer as [param previous], and
            /// someone who hovers on a threshold stays in that room.
            #[func(gd_self)]
            fn get_room_at(
                this: Gd<Self>,
                position: $Vector,
                #[opt(default = OptionalArg::default())] previous: OptionalArg,
            ) -> Option<Gd<$Room>> {
                let call = Call::in_scene(&this, "get_room_at")?;
                let position = call.point("position", &position.to_variant(), Dimension::$twin)?;
                let previous = call.optional_node::<$Room>("previous", &previous.0)?;
                let graph = graph_of(&this.upcast())?;
                let room = match previous {
                    Some(previous) => graph.room_after(Some(RoomId(id_of(&previous))), position),
                    None => graph.room_at(position),
                };
                lookup(room?.0)
            }

            /// Every room of the level.
            #[func(gd_self)]
            fn get_rooms(this: Gd<Self>) -> Array<Gd<$Room>> {
                nodes_in(this.upcast(), super::room_ids)
            }

            /// Every door of the level.
            #[func(gd_self)]
            fn get_doors(this: Gd<Self>) -> Array<Gd<$Door>> {
                nodes_in(this.upcast(), super::door_ids)
            }

            /// Reads every floor again. Call it after changing a piece of floor while the game runs.
            #[func(gd_self)]
            fn relink(this: Gd<Self>) {
                GraphNode::$twin(this).relink();
            }

            /// What is wrong with the level's rooms and doors, as the editor shows it. This suits a level
            /// that is generated, once its navmesh is ready.
            #[func(gd_self)]
            fn get_warnings(this: Gd<Self>) -> PackedStringArray {
                warnings::for_level(&GraphNode::$twin(this).spatial())
            }

            /// How every door stands and whether it is locked, with the doors that are streamed out.
            #[func(gd_self)]
            fn save_state(this: Gd<Self>) -> PackedByteArray {
                GraphNode::$twin(this).save_state()
            }

            /// Restores what [method save_state] made, also after doors were renamed or moved. A door that is
            /// not in the level gets its state when it comes. Damaged bytes change nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                GraphNode::$twin(this).load_state(&bytes)
            }
        }
    }};
}

graph_class! {
    /// Links the [Room3D] nodes and the doors of a level, and finds routes through them.
    ///
    /// Add one anywhere in the level. It serves every room and door of its [World3D], and keeps up as
    /// they are added, moved and removed. It also joins the rooms that the navmesh joins without a door:
    /// in the open, by stairs, or by a [NavigationLink3D].
    ///
    /// It finds the rooms and doorways itself: see [method bake]. A level with no rooms is baked when it starts.
    RoomGraph(Node3D, Node3DNotification), Three, Room3D, Door, Vector3, flags_3d_physics {
        /// Whether a bake links the ledges that can be dropped from, and the gaps that can be jumped.
        #[export]
        bake_links: bool;
    }
}

graph_class! {
    /// Links the [Room2D] and [Door2D] nodes of a level, and finds routes through them.
    ///
    /// Add one anywhere in the level. It serves every room and door of its [World2D], and keeps up as
    /// they are added, moved and removed. It also joins the rooms that the navigation joins without a
    /// door: in the open, or by a [NavigationLink2D].
    ///
    /// It finds the rooms and doorways itself, from [TileMapLayer]s and static bodies: see [method bake].
    /// A level with no rooms is baked when it starts.
    RoomGraph2D(Node2D, CanvasItemNotification), Two, Room2D, Door2D, Vector2, flags_2d_physics {}
}
