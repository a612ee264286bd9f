//! Each way of exporting a project must bring a tree's subtrees and scripts along, and refuse a broken tree.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::guards::ensure_fails;
use super::shipping::run_exported;
use crate::export;
use crate::library::{self, Library};
use crate::project::Project;

pub fn selected_scenes_bring_subtrees_and_scripts(sample: &Project) -> Result<()> {
    let project = fixture(
        sample,
        "export_filter=\"scenes\"\nexport_files=PackedStringArray(\"res://main.tscn\")",
    )?;
    run_exported(
        &export(&project)?,
        &[],
        &["has the unused tree: false", "growls: [0.5]"],
    )
}

pub fn dedicated_server_runs_its_trees(sample: &Project) -> Result<()> {
    let choice = "export_filter=\"customized\"\ndedicated_server=true\ncustomized_files={\"res://\": \"strip\"}";
    let project = fixture(sample, choice)?;
    run_exported(&export(&project)?, &[], &["server: true", "growls: [0.5]"])
}

pub fn games_hold_none_of_the_editor(sample: &Project) -> Result<()> {
    let project = fixture(sample, "export_filter=\"all_resources\"")?;
    let wanted = [
        "has the editor's files: false",
        "has the editor's classes: false",
        "has the graph control: true",
    ];
    run_exported(&export(&project)?, &[], &wanted)
}

pub fn broken_tree_fails_the_export(sample: &Project) -> Result<()> {
    let project = fixture(sample, "export_filter=\"all_resources\"")?;
    project.write("ai/unused.bt.ron", "Tree(\n    root: Idel(),\n)")?;
    ensure_fails(
        export(&project),
        "res://ai/unused.bt.ron:2:11: error: unknown node `Idel`",
    )?;
    ensure!(
        !build_folder(&project).exists(),
        "a broken build was left behind"
    );
    Ok(())
}

/// `choice` is the lines of the preset that say which resources to export.
fn fixture(sample: &Project, choice: &str) -> Result<Project> {
    Library::Release.build()?;
    let project = Project::scratch(&sample.godot)?;
    project.sync_addon()?;
    project.add_fixture("exported")?;
    let (platform, architecture) = (export::platform(), library::architecture());
    let preset = format!(
        "[preset.0]\nname=\"Test\"\nplatform=\"{platform}\"\nrunnable=true\n{choice}\n\
         include_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\nbinary_format/architecture=\"{architecture}\"\n"
    );
    project.write("export_presets.cfg", &preset)?;
    project.import_cleanly()?;
    Ok(project)
}

fn export(project: &Project) -> Result<PathBuf> {
    export::release(project, "Test", &build_folder(project), "game")
}

fn build_folder(project: &Project) -> PathBuf {
    project.folder.with_file_name("build")
}
