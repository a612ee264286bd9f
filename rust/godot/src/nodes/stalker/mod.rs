//! `Stalker3D`.

mod auto_fit;
mod saving;
mod settings;

use godot::classes::{CharacterBody3D, ICharacterBody3D};
use prowl_world::rooms::RoomId;
pub use saving::Orders;
use serde::{Deserialize, Serialize};

use crate::engine::prelude::*;
use crate::engine::tracked::Tracked;
use crate::tree::behaviour_tree::BehaviourTree;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::combat::NpcVitals;
use crate::world::motion::NavigationMover3D;
use crate::world::rooms::{Room3D, with_graph};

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

/// A character that hunts, and that a script can take over for a cutscene.
///
/// Instance `addons/prowl/stalker/stalker.tscn`, or give any character this type. It expects a
/// [BehaviourTree] and a [NavigationMover3D] under it. Every order takes effect at once, even in
/// the middle of a doorway: he gives up the door, is moved just clear of it, and straightens.
#[derive(GodotClass)]
#[class(init, base = CharacterBody3D)]
pub struct Stalker3D {
    /// The tree that he hunts by. It replaces that of his [BehaviourTree], which he keeps if this
    /// is empty: the addon's `stalker.bt.ron`, in the ready-made scene.
    #[export]
    #[var(set = set_hunt_behaviour)]
    hunt_behaviour: Option<Gd<BehaviourTreeResource>>,
    /// How fast he goes. It replaces the speed of his [NavigationMover3D], which he keeps if this
    /// is 0: 3.5 m/s, in the ready-made scene.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set = set_mover_speed)]
    mover_speed: f32,
    /// The tree that [method send_to] runs, with the destination under the key `errand`. Left
    /// empty, it is the addon's `errand.bt.ron`.
    #[export]
    errand_behaviour: Option<Gd<BehaviourTreeResource>>,
    /// Whether he is fitted to a model that is put under him, as by [method fit]. It is on in the
    /// ready-made scene. One who has a [CharacterAnimator] of your own making is left as he is.
    #[export]
    auto_fit: bool,
    order: Command,
    /// His mover's speed, as the scene or `mover_speed` has set it.
    speed: Tracked<f32>,
    /// The `BehaviourTree` whose results are listened to.
    followed: Option<InstanceId>,
    has_entered: bool,
    base: Base<CharacterBody3D>,
}

#[godot_api]
impl ICharacterBody3D for Stalker3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        // A scene sets his properties before it makes his parts, or before it sets theirs.
        if what == Node3DNotification::ENTER_TREE && !std::mem::replace(&mut self.has_entered, true)
        {
            self.apply_settings();
        }
        if matches!(
            what,
            Node3DNotification::POST_ENTER_TREE | Node3DNotification::CHILD_ORDER_CHANGED
        ) {
            self.fit_soon();
        }
    }
}

#[godot_api]
impl Stalker3D {
    /// He has got to where [method send_to] sent him, and stands there until the next order.
    #[signal]
    fn arrived();

    /// There is no way to where [method send_to] sent him. He stands until the next order.
    #[signal]
    fn errand_failed();

