//! `prowl run`: steps a tree against a scenario, and prints its trace.

mod scenario;
mod stand_in;
mod trace;
mod world;

use std::io::Write;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use prowl_core::blackboard::{Board, Key, Memory, Slot, Value, View};
use prowl_core::declare::FieldKind;
use prowl_core::diagnostic::suggest;
use prowl_core::program::{NodeInfo, Program};
use prowl_core::runtime::{Instance, Surroundings, TIME_TOLERANCE, Time};
use prowl_core::syntax::{Span, SyntaxError};

use crate::project::{self, Project, ProjectOption};
use crate::report;
use scenario::{Named, Scenario, Step};
use trace::Trace;
use world::World;

/// Enough for a day at 60 ticks a second.
const MAX_TICKS: f64 = 1e7;

#[derive(clap::Args)]
pub struct Arguments {
    /// The tree file
    tree: PathBuf,
    /// A file of inputs, results and expectations
    scenario: Option<PathBuf>,
    /// How long to run, in place of the scenario's own time
    #[arg(long)]
    seconds: Option<f64>,
    /// The seed of the tree's random choices, in place of the scenario's own
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    project: ProjectOption,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let project = Project::new(arguments.project.root_for(&arguments.tree)?);
    let program = report::program(project.compile(&arguments.tree, &stand_in::registry())?)?;
    let trace = Trace::default();
    let Some(file) = &arguments.scenario else {
        let world = World::new(&project, &trace);
        return Ok(Run::new(program, world, arguments.seed.unwrap_or(0))
            .play(&Scenario::default(), arguments, out)?
            .1);
    };
    let source = report::decode(file, &project::read(file)?)
        .context("the scenario cannot be read as text")?;
    let scenario = Scenario::parse(&source.text, &trace.names)
        .and_then(|scenario| check_names(scenario, &program));
    let scenario = scenario
        .map_err(|errors| report::show_errors(&source, errors))
        .ok()
        .context("the scenario has errors")?;
    let run = Run::new(
        program,
        World::new(&project, &trace),
        arguments.seed.unwrap_or(scenario.seed),
    );
    let (unmet, all_well) = run.play(&scenario, arguments, out)?;
    report::show_errors(&source, unmet);
    Ok(all_well)
}

struct Run<'a> {
    agent: Instance,
    view: Rc<View>,
    world: World<'a>,
    /// Inputs that were refused, and expectations that were not met.
    problems: Vec<SyntaxError>,
}

impl<'a> Run<'a> {
    fn new(program: std::sync::Arc<Program>, world: World<'a>, seed: u64) -> Self {
        let view = View::attach(&Board::new(), program.layout(), None);
        Self {
            agent: Instance::new(program, seed),
            view,
            world,
            problems: Vec::new(),
        }
    }

    /// Gives the problems with the scenario, and whether all was well.
    fn play(
        mut self,
        scenario: &Scenario,
        arguments: &Arguments,
        out: &mut impl Write,
    ) -> Result<(Vec<SyntaxError>, bool)> {
        let seconds = arguments.seconds.unwrap_or(scenario.seconds);
        let tick_at = |seconds: f64| ((seconds - TIME_TOLERANCE) / scenario.delta).ceil();
        ensure!(
            seconds >= 0.0 && tick_at(seconds) <= MAX_TICKS,
            "a run must take from 0 to {MAX_TICKS} ticks"
        );
        let mut pending = scenario.steps.as_slice();
        let mut trace = self.world.trace;
        for tick in 0..=tick_at(seconds) as u64 {
            let time = Time {
                now: tick as f64 * scenario.delta,
                delta: scenario.delta,
            };
            let due;
            (due, pending) = pending
                .split_at(pending.partition_point(|step| tick_at(step.seconds) <= tick as f64));
            due.iter().for_each(|step| self.apply(step));
            self.agent.tick(
                Surroundings::new(&*self.view, &mut self.world, time).observed_by(&mut trace),
            );
            due.iter().for_each(|step| self.verify(step));
            trace.flush(time.now, out)?;
        }
        let all_well = self.problems.is_empty() && !self.world.has_errors;
        Ok((self.problems, all_well))
    }

