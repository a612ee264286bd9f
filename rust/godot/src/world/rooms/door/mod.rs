//! A door of either dimension: its settings. What it does on each frame is in [`swing`].

mod adoption;
mod class;
mod fit;
mod state;
mod swing;
mod traffic;

use std::ops::RangeInclusive;

use prowl_world::places::Reservations;
use prowl_world::rooms::{self, DoorId, Doorway, Place, Swing};

pub use self::adoption::DoorControls;
pub use self::class::{Door, Door2D};
pub(super) use self::state::DoorState;
pub(crate) use self::traffic::can_act;
use super::leaves::Leaves;
use super::level::{Membership, Role};
use super::placing::{door_axes, global_of, local_of};
use super::{saving, warnings, with_graph};
use crate::engine::prelude::*;
use crate::engine::tracked::Tracked;
use crate::engine::twins::{Event, Twin, Unbound};

pub(super) const HINGED: i32 = 0;
pub(super) const SLIDING: i32 = 1;
pub(super) const ARCHWAY: i32 = 2;
pub(super) const ANIMATED: i32 = 3;

/// Metres that a door may measure.
const LENGTH: RangeInclusive<f64> = 0.2..=1000.0;

pub(crate) type DoorNode = Twin<Door2D, Door>;

/// The fields up to `controls` are the classes' properties.
pub struct SharedDoor {
    pub(super) kind: i32,
    width: f32,
    height: f32,
    entry_distance: f32,
    locked: bool,
    key_group: StringName,
    barred_groups: PackedStringArray,
    one_way: bool,
    starts_open: bool,
    swing_time: f32,
    swing_degrees: f32,
    close_after: f32,
    open_layer: u32,
    adopted: NodePath,
    controls: Option<Gd<DoorControls>>,
    adoption: adoption::Adoption,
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
    /// Whether it has been moved since its last frame.
    has_moved: bool,
    /// Whether it has said why an agent could not use it.
    pub(crate) has_warned: bool,
    /// Who last opened it, until a clue has asked.
    pub(crate) opener: Option<u64>,
    membership: Membership,
    spatial: Spatial,
}

impl DoorNode {
    /// What lies in front, and behind.
    fn sides(&self) -> Option<[Place; 2]> {
        with_graph(&self.node(), |graph| {
            let door = graph.door(DoorId(self.id()))?;
            Some([door.front, door.back])
        })?
    }
}

impl SharedDoor {
    fn new(spatial: Spatial) -> Self {
        let usual = Doorway::new(Vec3::ZERO, Vec3::Z);
        Self {
            kind: HINGED,
            width: usual.width,
            height: usual.height,
            entry_distance: usual.entry_distance,
            locked: false,
            key_group: StringName::default(),
            barred_groups: PackedStringArray::new(),
            one_way: false,
            starts_open: false,
            swing_time: 0.5,
            swing_degrees: 95.0,
            close_after: 3.0,
            open_layer: 0,
            adopted: NodePath::default(),
            controls: None,
            adoption: adoption::Adoption::default(),
            swing: Swing::default(),
            lock: Tracked::default(),
            is_newcomer: false,
            leaves: None,
            turns: Reservations::default(),
            retries: Vec::new(),
            holders: Reservations::default(),
            is_close_due: false,
            has_moved: false,
            has_warned: false,
            opener: None,
            membership: Membership::default(),
            spatial,
        }
    }

    fn node(&self) -> Gd<Node> {
        self.spatial.node()
    }

    fn notify(&mut self, event: Event) -> Unbound {
        match event {
            Event::EnteredWorld => {
                self.membership.join(&self.spatial, Role::Door);
                self.fit_parts();
                self.lock.enter();
                self.is_newcomer = true;
                self.apply_state();
            }
            Event::LeftWorld => {
                if !is_editor_hint() {
                    saving::note_departure(&self.node(), self.save());
                }
                self.membership.leave();
            }
            Event::Moved => {
                self.has_moved = true;
                self.membership.note_move();
                self.rouse_leaves();
            }
            Event::ChildrenChanged | Event::Renamed => self.membership.note_remark(),
            Event::Ready => {
                if self.first_swing() == Swing::OPEN {
                    self.swing = Swing::OPEN;
                    self.apply_state();
                }
                self.catch_up();
            }
            // `Ready` comes only the first time.
            Event::Settled if self.node().is_node_ready() => self.catch_up(),
            Event::PhysicsFrame => {
                return Some(|node| _ = DoorNode::of(&node).map(DoorNode::advance));
            }
            _ => {}
        }
        None
    }

    fn warnings(&self) -> PackedStringArray {
        warnings::for_member(&self.spatial)
    }

    pub(crate) fn close(&mut self) {
        if Call::on(&self.node(), "close").is_none() {
            return;
        }
        self.is_close_due = self.holders.current().is_some();
        if !self.is_close_due {
            self.swing.close();
        }
        self.apply_state();
    }

    pub(crate) fn is_open(&self) -> bool {
        self.kind == ARCHWAY || self.swing.is_wanted_open()
    }

    fn openness(&self) -> f32 {
        if self.kind == ARCHWAY {
            1.0
        } else {
            self.swing.openness()
        }
    }

