//! `cargo xtask test`.

mod emulated;
mod engine;
mod rust;
mod system;

use anyhow::Result;

use crate::godot::Godot;
use crate::platform::Platform;
use crate::project::Project;
use crate::tally::Tally;
use crate::{launch, workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only this suite
    suite: Option<Suite>,
    /// Run only the tests whose name holds one of these
    filters: Vec<String>,
    /// Use the editor's library as it was last built
    #[arg(long)]
    no_build: bool,
    /// Run the Rust tests under Wine (windows), or the engine tests under QEMU (linux-arm64)
    #[arg(long)]
    platform: Option<Platform>,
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
    if let Some(platform) = arguments.platform.filter(|&it| it != Platform::host()) {
        let run = emulated::run(platform, arguments, &mut tally);
        tally.record_fault("the emulated test run", run);
        return tally;
    }
    if arguments.includes(Suite::Rust) {
        let run = rust::run(workspace::cargo(rust::TEST), &arguments.filters, &mut tally);
        tally.record_fault("the Rust test run", run);
    }
    if arguments.suite != Some(Suite::Rust) {
        let run = run_in_godot(arguments, &mut tally);
        tally.record_fault("setting up", run);
    }
    tally
}

fn run_in_godot(arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    let sample = arguments.sample()?;
    if arguments.includes(Suite::Engine) {
        run_engine(&sample, &arguments.filters, tally);
    }
    if arguments.includes(Suite::System) {
        tally.run_chosen(system::CHECKS, &arguments.filters, &sample);
    }
    Ok(())
}

fn run_engine(sample: &Project, filters: &[String], tally: &mut Tally) {
    let run = engine::run(sample, filters, engine::TIME_LIMIT, |title, result| {
        tally.record(title, result)
    });
    tally.record_fault("the engine test run", run);
}

impl Arguments {
    fn sample(&self) -> Result<Project> {
        if self.no_build {
            Project::sample(&Godot::find()?)
        } else {
            launch::prepare()
        }
    }

    fn includes(&self, suite: Suite) -> bool {
        self.suite.is_none_or(|chosen| chosen == suite)
    }
}
