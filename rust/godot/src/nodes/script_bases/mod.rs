//! The base classes of the user's own nodes.

mod hooks;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use godot::prelude::*;
pub use hooks::{declare_hooks, exit_code, status_code, status_of, whole_number};
use prowl_tree::blackboard::NodeRef;
use prowl_tree::nodes::Role;

use crate::engine::internals::node_setters;
use crate::engine::scene::living;
use crate::tree::behaviour_tree::runner_of;
use crate::tree::blackboard::{Blackboard, ScopedBoard};

/// What the host tells a script's base about its node.
#[derive(Default)]
pub struct NodeState {
    /// While it runs: its `BehaviourTree`, and when it entered, in seconds on that tree's clock.
    pub run: Option<(NodeRef, f64)>,
    pub child_count: usize,
    /// Its `blackboard`, if it has keys of its own. That lives for as long as the script does.
    pub scoped_board: Option<Arc<ScopedBoard>>,
}

/// Shared, because binding the base costs more than a call of its script.
#[derive(Clone, Default)]
pub struct SharedState(Arc<Mutex<NodeState>>);

impl SharedState {
    #[inline]
    pub fn get(&self) -> MutexGuard<'_, NodeState> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells, later, whether the node is not running.
    pub fn idle_check(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let state = Arc::downgrade(&self.0);
        move || (state.upgrade()).is_none_or(|state| Self(state).get().run.is_none())
    }

    fn elapsed_time(&self) -> Option<f64> {
        let (tree, since) = self.get().run?;
        // To the nanosecond, so that six steps of 1/60 s are 0.1 whenever they start.
        Some(((runner_of(tree)?.now() - since) * 1e9).round() / 1e9)
    }
}

/// An object for a script of that role to be attached to.
pub fn new_base(
    role: Role,
    agent: Option<Gd<Node>>,
    blackboard: Option<Gd<Blackboard>>,
    state: SharedState,
) -> Gd<RefCounted> {
    match role {
        Role::Action => BehaviourAction::with(agent, blackboard, state),
        Role::Condition => BehaviourCondition::with(agent, blackboard, state),
        Role::Decorator => BehaviourDecorator::with(agent, blackboard, state),
        Role::Composite => BehaviourComposite::with(agent, blackboard, state),
    }
}

/// Declares a base class, with these properties to read besides. Its getters give null for a freed
/// node, where gdext's own would panic.
/// The comments pass through as `tt`: gdext would print a `literal` in the F1 help with its quotes.
macro_rules! script_base {
    (
        $(#[doc = $doc:tt])*
        $class:ident {
            $($(#[doc = $help:tt])* $property:ident: $type:ident, $getter:ident = $read:expr;)*
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, base = RefCounted)]
        pub struct $class {
            /// The node that the tree drives.
            #[var(get = get_agent, set = assign_agent)]
            agent: Option<Gd<Node>>,
            /// The agent's keys, as the nodes beside this one see them: with its file's private keys,
            /// and through its subtree's `with`.
            #[var(get = get_blackboard, set = assign_blackboard)]
            blackboard: Option<Gd<Blackboard>>,
            $(
                $(#[doc = $help])*
                #[var(get = $getter, no_set)]
                $property: PhantomVar<$type>,
            )*
            _state: SharedState,
        }

        node_setters!($class {
            agent: Node,
            blackboard: Blackboard,
        });

        impl $class {
            fn with(
                agent: Option<Gd<Node>>,
                blackboard: Option<Gd<Blackboard>>,
                _state: SharedState,
            ) -> Gd<RefCounted> {
                Gd::from_object(Self { agent, blackboard, _state, $($property: PhantomVar::default()),* }).upcast()
            }

            fn assign_agent(&mut self, node: Option<Gd<Node>>) {
                self.agent = node;
            }

            fn assign_blackboard(&mut self, node: Option<Gd<Blackboard>>) {
                self.blackboard = node;
            }
        }

        #[godot_api]
        impl $class {
            #[func]
            fn get_agent(&self) -> Option<Gd<Node>> {
                living(&self.agent)
            }

            #[func]
            fn get_blackboard(&self) -> Option<Gd<Blackboard>> {
                living(&self.blackboard)
            }

            $(
                #[func]
                fn $getter(&self) -> $type {
                    $read(&self._state)
                }
            )*
        }
    };
}

fn elapsed_time(state: &SharedState) -> f64 {
    state.elapsed_time().unwrap_or_default()
}

fn child_count(state: &SharedState) -> i64 {
    state.get().child_count as i64
}

script_base! {
    /// The base of a script for the `Action` node. Each agent has its own instance.
    ///
    /// Define `_tick`. An action with only `_enter` succeeds when that returns.
    BehaviourAction {
        /// Seconds of the tree's time since it entered. It is 0 while it is not running.
        elapsed_time: f64, get_elapsed_time = elapsed_time;
    }
}

script_base! {
    /// The base of a script for the `Condition` node. Each agent has its own instance.
    ///
    /// Define `_check`.
    BehaviourCondition {}
}

script_base! {
    /// The base of a script for the `Decorator` node. Each agent has its own instance.
    ///
    /// `_check` guards the child, `_enter` and `_exit` come before and after it, and `_decorate` replaces its result.
    BehaviourDecorator {
        /// Seconds of the tree's time since it entered. It is 0 while it is not running.
        elapsed_time: f64, get_elapsed_time = elapsed_time;
    }
}

script_base! {
    /// The base of a script for the `Composite` node. Each agent has its own instance.
    ///
    /// Define `_next`, which says which child runs next. The tree enters, ticks and exits the children.
    BehaviourComposite {
        /// Seconds of the tree's time since it entered. It is 0 while it is not running.
        elapsed_time: f64, get_elapsed_time = elapsed_time;
        /// How many children it has, without the disabled ones.
        child_count: i64, get_child_count = child_count;
    }
}
