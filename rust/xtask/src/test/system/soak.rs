//! Short soaks.

use anyhow::{Result, ensure};

use crate::project::Project;
use crate::soak::{Arguments, Results, play};

/// It has each bot, kind of level and physics engine, and a few trials.
pub fn a_short_soak_is_clean(sample: &Project) -> Result<()> {
    let arguments = Arguments {
        seeds: 6,
        minutes: 1.5,
        first_seed: 1,
        trials: Some(2),
        ..Arguments::default()
    };
    let results = play(sample, &arguments, |_| ())?;
    let (incidents, totals): (Vec<_>, _) = (
        results.incidents().map(ToString::to_string).collect(),
        results.totals(),
    );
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

/// Somebody else's level needs only a navmesh.
pub fn a_level_with_no_rooms_is_played(sample: &Project) -> Result<()> {
    let results = play_fixture(sample, "soak_field", 0.5)?;
    let totals = results.totals();
    ensure!(
        results.incidents().next().is_none() && totals["blows"].as_u64() > Some(0),
        "{totals}"
    );
    Ok(())
}

/// The soak goes on after it.
pub fn an_error_is_an_incident_of_its_seed(sample: &Project) -> Result<()> {
    let results = play_fixture(sample, "soak_error", 0.1)?;
    let found: Vec<_> = results.incidents().map(ToString::to_string).collect();
    ensure!(
        found
            == [
                "seed 7: error: ERROR: planted",
                "seed 8: error: ERROR: planted"
            ]
            && results.runs.len() == 2,
        "found {found:?}"
    );
    Ok(())
}

/// Plays seeds 7 and 8 in a fixture's level, in a project of its own.
fn play_fixture(sample: &Project, name: &str, minutes: f64) -> Result<Results> {
    let project = Project::with_fixture(&sample.godot, name)?;
    let arguments = Arguments {
        seeds: 2,
        minutes,
        first_seed: 7,
        scene: Some("res://level.tscn".to_owned()),
        project: Some(project.folder.clone()),
        ..Arguments::default()
    };
    play(sample, &arguments, |_| ())
}
