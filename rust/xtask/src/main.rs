//! Prowl's development commands: `cargo xtask --help`.

mod files;
mod godot;
mod library;
mod process;
mod project;
mod sync;
mod test;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Prowl's development commands")]
enum Task {
    /// Finds or installs Godot, builds the addon, syncs it into the sample and imports that
    Setup,
    /// Runs the tests
    Test(test::Arguments),
}

fn main() -> Result<ExitCode> {
    match Task::parse() {
        Task::Setup => {
            library::Library::Editor.build()?;
            project::Project::sample(&godot::Godot::find()?)?;
        }
        Task::Test(arguments) => return Ok(ExitCode::from(u8::from(!test::run(&arguments)?))),
    }
    Ok(ExitCode::SUCCESS)
}