    /// Sets [member hunt_behaviour].
    #[func]
    fn set_hunt_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        self.hunt_behaviour = behaviour;
        self.apply_behaviour();
    }

    /// Sets [member mover_speed].
    #[func]
    fn set_mover_speed(&mut self, speed: f32) {
        if accepts_number(&self.to_gd(), "mover_speed", speed, AMOUNT) {
            self.mover_speed = speed;
            if speed > 0.0 {
                self.speed.set(speed);
            }
            self.apply_speed();
        }
    }

    /// Fits him to the model under him: turns it, sizes his collider, finds his eyes, adds the
    /// modifiers and an animator, matches the clips and times the blow. What you have set by hand
    /// stays. Returns a line for each thing that was chosen or could not be found.
    #[func(gd_self)]
    fn fit(this: Gd<Self>) -> PackedStringArray {
        Call::in_scene(&this, "fit").map_or_else(PackedStringArray::new, |_| Self::fit_now(&this))
    }

    /// Makes him stand still until the next order. His senses go on working.
    #[func(gd_self)]
    fn suspend(this: Gd<Self>) {
        if Call::on(&this, "suspend").is_some() {
            Self::give(this, Command::Stand);
        }
    }

    /// Puts him at a global position, where he takes up his hunt or his order afresh. A tree that
    /// is not `active` stays so.
    #[func(gd_self)]
    fn teleport(this: Gd<Self>, position: Vector3) {
        if Call::in_scene(&this, "teleport")
            .and_then(|call| call.position("position", position))
            .is_none()
        {
            return;
        }
        Self::place(&this, position);
        let order = this.bind().order;
        if let Some(tree) = Self::tree(&this) {
            Self::restart(this, order, tree.get("active").booleanize());
        }
    }

    /// Sends him to `destination`, a global position, a [Room3D] or another node, through any doors
    /// on the way. He ignores his targets until [method release].
    #[func(gd_self)]
    fn send_to(this: Gd<Self>, destination: Variant) {
        let is_place = destination
            .try_to()
            .is_ok_and(|position| is_position(to_core(position)))
            || destination
                .try_to::<Gd<Node3D>>()
                .is_ok_and(|node| is_present(&node));
        let need = "a finite Vector3, or a Node3D that is in the scene tree";
        if Call::in_scene(&this, "send_to")
            .and_then(|call| call.require(is_place, need))
            .is_some()
        {
            Self::send(this, destination, Command::Go);
        }
    }

    /// Has him hunt only in `rooms`, an array of [Room3D], until [method release]. If he is in none
    /// of them, he first walks to the first.
    #[func(gd_self)]
    fn confine(this: Gd<Self>, rooms: AnyArray) {
        let rooms = Call::in_scene(&this, "confine").and_then(|call| {
            call.require(!rooms.is_empty(), "one Room3D or more")?;
            let each = rooms
                .iter_shared()
                .map(|room| call.present_node::<Room3D>("rooms[]", &room));
            each.collect::<Option<Vec<_>>>()
        });
        let Some(rooms) = rooms else { return };
        let ids: Vec<RoomId> = rooms.iter().map(|room| RoomId(id_of(room))).collect();
        let here = with_graph(&this.clone().upcast(), |graph| {
            graph.room_at(origin_of(&this))
        });
        let is_there = here.flatten().is_some_and(|room| ids.contains(&room));
        Self::set_confines(&this, ids);
        match is_there {
            true => Self::give(this, Command::Hunt),
            false => Self::send(this, rooms[0].to_variant(), Command::GoAndHunt),
        }
    }

    /// Lets him hunt freely again, after any other order.
    #[func(gd_self)]
    fn release(this: Gd<Self>) {
        if Call::on(&this, "release").is_none() {
            return;
        }
        Self::set_confines(&this, Vec::new());
        if this.bind().order != Command::Hunt {
            Self::give(this, Command::Hunt);
        }
    }

    /// Whether he follows his own tree: he is not suspended, and has been sent nowhere.
    #[func]
    fn is_hunting(&self) -> bool {
        self.order == Command::Hunt
    }

    /// His place, his orders and the state of every Prowl node under him: tree, blackboard, senses,
    /// vitals, beliefs and director. It is empty, with an error, during his own tick.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        saving::save(&this).unwrap_or_default()
    }

    /// Restores what [method save_state] gave, even in a scene that has just been loaded. Damaged
    /// bytes change nothing.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        saving::load(&this, &bytes)
    }
}

impl Stalker3D {
    fn send(this: Gd<Self>, destination: Variant, order: Command) {
        // The last errand must not set out for the new destination.
        Self::give(this.clone(), Command::Stand);
        if this.is_instance_valid() {
            crate::tree::agents::write_for(&this.clone().upcast(), &ERRAND_KEY.into(), destination);
            Self::give(this, order);
        }
    }

