//! `cargo xtask test`.

mod engine;
mod tally;

use anyhow::Result;

use crate::godot::Godot;
use crate::library::Library;
use crate::project::Project;
use tally::Tally;

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this suite
    suite: Option<Suite>,
    /// Run only the tests whose name holds one of these
    filters: Vec<String>,
    /// Use the libraries as they were last built
    #[arg(long)]
    no_build: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Suite {
    /// The scripts in godot_project/tests
    Engine,
}

/// Returns whether every test passed.
pub fn run(arguments: &Arguments) -> Result<bool> {
    let mut tally = Tally::default();
    if !arguments.no_build {
        Library::Editor.build()?;
    }
    let sample = Project::sample(&Godot::find()?)?;
    let run = engine::run(
        &sample,
        &arguments.filters,
        engine::TIME_LIMIT,
        |title, result| tally.record(title, result),
    );
    if run.is_err() {
        tally.record("the engine test run", run);
    }
    println!("{tally}");
    Ok(tally.failed.is_empty())
}
