//! The `RoomGraph` class.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::global::Error;
use godot::prelude::*;
use prowl_core::rooms::{RoomId, RouteMode, Stop, Swing, Traveller};
use prowl_core::sealed;

use super::building::traveller_of;
use super::level::{Membership, Role};
use super::optional::optional_node;
use super::{Door, Room3D, graph_of, id_of, node_of, warnings};
use crate::convert::to_core;
use crate::value::Optional;

const SAVE_TAG: &[u8; 4] = b"PRDR";
const SAVE_VERSION: u16 = 1;
/// For each door: its path from the graph, its swing and whether it is locked.
type SavedDoors = Vec<(String, (Swing, bool))>;

/// Seconds between the editor's looks at floors, which do not say when they are moved.
const EDITOR_REFRESH: f64 = 1.0;

/// Links the [Room3D] and [Door] nodes of a level, and finds routes through them.
///
/// Add one anywhere in the level. It serves every room and door of its [World3D], and keeps up as
/// they are added, moved and removed.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct RoomGraph {
    /// What makes one route better than another.
    #[export(enum = (FewestDoors, Distance))]
    #[var(set)]
    route_mode: i32,
    /// Seconds since the editor last looked.
    since_refresh: f64,
    /// What the editor last showed: the building's revision and its warnings.
    shown: (u64, PackedStringArray),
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
                self.base_mut()
                    .set_process_internal(Engine::singleton().is_editor_hint());
            }
            Node3DNotification::EXIT_WORLD => {
                let id = self.base().instance_id();
                self.membership.leave(id);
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

    /// The room at a global position, or null outside. Give the last answer as [param previous], and
    /// someone who hovers on a threshold stays in that room.
    #[func(gd_self)]
    fn get_room_at(
        this: Gd<Self>,
        position: Vector3,
        #[opt(default = Optional::default())] previous: Optional,
    ) -> Option<Gd<Room3D>> {
        let graph = graph_of(&this.upcast())?;
        let room = match optional_node::<Room3D>(&previous, "RoomGraph.get_room_at()") {
            Some(previous) => graph.room_after(Some(RoomId(id_of(&previous))), to_core(position)),
            None => graph.room_at(to_core(position)),
        };
        node_of(room?.0)
    }

    /// The doors from one room to another, in order; null stands for the outside. It is empty within
    /// one room and when there is no way. Locked doors are avoided. Given an agent as
    /// [param traveller], the route uses its keys and avoids what is barred to it.
    #[func(gd_self)]
    fn find_route(
        this: Gd<Self>,
        from_room: Option<Gd<Room3D>>,
        to_room: Option<Gd<Room3D>>,
        #[opt(default = Optional::default())] traveller: Optional,
    ) -> Array<Gd<Door>> {
        let Some(graph) = graph_of(&this.upcast()) else {
            return Array::new();
        };
        let traveller = optional_node(&traveller, "RoomGraph.find_route()")
            .map_or(Traveller::ANYONE, |agent| traveller_of(&agent, &graph));
        let [from, to] = [from_room, to_room].map(|room| room.map(|room| RoomId(id_of(&room))));
        // The outside has no middle, so it is measured from the other end.
        let stop = |place: Option<RoomId>| {
            let position = place.or(from).or(to).and_then(|room| graph.centre_of(room));
            Stop {
                place,
                position: position.unwrap_or_default(),
            }
        };
        let route = graph
            .route(stop(from), stop(to), &traveller)
            .unwrap_or_default();
        route
            .iter()
            .filter_map(|door| node_of::<Door>(door.0))
            .collect()
    }

    /// Every room of the level.
    #[func(gd_self)]
    fn get_rooms(this: Gd<Self>) -> Array<Gd<Room3D>> {
        let graph = graph_of(&this.upcast());
        graph
            .iter()
            .flat_map(|graph| graph.rooms())
            .filter_map(|room| node_of::<Room3D>(room.id.0))
            .collect()
    }

    /// Every door of the level.
    #[func(gd_self)]
    fn get_doors(this: Gd<Self>) -> Array<Gd<Door>> {
        let graph = graph_of(&this.upcast());
        graph
            .iter()
            .flat_map(|graph| graph.doors())
            .filter_map(|door| node_of::<Door>(door.id.0))
            .collect()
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

    /// How every door stands and whether it is locked.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        let doors = Self::get_doors(this.clone());
        let saved: SavedDoors = doors
            .iter_shared()
            .map(|door| (this.get_path_to(&door).to_string(), door.bind().state()))
            .collect();
        sealed::seal(SAVE_TAG, SAVE_VERSION, &saved).into()
    }

    /// Restores what [method save_state] made. Doors are known by their paths from this node. Damaged
    /// bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        if !this.is_inside_tree() {
            godot_error!("RoomGraph.load_state(): add the level to the scene tree first.");
            return Error::ERR_UNCONFIGURED;
        }
        let opened = sealed::open::<SavedDoors>(SAVE_TAG, SAVE_VERSION, bytes.as_slice()).and_then(
            |saved| {
                let is_valid = saved.iter().all(|(_, (swing, _))| swing.is_valid());
                is_valid.then_some(saved).ok_or(sealed::OpenError::Damaged)
            },
        );
        let saved = match opened {
            Ok(saved) => saved,
            Err(error) => {
                godot_error!("RoomGraph.load_state(): {error}.");
                return Error::ERR_INVALID_DATA;
            }
        };
        for (path, state) in saved {
            match this.try_get_node_as::<Door>(path.as_str()) {
                Some(mut door) => door.bind_mut().restore(state),
                None => godot_warn!(
                    "RoomGraph.load_state(): the saved door {path} is no longer in the level."
                ),
            }
        }
        Error::OK
    }

    /// Sets [member route_mode].
    #[func]
    fn set_route_mode(&mut self, mode: i32) {
        self.membership.set_route_mode(match mode {
            Self::ROUTE_FEWEST_DOORS => RouteMode::FewestDoors,
            Self::ROUTE_DISTANCE => RouteMode::Distance,
            _ => {
                return godot_error!(
                    "RoomGraph.route_mode takes one of the ROUTE_ constants, not {mode}."
                );
            }
        });
        self.route_mode = mode;
    }
}

impl RoomGraph {
    fn refresh_editor(&mut self) {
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
