//! One Godot process of a soak.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::Value;

use super::results::{Incident, Results};
use crate::godot::Godot;
use crate::process::{self, Watched};
use crate::workspace;

/// The longest that one seed may take on a slow machine.
const TIME_LIMIT: Duration = Duration::from_secs(3600);

/// Plays the seeds in `orders`. Whatever the engine complains of is an incident of the seed that is playing.
/// `report` hears of each incident as it becomes known, since a soak is long.
pub fn play(
    godot: &Godot,
    project: &Path,
    orders: &Value,
    report: fn(&Incident),
) -> Result<Results> {
    let mut command = godot.isolated_command();
    command
        .arg("--path")
        .arg(project)
        .args(["--headless", "--fixed-fps", "60", "--script"]);
    command
        .arg(workspace::root().join("godot_project/soak/run.gd"))
        .arg("--")
        .arg(orders.to_string());
    let mut godot = Watched::start(command, TIME_LIMIT)?;
    let (mut results, mut playing, mut has_finished) =
        (Results::default(), "start-up".to_owned(), false);
    while let Some(line) = godot.next_line()? {
        let Ok(Value::Object(mut message)) = serde_json::from_str(&line) else {
            if process::is_problem(&line) {
                let error = Incident::error(&playing, &line);
                report(&error);
                results.errors.push(error);
            }
            continue;
        };
        godot.renew();
        if let (Some(kind), Some(seed)) = (message.get("starting"), message.get("seed")) {
            playing = format!("{} {seed}", if kind == "run" { "seed" } else { "trial" });
            eprintln!("Playing {playing}");
        }
        has_finished |= message.contains_key("finished");
        if let Some(run) = message.remove("run").filter(|run| run["seed"].is_number()) {
            let run = results.add_run(serde_json::from_value(run)?);
            run.incidents.iter().for_each(report);
        }
        if let Some(trial) = message.remove("trial") {
            results.trials.push(serde_json::from_value(trial)?);
        }
    }
    let status = godot.wait()?;
    let errors: Vec<_> = results.errors.iter().map(ToString::to_string).collect();
    ensure!(
        has_finished,
        "Godot stopped during {playing} ({status})\n{}",
        errors.join("\n")
    );
    Ok(results)
}
