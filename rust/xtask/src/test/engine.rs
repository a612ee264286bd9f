//! Runs `tests/runner/run.gd`, and catches what it cannot see from inside: crashes, hangs, panics and leaks.

use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};

use crate::godot;
use crate::process::Watched;
use crate::project::Project;

/// Real time for one test. The runner's own limit, in game time, cannot stop a loop that never yields.
pub const TIME_LIMIT: Duration = Duration::from_secs(600);

/// The most lines kept of one test's output, which may repeat an error on every frame.
const MOST_LINES: usize = 200;

/// Runs the tests that match `filters`, and gives each one's title and result to `report`.
/// An error is a fault of the run as a whole.
pub fn run(
    project: &Project,
    filters: &[String],
    time_limit: Duration,
    mut report: impl FnMut(&str, Result<()>),
) -> Result<()> {
    let mut command = project.headless();
    command
        .args(["--script", "res://tests/runner/run.gd", "--"])
        .args(filters);
    let mut godot = Watched::start(command, time_limit)?;
    let mut outside = Section::default();
    let mut current: Option<Section> = None;
    let (mut tests, mut finished) = (0, false);
    let ending = loop {
        let line = match godot.next_line() {
            Ok(Some(line)) => line,
            Ok(None) => break godot.wait(),
            Err(time_out) => break Err(time_out),
        };
        if let Some(title) = line.strip_prefix("@test start ") {
            current = Some(Section {
                title: title.to_owned(),
                ..Section::default()
            });
            tests += 1;
            godot.renew();
        } else if let Some(test) = current.take_if(|_| line == "@test end") {
            report(&test.title, test.verdict());
        } else if line == "@test finished" {
            finished = true;
        } else {
            current.as_mut().unwrap_or(&mut outside).read(line);
        }
    };
    if let Some(test) = current {
        let cause = ending.map_or_else(
            |error| error.to_string(),
            |status| format!("Godot ended ({status})"),
        );
        bail!("{cause} during {}:\n{}", test.title, test.output.join("\n"));
    }
    let (status, output) = (ending?, outside.output.join("\n"));
    ensure!(
        finished,
        "the runner ended without its closing line ({status}):\n{output}"
    );
    ensure!(
        !outside.has_problem,
        "Godot reported a problem outside any test:\n{output}"
    );
    ensure!(
        matches!(status.code(), Some(0 | 1)),
        "Godot ended badly ({status}):\n{output}"
    );
    ensure!(tests > 0, "no test matches {filters:?}");
    Ok(())
}

/// What was printed during one test, or outside all of them.
#[derive(Default)]
struct Section {
    title: String,
    output: Vec<String>,
    failures: Vec<String>,
    has_problem: bool,
    in_report: bool,
}

impl Section {
    fn read(&mut self, line: String) {
        let failure = line.strip_prefix("@test failure ");
        if let Some(failure) = failure.or(godot::is_panic(&line).then_some(&line)) {
            if self.failures.len() < MOST_LINES
                && !self.failures.iter().any(|known| known == failure)
            {
                self.failures.push(failure.to_owned());
            }
            self.has_problem = true;
        }
        if failure.is_some() {
            return;
        }
        // The engine's reports are shown only on failure, as a passing test expected them. Prints always are.
        let starts_report = godot::is_problem(&line);
        self.has_problem |= starts_report;
        self.in_report =
            starts_report || (self.in_report && !line.starts_with(char::is_alphabetic));
        if !self.in_report && !self.title.is_empty() {
            println!("{line}");
        } else if self.output.len() < MOST_LINES {
            self.output.push(line);
        }
    }

    fn verdict(&self) -> Result<()> {
        if self.failures.is_empty() {
            return Ok(());
        }
        Err(anyhow!(
            "{}\n{}",
            self.failures.join("\n"),
            self.output.join("\n")
        ))
    }
}
