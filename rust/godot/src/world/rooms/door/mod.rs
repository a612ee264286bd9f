//! The `Door` class: its properties and methods. What it does on each frame is in [`swing`].

mod adoption;
mod fit;
mod state;
mod swing;
mod traffic;

use prowl_world::places::Reservations;
use prowl_world::rooms::{self, DoorId, Doorway, Swing};

pub use self::adoption::DoorControls;
pub(super) use self::state::DoorState;
pub(crate) use self::traffic::can_act;
use super::leaves::Leaves;
use super::level::{Membership, Role};
use super::{Room3D, saving, warnings, with_graph};
use crate::engine::prelude::*;
use crate::engine::tracked::Tracked;

/// A way between two rooms, or between a room and the outside.
///
/// Put its origin on the floor, in the middle of the threshold, with the way through along Z. The
/// front is the +Z side. Children whose names start with "Leaf" are what moves: give each its origin
/// at its hinge. A [RoomGraph] links the door to the rooms on its two sides.
#[derive(GodotClass)]
#[cfg_attr(not(feature = "prefixed"), class(tool, init, base = Node3D))]
#[cfg_attr(feature = "prefixed", class(tool, init, base = Node3D, rename = ProwlDoor))]
pub struct Door {
    /// How the door opens. Two leaves make a double door.
    #[export(enum = (Hinged, Sliding, Archway, Animated))]
    #[var(set)]
    pub(super) kind: i32,
    /// The distance between the jambs. A ready-made door resizes itself to match.
    #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    width: f32,
    /// The height of the lintel. A taller character ducks under it. A ready-made door resizes itself to match.
    #[export(range = (0.3, 6.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 2.1)]
    height: f32,
    /// How far from the threshold, on each side, an agent stands to use the door. It stands nearer
    /// where the level floor ends sooner.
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
    #[var(set)]
    #[init(val = 0.5)]
    swing_time: f32,
    /// How far a hinged leaf turns.
    #[export(range = (80.0, 180.0, 1.0, suffix = "°"))]
    #[var(set)]
    #[init(val = 95.0)]
    swing_degrees: f32,
    /// How long it stays open after it was last used. At 0 it never shuts itself.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = 3.0)]
    close_after: f32,
    /// Collision layers that the leaves are on whenever the door is not shut, as for a ray that
    /// picks things to use. They are also on their own layers, except while they swing or give way
    /// to an agent. Leave out the layers that agents collide with.
    #[export(flags_3d_physics)]
    open_layer: u32,
    /// A door of your own that this one works, and whose state and lock it follows.
    #[export_group(name = "Your Own Door")]
    #[export]
    adopted: NodePath,
    /// How [member adopted] is opened, shut and locked.
    #[export]
    controls: Option<Gd<DoorControls>>,
    adoption: adoption::Adoption,
    /// The way that the door is open or opening: 1 towards the front, -1 towards the back, and 0
    /// when it is shut or about to shut. Setting it moves the door, whatever its lock, so a
    /// [MultiplayerSynchronizer] can keep another peer's door in step.
    #[var(get, set)]
    open_direction: PhantomVar<i32>,
    swing: Swing,
    /// Who has set `locked`.
    lock: Tracked<bool>,
    /// Whether it has come since the last physics frame, so that a loaded state may await it.
    pub(super) is_newcomer: bool,
    /// Present while the door is not shut.
    leaves: Option<Leaves>,
    /// Who wants to go through.
    turns: Reservations,
    /// Each agent once for each turn in a row that it has lost to a crowd.
    retries: Vec<u64>,
    /// Who is keeping it from shutting.
    holders: Reservations,
    /// Whether it was told to shut while it was held.
    is_close_due: bool,
    /// Whether it has said why an agent could not use it.
    pub(crate) has_warned: bool,
    /// Who last opened it, until a clue has asked.
    pub(crate) opener: Option<u64>,
    membership: Membership,
    base: Base<Node3D>,
}

number_setters!(Door {
    swing_time: f32,
    swing_degrees: f32 in 0.0..=180.0,
});

