//! One agent's instance of one script node.

use std::rc::Rc;

use godot::classes::Script;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;
use prowl_tree::blackboard::{Key, NodeRef, Text, Value};
use prowl_tree::declare::Hook;
use prowl_tree::runtime::Site;

use super::coroutine::Coroutine;
use super::loading::LoadedScript;
use super::variables;
use crate::engine::connection::incoming;
use crate::engine::scene::lookup;
use crate::nodes::script_bases::SharedState;
use crate::tree::behaviour_tree::runner_of;

/// So many calls that were called off are worth a [`reattach`], which frees them.
const MAX_CANCELLED: usize = 64;

// In this order, a tick reads only the start.
#[repr(C)]
pub(in crate::nodes::host) struct ScriptInstance {
    pub(super) site: Site,
    pub(super) script: Rc<LoadedScript>,
    /// The call that is suspended. It goes before the object that it runs on.
    pub(super) awaiting: Option<(Hook, Coroutine)>,
    pub(super) object: Gd<Object>,
    /// The states of calls that were called off. Godot frees their locals only if they outlive the
    /// script's instance, so they go after the object.
    pub(super) cancelled: Vec<Gd<RefCounted>>,
    /// Its `BehaviourTree`.
    pub(super) tree: NodeRef,
    pub(super) state: SharedState,
    /// The properties that the tree gives it as plain values.
    pub(super) literals: Vec<(Text, Value)>,
    pub(super) setup: Setup,
    /// The states of the calls of `_exit` that may still be awaiting.
    pub(super) exits: Vec<InstanceId>,
    /// `None` until it has been asked.
    pub(super) watched_keys: Option<Option<Box<[Key]>>>,
}

/// How its `_setup` stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setup {
    /// It has none, or that has yet to be called.
    NotCalled,
    Called,
    /// It saw properties that an edit of the tree has changed since.
    Outdated,
}

impl ScriptInstance {
    /// Makes sure that the code after its `await` never runs. Gives false if that takes
    /// [`cancel_later`](Self::cancel_later) too.
    pub(super) fn cancel(&mut self) -> bool {
        let Some((_, call)) = self.awaiting.take() else {
            return true;
        };
        let states = call.cancel();
        let is_nested = states.len() > 1;
        self.cancelled.extend(states);
        self.exits.retain(|state| state.lookup_validity());
        let is_cluttered = self.cancelled.len() >= MAX_CANCELLED && self.exits.is_empty();
        if (is_nested || is_cluttered) && self.is_at_rest() {
            reattach(&mut self.object);
            self.cancelled.clear();
            return true;
        }
        !is_nested
    }

    /// Ends its calls at the end of the frame, when no script is running, unless it has started again.
    pub(super) fn cancel_later(&self) {
        let (id, is_idle) = (self.object.instance_id(), self.state.idle_check());
        // The call holds them as its argument, so that they outlive the instance.
        let states: VarArray = self.cancelled.iter().map(Gd::to_variant).collect();
        let later = move |_: &[&Variant]| match lookup::<Object>(id).filter(|_| is_idle()) {
            Some(mut object) if object.get("agent").booleanize() => reattach(&mut object),
            // Its `_init` may need the agent. Without its lambdas' connections, it is freed.
            Some(object) => _ = take_connections(&object),
            None => {}
        };
        Callable::from_sync_fn("Prowl", later).call_deferred(&[states.to_variant()]);
    }

    /// Whether it is certain that none of its code is running. Running code holds a reference, and
    /// nothing but the engine is under a tick that the engine started.
    fn is_at_rest(&self) -> bool {
        let second = self.object.clone().try_cast::<RefCounted>();
        second.is_ok_and(|second| second.get_reference_count() == 2)
            || runner_of(self.tree).is_some_and(|runner| runner.is_ticked_by_engine())
    }
}

/// Ends every suspended call of its own, and none of another object's. Godot does that only when a
/// script comes off its object, so the script is put on anew, and all else is put back.
fn reattach(object: &mut Gd<Object>) {
    let (script, values) = (object.get_script(), variables::all(object));
    let connections = take_connections(object);
    let was_blocking = object.is_blocking_signals();
    object.set_block_signals(true);
    object.set_script(None::<&Gd<Script>>);
    object.set_script(script.as_ref());
    variables::put_back(object, &values);
    object.set_block_signals(was_blocking);
    // Those that `_init` has just made again.
    take_connections(object);
    for (signal, callable, flags) in connections {
        signal.connect_flags(&callable, flags);
    }
}

fn take_connections(object: &Gd<Object>) -> Vec<(Signal, Callable, ConnectFlags)> {
    let connections = incoming(object);
    (connections.iter()).for_each(|(signal, callable, _)| signal.disconnect(callable));
    connections
}

impl Drop for ScriptInstance {
    fn drop(&mut self) {
        // A lambda's connection would keep it alive, and at work beside the instance that follows it.
        take_connections(&self.object);
        if !self.exits.is_empty()
            && let Some(runner) = runner_of(self.tree)
        {
            let script = (self.object.clone(), std::mem::take(&mut self.cancelled));
            runner.keep_for(std::mem::take(&mut self.exits), Box::new(script));
        }
    }
}
