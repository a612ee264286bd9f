//! The node that serves a level of either dimension.

mod class;

use godot::classes::PackedScene;
use prowl_world::rooms::{self, RouteMode};

pub use self::class::{RoomGraph, RoomGraph2D};
use super::bake::{self, Baker};
use super::level::{Membership, Role};
use super::saving::{SavedDoor, SavedDoors};
use super::{DoorControls, DoorNode, RoomNode, graph_of, warnings, with_graph};
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::twins::{Event, Twin, Unbound};

/// Seconds between the editor's looks at floors, which do not say when they are moved.
const EDITOR_REFRESH: f64 = 1.0;

const FEWEST_DOORS: i32 = 0;
const DISTANCE: i32 = 1;

pub(crate) type GraphNode = Twin<RoomGraph2D, RoomGraph>;

/// The fields up to `bake_links` are the classes' properties.
pub struct SharedGraph {
    route_mode: i32,
    pub(super) bake_collision_mask: u32,
    pub(super) bake_door_scene: Option<Gd<PackedScene>>,
    pub(super) bake_own_doors: Array<Option<Gd<DoorControls>>>,
    pub(super) bake_links: bool,
    pub(super) baker: Baker,
    /// Seconds since the editor last looked.
    since_refresh: f64,
    /// What the editor last showed: the building's revision and its warnings.
    shown: (u64, PackedStringArray),
    /// Doors that have left the level, or that a loaded state is waiting for.
    pub(super) absent_doors: Vec<SavedDoor>,
    membership: Membership,
    spatial: Spatial,
}

impl SharedGraph {
    fn new(spatial: Spatial) -> Self {
        Self {
            route_mode: FEWEST_DOORS,
            bake_collision_mask: u32::MAX,
            bake_door_scene: None,
            bake_own_doors: Array::new(),
            bake_links: true,
            baker: Baker::default(),
            since_refresh: 0.0,
            shown: Default::default(),
            absent_doors: Vec::new(),
            membership: Membership::default(),
            spatial,
        }
    }

    fn notify(&mut self, event: Event) -> Unbound {
        match event {
            Event::EnteredWorld => {
                self.membership.join(&self.spatial, Role::Graph);
                self.set_route_mode(self.route_mode);
                self.spatial.node().set_process_internal(is_editor_hint());
                self.baker.enter(&self.spatial);
            }
            Event::LeftWorld => {
                self.membership.leave();
                self.baker.leave();
            }
            Event::Frame => {
                return Some(|node| _ = GraphNode::of(&node).map(GraphNode::refresh_editor));
            }
            _ => {}
        }
        None
    }

    fn warnings(&self) -> PackedStringArray {
        warnings::for_level(&self.spatial)
    }

    fn set_bake_door_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        let root = scene
            .as_ref()
            .filter(|scene| scene.can_instantiate())
            .and_then(|scene| scene.instantiate());
        let dimension = self.spatial.dimension();
        let door = root.as_ref().and_then(DoorNode::of);
        let is_door = door.is_some_and(|door| door.spatial().dimension() == dimension);
        root.into_iter().for_each(Gd::free);
        let rule = match dimension {
            Dimension::Two => "a scene whose root is a Door2D",
            Dimension::Three => "a scene whose root is a door",
        };
        if accepts(
            &self.spatial.node(),
            "bake_door_scene",
            scene.is_none() || is_door,
            rule,
        ) {
            self.bake_door_scene = scene;
        }
    }

    fn set_route_mode(&mut self, mode: i32) {
        self.membership.set_route_mode(match mode {
            FEWEST_DOORS => RouteMode::FewestDoors,
            DISTANCE => RouteMode::Distance,
            _ => {
                let rule = format_args!("one of the ROUTE_ constants, not {mode}");
                accepts(&self.spatial.node(), "route_mode", false, rule);
                return;
            }
        });
        self.route_mode = mode;
    }

    fn request_bake(&mut self, part: Option<&Gd<Node>>) {
        self.baker.request(&self.spatial.node(), part);
    }
}

fn room_ids(graph: &rooms::RoomGraph) -> Vec<u64> {
    graph.rooms().iter().map(|room| room.id.0).collect()
}

fn door_ids(graph: &rooms::RoomGraph) -> Vec<u64> {
    graph.doors().iter().map(|door| door.id.0).collect()
}

impl GraphNode {
    fn bake(mut self, part: &Variant) -> Option<()> {
        let call = Call::in_scene(&self.node(), "bake")?;
        let part = match part.is_nil() {
            true => None,
            false => Some(call.present_node::<Node>("part", part)?),
        };
        self.bind_mut().request_bake(part.as_ref());
        Some(())
    }

    fn rooms(&self) -> Vec<RoomNode> {
        let ids = with_graph(&self.node(), room_ids).unwrap_or_default();
        ids.into_iter().filter_map(RoomNode::lookup).collect()
    }

    pub(super) fn doors(&self) -> Vec<DoorNode> {
        let ids = with_graph(&self.node(), door_ids).unwrap_or_default();
        ids.into_iter().filter_map(DoorNode::lookup).collect()
    }

    fn relink(&self) {
        self.rooms().iter_mut().for_each(RoomNode::forget_floor);
    }

    fn save_state(&self) -> PackedByteArray {
        if Call::in_scene(&self.node(), "save_state").is_none() {
            return PackedByteArray::new();
        }
        SavedDoors::of_graph(self).to_bytes()
    }

    fn load_state(&self, bytes: &PackedByteArray) -> Error {
        if Call::in_scene(&self.node(), "load_state").is_none() {
            return Error::ERR_UNCONFIGURED;
        }
        saving::load(&self.node(), bytes, |saved: SavedDoors| {
            saved.load_graph(self);
            Error::OK
        })
    }

    fn refresh_editor(mut self) {
        if self.bind().baker.is_busy() {
            bake::advance(self.clone());
        }
        let waited = self.bind().since_refresh + self.node().get_process_delta_time();
        self.bind_mut().since_refresh = if waited < EDITOR_REFRESH { waited } else { 0.0 };
        if waited < EDITOR_REFRESH {
            return;
        }
        self.relink();
        let current = (
            graph_of(&self.node()).map_or(0, |graph| graph.revision()),
            warnings::for_level(&self.spatial()),
        );
        if std::mem::replace(&mut self.bind_mut().shown, current.clone()) == current {
            return;
        }
        let (rooms, doors) = (self.rooms(), self.doors());
        let members =
            (rooms.iter().map(RoomNode::spatial)).chain(doors.iter().map(DoorNode::spatial));
        for member in members.chain([self.spatial()]) {
            member.node().update_configuration_warnings();
            match member {
                Spatial::Two(mut member) => member.queue_redraw(),
                Spatial::Three(mut member) => member.update_gizmos(),
            }
        }
    }
}
