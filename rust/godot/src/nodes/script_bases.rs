//! The base classes of the user's own nodes.

use godot::prelude::*;
use prowl_tree::nodes::Role;
use prowl_tree::runtime::{Exit, Status};

use crate::engine::internals::node_setters;
use crate::engine::scene::living;
use crate::tree::blackboard::Blackboard;

const SUCCESS: i32 = 1;
const FAILURE: i32 = 2;
const RUNNING: i32 = 3;
const ABORTED: i32 = 4;

pub fn status_code(status: Status) -> i32 {
    match status {
        Status::Success => SUCCESS,
        Status::Failure => FAILURE,
        Status::Running => RUNNING,
    }
}

pub fn exit_code(reason: Exit) -> i32 {
    match reason {
        Exit::Success => SUCCESS,
        Exit::Failure => FAILURE,
        Exit::Abort => ABORTED,
    }
}

pub fn status_of(returned: &Variant) -> Option<Status> {
    let code = (returned.get_type() == VariantType::INT).then(|| returned.to::<i64>())?;
    [Status::Running, Status::Success, Status::Failure]
        .into_iter()
        .find(|status| i64::from(status_code(*status)) == code)
}

/// An object for a script of that role to be attached to.
pub fn new_base(
    role: Role,
    agent: Option<Gd<Node>>,
    blackboard: Option<Gd<Blackboard>>,
) -> Gd<RefCounted> {
    match role {
        Role::Action => Gd::from_object(BehaviourAction { agent, blackboard }).upcast(),
        Role::Condition => Gd::from_object(BehaviourCondition { agent, blackboard }).upcast(),
        Role::Decorator => Gd::from_object(BehaviourDecorator { agent, blackboard }).upcast(),
    }
}

/// Declares a base class. Its getters give null for a freed node, where gdext's own would panic.
/// The comments pass through as `tt`: gdext would print a `literal` in the F1 help with its quotes.
macro_rules! script_base {
    ($(#[doc = $doc:tt])* $class:ident { $($constants:tt)* }) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(init, base = RefCounted)]
        pub struct $class {
            /// The node that the tree drives.
            #[var(get = get_agent, set = assign_agent)]
            agent: Option<Gd<Node>>,
            /// The agent's blackboard.
            #[var(get = get_blackboard, set = assign_blackboard)]
            blackboard: Option<Gd<Blackboard>>,
        }

        node_setters!($class {
            agent: Node,
            blackboard: Blackboard,
        });

        impl $class {
            fn assign_agent(&mut self, node: Option<Gd<Node>>) {
                self.agent = node;
            }

            fn assign_blackboard(&mut self, node: Option<Gd<Blackboard>>) {
                self.blackboard = node;
            }
        }

        #[godot_api]
        impl $class {
            $($constants)*

            #[func]
            fn get_agent(&self) -> Option<Gd<Node>> {
                living(&self.agent)
            }

            #[func]
            fn get_blackboard(&self) -> Option<Gd<Blackboard>> {
                living(&self.blackboard)
            }
        }
    };
}

script_base! {
    /// The base of a script for the `Action` node. Each agent has its own instance.
    ///
    /// Define any of these:
    /// - `_enter()` when the node starts.
    /// - `_tick(delta: float) -> int` on each tick, returning `SUCCESS`, `FAILURE` or `RUNNING`.
    /// - `_exit(reason: int)` once for each `_enter`, with `SUCCESS`, `FAILURE` or `ABORTED`.
    /// - `_save() -> Variant` and `_load(saved: Variant)` to save more than its simple variables.
    ///
    /// `_enter` and `_tick` may `await`. If the action is aborted meanwhile, its code does not resume.
    BehaviourAction {
        /// It has done what it should.
        #[constant]
        const SUCCESS: i32 = SUCCESS;
        /// It cannot.
        #[constant]
        const FAILURE: i32 = FAILURE;
        /// It wants another tick.
        #[constant]
        const RUNNING: i32 = RUNNING;
        /// The reason that `_exit` is given when the action was interrupted.
        #[constant]
        const ABORTED: i32 = ABORTED;
    }
}

script_base! {
    /// The base of a script for the `Condition` node. Each agent has its own instance.
    ///
    /// Define `_check() -> bool`, with no side effects. It is asked on every tick, unless
    /// `_get_watched_keys() -> Array` names all the blackboard keys that its answer depends on.
    BehaviourCondition {}
}

script_base! {
    /// The base of a script for the `Decorator` node. Each agent has its own instance.
    ///
    /// Define any of these:
    /// - `_check() -> bool` guards the child, as a `BehaviourCondition` would, `_get_watched_keys` included.
    /// - `_enter()` and `_exit(reason: int)` come before and after the child.
    /// - `_decorate(result: int) -> int` replaces the child's result. `RUNNING` runs it again on the next tick.
    /// - `_save() -> Variant` and `_load(saved: Variant)` keep its variables in a saved state.
    BehaviourDecorator {
        /// The child succeeded, or the decorator does.
        #[constant]
        const SUCCESS: i32 = SUCCESS;
        /// The child failed, or the decorator does.
        #[constant]
        const FAILURE: i32 = FAILURE;
        /// Run the child again.
        #[constant]
        const RUNNING: i32 = RUNNING;
        /// The reason that `_exit` is given when the decorator was interrupted.
        #[constant]
        const ABORTED: i32 = ABORTED;
    }
}
