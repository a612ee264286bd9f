use super::transition::{Transitions, Visit};
use crate::prelude::*;

node! {
    /// One state of a `StateMachine`, which knows it by its `name`. If its child ends and no
    /// transition fires, the child starts again on the next tick.
    State: Decorator, label "State", compiled by analyse {
        /// The ways out, each a `To(...)`. The first that holds fires.
        transitions: Transitions,
        /// Whether the machine ends when the child does, with its result.
        ends_machine: bool => default("false"),
        /// What to do in this state.
        child: Child,
        entered_at: Local<f64>,
        result: Local<Option<bool>>,
    }
}

impl State {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if builder.parent_kind() != Some("StateMachine") {
            let advice = "put it among the `children` of one, or use its child alone";
            builder.error(
                node.name.span,
                format!("`State` needs `StateMachine` as its parent; {advice}"),
            );
        }
        Traits {
            is_condition: false,
            ..builder.traits(self.child)
        }
    }

    /// What its machine needs to know of it.
    pub(super) fn outline(&self, node: Child) -> StateOutline {
        StateOutline {
            node,
            transitions: self.transitions.clone(),
            ends_machine: self.ends_machine,
            entered_at: self.entered_at,
            result: self.result,
        }
    }
}

impl Behaviour for State {
    fn enter(&self, cx: &mut Tick) {
        let now = cx.now();
        cx.set(self.entered_at, now);
        cx.set(self.result, None);
    }

    /// Only its machine ends it.
    fn tick(&self, cx: &mut Tick) -> Status {
        let status = cx.run(self.child);
        cx.set(
            self.result,
            (status != Status::Running).then_some(status == Status::Success),
        );
        Status::Running
    }
}

pub(super) struct StateOutline {
    pub node: Child,
    pub transitions: Transitions,
    pub ends_machine: bool,
    entered_at: Local<f64>,
    result: Local<Option<bool>>,
}

impl StateOutline {
    pub fn visit(&self, cx: &Look) -> Visit {
        Visit {
            entered_at: cx.get(self.entered_at),
            result: cx.get(self.result),
        }
    }
}
