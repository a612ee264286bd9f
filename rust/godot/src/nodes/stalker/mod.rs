//! A hunter who takes orders, in 2D or 3D.

mod auto_fit;
mod class;
mod saving;
mod settings;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use class::{Stalker2D, Stalker3D};
use prowl_world::bulk::Bulk;
use prowl_world::rooms::RoomId;
pub use saving::Orders;
use serde::{Deserialize, Serialize};

use crate::engine::prelude::*;
use crate::engine::tracked::Tracked;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::combat::NpcVitals;
use crate::world::motion::Mover;
use crate::world::rooms::with_graph;

const ERRAND_TREE: &str = "res://addons/prowl/trees/errand.bt.ron";
const ERRAND_KEY: &str = "errand";
/// Metres by which a body that is taken out of a doorway clears its threshold. Walls are thinner.
const DOORWAY_CLEARANCE: f32 = 0.45;

/// What the game has told the stalker to do.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Command {
    #[default]
    Hunt,
    Stand,
    Go,
    /// Go to the rooms that he is confined to, and hunt there.
    GoAndHunt,
}

#[derive(Default)]
struct State {
    hunt_behaviour: RefCell<Option<Gd<BehaviourTreeResource>>>,
    errand_behaviour: RefCell<Option<Gd<BehaviourTreeResource>>>,
    /// In metres a second, or 0 for his mover's own.
    mover_speed: Cell<f32>,
    auto_fit: Cell<bool>,
    order: Cell<Command>,
    /// His mover's speed, as the scene or `mover_speed` has set it.
    speed: RefCell<Tracked<f32>>,
    /// The `BehaviourTree` whose results are listened to.
    followed: Cell<Option<InstanceId>>,
    has_entered: Cell<bool>,
}

/// A stalker of either class. It holds no bind, so scripts may call him, or free him, meanwhile.
pub struct Stalker {
    body: Spatial,
    state: Rc<State>,
}

impl Stalker {
    pub fn of(node: &Gd<Node>) -> Option<Self> {
        match_class! { node.clone(),
            stalker @ Stalker3D => Some(stalker.bind().stalker()),
            stalker @ Stalker2D => Some(stalker.bind().stalker()),
            _ => None,
        }
    }

    pub fn is(node: &Gd<Node>) -> bool {
        is::<Stalker3D>(node) || is::<Stalker2D>(node)
    }

    /// `None` once he has been freed.
    fn node(&self) -> Option<Gd<Node>> {
        let is_alive = match &self.body {
            Spatial::Two(body) => body.is_instance_valid(),
            Spatial::Three(body) => body.is_instance_valid(),
        };
        is_alive.then(|| self.body.node())
    }

    fn teleport(&self, position: Vec3) {
        self.place(position);
        if let Some(tree) = self.tree() {
            self.restart(self.state.order.get(), tree.get("active").booleanize());
        }
    }

    fn send_to(&self, call: Call, destination: Variant) {
        let own = self.body.dimension();
        let point = match own {
            Dimension::Two => destination.try_to().map(to_metres),
            Dimension::Three => destination.try_to().map(to_core),
        };
        let node = destination.try_to::<Gd<Node>>().ok().filter(is_present);
        let node = node.and_then(|node| Spatial::of(&node));
        let is_place =
            point.is_ok_and(is_position) || node.is_some_and(|node| node.dimension() == own);
        let need = match own {
            Dimension::Two => "a finite Vector2, or a Node2D that is in the scene tree",
            Dimension::Three => "a finite Vector3, or a Node3D that is in the scene tree",
        };
        if call.require(is_place, need).is_some() {
            self.send(destination, Command::Go);
        }
    }

    fn confine(&self, rooms: &[Gd<Node>]) {
        let ids: Vec<RoomId> = rooms.iter().map(|room| RoomId(id_of(room))).collect();
        let is_there = self.room().is_some_and(|room| ids.contains(&room));
        self.set_confines(ids);
        match is_there {
            true => self.give(Command::Hunt),
            false => self.send(rooms[0].to_variant(), Command::GoAndHunt),
        }
    }

    fn release(&self) {
        self.set_confines(Vec::new());
        if self.state.order.get() != Command::Hunt {
            self.give(Command::Hunt);
        }
    }

