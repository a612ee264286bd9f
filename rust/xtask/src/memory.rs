//! `cargo xtask memory`: runs `tests/hardening/memory.gd`, which does the measuring.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::Watched;
use crate::project::Project;
use crate::{godot, launch};

/// Real time between two lines of the script's report.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

#[derive(clap::Args)]
pub struct Arguments {
    /// NPCs to spawn and free, and as many crowd members
    #[arg(long, default_value_t = 1_000_000)]
    spawns: u32,
    /// Times to start the sample game afresh
    #[arg(long, default_value_t = 200)]
    scene_changes: u32,
    /// Game minutes for which a stalker, a pack and a crowd hunt
    #[arg(long, default_value_t = 60)]
    minutes: u32,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    measure(&launch::prepare()?, arguments)
}

pub fn it_stays_flat_in_a_short_run(sample: &Project) -> Result<()> {
    let short = Arguments {
        spawns: 20_000,
        scene_changes: 10,
        minutes: 1,
    };
    measure(sample, &short)
}

fn measure(sample: &Project, arguments: &Arguments) -> Result<()> {
    // Each has a process of its own, or a leak could hide in what the last one freed.
    trial(sample, "spawns", arguments.spawns)?;
    trial(sample, "scene changes", arguments.scene_changes)?;
    trial(sample, "game minutes", arguments.minutes)
}

fn trial(sample: &Project, name: &str, size: u32) -> Result<()> {
    let mut command = sample.headless();
    command
        .args(["--script", "res://tests/hardening/memory.gd", "--"])
        .args([name, &size.to_string()])
        // glibc would otherwise hand back and retake a few MiB at odd moments.
        .env("MALLOC_TRIM_THRESHOLD_", "1073741824");
    let mut godot = Watched::start(command, TIME_LIMIT)?;
    let mut is_flat = false;
    while let Some(line) = godot.next_line()? {
        println!("{line}");
        ensure!(!godot::is_problem(&line), "Godot reported \"{line}\"");
        is_flat |= line == "Memory stayed flat.";
        godot.renew();
    }
    let status = godot.wait()?;
    ensure!(
        is_flat && status.success(),
        "memory did not stay flat ({status})"
    );
    Ok(())
}
