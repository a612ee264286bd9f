//! The `prowl` command: tree files without Godot.

mod check;
mod fmt;
mod graph;
mod import;
mod project;
mod reference;
mod report;
mod run;
mod state;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "prowl", version, about)]
enum Command {
    /// Report every error and warning in tree files
    Check(check::Arguments),
    /// Lay out tree files, keeping their comments
    Fmt(fmt::Arguments),
    /// Print a tree as a Mermaid flowchart
    Graph(graph::Arguments),
    /// Turn a LimboAI or Beehave tree into a tree file
    Import(import::Arguments),
    /// Step a tree against scripted inputs, and print its trace
    Run(run::Arguments),
    /// Print a saved state as RON
    State(state::Arguments),
    /// Print the reference of nodes as Markdown
    Reference,
}

fn main() -> ExitCode {
    let out = &mut io::stdout().lock();
    // Windows' shells leave `*` to the program.
    let arguments = wild::args_os();
    // Each command gives whether all was well. An `Err` is for one that could not go on.
    let result = match Command::parse_from(arguments) {
        Command::Check(arguments) => check::run(&arguments, out),
        Command::Fmt(arguments) => fmt::run(&arguments, out),
        Command::Graph(arguments) => graph::run(&arguments, out),
        Command::Import(arguments) => import::run(&arguments, out),
        Command::Run(arguments) => run::run(&arguments, out),
        Command::State(arguments) => state::run(&arguments, out),
        Command::Reference => reference::write(out).map(|()| true).map_err(Into::into),
    };
    match result {
        Ok(true) => return ExitCode::SUCCESS,
        Ok(false) => {}
        // The reader has seen enough, as with `| head`.
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) => {}
        Err(error) => report::say(format!("error: {error:#}")),
    }
    ExitCode::FAILURE
}
