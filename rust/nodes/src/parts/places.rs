//! Places with slots: chairs, switches, alarms and hiding places.

use prowl_tree::{NodeRef, Text};
use prowl_world::places::{Slot, Standing};

/// What anyone can tell of a place. Whether someone hides in it is not among that.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlaceInfo {
    /// At least one.
    pub slots: Vec<Slot>,
    /// Whether it may be used at all.
    pub is_enabled: bool,
    /// Whether it has just been used, and takes nobody new for a while.
    pub is_resting: bool,
    /// Whether the agent would get a slot at once, or has one.
    pub has_room: bool,
    /// The number of the slot that the agent has.
    pub own_slot: Option<usize>,
    /// What its user plays, if anything.
    pub animation: Option<Text>,
    /// Seconds that a use takes. With 0, it takes as long as the animation.
    pub seconds: f64,
    /// For a hiding place, the chance that one who searches near it looks inside.
    pub check_chance: f64,
}

impl PlaceInfo {
    /// Whether the agent could set off to use it now.
    pub fn is_free(&self) -> bool {
        self.is_enabled && (self.own_slot.is_some() || self.has_room && !self.is_resting)
    }
}

/// Something that an agent does to a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlaceUse {
    /// Starts to use it.
    Begin,
    /// Has used it.
    Finish,
    /// Stops before it is done.
    BreakOff,
    /// Gives up its slot, or its place in the queue.
    Release,
    /// Takes up what it had of the place when the game was saved.
    Restore(Standing),
}

/// Places with slots.
pub trait Places {
    /// `None` if `place` is gone, or is no place.
    fn place(&self, place: NodeRef) -> Option<PlaceInfo>;

    /// The places that are in `group`, in a stable order. With `None`, the hiding places.
    fn places_in(&self, group: Option<&str>) -> Vec<NodeRef>;

    /// Whether `node` is in a hiding place.
    fn is_hiding(&self, node: NodeRef) -> bool;

    /// Joins the queue for `place` unless the agent is in it, and tells how it stands. `slots` lists
    /// the numbers of all its slots, the best first.
    fn reserve(&mut self, place: NodeRef, slots: &[usize]) -> Option<Standing>;

    /// Does something to `place`, if it is still there.
    fn use_place(&mut self, place: NodeRef, action: PlaceUse);
}

prowl_tree::part!(Places);
