//! The `Door` class.

use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use prowl_core::rooms::{self, DoorId, Doorway, Swing, Turns};

use super::leaves::{Leaves, Pose, is_body_in};
use super::level::{Membership, Role};
use super::optional::optional_node;
use super::{Room3D, id_of, node_of, warnings, with_graph};
use crate::convert::{to_core, to_godot};
use crate::value::Optional;

/// A way between two rooms, or between a room and the outside.
///
/// Put its origin on the floor, in the middle of the threshold, with the way through along Z. The
/// front is the +Z side. Children whose names start with "Leaf" are what moves: give each its origin
/// at its hinge. A [RoomGraph] links the door to the rooms on its two sides.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct Door {
    /// How the door opens. Two leaves make a double door.
    #[export(enum = (Hinged, Sliding, Archway, Animated))]
    #[var(set)]
    pub(super) kind: i32,
    /// The distance between the jambs.
    #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    width: f32,
    /// The height of the lintel. A taller character ducks under it.
    #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.1)]
    height: f32,
    /// How far from the threshold, on each side, an agent stands to use the door.
    #[export(range = (0.6, 4.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    entry_distance: f32,
    /// Whether it opens only for those with its key. Locking an open door shuts it.
    #[export_group(name = "Access")]
    #[export]
    #[var(set)]
    locked: bool,
    /// The group whose members hold the key. They unlock the door by opening it.
    #[export]
    #[var(set)]
    key_group: StringName,
    /// The groups whose members may not use the door.
    #[export]
    #[var(set)]
    barred_groups: PackedStringArray,
    /// Whether it leads only from the front to the back.
    #[export]
    #[var(set)]
    one_way: bool,
    /// Whether it stands open when the game starts.
    #[export_group(name = "Movement")]
    #[export]
    starts_open: bool,
    /// How long it takes to open or to shut.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.5)]
    swing_time: f32,
    /// How far a hinged leaf turns.
    #[export(range = (80.0, 180.0, 1.0, suffix = "°"))]
    #[init(val = 95.0)]
    swing_degrees: f32,
    /// How long it stays open after it was last used. At 0 it never shuts itself.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    close_after: f32,
    /// The collision layer of the leaves whenever the door is not shut. Leave out the layers that
    /// agents collide with, because the navmesh does not know where an open leaf is.
    #[export(flags_3d_physics)]
    open_layer: u32,
    /// The way that the door is open or opening: 1 towards the front, -1 towards the back, and 0
    /// when it is shut or about to shut. Setting it moves the door, whatever its lock, so a
    /// [MultiplayerSynchronizer] can keep another peer's door in step.
    #[var(get, set)]
    open_direction: PhantomVar<i32>,
    swing: Swing,
    /// Present while the door is not shut.
    leaves: Option<Leaves>,
    /// Who wants to go through.
    pub(super) turns: Turns,
    /// Who is keeping it from shutting.
    pub(super) holders: Turns,
    /// Whether it was told to shut while it was held.
    is_close_due: bool,
    membership: Membership,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for Door {
    // Notifications, unlike virtual methods, still arrive when a script extends the class.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                let node = self.to_gd().upcast();
                self.membership.join(&node, Role::Door);
                self.base_mut().set_notify_transform(true);
            }
            Node3DNotification::EXIT_WORLD => {
                let id = self.base().instance_id();
                self.membership.leave(id);
            }
            Node3DNotification::TRANSFORM_CHANGED => self.membership.relink(),
            Node3DNotification::READY if self.starts_open && !self.locked => {
                self.swing = Swing::OPEN;
                self.publish();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => {
                let this = self.to_gd();
                let _unbound = self.base_mut();
                Self::advance(this);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::for_door(&self.to_gd())
    }
}

#[godot_api]
impl Door {
    /// Leaves turn on their origins, away from whoever opens the door.
    #[constant]
    pub(super) const KIND_HINGED: i32 = 0;
    /// Leaves slide into the wall.
    #[constant]
    pub(super) const KIND_SLIDING: i32 = 1;
    /// There is no leaf, and the way is always open.
    #[constant]
    pub(super) const KIND_ARCHWAY: i32 = 2;
    /// The door moves along the animation "open" of an [AnimationPlayer] under it. With none, move
    /// it yourself by [method get_openness].
    #[constant]
    pub(super) const KIND_ANIMATED: i32 = 3;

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
    fn open(this: Gd<Self>, #[opt(default = Optional::default())] by: Optional) -> bool {
        Self::open_for(this, optional_node(&by, "Door.open()"))
    }