    fn send(&self, destination: Variant, order: Command) {
        // The last errand must not set out for the new destination.
        self.give(Command::Stand);
        if let Some(node) = self.node() {
            crate::tree::agents::write_for(&node, &ERRAND_KEY.into(), destination);
            self.give(order);
        }
    }

    fn give(&self, order: Command) {
        self.restart(order, order != Command::Stand);
    }

    /// Stops whatever he is doing, and starts afresh on `order` if his tree is to be `active`.
    fn restart(&self, order: Command, active: bool) {
        let Some(mut tree) = self.tree() else {
            return;
        };
        self.state.order.set(order);
        tree.set("active", &false.to_variant());
        // The exits of script nodes have run, and may have freed him or given another order.
        let stands = tree.is_instance_valid() && self.state.order.get() == order;
        let Some(node) = self.node().filter(|_| stands) else {
            return;
        };
        self.leave_doorway(&node);
        if matches!(order, Command::Go | Command::GoAndHunt) {
            let errand = self.state.errand_behaviour.borrow().clone();
            self.follow(&node, &mut tree);
            (tree.bind_mut()).lend(errand.or_else(|| try_load(ERRAND_TREE).ok()));
        } else {
            tree.bind_mut().end_loan();
        }
        let is_active = active && !NpcVitals::is_corpse(&node);
        tree.set("active", &is_active.to_variant());
    }

    fn follow(&self, node: &Gd<Node>, tree: &mut Gd<BehaviourTree>) {
        if self.state.followed.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
            let id = node.instance_id();
            let listener = Callable::from_linked_fn("end_errand", node, move |arguments| {
                if let Some(this) = lookup(id).and_then(|node| Self::of(&node)) {
                    this.end_errand(arguments.first().is_some_and(|won| won.booleanize()));
                }
            });
            tree.connect("finished", &listener);
        }
    }

    fn end_errand(&self, succeeded: bool) {
        match self.state.order.get() {
            Command::Hunt | Command::Stand => {}
            Command::GoAndHunt => self.give(Command::Hunt),
            Command::Go => {
                self.give(Command::Stand);
                if let Some(node) = self.node() {
                    emit(
                        &node,
                        if succeeded {
                            "arrived"
                        } else {
                            "errand_failed"
                        },
                        &[],
                    );
                }
            }
        }
    }

    /// Nobody can stand upright under a lintel, and a door cannot shut on him.
    fn leave_doorway(&self, node: &Gd<Node>) {
        if !node.is_inside_tree() {
            return;
        }
        let here = self.body.origin();
        let clearance = self.body.bulk().unwrap_or(Bulk::person(here)).radius + DOORWAY_CLEARANCE;
        let way_out = with_graph(node, |graph| graph.clear_of_doorway(here, clearance));
        if let Some(position) = way_out.flatten() {
            self.place(position);
        }
    }

    /// He must be in the scene tree.
    fn room(&self) -> Option<RoomId> {
        with_graph(&self.node()?, |graph| graph.room_at(self.body.origin()))?
    }

    fn place(&self, position: Vec3) {
        match (self.mover(), self.body.clone()) {
            (Some(mover), _) => mover.teleport(position),
            (None, Spatial::Two(mut body)) => body.set_global_position(to_pixels(position)),
            (None, Spatial::Three(mut body)) => body.set_global_position(to_godot(position)),
        }
    }

    fn set_confines(&self, rooms: Vec<RoomId>) {
        match self.mover() {
            Some(mover) => mover.with_errand(|errand| errand.confined_to = rooms),
            None if rooms.is_empty() => {}
            None => self.miss("cannot be confined", self.mover_class()),
        }
    }

    fn mover(&self) -> Option<Mover> {
        Mover::of(&self.node()?)
    }

    fn mover_class(&self) -> &'static str {
        match self.body {
            Spatial::Two(_) => "NavigationMover2D",
            Spatial::Three(_) => "NavigationMover3D",
        }
    }

    fn tree(&self) -> Option<Gd<BehaviourTree>> {
        let tree = component(&self.node()?, Among::Subtree);
        if tree.is_none() {
            self.miss("can take no orders", "BehaviourTree");
        }
        tree
    }

    /// Warns of what he cannot do for want of a `part`.
    fn miss(&self, what: &str, part: &str) {
        if let Some(node) = self.node() {
            let (class, name) = (node.get_class(), node.get_name());
            godot_warn!("{class} \"{name}\" {what}: add a {part} under it.");
        }
    }
}
