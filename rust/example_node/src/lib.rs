//! A tree node written in Rust. This library holds all of Prowl too, and takes the place of its own.

// The macro that registers nodes tests for systems that this compiler may not know.
#![allow(unexpected_cfgs)]

use prowl_core::prelude::*;

prowl_godot::register_nodes!(Regenerate);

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
