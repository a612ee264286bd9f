//! The `RoomGraph` class.

use godot::classes::PackedScene;
use prowl_world::rooms::{RoomId, RouteMode};

use super::bake::Baker;
use super::level::{Membership, Role, nodes_in};
use super::saving::{SavedDoor, SavedDoors};
use super::{Door, DoorControls, Room3D, graph_of, warnings};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};

/// Seconds between the editor's looks at floors, which do not say when they are moved.
const EDITOR_REFRESH: f64 = 1.0;

/// Links the [Room3D] nodes and the doors of a level, and finds routes through them.
///
/// Add one anywhere in the level. It serves every room and door of its [World3D], and keeps up as
/// they are added, moved and removed. It also joins the rooms that the navmesh joins without a door:
/// in the open, by stairs, or by a [NavigationLink3D].
///
/// It finds the rooms and doorways itself: see [method bake]. A level with no rooms is baked when it starts.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct RoomGraph {
    /// The inspector's button for [method bake].
    #[export_tool_button(fn = Self::bake_whole, name = "Bake rooms", icon = "Bake")]
    bake_rooms: PhantomVar<Callable>,
    /// What makes one route better than another.
    #[export(enum = (FewestDoors, Distance))]
    #[var(set)]
    route_mode: i32,
    /// The physics layers of the floors, walls and furniture that a bake reads.
    #[export_group(name = "Bake", prefix = "bake_")]
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    pub(super) bake_collision_mask: u32,
    /// A scene whose root is a [Door], for a bake to hang in each new doorway. With none, doorways stay open.
    #[export]
    #[var(set)]
    pub(super) bake_door_scene: Option<Gd<PackedScene>>,
    /// The scenes that are doors of your own. A bake gives each instance a [Door] that works it.
    #[export]
    pub(super) bake_own_doors: Array<Option<Gd<DoorControls>>>,
    /// Whether a bake links the ledges that can be dropped from, and the gaps that can be jumped.
    #[export]
    #[init(val = true)]
    pub(super) bake_links: bool,
    pub(super) baker: Baker,
    /// Seconds since the editor last looked.
    since_refresh: f64,
    /// What the editor last showed: the building's revision and its warnings.
    shown: (u64, PackedStringArray),
    /// Doors that have left the level, or that a loaded state is waiting for.
    pub(super) absent_doors: Vec<SavedDoor>,
    membership: Membership,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for RoomGraph {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                let node = self.to_gd().upcast();
                self.membership.join(&node, Role::Graph);
                self.set_route_mode(self.route_mode);
                self.base_mut().set_process_internal(is_editor_hint());
                let this = self.to_gd().upcast();
                self.baker.enter(&this);
            }
            Node3DNotification::EXIT_WORLD => {
                let id = self.base().instance_id();
                self.membership.leave(id);
                self.baker.leave();
            }
            Node3DNotification::INTERNAL_PROCESS => self.refresh_editor(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::for_level(&self.to_gd().upcast())
    }
}

#[godot_api]
impl RoomGraph {
    /// Routes pass as few doors as they can. The shorter walk settles a tie.
    #[constant]
    const ROUTE_FEWEST_DOORS: i32 = 0;
    /// Routes are as short as they can be, measured in straight lines from door to door.
    #[constant]
    const ROUTE_DISTANCE: i32 = 1;

    /// A bake has ended, and its nodes are in the level.
    #[signal]
    fn baked();

    /// Finds the level's rooms, doorways, drops and jumps, and makes a navmesh if there is none. The
    /// work is done on other threads, and [signal baked] follows. What was placed, reshaped or deleted
    /// by hand stays so. Given a [param part] of the level, such as one that was streamed in, it
    /// covers only that, and puts its nodes under it.
    #[func(gd_self)]
    fn bake(mut this: Gd<Self>, #[opt(default = OptionalArg::default())] part: OptionalArg) {
        let call = Call::in_scene(&this, "bake");
        let part = call.and_then(|call| match part.0.is_nil() {
            true => Some(None),
            false => call.present_node::<Node>("part", &part.0).map(Some),
        });
        if let Some(part) = part {
            let node = this.clone().upcast();
            this.bind_mut().baker.request(&node, part.as_ref());
        }
    }

    /// Whether a bake is under way, or is about to begin because [method bake] was called.
    #[func]
    fn is_baking(&self) -> bool {
        self.baker.is_busy()
    }

