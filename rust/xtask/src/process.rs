//! Runs other programs: in the open, or watched for a time-out and for engine errors.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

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

/// Finds a program on PATH, or says how to get it.
pub fn require(program: &str, advice: &str) -> Result<PathBuf> {
    which::which(program).map_err(|_| anyhow::anyhow!("{program} is missing: {advice}"))
}

/// Runs a program on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns its standard output. Its errors go to this terminal.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .with_context(|| cannot_start(command))?;
    ensure!(
        output.status.success(),
        "{} failed ({})",
        name(command),
        output.status
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs Godot or an exported game, and returns all that it printed.
/// It fails on a time-out, a failing exit, or any error, warning, panic or leak in the output.
pub fn run_clean(command: Command, time_limit: Duration) -> Result<String> {
    let program = name(&command);
    let (status, output) = capture(command, time_limit)?;
    ensure!(status.success(), "{program} failed ({status}):\n{output}");
    if let Some(problem) = output.lines().find(|line| is_problem(line)) {
        bail!("{program} reported \"{problem}\":\n{output}");
    }
    Ok(output)
}

/// Runs a program and returns how it ended and all that it printed. Only a time-out is an error.
pub fn capture(command: Command, time_limit: Duration) -> Result<(ExitStatus, String)> {
    let mut watched = Watched::start(command, time_limit)?;
    let mut output = String::new();
    while let Some(line) = watched
        .next_line()
        .map_err(|error| anyhow::anyhow!("{error}:\n{output}"))?
    {
        output += &line;
        output.push('\n');
    }
    Ok((watched.wait()?, output))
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

/// A running program whose two output streams are read in order, line by line. Dropping it ends the program.
pub struct Watched {
    child: Child,
    name: String,
    lines: mpsc::Receiver<String>,
    time_limit: Duration,
    deadline: Instant,
}

impl Watched {
    pub fn start(mut command: Command, time_limit: Duration) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command
            .stdin(Stdio::null())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let child = command.spawn().with_context(|| cannot_start(&command))?;
        let (sender, lines) = mpsc::sync_channel(1024);
        thread::spawn(move || {
            for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
                if sender.send(plain_text(&line)).is_err() {
                    break;
                }
            }
        });
        let deadline = Instant::now() + time_limit;
        Ok(Self {
            child,
            name: name(&command),
            lines,
            time_limit,
            deadline,
        })
    }

    /// The next line, or `None` once the output has ended. A time-out is an error.
    pub fn next_line(&mut self) -> Result<Option<String>> {
        match self.lines.recv_timeout(self.time_left()?) {
            Ok(line) => Ok(Some(line)),
            Err(RecvTimeoutError::Disconnected) => Ok(None),
            Err(RecvTimeoutError::Timeout) => Err(self.timed_out()),
        }
    }

    /// Starts the time limit afresh, for a program that has shown progress.
    pub fn renew(&mut self) {
        self.deadline = Instant::now() + self.time_limit;
    }

    pub fn wait(&mut self) -> Result<ExitStatus> {
        loop {
            if let Some(status) = self.child.try_wait()? {
                return Ok(status);
            }
            thread::sleep(self.time_left()?.min(Duration::from_millis(10)));
        }
    }

    fn time_left(&self) -> Result<Duration> {
        self.deadline
            .checked_duration_since(Instant::now())
            .ok_or_else(|| self.timed_out())
    }

    fn timed_out(&self) -> anyhow::Error {
        anyhow::anyhow!(
            "{} timed out after {} s",
            self.name,
            self.time_limit.as_secs()
        )
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only if the program has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A line without its colour codes, which Godot writes even to a pipe.
fn plain_text(line: &[u8]) -> String {
    let text = String::from_utf8_lossy(line);
    let mut pieces = text.trim_end_matches('\r').split('\x1b');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |plain, piece| {
        plain + piece.split_once('m').map_or(piece, |(_, rest)| rest)
    })
}

fn name(command: &Command) -> String {
    let program = Path::new(command.get_program());
    program
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}
