//! Works the real editor with mouse and keyboard, for its tests and for `cargo xtask screenshots`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::display::VirtualDisplay;
use crate::project::Project;
use crate::{files, godot, launch, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(1500);

pub struct Screen {
    /// 1 or 2.
    pub scale: u32,
    /// In pixels at a scale of 1.
    pub size: (u32, u32),
}

pub fn take_screenshots() -> Result<()> {
    let (sample, size) = (launch::prepare()?, (1920, 1000));
    for scale in [1, 2] {
        // The scenario puts the light one beside it.
        let picture = workspace::root().join(format!("docs/images/editor_{scale}00_dark.png"));
        run_scenario(&sample, "portrait", Screen { scale, size }, &picture)?;
    }
    let (picture, small) = (
        workspace::root().join("docs/images/playtest.png"),
        (1280, 800),
    );
    run_scenario(
        &sample,
        "playtest",
        Screen {
            scale: 1,
            size: small,
        },
        &picture,
    )?;
    let picture = workspace::root().join("docs/images/editor_state_machine.png");
    run_scenario(
        &sample,
        "machine_portrait",
        Screen { scale: 1, size },
        &picture,
    )
}

/// Runs a scenario of `fixtures/editor/addons/driver` in a fresh project, with fresh settings.
pub fn run_scenario(
    sample: &Project,
    scenario: &str,
    screen: Screen,
    picture: &Path,
) -> Result<()> {
    process::require("xdotool", "on Debian, sudo apt-get install xdotool")?;
    let project = Project::with_fixture(&sample.godot, "editor")?;
    project.add_fixture("manor")?;

    let settings = tempfile::tempdir()?;
    // The setting counts in steps of 25% from "auto" and 75%.
    let text = format!(
        "[gd_resource type=\"EditorSettings\" format=3]\n\n[resource]\n\
         interface/editor/display_scale = {}\n",
        screen.scale * 4 - 2,
    );
    files::write(
        &settings.path().join("godot/editor_settings-4.6.tres"),
        text,
    )?;
    fs::create_dir_all(picture.parent().unwrap_or(picture))?;

    let display =
        VirtualDisplay::start(screen.size.0 * screen.scale, screen.size.1 * screen.scale)?;
    let mut editor = project.command();
    display.show(&mut editor);
    // With no window manager, only one window can be sure of the keyboard.
    editor
        .args(["--editor", "--single-window", "res://npc.tscn"])
        .env("XDG_CONFIG_HOME", settings.path())
        .env("PROWL_SAMPLE", &sample.folder)
        .env("PROWL_SCENARIO", scenario)
        .env("PROWL_PICTURE", picture);
    godot::run_expecting(editor, TIME_LIMIT, &["editor: ok"])
}
