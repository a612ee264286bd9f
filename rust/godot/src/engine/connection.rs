//! Connections that end when they are dropped.

use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use super::scene::lookup;

/// A connection to a signal, which may be emitted on any thread.
pub struct Connection {
    pub emitter: InstanceId,
    signal: StringName,
    callable: Callable,
}

impl Connection {
    /// The emitter must have the signal.
    pub fn new(
        emitter: &Gd<impl Inherits<Object>>,
        signal: &str,
        on_signal: impl Fn(&[&Variant]) + Send + Sync + 'static,
    ) -> Self {
        let signal = StringName::from(signal);
        let callable = Callable::from_sync_fn("Prowl", move |arguments| on_signal(arguments));
        // In the editor, gdext's own `connect` notes the callable, and warns of it at exit.
        let arguments = [signal.to_variant(), callable.to_variant()];
        (emitter.clone().upcast::<Object>()).call("connect", &arguments);
        Self {
            emitter: emitter.instance_id(),
            signal,
            callable,
        }
    }
}

/// The connections that lead to `object`.
pub fn incoming(object: &Gd<impl Inherits<Object>>) -> Vec<(Signal, Callable, ConnectFlags)> {
    let parts = |connection: VarDictionary| {
        Some((
            connection.get("signal")?.try_to().ok()?,
            connection.get("callable")?.try_to().ok()?,
            connection.get("flags")?.try_to().ok()?,
        ))
    };
    let connections = object.upcast_ref::<Object>().get_incoming_connections();
    connections.iter_shared().filter_map(parts).collect()
}

impl Drop for Connection {
    fn drop(&mut self) {
        if let Some(mut emitter) = lookup::<Object>(self.emitter)
            && emitter.is_connected(&self.signal, &self.callable)
        {
            emitter.disconnect(&self.signal, &self.callable);
        }
    }
}
