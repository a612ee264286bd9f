//! Prowl's development commands: `cargo xtask --help`.

mod archive;
mod bench;
mod cross;
mod display;
mod docs;
mod editor;
mod export;
mod figures;
mod files;
mod format;
mod godot;
mod launch;
mod library;
mod lint;
mod memory;
mod package;
mod platform;
mod process;
mod project;
mod soak;
mod sources;
mod surface;
mod sync;
mod tally;
mod test;
mod workspace;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use platform::Platform;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Prowl's development commands")]
enum Task {
    /// Find or install Godot, build the addon, sync it into the sample and import that
    Setup,
    /// Set up, then run the sample game
    Play(ForGodot),
    /// Set up, then open the sample in the editor
    Edit(ForGodot),
    /// Run the Rust tests, the engine tests and the checks of whole projects
    Test(test::Arguments),
    /// Format the Rust, GDScript and tree files
    Fmt,
    /// Check formatting, lints, static types and dependencies
    Lint {
        /// Run only the lints whose name holds one of these
        filters: Vec<String>,
    },
    /// Regenerate docs/reference.md and docs/public-surface.txt
    Docs,
    /// Take the pictures of the editor in docs/images again
    Screenshots {
        /// Take only those whose file's name holds one of these
        filters: Vec<String>,
    },
    /// Export the sample into dist/
    Export {
        /// This one, if left out. Another's library is cross-built
        platform: Option<Platform>,
        /// Use the release library that is in addons/prowl/bin already
        #[arg(long)]
        no_build: bool,
    },
    /// Measure exported release builds against their baselines
    Bench(bench::Arguments),
    /// Check that memory stays flat over spawns, scene changes and a long hunt
    Memory(memory::Arguments),
    /// Have bots play against the hunter, and report where he went wrong
    Soak(soak::Arguments),
    /// Zip the addon, the prefixed addon and the sample into dist/
    Package(package::Arguments),
}

#[derive(clap::Args)]
struct ForGodot {
    /// Passed on to Godot
    #[arg(last = true)]
    arguments: Vec<OsString>,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Setup => launch::setup(),
        Task::Play(godot) => launch::play(&godot.arguments),
        Task::Edit(godot) => launch::edit(&godot.arguments),
        Task::Test(arguments) => return test::run(&arguments).conclude(),
        Task::Fmt => format::run(),
        Task::Lint { filters } => return lint::run(&filters).conclude(),
        Task::Bench(arguments) => bench::run(&arguments),
        Task::Memory(arguments) => memory::run(&arguments),
        Task::Docs => docs::run(),
        Task::Soak(arguments) => match soak::run(&arguments) {
            Ok(verdict) => return verdict,
            Err(error) => Err(error),
        },
        Task::Screenshots { filters } => editor::take_screenshots(&filters),
        Task::Export { platform, no_build } => {
            export::run(platform.unwrap_or_else(Platform::host), !no_build)
        }
        Task::Package(arguments) => package::run(&arguments),
    };
    if let Err(error) = result {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
