//! Works the real editor with mouse and keyboard, for its tests and for `cargo xtask screenshots`.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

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

/// Each scenario's picture in `docs/images`. Those in the dark theme put a light one beside it.
const PICTURES: [(&str, &str, u32, (u32, u32)); 7] = [
    ("portrait", "editor_100_dark.png", 1, LARGE),
    ("portrait", "editor_200_dark.png", 2, LARGE),
    ("machine_portrait", "editor_state_machine.png", 1, LARGE),
    ("debugger_portrait", "debugger-dark.png", 1, LARGE),
    ("debugger_portrait", "debugger-dark-200.png", 2, LARGE),
    ("rooms_portrait", "room-gizmos.png", 1, SMALL),
    ("playtest", "playtest.png", 1, SMALL),
];
const LARGE: (u32, u32) = (1920, 1000);
const SMALL: (u32, u32) = (1280, 800);

/// Takes those whose file's name holds one of `filters`, or all if there is none.
pub fn take_screenshots(filters: &[String]) -> Result<()> {
    let mut pictures = PICTURES.to_vec();
    pictures
        .retain(|(_, file, ..)| filters.is_empty() || filters.iter().any(|it| file.contains(it)));
    ensure!(!pictures.is_empty(), "no picture matches {filters:?}");
    let sample = launch::prepare()?;
    for (scenario, file, scale, size) in pictures {
        let picture = workspace::root().join("docs/images").join(file);
        run_scenario(&sample, scenario, Screen { scale, size }, &picture)?;
    }
    Ok(())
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
