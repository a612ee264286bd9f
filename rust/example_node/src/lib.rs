//! Tree nodes written in Rust. This library holds all of Prowl too, and takes the place of its own.

// The macro that registers nodes tests for systems that this compiler may not know.
#![allow(unexpected_cfgs)]

use prowl_core::parts::{Body, Goal, Order, Progress, Senses};
use prowl_core::prelude::*;

prowl_godot::register_nodes!(Regenerate, Approach);

node! {
    /// Raises a key steadily, and succeeds when it reaches a limit.
    Regenerate: Action, label "Regenerate {key}" {
        /// The key to raise.
        key: KeyOf<f64>,
        /// How fast it rises.
        rate: Param<f64> => default("0.1").min(0.0).unit("/s"),
        /// Where it stops.
        limit: Param<f64> => default("1.0"),
    }
}

impl Behaviour for Regenerate {
    fn tick(&self, cx: &mut Tick) -> Status {
        let (Some(value), Some(rate), Some(limit)) = (
            cx.read_key(self.key),
            cx.read(&self.rate),
            cx.read(&self.limit),
        ) else {
            return Status::Failure;
        };
        let raised = (value + rate * cx.delta()).min(limit);
        cx.write(self.key, raised);
        if raised < limit {
            Status::Running
        } else {
            Status::Success
        }
    }
}

node! {
    /// Walks up to a target that it sees. It fails when it sees none.
    Approach: Action, label "Approach to {within} m", needs [Body, Senses] {
        /// How near it goes.
        within: Param<f32> => default("2.0").min(0.0).unit("m"),
    }
}

impl Behaviour for Approach {
    fn look(&self, cx: &mut Look) -> Outlook {
        seen_target(cx).map_or(Outlook::Fails, |_| Outlook::Acts)
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(target) = seen_target(cx) else {
            return Status::Failure;
        };
        let within = cx.read(&self.within).unwrap_or(0.0);
        let Some(body) = cx.part::<dyn Body>() else {
            return cx.lacks::<dyn Body>();
        };
        match body.progress() {
            Progress::Arrived => Status::Success,
            Progress::Failed => Status::Failure,
            Progress::Idle | Progress::Moving => {
                body.move_to(Order::new(Goal::Node(target.0), within));
                Status::Running
            }
        }
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        if let Some(body) = cx.part::<dyn Body>() {
            body.stop();
        }
    }
}

/// A `Look` can put questions to a part, but cannot act through it.
fn seen_target(cx: &mut Look) -> Option<NodeRef> {
    let Some(senses) = cx.part::<dyn Senses>() else {
        cx.lacks::<dyn Senses>();
        return None;
    };
    let seen = senses
        .sees(None)
        .and_then(|_| senses.members(None))
        .map(|targets| {
            let is_seen = |target: &NodeRef| senses.sees(Some(*target)) == Ok(true);
            targets.into_iter().find(is_seen)
        });
    seen.map_err(|advice| cx.warn(&advice)).ok()?
}
