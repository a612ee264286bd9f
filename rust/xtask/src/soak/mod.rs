//! `cargo xtask soak`: bots play against a hunter, headless and as fast as the machine allows.

mod floor_plan;
mod report;
mod results;
mod worker;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;

use anyhow::{Result, ensure};

use self::results::Incident;
pub use self::results::Results;
use self::worker::Task;
use crate::project::Project;
use crate::{files, launch, workspace};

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
    /// Trials for find_ratio and sweep_ratio [default: two for each seed, up to 200; none with --scene or --unmarked]
    #[arg(long)]
    pub trials: Option<u64>,
    /// Take the rooms, doors and navmesh off the generated levels, and bake them
    #[arg(long, conflicts_with = "scene")]
    pub unmarked: bool,
    /// Your own level, as a res:// path. Its Stalker3D is used if it has one, and its player is replaced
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

pub fn run(arguments: &Arguments) -> Result<std::process::ExitCode> {
    let sample = launch::prepare()?;
    let results = play(&sample, arguments, |incident| println!("{incident}"))?;
    let path = arguments
        .report
        .clone()
        .unwrap_or_else(|| workspace::dist().join("soak.html"));
    files::write(&path, report::html(&results, &arguments.replay_command()))?;
    println!("Wrote {}", path.display());
    let totals = results.totals();
    if arguments.json {
        println!("{totals}")
    } else {
        println!("{totals:#}")
    }
    Ok(u8::from(results.incidents().next().is_some()).into())
}

pub fn play(sample: &Project, arguments: &Arguments, report: fn(&Incident)) -> Result<Results> {
    ensure!(
        arguments.minutes > 0.0 && arguments.minutes <= 6000.0,
        "--minutes must be above 0, and at most 6000"
    );
    let folder = arguments.project.as_ref().unwrap_or(&sample.folder);
    ensure!(
        folder.join(".godot").is_dir(),
        "{} is not a project that has been opened in the editor",
        folder.display()
    );
    if let Some(scene) = [&arguments.scene, &arguments.hunter]
        .into_iter()
        .flatten()
        .find(|scene| !folder.join(scene.trim_start_matches("res://")).is_file())
    {
        anyhow::bail!("there is no scene {scene} in {}", folder.display());
    }
    let trials = arguments
        .trials
        .unwrap_or(if arguments.scene.is_some() || arguments.unmarked {
            0
        } else {
            arguments.seeds.saturating_mul(2).min(FULL_TRIALS)
        });
    let jobs = arguments
        .jobs
        .or(thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let seeds = |count: u64| (0..count).map(|index| arguments.first_seed.saturating_add(index));
    let tasks = (seeds(arguments.seeds).map(Task::Run)).chain(seeds(trials).map(Task::Trial));
    let tasks = Mutex::new(tasks);
    let next_task = || tasks.lock().expect("a worker does not panic").next();
    let work = || {
        std::iter::from_fn(next_task).try_fold(Results::default(), |all, task| {
            anyhow::Ok(all.merged(worker::play(
                &sample.godot,
                folder,
                task,
                arguments,
                report,
            )?))
        })
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .try_fold(Results::default(), |all, worker| {
                Ok(all.merged(worker.join().expect("a worker does not panic")?))
            })
    })
}

impl Arguments {
    /// The command that plays one seed again, up to the seed itself.
    fn replay_command(&self) -> String {
        let project = self
            .project
            .as_ref()
            .map(|folder| folder.display().to_string());
        let options = [
            ("project", &project),
            ("scene", &self.scene),
            ("hunter", &self.hunter),
        ];
        let quoted = |(name, value): (&str, &Option<String>)| {
            Some(format!(
                " --{name} '{}'",
                value.as_ref()?.replace('\'', r"'\''")
            ))
        };
        let options: String = options.into_iter().filter_map(quoted).collect();
        let unmarked = if self.unmarked { " --unmarked" } else { "" };
        format!(
            "cargo xtask soak{options}{unmarked} --minutes {} --trials 0 --seeds 1 --first-seed",
            self.minutes
        )
    }
}
