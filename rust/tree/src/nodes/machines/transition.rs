//! `To(...)`: a way out of a state. It is a record in a list, and not a node.

use crate::compile::Field;
use crate::declare::{Category, Declaration, FieldKind, FieldSpec};
use crate::prelude::*;
use crate::runtime::Sent;
use crate::syntax::{Item, Span};

choice! {
    /// How a state's child has ended.
    Ending { Success, Failure }
}

#[derive(Clone)]
pub(super) struct Transition {
    pub state: Text,
    pub event: Option<Text>,
    into: Option<KeyOf<Value>>,
    pub when: Option<Test>,
    after: Option<Param<f64>>,
    on: Option<Ending>,
    /// The place of `state` among the machine's children, which the machine fills in.
    pub target: usize,
    /// Its place in the file's list, which may also hold some that are left out.
    pub place: usize,
    pub span: Span,
    pub state_span: Span,
}

pub(super) type Transitions = Vec<Transition>;

const fn spec<F: Field>(name: &'static str, doc: &'static str) -> FieldSpec {
    FieldSpec::new(name, doc, F::KIND, F::IS_OPTIONAL)
}

/// The fields of a `To`, declared as a node's are, for the editor and the reference.
pub static TRANSITION: Declaration = Declaration {
    name: "To",
    category: Category::Condition,
    needs: &[],
    doc: "A way out of a state. It fires when all the conditions that it gives hold. With none, it \
        fires when the state's child ends.",
    label: "To {state}[ on {event}][ on {on}][ when {when}][ after {after} s]",
    fields: &[
        spec::<Text>("state", "The `name` of the state to go to."),
        spec::<Option<Text>>("event", "The name of an event, from `send_event`."),
        spec::<Option<KeyOf<Value>>>(
            "into",
            "A key for that event's value, which `when` can test.",
        ),
        spec::<Option<Test>>("when", "A condition, such as `\"health < 0.2\"`."),
        spec::<Option<Param<f64>>>("after", "The least time in the present state.")
            .min(0.0)
            .unit("s"),
        spec::<Option<Ending>>("on", "How the state's child has just ended."),
    ],
};

/// When a `To` fires, such as "on hit after 2 s".
pub fn describe_conditions(transition: &Record) -> String {
    let label = "[ on {event}][ on {on}][ when {when}][ after {after} s]";
    match (Declaration {
        label,
        ..TRANSITION
    })
    .describe(transition)
    .trim_start()
    {
        "" => "when done".to_owned(),
        conditions => conditions.to_owned(),
    }
}

impl Field for Transitions {
    const KIND: FieldKind = FieldKind::Transitions;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let items = builder.list(spec, item).iter().enumerate();
        items
            .filter_map(|(place, item)| Transition::build(builder, place, item))
            .collect()
    }
}

impl Transition {
    fn build(builder: &mut Builder<'_>, place: usize, item: &Item) -> Option<Self> {
        let record = builder.record_of(&TRANSITION, item)?;
        let declared = &TRANSITION;
        let transition = Self {
            state: builder.field_of(declared, "state", record),
            event: builder.field_of(declared, "event", record),
            into: builder.field_of(declared, "into", record),
            when: builder.field_of(declared, "when", record),
            after: builder.field_of(declared, "after", record),
            on: builder.field_of(declared, "on", record),
            target: 0,
            place,
            span: item.span,
            state_span: record
                .field("state")
                .filter(|name| name.as_str().is_some())?
                .span,
        };
        builder.add_transition(&transition.state, describe_conditions(record), item.span);
        if transition.into.is_some() && transition.event.is_none() {
            builder.error(
                item.span,
                "`into` takes an event's value; add `event`, or remove it",
            );
        }
        Some(transition)
    }

    /// Whether it waits for the state's child to end.
    pub fn needs_an_end(&self) -> bool {
        self.on.is_some() || (self.event.is_none() && self.when.is_none() && self.after.is_none())
    }

    pub fn has_time(&self) -> bool {
        self.after.is_some()
    }

    /// Whether it takes a child that has `succeeded`, or has failed.
    pub fn takes(&self, succeeded: bool) -> bool {
        self.on
            .is_none_or(|on| (on == Ending::Success) == succeeded)
    }

    /// Its event, if it needs nothing else.
    pub fn sure_event(&self) -> Option<&Text> {
        let is_plain = self.when.is_none() && self.after.is_none() && self.on.is_none();
        self.event.as_ref().filter(|_| is_plain)
    }

    /// It writes `into` before it asks `when`, which may be about that value.
    pub fn holds(&self, cx: &mut Tick, visit: Visit, event: Option<&Sent>) -> bool {
        let is_ready = (self.event.as_ref())
            .is_none_or(|own| event.is_some_and(|sent| sent.name == *own))
            && (!self.needs_an_end() || visit.result.is_some_and(|result| self.takes(result)))
            && self.after.as_ref().is_none_or(|after| {
                let due = visit.entered_at + cx.read(after).unwrap_or(0.0);
                cx.is_due(due)
            });
        if let Some((key, sent)) = self
            .into
            .zip(event)
            .filter(|(_, sent)| is_ready && sent.value.is_set())
        {
            cx.write(key, sent.value.clone());
        }
        is_ready && self.when.is_none_or(|when| cx.test(when))
    }
}

/// How the present state stands.
#[derive(Clone, Copy)]
pub(super) struct Visit {
    /// In seconds of the agent's time.
    pub entered_at: f64,
    /// Whether its child succeeded, if that has ended and has yet to start again.
    pub result: Option<bool>,
}
