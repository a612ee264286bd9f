//! One Godot process of a soak. Each seed gets its own, so that it plays the same when replayed alone.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::Arguments;
use super::results::{Incident, Results};
use crate::godot::{self, Godot};
use crate::process::Watched;
use crate::workspace;

/// The longest that one seed may take on a slow machine.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

/// What one process plays, with its seed.
#[derive(Clone, Copy)]
pub enum Task {
    Run(u64),
    Trial(u64),
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Run(seed) => write!(f, "seed {seed}"),
            Self::Trial(seed) => write!(f, "trial {seed}"),
        }
    }
}

/// Whatever the engine complains of is an incident, and so is its crash.
/// `report` hears of each incident as it becomes known, since a soak is long.
pub fn play(
    godot: &Godot,
    project: &Path,
    task: Task,
    arguments: &Arguments,
    report: fn(&Incident),
) -> Result<Results> {
    let mut command = godot.isolated_command();
    // The sample's settings answer these feature tags. Another project keeps its engine and threads.
    let features = match task {
        Task::Run(seed) if seed % 10 >= 5 => "one_worker,godot_physics",
        _ => "one_worker",
    };
    command.env("GODOT_EDITOR_CUSTOM_FEATURES", features);
    command
        .arg("--path")
        .arg(project)
        .args(godot::HEADLESS)
        .arg("--script")
        .arg(workspace::sample().join("soak/run.gd"))
        .arg("--")
        .arg(orders(task, arguments).to_string());
    eprintln!("Playing {task}");
    let mut godot = Watched::start(command, TIME_LIMIT)?;
    let (mut results, mut has_finished) = (Results::default(), false);
    let mut errors: Vec<Incident> = Vec::new();
    let mut complain = |line: &str| {
        let error = Incident::error(&task.to_string(), line);
        // One fault may be told on every frame.
        if !errors.iter().any(|known| known.what == error.what) {
            report(&error);
            errors.push(error);
        }
    };
    while let Some(line) = godot.next_line()? {
        let Ok(Value::Object(mut message)) = serde_json::from_str(&line) else {
            if godot::is_problem(&line) {
                complain(&line);
            } else if arguments.trace {
                println!("{line}");
            }
            continue;
        };
        has_finished |= message.contains_key("finished");
        if let Some(run) = message.remove("run").filter(|run| run["seed"].is_number()) {
            let run = results.add_run(serde_json::from_value(run)?);
            run.incidents.iter().for_each(report);
        }
        if let Some(trial) = message.remove("trial") {
            if arguments.trace {
                println!("{task}: {trial}");
            }
            results.trials.push(serde_json::from_value(trial)?);
        }
    }
    let status = godot.wait()?;
    if !has_finished {
        complain(&format!("Godot stopped early ({status})"));
    }
    results.errors = errors;
    Ok(results)
}

fn orders(task: Task, arguments: &Arguments) -> Value {
    match task {
        Task::Trial(seed) => json!({"trial": seed}),
        Task::Run(seed) => json!({
            "run": seed,
            "minutes": arguments.minutes,
            "trace": arguments.trace,
            "unmarked": arguments.unmarked,
            "scene": arguments.scene.as_deref().unwrap_or_default(),
            "hunter": arguments.hunter.as_deref().unwrap_or_default(),
        }),
    }
}
