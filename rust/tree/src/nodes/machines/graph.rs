//! Joining a machine's states by their names, and checking the result.

use std::collections::{BTreeMap, BTreeSet};

use super::state::{State, StateOutline};
use super::transition::{Transition, Transitions};
use crate::diagnostic::suggest;
use crate::prelude::*;
use crate::syntax::{Item, ItemKind};

/// The outlines of `children`, with each transition led to its state.
pub(super) fn join(
    builder: &mut Builder<'_>,
    machine: &Record,
    children: &[Child],
    from_any: &mut Transitions,
) -> Vec<StateOutline> {
    let (mut states, mut places) = (Vec::new(), BTreeMap::new());
    for &child in children {
        let Some(info) = builder.info(child) else {
            continue;
        };
        let (span, name, kind) = (info.span, info.name.clone(), info.declaration.name);
        let Some(state) = builder.built::<State>(child) else {
            let advice = format!("write `State(name: \"...\", child: {kind}(...))`");
            builder.error(
                span,
                format!("a `StateMachine` holds only states; {advice}"),
            );
            continue;
        };
        states.push(state.outline(child));
        match name {
            None => builder.error(
                span,
                "a `State` needs a `name`, for transitions to go to; add one",
            ),
            Some(name) if places.contains_key(&name) => {
                builder.error(span, format!("two states are named `{name}`; rename one"));
            }
            Some(name) => _ = places.insert(name, states.len() - 1),
        }
    }
    if children.is_empty() && machine.field("children").is_some() {
        let advice = "add `State(name: \"Start\", child: ...)` to its `children`";
        builder.error(
            machine.name.span,
            format!("a `StateMachine` needs a state to start in; {advice}"),
        );
    }
    let written = written_names(machine);
    let lists = states.iter_mut().map(|state| &mut state.transitions);
    for list in lists.chain([&mut *from_any]) {
        list.retain_mut(|way| {
            let place = places
                .get(&*way.state)
                .inspect(|place| way.target = **place);
            // One that leads to a disabled state is left out with it.
            if place.is_none() && written.binary_search(&&*way.state).is_err() {
                let advice = suggest(
                    &way.state,
                    written.iter().copied(),
                    "add it to this machine's `children`, as a transition cannot leave its machine: a state with `ends_machine` does",
                );
                builder.error(
                    way.state_span,
                    format!("unknown state `{}`; {advice}", way.state),
                );
            }
            place.is_some()
        });
    }
    if !builder.has_errors() && !states.is_empty() {
        warn_of_dead_ends(builder, &states, from_any);
    }
    states
}

/// Sorted, and with those of disabled states.
fn written_names(machine: &Record) -> Vec<&str> {
    let Some(ItemKind::List(items)) = machine.field("children").map(|list| &list.kind) else {
        return Vec::new();
    };
    let records = items.iter().filter_map(Item::as_record);
    let mut names: Vec<_> = records
        .filter_map(|state| state.field("name")?.as_str())
        .collect();
    names.sort_unstable();
    names
}

fn warn_of_dead_ends(builder: &mut Builder<'_>, states: &[StateOutline], from_any: &[Transition]) {
    let mut is_reached = vec![false; states.len()];
    let mut pending: Vec<_> = from_any.iter().map(|way| way.target).chain([0]).collect();
    while let Some(place) = pending.pop() {
        if std::mem::replace(&mut is_reached[place], true) {
            continue;
        }
        let state = &states[place];
        // The events that an earlier transition always takes.
        let mut plain = BTreeSet::new();
        for way in &state.transitions {
            let is_hidden = way
                .event
                .as_ref()
                .is_some_and(|event| plain.contains(event));
            plain.extend(way.sure_event());
            let hidden =
                is_hidden.then_some("an earlier one always takes its event; move it above that");
            match hidden.or_else(|| obstacle(builder, state, way)) {
                Some(why) => {
                    builder.warning(way.span, format!("this transition never fires: {why}"))
                }
                None => pending.push(way.target),
            }
        }
    }
    for (state, _) in states
        .iter()
        .zip(is_reached)
        .filter(|(_, is_reached)| !is_reached)
    {
        builder.warn_unreachable(
            state.node,
            "no transition that can fire leads to it; add one, or remove it",
        );
    }
}

/// Why `way` can never fire.
fn obstacle(builder: &Builder<'_>, state: &StateOutline, way: &Transition) -> Option<&'static str> {
    let traits = builder.traits(state.node);
    let may_end = traits.may_succeed && way.takes(true) || traits.may_fail && way.takes(false);
    if way.when.and_then(|when| builder.constant_answer(when)) == Some(false) {
        Some("`when` is always false")
    } else if way.needs_an_end() && !may_end {
        Some(
            "it waits for the state's child to end in a way that it never does; give it another condition",
        )
    } else {
        None
    }
}