#[godot_api]
impl INode3D for Door {
    // Notifications, unlike virtual methods, still arrive when a script extends the class.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                let node = self.to_gd().upcast();
                self.membership.join(&node, Role::Door);
                self.base_mut().set_notify_transform(true);
                self.fit_parts();
                self.lock.enter();
                self.is_newcomer = true;
                self.apply_state();
            }
            Node3DNotification::EXIT_WORLD => {
                if !is_editor_hint() {
                    saving::note_departure(&self.to_gd().upcast(), self.save());
                }
                let id = self.base().instance_id();
                self.membership.leave(id);
            }
            Node3DNotification::TRANSFORM_CHANGED => self.membership.note_move(),
            Node3DNotification::READY => {
                if self.first_swing() == Swing::OPEN {
                    self.swing = Swing::OPEN;
                    self.apply_state();
                }
                self.catch_up();
            }
            // `READY` comes only the first time.
            Node3DNotification::POST_ENTER_TREE if self.base().is_node_ready() => self.catch_up(),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => step_unbound(self, Self::advance),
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
    fn open(this: Gd<Self>, #[opt(default = OptionalArg::default())] by: OptionalArg) -> bool {
        Call::on(&this, "open")
            .and_then(|call| call.optional_node("by", &by.0))
            .is_some_and(|by| Self::open_for(this, by))
    }

    /// Shuts the door as soon as no body is in the doorway and no agent is going through.
    #[func]
    pub(crate) fn close(&mut self) {
        if Call::on(&self.to_gd(), "close").is_none() {
            return;
        }
        self.is_close_due = self.holders.current().is_some();
        if !self.is_close_due {
            self.swing.close();
        }
        self.apply_state();
    }

    /// Whether the door is open or opening, and not on its way to shutting.
    #[func]
    pub(crate) fn is_open(&self) -> bool {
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
        let (this, marked) = (self.to_gd(), self.describe());
        let Some(call) = Call::on(&this, "get_entry_point") else {
            return to_godot(marked.entries[0]);
        };
        let from = call
            .position("from_position", from_position)
            .unwrap_or(marked.doorway.centre);
        let fitted = with_graph(&this.clone().upcast(), |graph| {
            let door = graph
                .door(marked.id)
                .filter(|door| door.doorway.centre.distance(marked.doorway.centre) < 0.01);
            Some(door?.entry_near(from))
        });
        to_godot(fitted.flatten().unwrap_or(marked.entry_near(from)))
    }

    /// The room on the +Z side, or null for the outside.
    #[func(gd_self)]
    fn get_front_room(this: Gd<Self>) -> Option<Gd<Room3D>> {
        let id = DoorId(id_of(&this));
        lookup(with_graph(&this.upcast(), |graph| graph.door(id)?.front)??.0)
    }

    /// The room on the -Z side, or null for the outside.
    #[func(gd_self)]
    fn get_back_room(this: Gd<Self>) -> Option<Gd<Room3D>> {
        let id = DoorId(id_of(&this));
        lookup(with_graph(&this.upcast(), |graph| graph.door(id)?.back)??.0)
    }

    /// Sets [member locked].
    #[func]
    pub(super) fn set_locked(&mut self, locked: bool) {
        if Call::on(&self.to_gd(), "set_locked").is_some() {
            self.lock.set(locked);
            self.turn_lock(locked);
        }
    }

    /// Gives [member open_direction].
    #[func]
    fn get_open_direction(&self) -> i32 {
        self.intended_swing().direction()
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
                self.apply_state();
            }
            _ => godot_error!("A door's open_direction must be -1, 0 or 1, not {direction}."),
        }
    }

    /// Sets [member close_after].
    #[func]
    fn set_close_after(&mut self, seconds: f32) {
        if accepts_number(&self.to_gd(), "close_after", seconds, AMOUNT) {
            self.close_after = seconds;
            self.apply_state();
        }
    }

    /// Sets [member kind].
    #[func]
    fn set_kind(&mut self, kind: i32) {
        let is_valid = (Self::KIND_HINGED..=Self::KIND_ANIMATED).contains(&kind);
        let rule = format_args!("one of the KIND_ constants, not {kind}");
        if accepts(&self.to_gd(), "kind", is_valid, rule) {
            self.kind = kind;
            self.membership.relink();
        }
    }

    /// Sets [member width].
    #[func]
    fn set_width(&mut self, width: f32) {
        self.width = self.checked_length("width", width).unwrap_or(self.width);
        self.fit_parts();
    }

    /// Sets [member height].
    #[func]
    fn set_height(&mut self, height: f32) {
        self.height = self.checked_length("height", height).unwrap_or(self.height);
        self.fit_parts();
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
    fn turn_lock(&mut self, locked: bool) {
        if std::mem::replace(&mut self.locked, locked) == locked {
            return;
        }
        if locked {
            self.close();
        }
        self.apply_state();
        if self.base().is_inside_tree() {
            self.base_mut()
                .call_deferred("emit_signal", vslice!["lock_changed", locked]);
        }
    }

    fn catch_up(&mut self) {
        if let Some(state) = saving::state_awaiting(&self.to_gd().upcast()) {
            self.show(state);
        }
    }

    pub(crate) fn describe(&self) -> rooms::Door {
        let barred = self.barred_groups.as_slice();
        rooms::Door {
            openness: self.get_openness(),
            locked: self.locked,
            one_way: self.one_way,
            key_group: (!self.key_group.is_empty()).then(|| self.key_group.to_string()),
            barred_groups: barred.iter().map(GString::to_string).collect(),
            ..rooms::Door::new(DoorId(id_of(&self.to_gd())), self.doorway())
        }
    }

    pub(crate) fn doorway(&self) -> Doorway {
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

    fn checked_length(&self, property: &str, metres: f32) -> Option<f32> {
        self.membership.relink();
        accepts_number(&self.to_gd(), property, metres, 0.2..=1000.0).then_some(metres)
    }
}
