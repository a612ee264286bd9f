//! Steps a tree through a scenario, with no engine, and prints what it does.

mod host;
mod log;
mod names;
mod scenario;
mod scene;
mod stand_in;

use std::io::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use host::ScenarioHost;
use log::Log;
use names::names_of;
use prowl_tree::blackboard::{Board, Key, Memory, Slot, Value, View};
use prowl_tree::compile::Files;
use prowl_tree::runtime::{Instance, Program, Surroundings, TIME_TOLERANCE, Time};
use prowl_tree::syntax::SyntaxError;
pub use scenario::Scenario;
use scenario::{Named, Step};
pub use stand_in::registry;

/// Enough for a day at 60 ticks a second.
const MAX_TICKS: f64 = 1e7;

/// How a run went.
pub struct Verdict {
    /// The scenario's inputs that were refused, and its expectations that were not met.
    pub problems: Vec<SyntaxError>,
    /// Whether a node reported an error.
    pub has_errors: bool,
}

/// Runs a program that was compiled with the [`registry`]. `shown_path` gives a file's name for messages.
pub fn play(
    program: Arc<Program>,
    scenario: &Scenario,
    files: &dyn Files,
    shown_path: &dyn Fn(&str) -> String,
    out: &mut impl Write,
) -> io::Result<Verdict> {
    let delta = scenario.delta;
    let tick_at = |seconds: f64| ((seconds - TIME_TOLERANCE) / delta).ceil();
    if !(scenario.seconds >= 0.0 && tick_at(scenario.seconds) <= MAX_TICKS) {
        return Err(io::Error::other(format!(
            "a run must take from 0 to {MAX_TICKS} ticks"
        )));
    }
    let mut log = &Log::new(&scenario.nodes);
    let mut run = Run {
        view: View::attach(&Board::new(), program.layout(), None),
        agent: Instance::new(program, scenario.seed),
        host: ScenarioHost::new(log, files, shown_path),
        problems: Vec::new(),
    };
    let mut pending = scenario.steps.as_slice();
    for tick in 0..=tick_at(scenario.seconds) as u64 {
        let now = tick as f64 * delta;
        let due_count = pending.partition_point(|step| tick_at(step.seconds) <= tick as f64);
        let due;
        (due, pending) = pending.split_at(due_count);
        due.iter().for_each(|step| run.apply(step));
        let surroundings = Surroundings::new(&*run.view, &mut run.host, Time { now, delta });
        run.agent.tick(surroundings.observed_by(&mut log));
        due.iter().for_each(|step| run.verify(step));
        log.flush(now, out)?;
    }
    Ok(Verdict {
        problems: run.problems,
        has_errors: run.host.has_errors,
    })
}

struct Run<'a> {
    agent: Instance,
    view: Rc<View>,
    host: ScenarioHost<'a>,
    problems: Vec<SyntaxError>,
}

impl Run<'_> {
    fn apply(&mut self, step: &Step) {
        let log = self.host.log;
        for Named { name, span, value } in &step.set {
            log.note(format!("> {name} = {}", log.nodes.show(value)));
            let mut slots = slots_named(self.agent.program(), name).peekable();
            let written = match slots.peek() {
                Some(_) => slots.try_for_each(|slot| self.view.write(slot, value.clone())),
                None => self.view.write_key(&Key::new(name), value.clone()),
            };
            if let Err(wrong) = written {
                let problem = SyntaxError::new(*span, wrong.to_string());
                self.problems.push(problem);
            }
        }
        for Named { name, span, value } in &step.events {
            log.note(format!("> event {name}"));
            let sent = self.agent.send_event(&*self.view, name, value);
            self.problems.extend(
                sent.err()
                    .map(|error| SyntaxError::new(*span, error.to_string())),
            );
        }
        for Named { name, value, .. } in &step.results {
            log.note(format!("> {name} gives {value}"));
            self.host.outcomes.insert(name.clone(), *value);
        }
        for Named { name, value, .. } in &step.positions {
            log.note(format!("> {name} is at {}", Value::Vector3(*value)));
            self.host.positions.insert(log.nodes.named(name), *value);
        }
        for Named { name, value, .. } in &step.properties {
            log.note(format!("> {name} = {}", log.nodes.show(value)));
            self.host.properties.insert(name.clone(), value.clone());
        }
        for Named { name, .. } in &step.free {
            log.note(format!("> {name} is freed"));
            self.host.freed.insert(log.nodes.named(name));
        }
    }

    fn verify(&mut self, step: &Step) {
        let (mut titles, mut running) = (Vec::new(), Vec::new());
        self.agent.visit_running(&mut |node| {
            titles.push(node.title().to_owned());
            running.extend(names_of(node).map(str::to_owned));
        });
        let found = if titles.is_empty() {
            "nothing".to_owned()
        } else {
            titles.join(" > ")
        };
        for Named { name, span, .. } in &step.expect_running {
            if !running.contains(name) {
                let message = format!("`{name}` is not running; running: {found}");
                self.problems.push(SyntaxError::new(*span, message));
            }
        }
        for Named { name, span, value } in &step.expect_values {
            let slot = slots_named(self.agent.program(), name).next();
            let found = slot.map_or_else(
                || self.view.read_key(&Key::new(name)),
                |slot| self.view.read(slot),
            );
            let is_near = found
                .as_number()
                .zip(value.as_number())
                .is_some_and(|(a, b)| (a - b).abs() < 1e-9);
            if found != *value && !is_near {
                let message = format!("`{name}` is {}", self.host.log.nodes.show(&found));
                self.problems.push(SyntaxError::new(*span, message));
            }
        }
    }
}

/// The blackboard's key of that name or, failing that, each private one.
fn slots_named(program: &Program, name: &str) -> impl Iterator<Item = Slot> {
    let shared = program.layout().find(&Key::new(name));
    program.layout().slots().filter_map(move |(slot, info)| {
        let is_hidden = shared.is_some_and(|shared| shared != slot);
        (info.key.as_str() == name && !is_hidden).then_some(slot)
    })
}
