//! Figures in Godot's performance monitors.

use godot::classes::Performance;
use godot::prelude::*;

/// A figure that **Debugger > Monitors** shows until this is dropped.
pub struct Gauge(&'static str);

impl Gauge {
    pub fn new(name: &'static str, read: impl Fn() -> f64 + 'static) -> Self {
        let read = Callable::from_fn(name, move |_| read());
        Performance::singleton().add_custom_monitor(name, &read);
        Self(name)
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        if Performance::singleton().has_custom_monitor(self.0) {
            Performance::singleton().remove_custom_monitor(self.0);
        }
    }
}
