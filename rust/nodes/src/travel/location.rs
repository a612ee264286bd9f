//! What the travel nodes ask of the host.

use std::sync::Arc;

use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::rooms::{Access, Door, DoorId, Doorway, RoomGraph, RoomId, Stop, Traveller};

use crate::parts::{Body, Building, DoorUse};

/// The agent's place in its building.
pub(super) struct Location {
    pub graph: Arc<RoomGraph>,
    pub here: Stop,
}

impl Location {
    /// `None` when there is no building, or no body in it.
    pub fn take(cx: &mut Look) -> Option<Self> {
        let graph = cx.part::<dyn Building>()?.graph()?;
        let position = cx.part::<dyn Body>()?.position();
        let here =
            match graph.open_ways().next().is_some() && cx.part::<dyn Building>()?.is_on_link() {
                true => graph.stop_on_link(position),
                false => graph.stop_at(position),
            };
        Some(Self { graph, here })
    }

    /// As [`Self::take`], for a node that cannot do without.
    pub fn require(cx: &mut Look) -> Option<Self> {
        let location = Self::take(cx);
        if location.is_none() {
            cx.warn("this needs rooms; add a RoomGraph to the level, and make the agent a 3D node");
        }
        location
    }

    /// The room that `target` is, if it is one.
    pub fn as_room(&self, target: Target) -> Option<RoomId> {
        let Target::Node(node) = target else {
            return None;
        };
        self.graph.room(RoomId(node.0)).map(|room| room.id)
    }

    /// Where `target` is. A room is at its centre.
    pub fn stop_of(&self, cx: &mut Look, target: Target) -> Option<Stop> {
        match self.as_room(target) {
            Some(room) => Some(Stop {
                place: Some(room),
                position: self.graph.centre_of(room)?,
            }),
            None => cx
                .position_of(target)
                .map(|position| self.graph.stop_at(position)),
        }
    }

    /// Whether the best way to `there` has no door on it.
    pub fn is_walk(&self, cx: &mut Look, there: Stop) -> bool {
        there.place == self.here.place
            || self.graph.has_open_way(self.here.place)
                && self.graph.is_walk(self.here, there, &traveller(cx))
    }

    /// The door that `node` is. A node that is no door is an error.
    pub fn door(&self, cx: &mut Look, node: NodeRef) -> Option<&Door> {
        let door = self.graph.door(DoorId(node.0));
        if door.is_none() && cx.host().position_of(node).is_some() {
            cx.fault("`door` must be one of Prowl's doors, in the agent's level");
        }
        door
    }
}

pub(super) fn traveller(cx: &mut Look) -> Traveller {
    cx.part::<dyn Building>()
        .map(|building| building.traveller())
        .unwrap_or_default()
}

/// A door as the agent finds it now.
pub(super) struct Doorstep {
    pub id: DoorId,
    pub doorway: Doorway,
    pub openness: f32,
    /// Whether the agent may go through from the side that it is on.
    pub is_usable: bool,
    /// The entry point on that side.
    pub entry: Vec3,
    /// The entry points at the front and at the back.
    pub entries: [Vec3; 2],
    /// Where the agent is.
    pub position: Vec3,
}

impl Doorstep {
    pub fn at(cx: &mut Look, door: &Param<NodeRef>) -> Option<Self> {
        let node = cx.read(door)?;
        let location = Location::require(cx)?;
        let door = location.door(cx, node)?;
        let Stop { place, position } = location.here;
        let traveller = traveller(cx);
        let side = location.graph.side_for(door, place, &traveller);
        let side = side.unwrap_or_else(|| door.place_near(position));
        let is_usable = location.graph.access(door, side, &traveller) == Access::Free;
        Some(Self {
            id: door.id,
            doorway: door.doorway,
            openness: door.openness,
            is_usable,
            entry: door.entry_in(side),
            entries: door.entries,
            position,
        })
    }
}

pub(super) fn use_door(cx: &mut Tick, door: DoorId, action: DoorUse) {
    if let Some(building) = cx.part::<dyn Building>() {
        building.use_door(door, action);
    }
}

/// After a failed walk to `target`, has routes go another way than the open one that it was to take.
pub(super) fn avoid_open_way(cx: &mut Tick, target: Target) {
    let at = Location::take(cx).filter(|at| at.graph.has_open_way(at.here.place));
    let ways = at.and_then(|at| {
        at.graph
            .dispensable_ways(at.here, at.stop_of(cx, target)?, &traveller(cx))
    });
    for way in ways.unwrap_or_default() {
        use_door(cx, way, DoorUse::Avoid);
    }
}

/// Remembers the door that a node has a claim on, as its key may change before the node exits.
pub(super) fn claim(cx: &mut Tick, claimed: Scratch, door: DoorId, undo: DoorUse) {
    if cx.kept(claimed) != Some(NodeRef(door.0)) {
        release(cx, claimed, undo);
        cx.keep(claimed, NodeRef(door.0));
    }
}

pub(super) fn release(cx: &mut Tick, claimed: Scratch, undo: DoorUse) {
    if let Some(door) = cx.kept::<NodeRef>(claimed) {
        use_door(cx, DoorId(door.0), undo);
    }
    cx.keep(claimed, Value::Unset);
}

pub(super) fn goal_of(target: Target) -> Goal {
    match target {
        Target::Node(node) => Goal::Node(node.0),
        Target::Point(point) => Goal::Point(point),
    }
}

/// Carries `order` on, giving it first if it `is_new` or something has called it off.
pub(crate) fn walk(cx: &mut Tick, order: Order, is_new: bool) -> Status {
    let Some(body) = cx.part_unwatched::<dyn Body>() else {
        return cx.lacks::<dyn Body>();
    };
    if is_new || body.progress() == Progress::Idle {
        body.move_to(order);
    }
    match body.progress() {
        Progress::Moving if body.reports_back() => cx.sleep(),
        Progress::Moving => {
            cx.poll();
            Status::Running
        }
        Progress::Arrived => Status::Success,
        Progress::Failed => cx.fail_because(|cx| why_walk_failed(cx, order)),
        Progress::Idle => cx.lacks::<dyn Body>(),
    }
}

fn why_walk_failed(cx: &mut Look, order: Order) -> String {
    let there = match order.goal {
        Goal::Node(node) => cx.position_of(Target::Node(NodeRef(node))),
        Goal::Point(point) => Some(point),
    };
    let Some((there, body)) = there.zip(cx.part::<dyn Body>()) else {
        return "the target has gone".to_owned();
    };
    let here = body.position();
    if !body.can_reach(order.goal, there, order.within) {
        return no_way(cx, here, there);
    }
    format!(
        "got stuck at {} on the way to {}",
        spot(cx, here),
        spot(cx, there)
    )
}

pub(super) fn no_way(cx: &mut Look, from: Vec3, to: Vec3) -> String {
    format!(
        "there is no way from {} to {}",
        spot(cx, from),
        spot(cx, to)
    )
}

/// As the scene has it: in 2D, in pixels.
fn spot(cx: &mut Look, point: Vec3) -> String {
    if let Value::Vector2(pixels) = cx.position_value(point) {
        return format!("({}, {})", pixels.x.round() + 0.0, pixels.y.round() + 0.0);
    }
    let [x, y, z] = point
        .to_array()
        .map(|part| (part * 10.0).round() / 10.0 + 0.0);
    format!("({x}, {y}, {z})")
}