    /// Shuts the door as soon as no body is in the doorway and no agent is going through.
    #[func]
    pub(super) fn close(&mut self) {
        self.is_close_due = self.holders.current().is_some();
        if !self.is_close_due {
            self.swing.close();
        }
        self.publish();
    }

    /// Whether the door is open or opening, and not on its way to shutting.
    #[func]
    fn is_open(&self) -> bool {
        self.kind == Self::KIND_ARCHWAY || self.swing.is_wanted_open()
    }

    /// How far the door is open: from 0, shut, to 1.
    #[func]
    fn get_openness(&self) -> f32 {
        if self.kind == Self::KIND_ARCHWAY {
            1.0
        } else {
            self.swing.openness()
        }
    }

    /// Where to stand to use the door from the side that the global [param from_position] is on.
    #[func]
    fn get_entry_point(&self, from_position: Vector3) -> Vector3 {
        to_godot(self.doorway().entry_near(to_core(from_position)))
    }

    /// The room on the +Z side, or null for the outside.
    #[func(gd_self)]
    fn get_front_room(this: Gd<Self>) -> Option<Gd<Room3D>> {
        let id = DoorId(id_of(&this));
        node_of(with_graph(&this.upcast(), |graph| graph.door(id)?.front)??.0)
    }

    /// The room on the -Z side, or null for the outside.
    #[func(gd_self)]
    fn get_back_room(this: Gd<Self>) -> Option<Gd<Room3D>> {
        let id = DoorId(id_of(&this));
        node_of(with_graph(&this.upcast(), |graph| graph.door(id)?.back)??.0)
    }

    /// Sets [member locked].
    #[func]
    pub(super) fn set_locked(&mut self, locked: bool) {
        if std::mem::replace(&mut self.locked, locked) == locked {
            return;
        }
        if locked {
            self.close();
        }
        self.publish();
        if self.base().is_inside_tree() {
            self.base_mut()
                .call_deferred("emit_signal", vslice!["lock_changed", locked]);
        }
    }

    /// Gives [member open_direction].
    #[func]
    fn get_open_direction(&self) -> i32 {
        self.state().0.direction()
    }

    /// Sets [member open_direction]. [signal opened] follows at the end of the frame.
    #[func]
    fn set_open_direction(&mut self, direction: i32) {
        match direction {
            0 => self.close(),
            -1 | 1 => {
                if !self.is_open() && self.base().is_inside_tree() {
                    self.base_mut()
                        .call_deferred("emit_signal", vslice!["opened"]);
                }
                self.swing.open(direction < 0);
                self.is_close_due = false;
                self.publish();
            }
            _ => godot_error!("Door.open_direction must be -1, 0 or 1, not {direction}."),
        }
    }

    /// Sets [member close_after].
    #[func]
    fn set_close_after(&mut self, seconds: f32) {
        self.close_after = seconds;
        self.publish();
    }

    /// Sets [member kind].
    #[func]
    fn set_kind(&mut self, kind: i32) {
        if !(Self::KIND_HINGED..=Self::KIND_ANIMATED).contains(&kind) {
            return godot_error!("Door.kind takes one of the KIND_ constants, not {kind}.");
        }
        self.kind = kind;
        self.membership.relink();
    }

    /// Sets [member width].
    #[func]
    fn set_width(&mut self, width: f32) {
        self.width = self.checked_length("width", width).unwrap_or(self.width);
    }

    /// Sets [member height].
    #[func]
    fn set_height(&mut self, height: f32) {
        self.height = self.checked_length("height", height).unwrap_or(self.height);
    }

    /// Sets [member entry_distance].
    #[func]
    fn set_entry_distance(&mut self, distance: f32) {
        self.entry_distance = self
            .checked_length("entry_distance", distance)
            .unwrap_or(self.entry_distance);
    }

    /// Sets [member key_group].
    #[func]
    fn set_key_group(&mut self, group: StringName) {
        self.key_group = group;
        self.membership.relink();
    }

    /// Sets [member barred_groups].
    #[func]
    fn set_barred_groups(&mut self, groups: PackedStringArray) {
        self.barred_groups = groups;
        self.membership.relink();
    }

    /// Sets [member one_way].
    #[func]
    fn set_one_way(&mut self, one_way: bool) {
        self.one_way = one_way;
        self.membership.relink();
    }
}

impl Door {
    pub(super) fn describe(&self) -> rooms::Door {
        rooms::Door {
            openness: self.get_openness(),
            locked: self.locked,
            one_way: self.one_way,
            key_group: (!self.key_group.is_empty()).then(|| self.key_group.to_string()),
            barred_groups: self
                .barred_groups
                .as_slice()
                .iter()
                .map(GString::to_string)
                .collect(),
            ..rooms::Door::new(DoorId(id_of(&self.to_gd())), self.doorway())
        }
    }

