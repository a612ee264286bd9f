//! The real editor, worked with mouse and keyboard, and what exports keep of it.

use std::env::consts::OS;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::display::VirtualDisplay;
use crate::project::Project;
use crate::{files, launch, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(1500);

/// How the editor is set up for one session.
struct Desk {
    /// 1 or 2.
    scale: u32,
    /// In pixels at a scale of 1.
    size: (u32, u32),
}

const SMALL_DESK: Desk = Desk {
    scale: 1,
    size: (1280, 800),
};

pub fn a_tree_is_made_and_debugged(sample: &Project) -> Result<()> {
    check(sample, "first_tree")
}

pub fn nothing_is_lost(sample: &Project) -> Result<()> {
    check(sample, "nothing_lost")
}

pub fn an_attached_tree_is_saved(sample: &Project) -> Result<()> {
    check(sample, "attaching")
}

pub fn every_command_works(sample: &Project) -> Result<()> {
    check(sample, "every_command")
}

pub fn gizmos_are_drawn(sample: &Project) -> Result<()> {
    check(sample, "gizmos")
}

/// `cargo xtask screenshots`: the editor's pictures in the manual.
pub fn take_screenshots() -> Result<()> {
    let sample = launch::prepare()?;
    for scale in [1, 2] {
        // The scenario puts the light one beside it.
        let picture = workspace::root().join(format!("docs/images/editor_{scale}00_dark.png"));
        run(
            &sample,
            "portrait",
            &Desk {
                scale,
                size: (1920, 1000),
            },
            &picture,
        )?;
    }
    Ok(())
}

fn check(sample: &Project, scenario: &str) -> Result<()> {
    if OS != "linux" {
        println!("      skipped: xdotool needs Linux");
        return Ok(());
    }
    let picture = workspace::scratch().join(format!("editor_{scenario}.png"));
    run(sample, scenario, &SMALL_DESK, &picture)
        .with_context(|| format!("if a step failed, {} shows the editor", picture.display()))
}

/// Runs a scenario of `fixtures/editor/addons/driver` in a fresh project, with fresh settings.
fn run(sample: &Project, scenario: &str, desk: &Desk, picture: &Path) -> Result<()> {
    process::require("xdotool", "on Debian, sudo apt-get install xdotool")?;
    let project = Project::scratch(&sample.godot)?;
    project.sync_addon()?;
    project.add_fixture("editor")?;
    project.import_cleanly()?;

    let settings = tempfile::tempdir()?;
    // The setting counts in steps of 25% from "auto" and 75%.
    let text = format!(
        "[gd_resource type=\"EditorSettings\" format=3]\n\n[resource]\n\
         interface/editor/display_scale = {}\n",
        desk.scale * 4 - 2,
    );
    files::write(
        &settings.path().join("godot/editor_settings-4.6.tres"),
        text,
    )?;
    fs::create_dir_all(picture.parent().unwrap_or(picture))?;

    let display = VirtualDisplay::start(desk.size.0 * desk.scale, desk.size.1 * desk.scale)?;
    let mut editor = project.command();
    display.show(&mut editor);
    // With no window manager, only one window can be sure of the keyboard.
    editor
        .args(["--editor", "--single-window", "res://npc.tscn"])
        .env("XDG_CONFIG_HOME", settings.path())
        .env("PROWL_SCENARIO", scenario)
        .env("PROWL_PICTURE", picture);
    let output = process::run_clean(editor, TIME_LIMIT)?;
    ensure!(
        output.lines().any(|line| line == "editor: ok"),
        "the scenario did not finish:\n{output}"
    );
    Ok(())
}
