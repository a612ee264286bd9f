//! Judges what Godot prints, since it exits with 0 after most faults.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use crate::process;

/// Warnings that say only that the machine draws in software, or is so busy that Jolt waits for its threads.
const ABOUT_THE_MACHINE: [&str; 2] = [
    "WARNING: Could not set V-Sync mode",
    "WARNING: Jolt Physics job system exceeded the maximum number of jobs",
];

/// Debian's release template of Godot 4.6.3 says this of every child of a freed `Container`,
/// even in a project that holds one label and no addon.
fn is_container_defect(line: &str) -> bool {
    line.starts_with("ERROR: Attempt to disconnect a nonexistent connection")
        && ["size_flags_changed", "visibility_changed"]
            .iter()
            .any(|signal| line.ends_with(&format!("Signal: '{signal}', callable: ''.")))
}

/// Runs Godot or an exported game, and returns all that it printed.
/// It fails on a time-out, a failing exit, or any error, warning, panic or leak in the output.
pub fn run_clean(command: Command, time_limit: Duration) -> Result<String> {
    let program = process::name(&command);
    let (status, output) = process::capture(command, time_limit)?;
    ensure!(status.success(), "{program} failed ({status}):\n{output}");
    if let Some(problem) = output.lines().find(|line| is_problem(line)) {
        bail!("{program} reported \"{problem}\":\n{output}");
    }
    Ok(output)
}

/// Like [`run_clean`], but each of `lines` must be printed too. That shows that a script ran to its end.
pub fn run_expecting(command: Command, time_limit: Duration, lines: &[&str]) -> Result<()> {
    let output = run_clean(command, time_limit)?;
    for wanted in lines {
        let is_printed = output.lines().any(|line| line == *wanted);
        ensure!(is_printed, "no line says \"{wanted}\":\n{output}");
    }
    Ok(())
}

/// Whether a line of Godot's output starts an error, a warning, a panic or a leak report.
pub fn is_problem(line: &str) -> bool {
    const STARTS: [&str; 5] = [
        "ERROR:",
        "WARNING:",
        "SCRIPT ERROR:",
        "SHADER ERROR:",
        "Leaked instance:",
    ];
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let is_excused = starts_with_any(&ABOUT_THE_MACHINE) || is_container_defect(line);
    (starts_with_any(&STARTS) && !is_excused) || is_panic(line)
}

pub fn is_panic(line: &str) -> bool {
    [
        "[panic",
        "panicked at",
        "function panicked",
        "Program crashed",
    ]
    .iter()
    .any(|sign| line.contains(sign))
}
