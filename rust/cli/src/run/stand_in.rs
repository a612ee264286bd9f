//! Takes the place of each node that needs an engine, and gives the result that the scenario says.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::sync::LazyLock;

use prowl_core::compile::Builder;
use prowl_core::declare::{Category, Declaration, Registry};
use prowl_core::host::Site;
use prowl_core::nodes::standard_registry;
use prowl_core::runtime::{Behaviour, Look, Outlook, Status, Tick};
use prowl_core::syntax::Record;

static REAL: LazyLock<Registry> = LazyLock::new(standard_registry);

// Nodes are built by plain functions and see their host only as a trait, so neither can carry these.
thread_local! {
    static OUTCOMES: RefCell<HashMap<String, Outcome>> = RefCell::default();
    /// When each stand-in last entered, in seconds.
    static STARTS: RefCell<HashMap<Site, f64>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub struct Outcome {
    pub status: Status,
    /// Seconds for which an action runs first.
    pub after: f64,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?}", self.status)?;
        if self.after > 0.0 {
            write!(formatter, " after {} s", self.after)
        } else {
            Ok(())
        }
    }
}

/// Sets the outcome of the nodes that go by `name`, from now on.
pub fn script(name: &str, outcome: Outcome) {
    OUTCOMES.with_borrow_mut(|outcomes| outcomes.insert(name.to_owned(), outcome));
}

pub fn stands_in_for(declaration: &Declaration) -> bool {
    !declaration.needs.is_empty()
}

/// The standard nodes, with stand-ins.
pub fn registry() -> Registry {
    static STAND_INS: LazyLock<Vec<Declaration>> = LazyLock::new(|| {
        REAL.iter()
            .filter(|real| stands_in_for(real))
            .map(|real| Declaration { build, ..*real })
            .collect()
    });
    let mut registry = REAL.clone();
    for stand_in in STAND_INS.iter() {
        registry.insert(stand_in);
    }
    registry
}

/// The real node is built and dropped, so that its fields are checked and its children compiled.
fn build(builder: &mut Builder<'_>, record: &Record) -> Box<dyn Behaviour> {
    if let Some(real) = REAL.find(&record.name.text) {
        (real.build)(builder, record);
    }
    Box::new(StandIn)
}

struct StandIn;

impl Behaviour for StandIn {
    fn look(&self, cx: &mut Look) -> Outlook {
        let status = outcome(cx).map(|outcome| outcome.status);
        match cx.info().children.last() {
            Some(child) => cx.look_if(status != Some(Status::Failure), *child),
            None if cx.info().declaration.category == Category::Condition => {
                (status == Some(Status::Success)).into()
            }
            None => Outlook::Acts,
        }
    }

    fn enter(&self, cx: &mut Tick) {
        STARTS.with_borrow_mut(|starts| starts.insert(cx.site(), cx.now()));
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if let Some(child) = cx.info().children.last() {
            return cx.run_while(*child, |cx| {
                outcome(cx).is_none_or(|outcome| outcome.status != Status::Failure)
            });
        }
        if cx.info().declaration.category == Category::Condition {
            return (self.look(cx) == Outlook::Succeeds).into();
        }
        let start = STARTS.with_borrow(|starts| starts[&cx.site()]);
        outcome(cx)
            .filter(|outcome| cx.is_due(start + outcome.after))
            .map_or(Status::Running, |outcome| outcome.status)
    }
}

fn outcome(cx: &Look) -> Option<Outcome> {
    OUTCOMES.with_borrow(|outcomes| {
        super::names_of(cx.info()).find_map(|name| outcomes.get(name).copied())
    })
}
