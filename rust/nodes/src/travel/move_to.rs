use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order};
use prowl_world::rooms::RoomId;

use super::location::{Location, avoid_open_way, goal_of, walk};
use crate::parts::{Body, Building};
use crate::stopping::stop;

node! {
    /// Walks to a target through the agent's mover, and follows it if it moves.
    ///
    /// It fails when the target is unset or unreachable, or the body is stuck. It opens no doors:
    /// between rooms, use `travel.bt.ron`.
    MoveTo: Action, label "Move to {target}", needs [Body] {
        /// A node, a room or a position.
        target: Param<Target>,
        /// How near is near enough. Touching the target always is.
        within: Param<f32> => default("0.5").min(0.0).unit("m"),
        /// The share of the mover's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        ordered: Scratch,
    }
}

/// Metres from a target within which a walk that failed had come the right way.
const BESIDE: f32 = 2.0;

fn is_beside(cx: &mut Look, target: Target) -> bool {
    let there = cx.position_of(target);
    let here = cx.part::<dyn Body>().map(|body| body.position());
    here.zip(there)
        .is_some_and(|(here, there)| here.distance(there) < BESIDE)
}

impl Behaviour for MoveTo {
    fn enter(&self, cx: &mut Tick) {
        cx.keep(self.ordered, Value::Unset);
    }

    /// It gives its order again, with the new pace.
    fn edited(&self, cx: &mut Tick, _: bool) {
        self.enter(cx);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let (Some(target), Some(within), Some(pace)) = (
            cx.read(&self.target),
            cx.read(&self.within),
            cx.read(&self.pace),
        ) else {
            return Status::Failure;
        };
        let is_new = cx.kept(self.ordered) != Some(target);
        if is_new {
            cx.keep(
                self.ordered,
                match target {
                    Target::Node(node) => Value::Node(node),
                    Target::Point(point) => Value::Vector3(point),
                },
            );
        }
        let graph = cx
            .part_unwatched::<dyn Building>()
            .and_then(|building| building.graph());
        let room = if let Target::Node(node) = target {
            Some(RoomId(node.0))
        } else {
            None
        };
        let centre = graph
            .zip(room)
            .and_then(|(graph, room)| graph.centre_of(room));
        let goal = match centre.map_or(goal_of(target), Goal::Point) {
            Goal::Point(point) if centre.is_none() => Goal::Point(cx.locate(point)),
            goal => goal,
        };
        let status = walk(
            cx,
            Order {
                pace,
                ..Order::new(goal, within)
            },
            is_new,
        );
        // One who got that near was stopped by the goal's own nook, and no other route would do better.
        if status == Status::Failure && !is_beside(cx, target) {
            avoid_open_way(cx, target);
        }
        match status {
            // The middle of a room may be under a table.
            Status::Failure if centre.is_some() => Location::take(cx)
                .is_some_and(|at| at.here.place == room)
                .into(),
            status => status,
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stop(cx);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        self.enter(cx);
    }
}
