//! Exporting a benchmark project with one addon in it, and running the export.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::godot::Godot;
use crate::library::Library;
use crate::project::{EXTENSION_LIST, Project};
use crate::{export, files, godot, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(3600);

/// An exported release build, which is removed when dropped.
pub struct Exported {
    program: PathBuf,
    _project: Project,
}

/// A scratch copy of `godot_project/benchmarks/NAME`.
pub fn benchmark_project(godot: &Godot, name: &str) -> Result<Project> {
    let project = Project::scratch(godot)?;
    let sample = workspace::sample();
    files::copy_folder(&sample.join("benchmarks").join(name), &project.folder)?;
    files::copy(
        &sample.join("export_presets.cfg"),
        &project.folder.join("export_presets.cfg"),
    )?;
    Ok(project)
}

impl Exported {
    pub fn with_prowl(project: Project) -> Result<Self> {
        Library::Editor.build()?;
        Library::Release.build()?;
        project.sync_addon()?;
        project.import_cleanly()?;
        Self::as_it_is(project)
    }

    /// Each addon defines `Blackboard`, so each needs a project of its own.
    pub fn with_peer(project: Project, name: &str, addon: &Path) -> Result<Self> {
        ensure!(
            addon.is_dir(),
            "{} is not a folder; give {name}'s addons/{name}",
            addon.display()
        );
        files::copy_folder(addon, &project.folder.join("addons").join(name))?;
        let extensions = files::list(addon)?
            .into_iter()
            .filter(|path| files::has_extension(path, &["gdextension"]));
        let list: String = extensions
            .map(|path| format!("res://addons/{name}/{}\n", files::slashed(&path)))
            .collect();
        project.write(EXTENSION_LIST, &list)?;
        // A peer's first import may complain of its icons.
        process::capture(project.importer(), TIME_LIMIT)?;
        Self::as_it_is(project)
    }

    pub fn as_it_is(project: Project) -> Result<Self> {
        Ok(Self {
            program: export::beside(&project)?,
            _project: project,
        })
    }

    /// Runs it headless, and gives the last JSON object that it prints.
    pub fn run(&self, arguments: &[&str]) -> Result<Value> {
        let command = godot::headless_game(&self.program, arguments);
        let (_, output) = process::capture(command, TIME_LIMIT)?;
        process::json_objects(&output)
            .pop()
            .with_context(|| format!("the benchmark printed no result:\n{output}"))
    }
}