    fn entry_point(&self, from_position: &Variant) -> Vec3 {
        let marked = self.describe();
        let Some(call) = Call::on(&self.node(), "get_entry_point") else {
            return marked.entries[0];
        };
        let from = call
            .point("from_position", from_position, self.spatial.dimension())
            .unwrap_or(marked.doorway.centre);
        let fitted = with_graph(&self.node(), |graph| {
            let door = graph
                .door(marked.id)
                .filter(|door| door.doorway.centre.distance(marked.doorway.centre) < 0.01);
            Some(door?.entry_near(from))
        });
        fitted.flatten().unwrap_or(marked.entry_near(from))
    }

    fn set_locked(&mut self, locked: bool) {
        if Call::on(&self.node(), "set_locked").is_some() {
            self.lock.set(locked);
            self.turn_lock(locked);
        }
    }

    fn open_direction(&self) -> i32 {
        self.intended_swing().direction()
    }

    /// `opened` follows at the end of the frame.
    fn set_open_direction(&mut self, direction: i32) {
        match direction {
            0 => self.close(),
            -1 | 1 => {
                if !self.is_open() {
                    self.emit_later(vslice!["opened"]);
                }
                self.swing.open(direction < 0);
                self.is_close_due = false;
                self.apply_state();
            }
            _ => godot_error!("A door's open_direction must be -1, 0 or 1, not {direction}."),
        }
    }

    fn set_close_after(&mut self, seconds: f32) {
        if accepts_number(&self.node(), "close_after", seconds, AMOUNT) {
            self.close_after = seconds;
            self.apply_state();
        }
    }

    fn set_swing_time(&mut self, seconds: f32) {
        if accepts_number(&self.node(), "swing_time", seconds, AMOUNT) {
            self.swing_time = seconds;
        }
    }

    fn set_swing_degrees(&mut self, degrees: f32) {
        if accepts_number(&self.node(), "swing_degrees", degrees, 0.0..=180.0) {
            self.swing_degrees = degrees;
            self.rouse_leaves();
        }
    }

    fn set_open_layer(&mut self, layers: u32) {
        self.open_layer = layers;
        self.rouse_leaves();
    }

    fn set_adopted(&mut self, own: NodePath) {
        self.adopted = own;
        self.rouse();
    }

    /// An open door may be dozing.
    fn rouse_leaves(&self) {
        if self.leaves.is_some() {
            self.rouse();
        }
    }

    fn rouse(&self) {
        if !is_editor_hint() && is_main_thread() {
            self.node().set_physics_process_internal(true);
        }
    }

    fn set_kind(&mut self, kind: i32) {
        let rule = format_args!("one of the KIND_ constants, not {kind}");
        if accepts(
            &self.node(),
            "kind",
            (HINGED..=ANIMATED).contains(&kind),
            rule,
        ) {
            self.kind = kind;
            self.membership.relink();
            self.membership.note_remark();
            self.rouse();
        }
    }

    fn set_width(&mut self, width: f32) {
        self.width = self.checked_length("width", width).unwrap_or(self.width);
        self.rouse_leaves();
        self.fit_parts();
    }

    fn set_height(&mut self, height: f32) {
        self.height = self.checked_length("height", height).unwrap_or(self.height);
        self.rouse_leaves();
        self.fit_parts();
    }

    fn set_entry_distance(&mut self, distance: f32) {
        self.entry_distance = self
            .checked_length("entry_distance", distance)
            .unwrap_or(self.entry_distance);
    }

    fn set_key_group(&mut self, group: StringName) {
        self.key_group = group;
        self.membership.relink();
    }

    fn set_barred_groups(&mut self, groups: PackedStringArray) {
        self.barred_groups = groups;
        self.membership.relink();
    }

    fn set_one_way(&mut self, one_way: bool) {
        self.one_way = one_way;
        self.membership.relink();
    }

    fn turn_lock(&mut self, locked: bool) {
        if std::mem::replace(&mut self.locked, locked) == locked {
            return;
        }
        if locked {
            self.close();
        }
        self.apply_state();
        self.emit_later(vslice!["lock_changed", locked]);
    }

    fn emit_later(&self, signal: &[Variant]) {
        if self.node().is_inside_tree() {
            self.node().call_deferred("emit_signal", signal);
        }
    }

    fn catch_up(&mut self) {
        if let Some(state) = saving::state_awaiting(&self.node()) {
            self.show(state);
        }
    }

    pub(crate) fn describe(&self) -> rooms::Door {
        let barred = self.barred_groups.as_slice();
        rooms::Door {
            openness: self.openness(),
            locked: self.locked,
            one_way: self.one_way,
            key_group: (!self.key_group.is_empty()).then(|| self.key_group.to_string()),
            barred_groups: barred.iter().map(GString::to_string).collect(),
            ..rooms::Door::new(DoorId(self.spatial.id()), self.doorway())
        }
    }

    pub(crate) fn doorway(&self) -> Doorway {
        let placed = match self.node().is_inside_tree() {
            true => global_of(&self.spatial),
            false => local_of(&self.spatial),
        };
        let [_, front] = door_axes(self.spatial.dimension());
        Doorway {
            width: self.width,
            height: self.height,
            entry_distance: self.entry_distance,
            ..Doorway::new(to_core(placed.origin), to_core(placed.basis * front))
        }
    }

    fn checked_length(&self, property: &str, metres: f32) -> Option<f32> {
        self.membership.relink();
        accepts_number(&self.node(), property, metres, LENGTH).then_some(metres)
    }
}
