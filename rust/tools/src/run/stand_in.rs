//! Takes the place of each node that needs an engine, and gives the result that the scenario says.

use std::fmt;
use std::sync::LazyLock;

use prowl_nodes::standard_registry;
use prowl_tree::compile::{Builder, Registry};
use prowl_tree::declare::{Category, Declaration};
use prowl_tree::runtime::{Behaviour, Look, Outlook, Site, Status, Tick};
use prowl_tree::syntax::Record;

use super::names::names_of;

/// Nodes are built by plain functions, which can carry no registry.
static REAL: LazyLock<Registry> = LazyLock::new(standard_registry);

/// What stand-ins need of their host.
pub trait StandIns {
    /// That of the nodes that go by `name`.
    fn outcome(&self, name: &str) -> Option<Outcome>;
    /// When a stand-in last entered, in seconds.
    fn start_of(&mut self, site: Site) -> &mut f64;
}

prowl_tree::part!(StandIns);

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

pub fn stands_in_for(declaration: &Declaration) -> bool {
    !declaration.needs.is_empty()
}

/// The standard nodes, with a stand-in for each that needs an engine.
pub fn registry() -> Registry {
    let mut registry = REAL.clone();
    for real in REAL.iter().filter(|real| stands_in_for(real)) {
        registry.insert(real, build);
    }
    registry
}

/// The real node is built and dropped, so that its fields are checked and its children compiled.
fn build(builder: &mut Builder<'_>, record: &Record) -> Box<dyn Behaviour> {
    if let Some(build) = REAL.build_of(&record.name.text) {
        build(builder, record);
    }
    Box::new(StandIn)
}

struct StandIn;

impl Behaviour for StandIn {
    fn look(&self, cx: &mut Look) -> Outlook {
        let status = outcome(cx).map(|outcome| outcome.status);
        match cx.info().children.first() {
            Some(child) => cx.look_if(status != Some(Status::Failure), *child),
            None if cx.info().declaration.category == Category::Condition => {
                (status == Some(Status::Success)).into()
            }
            None => Outlook::Acts,
        }
    }

    fn enter(&self, cx: &mut Tick) {
        let now = cx.now();
        if let Some(start) = start(cx) {
            *start = now;
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        // A script's composite runs its children as a sequence does.
        let children = &cx.info().children;
        if !children.is_empty() {
            let allows = |cx: &mut Tick| outcome(cx).is_none_or(|it| it.status != Status::Failure);
            let running = children.iter().position(|child| cx.is_running(*child));
            return (children[running.unwrap_or(0)..].iter())
                .map(|child| cx.run_while(*child, allows))
                .find(|status| *status != Status::Success)
                .unwrap_or(Status::Success);
        }
        if cx.info().declaration.category == Category::Condition {
            return (self.look(cx) == Outlook::Succeeds).into();
        }
        let start = start(cx).map_or(0.0, |start| *start);
        outcome(cx)
            .filter(|outcome| cx.is_due(start + outcome.after))
            .map_or(Status::Running, |outcome| outcome.status)
    }
}

fn outcome(cx: &mut Look) -> Option<Outcome> {
    let node = cx.info();
    let host = cx.part::<dyn StandIns>()?;
    names_of(node).find_map(|name| host.outcome(name))
}

fn start<'a>(cx: &'a mut Tick) -> Option<&'a mut f64> {
    let site = cx.site();
    Some(cx.part::<dyn StandIns>()?.start_of(site))
}
