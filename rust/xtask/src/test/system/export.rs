//! Each way of exporting a project must bring a tree's subtrees and scripts along, and refuse a broken tree.

use std::env::consts::DLL_EXTENSION;
use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::ensure_fails;
use crate::library::Library;
use crate::platform::Platform;
use crate::project::Project;
use crate::{export, files, godot, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(600);
pub const ALL_RESOURCES: &str = "export_filter=\"all_resources\"";
const SERVER: &str =
    "export_filter=\"customized\"\ndedicated_server=true\ncustomized_files={\"res://\": \"strip\"}";
const MAIN_SCENE_ONLY: &str =
    "export_filter=\"scenes\"\nexport_files=PackedStringArray(\"res://main.tscn\")";

pub fn the_sample_passes_its_smoke_run_and_playtests(sample: &Project) -> Result<()> {
    Library::Release.build()?;
    sample.sync_addon()?;
    let program = export::sample(sample, Platform::host())?;
    run_game(&program, &["--smoke"], &["smoke: ok"])?;
    for name in ["escape", "rush", "caught", "resume"] {
        let argument = format!("--playtest={name}");
        run_game(&program, &[&argument], &[&format!("{name}: ok")])?;
    }
    Ok(())
}

pub fn selected_scenes_bring_subtrees_and_scripts(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", MAIN_SCENE_ONLY)?;
    run_game(
        &export::beside(&project)?,
        &[],
        &["has the unused tree: false", "growls: [0.5]"],
    )
}

/// A tree that names the script by its class is not touched by the move.
pub fn selected_scenes_bring_a_script_that_moved(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", MAIN_SCENE_ONLY)?;
    for name in ["is_quiet.gd", "is_quiet.gd.uid"] {
        fs::rename(
            project.folder.join("ai").join(name),
            project.folder.join(name),
        )?;
    }
    project.import_cleanly()?;
    run_game(&export::beside(&project)?, &[], &["growls: [0.5]"])
}

pub fn a_dedicated_server_runs_its_trees(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", SERVER)?;
    run_game(
        &export::beside(&project)?,
        &[],
        &["server: true", "growls: [0.5]"],
    )
}

pub fn a_dedicated_servers_crowd_keeps_its_clips(sample: &Project) -> Result<()> {
    let project = exportable(sample, "crowd_server", SERVER)?;
    let ghoul = workspace::sample().join("game/characters/ghoul.glb");
    files::copy(&ghoul, &project.folder.join("ghoul.glb"))?;
    let wanted = ["mesh: PlaceholderMesh", "clips time the blows: true"];
    run_game(&export::beside(&project)?, &[], &wanted)
}

pub fn games_hold_none_of_the_editor(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", ALL_RESOURCES)?;
    let wanted = [
        "has the editor's files: false",
        "has the playtest: false",
        "has the editor's classes: false",
        "has the graph control: true",
    ];
    run_game(&export::beside(&project)?, &[], &wanted)
}

pub fn a_debug_export_runs_with_no_warning(sample: &Project) -> Result<()> {
    let (project, host) = (
        exportable(sample, "exported", ALL_RESOURCES)?,
        Platform::host(),
    );
    let program = export::beside(&project)?;
    let build = project
        .folder
        .with_file_name("build")
        .join(host.game_file("game"));
    let mut godot = project.command();
    godot
        .args(["--headless", "--export-debug", host.preset()])
        .arg(build);
    godot::run_clean(godot, TIME_LIMIT)?;
    run_game(&program, &[], &["debug: true", "growls: [0.5]"])
}

pub fn a_broken_tree_fails_it(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", ALL_RESOURCES)?;
    project.write("ai/unused.bt.ron", "Tree(\n    root: Idel(),\n)")?;
    ensure_fails(
        export::beside(&project),
        "res://ai/unused.bt.ron:2:11: error: unknown node `Idel`",
    )?;
    ensure!(
        !project.folder.with_file_name("build").exists(),
        "a broken build was left behind"
    );

    // Users' own scripts call Godot, and trust its exit code or what it leaves.
    let (folder, host) = (project.folder.with_file_name("own"), Platform::host());
    files::write(&folder.join("other.pck"), "the user's")?;
    for (option, file) in [
        ("--export-release", host.game_file("game")),
        ("--export-pack", "other.zip".to_owned()),
    ] {
        let mut godot = project.command();
        let path = format!("../own/{file}");
        godot.args(["--headless", option, host.preset(), &path]);
        let (status, output) = process::capture(godot, TIME_LIMIT)?;
        ensure!(status.code() == Some(1), "{option}: {status}\n{output}");
        let mut left = files::list(&folder)?;
        left.retain(|file| !files::has_extension(file, &[DLL_EXTENSION]));
        ensure!(left == [Path::new("other.pck")], "{option} left {left:?}");
    }
    Ok(())
}

pub fn a_missing_library_fails_it(sample: &Project) -> Result<()> {
    let project = exportable(sample, "exported", ALL_RESOURCES)?;
    let library = Library::Release.path(Platform::host());
    let addon = project.folder.join("addons/prowl");
    fs::remove_file(addon.join(&library))?;
    ensure_fails(
        export::beside(&project),
        &format!("res://addons/prowl/{library} is missing"),
    )?;

    // A zip's manifest does not even list the platforms that it lacks.
    let manifest = addon.join("prowl.gdextension");
    let listed = files::read_text(&manifest)?;
    let lines = listed.split_inclusive('\n');
    files::write(
        &manifest,
        String::from_iter(lines.filter(|line| !line.contains(&library))),
    )?;
    ensure_fails(
        export::beside(&project),
        "Prowl has no library for this platform",
    )
}

/// A fixture's project with the release library and the presets of [`add_presets`].
pub fn exportable(sample: &Project, fixture: &str, choice: &str) -> Result<Project> {
    Library::Release.build()?;
    let project = Project::scratch(&sample.godot)?;
    project.sync_addon()?;
    project.add_fixture(fixture)?;
    add_presets(&project, choice)?;
    project.import_cleanly()?;
    Ok(project)
}

/// Gives a project the sample's presets, with `choice` for the lines that say which resources to export.
pub fn add_presets(project: &Project, choice: &str) -> Result<()> {
    let presets = files::read_text(&workspace::sample().join("export_presets.cfg"))?;
    let presets = presets.replace("dedicated_server=false\n", "");
    project.write(
        "export_presets.cfg",
        &presets.replace(ALL_RESOURCES, choice),
    )?;
    // Godot exports for macOS and arm64 only with this.
    project.add_settings("\n[rendering]\ntextures/vram_compression/import_etc2_astc=true\n")
}

/// Runs an exported game headless. It must print each of the lines `wanted`, and no error.
pub fn run_game(program: &Path, arguments: &[&str], wanted: &[&str]) -> Result<()> {
    let command = godot::headless_game(program, arguments);
    godot::run_expecting(command, TIME_LIMIT, wanted)
}
