//! What the last step cost, in Godot's performance monitors.

use std::cell::Cell;
use std::time::Duration;

use godot::classes::Performance;
use godot::prelude::*;

thread_local! {
    static LAST_STEP: Cell<(usize, Duration)> = const { Cell::new((0, Duration::ZERO)) };
}

type Monitor = (&'static str, fn() -> f64);

const MONITORS: [Monitor; 3] = [
    ("Prowl/Trees", || super::world::count() as f64),
    ("Prowl/Trees awake", || LAST_STEP.get().0 as f64),
    ("Prowl/Tree step (ms)", || {
        LAST_STEP.get().1.as_secs_f64() * 1000.0
    }),
];

pub(super) fn record(awake: usize, time: Duration) {
    LAST_STEP.set((awake, time));
}

pub(super) fn add() {
    for (name, read) in MONITORS {
        Performance::singleton()
            .add_custom_monitor(name, &Callable::from_fn(name, move |_| read()));
    }
}

/// Their callables must go before this library does.
pub fn remove() {
    for (name, _) in MONITORS {
        if Performance::singleton().has_custom_monitor(name) {
            Performance::singleton().remove_custom_monitor(name);
        }
    }
}
