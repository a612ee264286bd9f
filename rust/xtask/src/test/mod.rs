//! `cargo xtask test`.

mod engine;
mod rust;
mod system;

use anyhow::Result;

use crate::godot::Godot;
use crate::launch;
use crate::project::Project;
use crate::tally::Tally;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this suite
    suite: Option<Suite>,
    /// Run only the tests whose name holds one of these
    filters: Vec<String>,
    /// Use the editor's library as it was last built
    #[arg(long)]
    no_build: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Suite {
    /// The crates' own tests
    Rust,
    /// The scripts in godot_project/tests
    Engine,
    /// Whole projects: exports, the packaged addon and the editor
    System,
}

pub fn run(arguments: &Arguments) -> Tally {
    let mut tally = Tally::default();
    if arguments.includes(Suite::Rust) {
        let run = rust::run(&arguments.filters, &mut tally);
        tally.record_fault("the Rust test run", run);
    }
    if arguments.suite != Some(Suite::Rust) {
        let run = run_in_godot(arguments, &mut tally);
        tally.record_fault("setting up", run);
    }
    tally
}

fn run_in_godot(arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    let filters = &arguments.filters;
    let sample = if arguments.no_build {
        Project::sample(&Godot::find()?)
    } else {
        launch::prepare()
    }?;
    if arguments.includes(Suite::Engine) {
        let run = engine::run(&sample, filters, engine::TIME_LIMIT, |title, result| {
            tally.record(title, result)
        });
        tally.record_fault("the engine test run", run);
    }
    if arguments.includes(Suite::System) {
        tally.run_chosen(system::CHECKS, filters, &sample);
    }
    Ok(())
}

impl Arguments {
    fn includes(&self, suite: Suite) -> bool {
        self.suite.is_none_or(|chosen| chosen == suite)
    }
}
