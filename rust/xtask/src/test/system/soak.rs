//! Short soaks.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process;
use crate::project::Project;
use crate::soak::{Arguments, command};

/// It has each bot, kind of level and physics engine, and a few trials.
pub fn a_short_soak_is_clean(sample: &Project) -> Result<()> {
    let arguments = Arguments {
        seeds: 6,
        minutes: 1.5,
        first_seed: 1,
        trials: Some(2),
        ..Arguments::default()
    };
    let (incidents, totals) = play(sample, arguments)?;
    ensure!(incidents.is_empty(), "{}", incidents.join("\n"));
    ensure!(
        totals["sim_minutes"] == 9.0
            && totals["crossings"].as_u64() > Some(30)
            && totals["blows"].as_u64() > Some(5)
            && totals["find_ratio"].is_f64()
            && totals["sweep_ratio"].is_f64(),
        "too little was played: {totals}"
    );
    Ok(())
}

/// It has both shapes of tile, each bot, and several hunters.
pub fn a_short_2d_soak_is_clean(sample: &Project) -> Result<()> {
    let arguments = Arguments {
        seeds: 4,
        minutes: 1.0,
        first_seed: 1,
        is_2d: true,
        ..Arguments::default()
    };
    let (incidents, totals) = play(sample, arguments)?;
    ensure!(incidents.is_empty(), "{}", incidents.join("\n"));
    ensure!(
        totals["sim_minutes"] == 4.0
            && totals["crossings"].as_u64() > Some(15)
            && totals["blows"].as_u64() > Some(3),
        "too little was played: {totals}"
    );
    Ok(())
}

/// Somebody else's level needs only a navmesh.
pub fn a_level_with_no_rooms_is_played(sample: &Project) -> Result<()> {
    let (incidents, totals) = play_fixture(sample, "soak_field", 0.5)?;
    ensure!(
        incidents.is_empty() && totals["blows"].as_u64() > Some(0),
        "{incidents:?} {totals}"
    );
    Ok(())
}

/// The soak goes on after it.
pub fn an_error_is_an_incident_of_its_seed(sample: &Project) -> Result<()> {
    let (incidents, totals) = play_fixture(sample, "soak_error", 0.1)?;
    let wanted =
        [7, 8].map(|seed| format!("seed {seed}: error: ERROR: planted (res://level.gd:6)"));
    ensure!(
        incidents == wanted && totals["seeds"] == 2,
        "found {incidents:?}"
    );
    Ok(())
}

/// Plays seeds 7 and 8 in a fixture's level, in a project of its own.
fn play_fixture(sample: &Project, name: &str, minutes: f64) -> Result<(Vec<String>, Value)> {
    let project = Project::with_fixture(&sample.godot, name)?;
    let arguments = Arguments {
        seeds: 2,
        minutes,
        first_seed: 7,
        scene: Some("res://level.tscn".to_owned()),
        project: Some(project.folder.clone()),
        ..Arguments::default()
    };
    play(sample, arguments)
}

/// Gives the incidents, sorted, and the totals.
fn play(sample: &Project, arguments: Arguments) -> Result<(Vec<String>, Value)> {
    let folder = tempfile::tempdir()?;
    let arguments = Arguments {
        json: true,
        report: Some(folder.path().join("soak.html")),
        ..arguments
    };
    let (status, output) =
        process::capture(command(sample, &arguments)?, Duration::from_secs(3600))?;
    let is_incident = |line: &&str| line.starts_with("seed ") || line.starts_with("trial ");
    let mut incidents: Vec<_> = output
        .lines()
        .filter(is_incident)
        .map(String::from)
        .collect();
    incidents.sort();
    ensure!(
        status.success() == incidents.is_empty(),
        "it ended with {status}:\n{output}"
    );
    let totals = process::json_objects(&output).pop();
    Ok((
        incidents,
        totals.with_context(|| format!("no totals:\n{output}"))?,
    ))
}
