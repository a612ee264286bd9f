//! `cargo xtask soak`: calls the addon's playtest, which `godot_project/soak` extends.

use std::num::NonZeroUsize;
use std::path::{self, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::project::Project;
use crate::{launch, workspace};

/// Trials for `find_ratio` and `sweep_ratio` in a full soak.
const FULL_TRIALS: u64 = 200;

#[derive(clap::Args, Default)]
pub struct Arguments {
    /// How many seeds to play
    #[arg(long, default_value_t = 12)]
    pub seeds: u64,
    /// Game minutes for each seed
    #[arg(long, default_value_t = 2.0)]
    pub minutes: f64,
    /// The first seed. With `--seeds 1` it replays an incident
    #[arg(long, default_value_t = 1)]
    pub first_seed: u64,
    /// Trials for find_ratio and sweep_ratio [default: two for each seed, up to 200; none with --scene, --unmarked or --2d]
    #[arg(long)]
    pub trials: Option<u64>,
    /// Take the rooms, doors and navmesh off the generated levels, and bake them
    #[arg(long, conflicts_with = "scene")]
    pub unmarked: bool,
    /// Play generated tile maps, square and isometric
    #[arg(long = "2d", conflicts_with_all = ["scene", "unmarked", "hunter", "trials"])]
    pub is_2d: bool,
    /// Your own level, as a res:// path. It is played as the Playtest button does
    #[arg(long)]
    pub scene: Option<String>,
    /// The hunter's scene, for a level that has none
    #[arg(long)]
    pub hunter: Option<String>,
    /// The folder of your own project, which has the addon and has been opened in the editor
    #[arg(long, requires = "scene")]
    pub project: Option<PathBuf>,
    /// Where to write the report [default: dist/soak.html]
    #[arg(long)]
    pub report: Option<PathBuf>,
    /// Godot processes to run at once [default: one for each core]
    #[arg(long)]
    pub jobs: Option<NonZeroUsize>,
    /// Print where everyone is and what each hunter is doing, twice a game second
    #[arg(long)]
    pub trace: bool,
    /// End with the totals as one line of JSON
    #[arg(long)]
    pub json: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let status = command(&launch::prepare()?, arguments)?.status();
    Ok(u8::from(!status.context("cannot start Godot")?.success()).into())
}

pub fn command(sample: &Project, arguments: &Arguments) -> Result<Command> {
    let folder = arguments.project.as_ref().unwrap_or(&sample.folder);
    ensure!(
        folder.join(".godot").is_dir() && folder.join("addons/prowl/playtest").is_dir(),
        "{} is not a project that has this version of the addon and has been opened in the editor",
        folder.display()
    );
    let has_trials = arguments.scene.is_none() && !arguments.unmarked && !arguments.is_2d;
    let usual_trials = arguments.seeds.saturating_mul(2).min(FULL_TRIALS) * u64::from(has_trials);
    let usual_report = workspace::dist().join("soak.html");
    let report = path::absolute(arguments.report.as_ref().unwrap_or(&usual_report))?;
    let shown = |path: &PathBuf| path.display().to_string();
    let options = [
        ("seeds", Some(arguments.seeds.to_string())),
        ("minutes", Some(arguments.minutes.to_string())),
        ("first-seed", Some(arguments.first_seed.to_string())),
        (
            "trials",
            Some(arguments.trials.unwrap_or(usual_trials).to_string()),
        ),
        ("scene", arguments.scene.clone()),
        ("hunter", arguments.hunter.clone()),
        ("project", arguments.project.as_ref().map(shown)),
        ("report", Some(shown(&report))),
        ("jobs", arguments.jobs.map(|jobs| jobs.to_string())),
    ];
    let flags = [
        ("--unmarked", arguments.unmarked),
        ("--2d", arguments.is_2d),
        ("--trace", arguments.trace),
        ("--json", arguments.json),
    ];
    let mut command = sample.godot.isolated_command();
    command.arg("--path").arg(folder);
    command.args(["--headless", "--no-header", "--script"]);
    command
        .arg(workspace::sample().join("soak/run.gd"))
        .arg("--");
    command.args(
        options
            .into_iter()
            .filter_map(|(name, value)| Some(format!("--{name}={}", value?))),
    );
    command.args(
        flags
            .into_iter()
            .filter_map(|(flag, is_set)| is_set.then_some(flag)),
    );
    Ok(command)
}
