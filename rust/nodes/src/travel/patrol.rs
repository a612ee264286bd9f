use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order};

use super::location::walk;
use crate::parts::{Body, Waypoint};
use crate::stopping::stop;

choice! {
    /// What comes after the last waypoint.
    Circuit { Loop, BackAndForth }
}

node! {
    /// Walks a route for ever, starting at the nearest waypoint. After an interruption it goes on
    /// to the waypoint that it was heading for.
    ///
    /// It skips a waypoint that it cannot get to, and fails when that is true of them all.
    Patrol: Action, label "Patrol {route}", needs [Body], compiled by analyse {
        /// A `Path3D` or `Path2D`, or a node whose children mark the waypoints.
        route: Param<NodeRef>,
        /// Whether the first waypoint follows the last, or the agent turns back.
        circuit: Circuit => default("Loop"),
        /// How long to stand at each waypoint.
        pause: Param<f64> => default("0.0").min(0.0).unit("s"),
        /// The share of the mover's speed.
        pace: Param<f32> => default("1.0").min(0.0),
        /// How near to a waypoint is near enough.
        within: Param<f32> => default("0.5").min(0.0).unit("m"),
        /// A key that gets the position of each waypoint in turn.
        waypoint: Option<KeyOf<Vec3>>,
        /// How to get to `waypoint`, such as `travel.bt.ron`. Without it the agent simply walks.
        child: Option<Child>,
        heading_for: Scratch,
        step: Local<usize>,
        has_started: Local<bool>,
        is_stop: Local<bool>,
        misses: Local<usize>,
        resume_at: Local<f64>,
    }
}

impl Patrol {
    /// Reads the waypoint that the step count leads to. It fails when the route is no use.
    fn aim(&self, cx: &mut Tick) -> Option<Vec3> {
        let Some(route) = cx.read(&self.route) else {
            cx.warn("there is no route; set it to a path, or to a node with markers under it");
            return None;
        };
        let Some((here, points)) = cx
            .part::<dyn Body>()
            .map(|body| (body.position(), body.waypoints(route)))
        else {
            cx.lacks::<dyn Body>();
            return None;
        };
        let distance = |&index: &usize| points[index].position.distance_squared(here);
        let Some(nearest) = (0..points.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
        else {
            cx.warn(
                "the route has no waypoints; add points to the path, or markers under the node",
            );
            return None;
        };
        if !cx.get(self.has_started) {
            cx.set(self.has_started, true);
            cx.set(self.step, nearest);
        }
        let lap = if self.circuit == Circuit::Loop {
            points.len()
        } else {
            (2 * points.len() - 2).max(1)
        };
        let step = cx.get(self.step) % lap;
        let Waypoint { position, is_stop } = points[if step < points.len() {
            step
        } else {
            lap - step
        }];
        cx.set(self.is_stop, is_stop);
        cx.keep(self.heading_for, position);
        let is_written = self
            .waypoint
            .is_none_or(|key| cx.write(key, position) == Status::Success);
        (is_written && cx.get(self.misses) < lap).then_some(position)
    }
}

impl Patrol {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if self.child.is_some() && self.waypoint.is_none() {
            builder.error(
                node.name.span,
                "a Patrol with a child needs `waypoint`, the key that tells the child where to go",
            );
        }
        Traits::action(false, true)
    }
}

impl Behaviour for Patrol {
    fn enter(&self, cx: &mut Tick) {
        cx.keep(self.heading_for, Value::Unset);
        cx.set(self.misses, 0);
        cx.set(self.resume_at, 0.0);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let resume_at = cx.get(self.resume_at);
        if !cx.is_due(resume_at) {
            return cx.sleep();
        }
        let known = cx.kept(self.heading_for);
        let Some(point) = known.or_else(|| self.aim(cx)) else {
            return Status::Failure;
        };
        let point = cx.locate(point);
        let status = match self.child {
            Some(child) => cx.run(child),
            None => {
                let within = cx.read(&self.within).unwrap_or(0.5);
                let pace = cx.read(&self.pace).unwrap_or(1.0);
                walk(
                    cx,
                    Order {
                        pace,
                        ..Order::new(Goal::Point(point), within)
                    },
                    known.is_none(),
                )
            }
        };
        if status == Status::Running {
            return status;
        }
        let has_arrived = status == Status::Success;
        let pause = if has_arrived && cx.get(self.is_stop) {
            cx.read(&self.pause).unwrap_or(0.0)
        } else {
            0.0
        };
        let (step, misses, now) = (cx.get(self.step), cx.get(self.misses), cx.now());
        cx.set(self.step, step.wrapping_add(1));
        cx.set(
            self.misses,
            if has_arrived {
                0
            } else {
                misses.saturating_add(1)
            },
        );
        cx.set(self.resume_at, now + pause);
        cx.keep(self.heading_for, Value::Unset);
        // The next leg starts at once, so that the body does not halt for a frame.
        if known.is_some() {
            self.tick(cx)
        } else {
            Status::Running
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        stop(cx);
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        if self.child.is_none() {
            cx.keep(self.heading_for, Value::Unset);
        }
    }
}
