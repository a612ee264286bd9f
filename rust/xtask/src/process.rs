//! Runs other programs: on this terminal, or watched for a time-out.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

/// A program on PATH. If it is missing, the error gives `advice`.
pub fn require(program: &str, advice: &str) -> Result<Command> {
    let found = which::which(program).map(Command::new);
    found.map_err(|_| anyhow!("{program} is missing: {advice}"))
}

/// Runs a program on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let status = command.status().with_context(|| cannot_start(command))?;
    ensure_success(command, status)
}

fn ensure_success(command: &Command, status: ExitStatus) -> Result<()> {
    ensure!(status.success(), "{} failed ({status})", name(command));
    Ok(())
}

/// Runs a program and returns its standard output. Its errors go to this terminal.
pub fn stdout(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| cannot_start(command))?;
    ensure_success(command, output.status)?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Runs a program and returns how it ended and all that it printed. Only a time-out is an error.
pub fn capture(command: Command, time_limit: Duration) -> Result<(ExitStatus, String)> {
    let mut watched = Watched::start(command, time_limit)?;
    let mut output = String::new();
    while let Some(line) = watched
        .next_line()
        .map_err(|error| anyhow!("{error}:\n{output}"))?
    {
        output += &line;
        output.push('\n');
    }
    Ok((watched.wait()?, output))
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
                // Godot writes colour codes even to a pipe.
                let line = String::from_utf8_lossy(&line);
                let plain = anstream::adapter::strip_str(line.trim_end_matches('\r'));
                if sender.send(plain.to_string()).is_err() {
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
        let seconds = self.time_limit.as_secs();
        anyhow!("{} timed out after {seconds} s", self.name)
    }
}

impl Drop for Watched {
    fn drop(&mut self) {
        // Both fail only if the program has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines of `output` that are JSON objects.
pub fn json_objects(output: &str) -> Vec<Value> {
    let values = output.lines().flat_map(serde_json::from_str);
    values.filter(Value::is_object).collect()
}

pub fn name(command: &Command) -> String {
    let file = Path::new(command.get_program()).file_name();
    file.unwrap_or_default().display().to_string()
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}
