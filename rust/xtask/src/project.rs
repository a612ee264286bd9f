//! A Godot project: the sample, or one made for a check.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::godot::Godot;
use crate::{files, process, sync, workspace};

const EXTENSION: &str = "res://addons/prowl/prowl.gdextension";
const IMPORT_TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Project {
    pub godot: Godot,
    pub folder: PathBuf,
}

impl Project {
    /// The sample, with the addon synced in as it was last built, and imported.
    pub fn sample(godot: &Godot) -> Result<Self> {
        let project = Self {
            godot: godot.clone(),
            folder: workspace::root().join("godot_project"),
        };
        let copy = project.folder.join("addons").join("prowl");
        sync::sync(&workspace::addon(), &copy)?;
        if project.import()? {
            sync::sync(&workspace::addon(), &copy)?;
        }
        Ok(project)
    }

    /// Godot on this project, with settings and `user://` kept apart from the user's own.
    pub fn command(&self) -> Command {
        let mut command = self.godot.isolated_command();
        command.arg("--path").arg(&self.folder);
        command
    }

    /// Godot on this project with no window, stepping 60 frames a game second as fast as it can.
    pub fn headless(&self) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--fixed-fps", "60"]);
        command
    }

    /// Imports the project unless nothing that an import reads has changed. Returns whether it did.
    pub fn import(&self) -> Result<bool> {
        let record = self.folder.join(".godot").join("prowl_imported");
        let list = self.folder.join(".godot").join("extension_list.cfg");
        // Godot aborts if it first meets an extension during a headless import.
        let listed = fs::read_to_string(&list).unwrap_or_default();
        if !listed.contains(EXTENSION) {
            files::write(&list, format!("{EXTENSION}\n{listed}"))?;
        } else if fs::read_to_string(&record).ok() == Some(self.import_inputs()?) {
            return Ok(false);
        }
        eprintln!("Importing {}", self.folder.display());
        let mut command = self.command();
        command.args(["--headless", "--import"]);
        let (status, output) = process::capture(command, IMPORT_TIME_LIMIT)?;
        anyhow::ensure!(status.success(), "the import failed ({status}):\n{output}");
        // These must not keep anyone from opening the editor to mend them. Tests meet them again.
        for line in output.lines().filter(|line| process::is_problem(line)) {
            eprintln!("{line}");
        }
        files::write(&record, self.import_inputs()?)?;
        Ok(true)
    }

    fn import_inputs(&self) -> Result<String> {
        let mut inputs = format!("{}\n", self.godot.version);
        for path in files::list(&self.folder)? {
            inputs += &format!(
                "{} {}\n",
                path.display(),
                import_input(&self.folder.join(&path))?
            );
        }
        Ok(inputs)
    }
}

/// The part of a file that Godot's caches of classes, UIDs and imported assets depend on.
fn import_input(path: &Path) -> Result<String> {
    let lines_with = |words: &[&str]| -> Result<String> {
        let text = files::read_text(path)?;
        Ok(text
            .lines()
            .filter(|line| words.iter().any(|word| line.starts_with(word)))
            .collect())
    };
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("gd") => lines_with(&["class_name ", "extends ", "@tool", "@icon", "@abstract"]),
        Some("tscn" | "tres") => lines_with(&["[gd_"]),
        Some("uid") => files::read_text(path),
        Some("ron" | "so" | "dll" | "dylib" | "godot" | "cfg" | "md" | "gdshader") => {
            Ok(String::new())
        }
        _ => Ok(format!("{:?}", fs::metadata(path)?.modified()?)),
    }
}