    pub(super) fn doorway(&self) -> Doorway {
        let base = self.base();
        let transform = if base.is_inside_tree() {
            base.get_global_transform()
        } else {
            base.get_transform()
        };
        Doorway {
            width: self.width,
            height: self.height,
            entry_distance: self.entry_distance,
            ..Doorway::new(to_core(transform.origin), to_core(transform.basis.col_c()))
        }
    }

    pub(super) fn open_for(mut this: Gd<Self>, by: Option<Gd<Node>>) -> bool {
        let mut door = this.bind_mut();
        let description = door.describe();
        let body = by
            .clone()
            .and_then(|by| by.try_cast::<Node3D>().ok())
            .filter(|by| by.is_inside_tree());
        let from_front = body.is_none_or(|by| {
            description
                .doorway
                .depth_of(to_core(by.get_global_position()))
                >= 0.0
        });
        let admits = description.admits(from_front, |group| {
            by.as_ref().is_some_and(|by| by.is_in_group(group))
        });
        let was_open = door.is_open();
        if admits {
            door.set_locked(false);
            door.swing.open(from_front);
            door.is_close_due = false;
            door.publish();
        }
        drop(door);
        if !was_open {
            this.emit_signal(if admits { "opened" } else { "rattled" }, &[]);
        }
        admits
    }

    pub(super) fn state(&self) -> (Swing, bool) {
        let mut swing = self.swing;
        if self.is_close_due {
            swing.close();
        }
        (swing, self.locked)
    }

    pub(super) fn restore(&mut self, (swing, locked): (Swing, bool)) {
        self.set_locked(locked);
        (self.swing, self.is_close_due) = (swing, false);
        self.publish();
    }

    fn checked_length(&self, property: &str, metres: f32) -> Option<f32> {
        self.membership.relink();
        let is_valid = (0.2..=1000.0).contains(&metres);
        if !is_valid {
            godot_error!("Door.{property} must be from 0.2 to 1000 metres, not {metres}.");
        }
        is_valid.then_some(metres)
    }

    /// Tells the building how the door stands, and has the leaves follow.
    fn publish(&mut self) {
        self.membership.set_door_state(
            DoorId(id_of(&self.to_gd())),
            self.get_openness(),
            self.locked,
        );
        if !Engine::singleton().is_editor_hint() {
            self.base_mut().set_physics_process_internal(true);
        }
    }

    fn advance(mut this: Gd<Self>) {
        let (node, delta) = (
            this.clone().upcast::<Node3D>(),
            this.get_physics_process_delta_time(),
        );
        let mut door = this.bind_mut();
        let (doorway, swing_time, close_after) =
            (door.doorway(), door.swing_time, door.close_after);
        door.holders.retain(is_present);
        let is_held = door.holders.current().is_some();
        if !is_held && std::mem::take(&mut door.is_close_due) {
            door.swing.close();
        }
        door.swing
            .advance(delta as f32, swing_time, close_after, || {
                is_held || is_body_in(&node, &doorway)
            });
        let pose = Pose {
            kind: door.kind,
            swing: door.swing,
            width: door.width,
            angle: if door.swing_degrees.is_finite() {
                door.swing_degrees.to_radians()
            } else {
                0.0
            },
            open_layer: door.open_layer,
        };
        door.membership
            .set_door_state(DoorId(id_of(&node)), door.get_openness(), door.locked);
        let (leaves, is_close_due) = (door.leaves.take(), door.is_close_due);
        drop(door);

        let (node, is_shut) = (node.upcast::<Node>(), pose.swing.openness() == 0.0);
        if pose.kind == Self::KIND_ARCHWAY || pose.swing.is_at_rest(close_after) && !is_close_due {
            this.set_physics_process_internal(false);
        }
        if pose.kind == Self::KIND_ARCHWAY || is_shut && leaves.is_none() {
            return;
        }
        let mut leaves = leaves.unwrap_or_else(|| Leaves::release(&node, pose.open_layer));
        leaves.show(&node, pose);
        if is_shut {
            leaves.make_solid();
            this.emit_signal("closed", &[]);
        } else {
            this.bind_mut().leaves = Some(leaves);
        }
    }
}

/// Whether an agent is still there to take its turn or hold a door.
pub(super) fn is_present(agent: u64) -> bool {
    node_of::<Node>(agent).is_some_and(|agent| agent.is_inside_tree())
}