    fn apply(&mut self, step: &Step) {
        let trace = self.world.trace;
        for Named { name, span, value } in &step.set {
            trace.note(format!("> {name} = {}", trace.names.show(value)));
            let mut slots = slots_named(self.agent.program(), name).peekable();
            let written = match slots.peek() {
                Some(_) => slots.try_for_each(|slot| self.view.write(slot, value.clone())),
                None => self.view.write_key(&Key::new(name), value.clone()),
            };
            self.problems
                .extend(written.err().map(|wrong| problem(*span, wrong.to_string())));
        }
        for Named { name, value, .. } in &step.results {
            trace.note(format!("> {name} gives {value}"));
            stand_in::script(name, *value);
        }
        for Named { name, value, .. } in &step.positions {
            trace.note(format!("> {name} is at {}", Value::Vector3(*value)));
            self.world.positions.insert(trace.names.node(name), *value);
        }
        for Named { name, .. } in &step.free {
            trace.note(format!("> {name} is freed"));
            self.world.freed.insert(trace.names.node(name));
        }
    }

    fn verify(&mut self, step: &Step) {
        let (mut titles, mut running) = (Vec::new(), Vec::new());
        self.agent.visit_running(&mut |node| {
            titles.push(node.title().to_owned());
            running.extend(names_of(node).map(str::to_owned));
        });
        for Named { name, span, .. } in step
            .expect_running
            .iter()
            .filter(|wanted| !running.contains(&wanted.name))
        {
            let found = if titles.is_empty() {
                "nothing".to_owned()
            } else {
                titles.join(" > ")
            };
            self.problems.push(problem(
                *span,
                format!("`{name}` is not running; running: {found}"),
            ));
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
                self.problems.push(problem(
                    *span,
                    format!("`{name}` is {}", self.world.trace.names.show(&found)),
                ));
            }
        }
    }
}

/// Refuses names that the tree lacks, so that a slip cannot pass for a test.
fn check_names(scenario: Scenario, program: &Program) -> Result<Scenario, Vec<SyntaxError>> {
    let takes_tree = |node: &NodeInfo| {
        node.declaration
            .parameters()
            .any(|field| field.kind == FieldKind::Tree)
    };
    // The names in a subtree that is chosen at run time cannot be known yet.
    if program
        .nodes()
        .any(|(_, node)| takes_tree(node) && node.children.is_empty())
    {
        return Ok(scenario);
    }
    let keys: Vec<_> = program
        .layout()
        .slots()
        .map(|(_, slot)| slot.key.as_str())
        .filter(|key| !key.is_empty())
        .collect();
    let stand_ins = program
        .nodes()
        .filter(|(_, node)| stand_in::stands_in_for(node.declaration));
    let stand_ins: Vec<_> = stand_ins.flat_map(|(_, node)| names_of(node)).collect();
    let mut errors = Vec::new();
    let mut require = |name: &str, span, known: &[&str], what| {
        if !known.contains(&name) {
            let advice = suggest(name, known.iter().copied(), "check its spelling");
            errors.push(problem(
                span,
                format!("the tree has no {what} `{name}`; {advice}"),
            ));
        }
    };
    for step in &scenario.steps {
        step.set
            .iter()
            .chain(&step.expect_values)
            .for_each(|key| require(&key.name, key.span, &keys, "key"));
        step.results
            .iter()
            .for_each(|node| require(&node.name, node.span, &stand_ins, "engine node"));
    }
    if errors.is_empty() {
        Ok(scenario)
    } else {
        Err(errors)
    }
}

/// What a scenario may call a node, the most particular first.
fn names_of(node: &NodeInfo) -> impl Iterator<Item = &str> {
    node.name
        .as_deref()
        .into_iter()
        .chain([node.label.as_str(), node.declaration.name])
}

/// The blackboard's key of that name or, failing that, each private one.
fn slots_named(program: &Program, name: &str) -> impl Iterator<Item = Slot> {
    let shared = program.layout().find(&Key::new(name));
    let named = program
        .layout()
        .slots()
        .filter(move |(_, info)| info.key.as_str() == name)
        .map(|(slot, _)| slot);
    named.filter(move |slot| shared.is_none_or(|shared| shared == *slot))
}

fn problem(span: Span, message: String) -> SyntaxError {
    SyntaxError { span, message }
}
