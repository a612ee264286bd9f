use super::graph;
use super::state::StateOutline;
use super::transition::{Transition, Transitions, Visit};
use crate::nodes::composites::order::find_current;
use crate::prelude::*;
use crate::runtime::{Firing, Inbox, Sent};

node! {
    /// Runs one `State` at a time, and goes from one to another by transitions. The old state exits
    /// before the new one enters. It runs until it is aborted, or a state that `ends_machine` ends.
    StateMachine: Composite, label "StateMachine", compiled by analyse {
        /// The ways out of any state, each a `To(...)`. They come before a state's own.
        transitions: Transitions,
        /// The states. It starts in the first.
        children: Children,
        states: Analysed<Vec<StateOutline>>,
        current: Local<usize>,
        events: Scratch,
    }
}

impl StateMachine {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        *self.states = graph::join(builder, node, &self.children, &mut self.transitions);
        let own = self.states.iter().flat_map(|state| &state.transitions);
        let names = own
            .chain(&self.transitions)
            .filter_map(|way| way.event.clone());
        builder.add_inbox(self.events, names.collect());
        let endings = self.states.iter().filter(|state| state.ends_machine);
        endings.fold(Traits::action(false, false), |whole, state| {
            let traits = builder.traits(state.node);
            Traits::action(
                whole.may_succeed || traits.may_succeed,
                whole.may_fail || traits.may_fail,
            )
        })
    }
}

impl Behaviour for StateMachine {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.current, 0);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        find_current(cx, &self.children, self.current);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        // Only an event leaves a state in the tick that entered it, so no ring of states is endless.
        let (mut is_new, mut has_run) = (false, false);
        loop {
            let Some(state) = self.states.get(cx.get(self.current)) else {
                return Status::Failure;
            };
            let was_free = cx.is_running(state.node) && !cx.is_held(state.node);
            // States may send events to each other for ever, so each switch costs a lap.
            if was_free && (!is_new || cx.take_lap()) {
                let visit = state.visit(cx);
                if let Some(choice) = self.choose(cx, state, visit, is_new) {
                    self.switch(cx, state, visit, choice);
                    has_run = false;
                    continue;
                }
                if let Some(succeeded) = visit.result.filter(|_| state.ends_machine && !is_new) {
                    cx.end_with(state.node, visit.result);
                    return succeeded.into();
                }
            }
            if has_run {
                return Status::Running;
            }
            is_new |= !cx.is_running(state.node);
            cx.run(state.node);
            has_run = true;
            // With nothing new to ask, the transitions need no second reading.
            if was_free && state.visit(cx).result.is_none() {
                return Status::Running;
            }
        }
    }
}

/// A transition that fires.
struct Choice<'a> {
    way: &'a Transition,
    is_from_any: bool,
}

impl StateMachine {
    /// Offers the waiting events in turn, and forgets those that nothing wants.
    fn choose<'a>(
        &'a self,
        cx: &mut Tick,
        state: &'a StateOutline,
        visit: Visit,
        is_new: bool,
    ) -> Option<Choice<'a>> {
        let mut events = Inbox::read(cx, self.events);
        let (count, mut offered) = (events.len(), 0);
        let found = loop {
            let name = events.get(offered).map(|event| &*event.name);
            let found = self.first_that_holds(cx, state, visit, events.get(offered));
            let (None, Some(name)) = (&found, name) else {
                break found;
            };
            let waits = |way: &Transition| way.event.as_deref() == Some(name) && way.needs_an_end();
            if visit.result.is_none()
                && state.transitions.iter().chain(&self.transitions).any(waits)
            {
                offered += 1;
            } else {
                events.remove(offered);
            }
        };
        let found = found.filter(|choice| !is_new || choice.way.event.is_some());
        if found
            .as_ref()
            .is_some_and(|choice| choice.way.event.is_some())
        {
            events.remove(offered);
        }
        if events.len() != count {
            // Whoever listens to an `into` key may have sent more.
            events.extend(Inbox::read(cx, self.events).into_iter().skip(count));
            Inbox::write(cx, self.events, &events);
        }
        found
    }

    /// One from any state that leads to `state` keeps the later ones of those from firing.
    fn first_that_holds<'a>(
        &'a self,
        cx: &mut Tick,
        state: &'a StateOutline,
        visit: Visit,
        event: Option<&Sent>,
    ) -> Option<Choice<'a>> {
        let mut first = |ways: &'a [Transition], is_from_any| {
            let way = ways.iter().find(|way| way.holds(cx, visit, event))?;
            Some(Choice { way, is_from_any })
        };
        first(&self.transitions, true)
            .filter(|choice| self.children[choice.way.target] != state.node)
            .or_else(|| first(&state.transitions, false))
    }

    fn switch(
        &self,
        cx: &mut Tick,
        state: &StateOutline,
        visit: Visit,
        Choice { way, is_from_any }: Choice,
    ) {
        let to = self.children[way.target];
        cx.announce(Firing {
            from: state.node,
            to,
            is_from_any,
            place: way.place,
            event: way.event.as_deref(),
            result: visit.result.filter(|_| way.needs_an_end()),
            has_waited: way.has_time(),
            has_tested: way.when.is_some(),
        });
        cx.end_with(state.node, visit.result);
        cx.set(self.current, way.target);
        if let Some(name) = &way.event {
            Inbox::withhold(cx, to, name);
        }
    }
}