    fn give(this: Gd<Self>, order: Command) {
        Self::restart(this, order, order != Command::Stand);
    }

    /// Stops whatever he is doing, and starts afresh on `order` if his tree is to be `active`.
    fn restart(mut this: Gd<Self>, order: Command, active: bool) {
        let Some(mut tree) = this
            .is_instance_valid()
            .then(|| Self::tree(&this))
            .flatten()
        else {
            return;
        };
        this.bind_mut().order = order;
        tree.set("active", &false.to_variant());
        // The exits of script nodes have run, and may have freed him or given another order.
        if !this.is_instance_valid() || !tree.is_instance_valid() || this.bind().order != order {
            return;
        }
        Self::leave_doorway(&this);
        let is_errand = matches!(order, Command::Go | Command::GoAndHunt);
        Self::swap_tree(&mut this, &mut tree, is_errand);
        let is_active = active && !NpcVitals::is_corpse(&this);
        tree.set("active", &is_active.to_variant());
    }

    fn swap_tree(this: &mut Gd<Self>, tree: &mut Gd<BehaviourTree>, to_errand: bool) {
        if !to_errand {
            return tree.bind_mut().end_loan();
        }
        let errand = this.bind().errand_behaviour.clone();
        Self::follow(this, tree);
        tree.bind_mut()
            .lend(errand.or_else(|| try_load(ERRAND_TREE).ok()));
    }

    fn follow(this: &mut Gd<Self>, tree: &mut Gd<BehaviourTree>) {
        if this.bind_mut().followed.replace(tree.instance_id()) != Some(tree.instance_id()) {
            let id = this.instance_id();
            let listener = Callable::from_linked_fn("end_errand", &*this, move |arguments| {
                if let Some(this) = lookup(id) {
                    Self::end_errand(this, arguments.first().is_some_and(|won| won.booleanize()));
                }
            });
            tree.connect("finished", &listener);
        }
    }

    fn end_errand(this: Gd<Self>, succeeded: bool) {
        let order = this.bind().order;
        match order {
            Command::Hunt | Command::Stand => {}
            Command::GoAndHunt => Self::give(this, Command::Hunt),
            Command::Go => {
                Self::give(this.clone(), Command::Stand);
                match succeeded {
                    true => emit(&this, "arrived", &[]),
                    false => emit(&this, "errand_failed", &[]),
                }
            }
        }
    }

    /// Nobody can stand upright under a lintel, and a door cannot shut on him.
    fn leave_doorway(this: &Gd<Self>) {
        if !this.is_inside_tree() {
            return;
        }
        let node = this.clone().upcast::<Node>();
        let here = origin_of(this);
        let clearance = bulk_or_person(&this.clone().upcast()).radius + DOORWAY_CLEARANCE;
        let way_out = with_graph(&node, |graph| graph.clear_of_doorway(here, clearance));
        if let Some(position) = way_out.flatten() {
            Self::place(this, to_godot(position));
        }
    }

    fn place(this: &Gd<Self>, position: Vector3) {
        match Self::mover(this) {
            Some(mover) => NavigationMover3D::teleport(mover, position),
            None => this.clone().set_global_position(position),
        }
    }

    fn set_confines(this: &Gd<Self>, rooms: Vec<RoomId>) {
        match Self::mover(this) {
            Some(mut mover) => mover.bind_mut().errand.confined_to = rooms,
            None if rooms.is_empty() => {}
            None => godot_warn!(
                "Stalker3D \"{}\" cannot be confined: add a NavigationMover3D under it.",
                this.get_name()
            ),
        }
    }

    fn mover(this: &Gd<Self>) -> Option<Gd<NavigationMover3D>> {
        component(this, Among::Children)
    }

    fn tree(this: &Gd<Self>) -> Option<Gd<BehaviourTree>> {
        let tree = component(this, Among::Subtree);
        if tree.is_none() {
            godot_warn!(
                "Stalker3D \"{}\" can take no orders: add a BehaviourTree under it.",
                this.get_name()
            );
        }
        tree
    }
}