    /// Sets [member bake_door_scene].
    #[func]
    fn set_bake_door_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        let root = scene
            .as_ref()
            .filter(|scene| scene.can_instantiate())
            .and_then(|scene| scene.instantiate());
        let is_door = root.as_ref().is_some_and(is::<Door>);
        root.into_iter().for_each(Gd::free);
        if accepts(
            &self.to_gd(),
            "bake_door_scene",
            scene.is_none() || is_door,
            "a scene whose root is a door",
        ) {
            self.bake_door_scene = scene;
        }
    }

    /// The room at a global position, or null outside. Give the last answer as [param previous], and
    /// someone who hovers on a threshold stays in that room.
    #[func(gd_self)]
    fn get_room_at(
        this: Gd<Self>,
        position: Vector3,
        #[opt(default = OptionalArg::default())] previous: OptionalArg,
    ) -> Option<Gd<Room3D>> {
        let call = Call::in_scene(&this, "get_room_at")?;
        let position = call.position("position", position)?;
        let previous = call.optional_node::<Room3D>("previous", &previous.0)?;
        let graph = graph_of(&this.upcast())?;
        let room = match previous {
            Some(previous) => graph.room_after(Some(RoomId(id_of(&previous))), position),
            None => graph.room_at(position),
        };
        lookup(room?.0)
    }

    /// Every room of the level.
    #[func(gd_self)]
    fn get_rooms(this: Gd<Self>) -> Array<Gd<Room3D>> {
        nodes_in(this.upcast(), |graph| {
            graph.rooms().iter().map(|room| room.id.0).collect()
        })
    }

    /// Every door of the level.
    #[func(gd_self)]
    pub(super) fn get_doors(this: Gd<Self>) -> Array<Gd<Door>> {
        nodes_in(this.upcast(), |graph| {
            graph.doors().iter().map(|door| door.id.0).collect()
        })
    }

    /// Reads every floor again. Call it after changing a piece of floor while the game runs.
    #[func(gd_self)]
    fn relink(this: Gd<Self>) {
        for mut room in Self::get_rooms(this).iter_shared() {
            room.bind_mut().forget_floor();
        }
    }

    /// What is wrong with the level's rooms and doors, as the editor shows it. This suits a level
    /// that is generated, once its navmesh is ready.
    #[func(gd_self)]
    fn get_warnings(this: Gd<Self>) -> PackedStringArray {
        warnings::for_level(&this.upcast())
    }

    /// How every door stands and whether it is locked, with the doors that are streamed out.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        if Call::in_scene(&this, "save_state").is_none() {
            return PackedByteArray::new();
        }
        SavedDoors::of_graph(&this).to_bytes()
    }

    /// Restores what [method save_state] made, also after doors were renamed or moved. A door that is
    /// not in the level gets its state when it comes. Damaged bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        if Call::in_scene(&this, "load_state").is_none() {
            return Error::ERR_UNCONFIGURED;
        }
        saving::load(&this, &bytes, |saved: SavedDoors| {
            saved.load_graph(&this);
            Error::OK
        })
    }

    /// Sets [member route_mode].
    #[func]
    fn set_route_mode(&mut self, mode: i32) {
        self.membership.set_route_mode(match mode {
            Self::ROUTE_FEWEST_DOORS => RouteMode::FewestDoors,
            Self::ROUTE_DISTANCE => RouteMode::Distance,
            _ => {
                let rule = format_args!("one of the ROUTE_ constants, not {mode}");
                accepts(&self.to_gd(), "route_mode", false, rule);
                return;
            }
        });
        self.route_mode = mode;
    }
}

impl RoomGraph {
    fn bake_whole(&mut self) {
        let this = self.to_gd().upcast();
        self.baker.request(&this, None);
    }

    fn refresh_editor(&mut self) {
        if self.baker.is_busy() {
            let this = self.to_gd();
            let _unbound = self.base_mut();
            super::bake::advance(this);
        }
        self.since_refresh += self.base().get_process_delta_time();
        if self.since_refresh < EDITOR_REFRESH {
            return;
        }
        self.since_refresh = 0.0;
        let (this, shown) = (self.to_gd(), self.shown.clone());
        let unbound = self.base_mut();
        Self::relink(this.clone());
        let node = this.clone().upcast();
        let current = (
            graph_of(&node).map_or(0, |graph| graph.revision()),
            warnings::for_level(&node),
        );
        if current != shown {
            let (rooms, doors) = (Self::get_rooms(this.clone()), Self::get_doors(this.clone()));
            let members = rooms
                .iter_shared()
                .map(Gd::upcast::<Node3D>)
                .chain(doors.iter_shared().map(Gd::upcast));
            for mut member in members.chain([this.upcast()]) {
                member.update_gizmos();
                member.update_configuration_warnings();
            }
        }
        drop(unbound);
        self.shown = current;
    }
}
