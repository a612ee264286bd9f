//! `cargo xtask setup`, `play` and `edit`.

use std::ffi::OsString;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::godot::Godot;
use crate::library::Library;
use crate::project::Project;
use crate::{display, process};

/// The sample, ready to run. Godot is found first, so that a wrong `GODOT` is told before the long build.
pub fn prepare() -> Result<Project> {
    let godot = Godot::find()?;
    Library::Editor.build()?;
    Project::sample(&godot)
}

pub fn setup() -> Result<()> {
    let Project { godot, folder, .. } = prepare()?;
    println!(
        "Ready. Run `cargo xtask play`, or open {} in {}",
        folder.display(),
        godot.program.display()
    );
    Ok(())
}

pub fn play(arguments: &[OsString]) -> Result<()> {
    open(&prepare()?, arguments)
}

pub fn edit(arguments: &[OsString]) -> Result<()> {
    let sample = prepare()?;
    open(&sample, &[&["--editor".into()], arguments].concat())?;
    sample.sync_addon()
}

fn open(sample: &Project, arguments: &[OsString]) -> Result<()> {
    ensure!(
        display::exists() || arguments.iter().any(|argument| argument == "--headless"),
        "the sample is built, but there is no display to show it on (DISPLAY and WAYLAND_DISPLAY are unset).\n\
         To let a scripted player run it headless:\n\n    \
         cargo xtask play -- --headless --fixed-fps 60 -- --smoke"
    );
    process::run(
        Command::new(&sample.godot.program)
            .arg("--path")
            .arg(&sample.folder)
            .args(arguments),
    )
}
