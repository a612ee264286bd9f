//! A Godot project: the sample, or one made for a check.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::godot::{self, Godot};
use crate::{files, process, sync, workspace};

pub const EXTENSION: &str = "res://addons/prowl/prowl.gdextension";
/// The extensions that Godot loads at its start, before it has scanned the project.
pub const EXTENSION_LIST: &str = ".godot/extension_list.cfg";
const IMPORT_TIME_LIMIT: Duration = Duration::from_secs(600);

pub struct Project {
    pub godot: Godot,
    pub folder: PathBuf,
    /// Holds a scratch project, and removes it when dropped.
    temporary: Option<TempDir>,
}

impl Project {
    /// The sample, with the addon synced in as it was last built, and imported.
    pub fn sample(godot: &Godot) -> Result<Self> {
        let project = Self {
            godot: godot.clone(),
            folder: workspace::sample(),
            temporary: None,
        };
        project.sync_addon()?;
        let record = project.folder.join(".godot").join("prowl_imported");
        let was_listed = project.list_extension()?;
        if !was_listed || fs::read_to_string(&record).ok() != Some(project.import_inputs()?) {
            eprintln!("Importing {}", project.folder.display());
            let (status, output) = process::capture(project.importer(), IMPORT_TIME_LIMIT)?;
            ensure!(status.success(), "the import failed ({status}):\n{output}");
            // These must not keep anyone from opening the editor to mend them. Tests meet them again.
            for line in output.lines().filter(|line| godot::is_problem(line)) {
                eprintln!("{line}");
            }
            project.sync_addon()?;
            files::write(&record, project.import_inputs()?)?;
        }
        Ok(project)
    }

    /// An empty project outside the checkout, in a path with spaces and accents. It is removed when dropped.
    pub fn scratch(godot: &Godot) -> Result<Self> {
        let temporary = tempfile::Builder::new().prefix("prowl ").tempdir()?;
        let folder = temporary.path().join("Rôdeur à l'essai");
        let project = Self {
            godot: godot.clone(),
            folder,
            temporary: Some(temporary),
        };
        project.write("project.godot", "config_version=5\n")?;
        Ok(project)
    }

    /// A scratch project with the addon and a fixture in it, imported.
    pub fn with_fixture(godot: &Godot, name: &str) -> Result<Self> {
        let project = Self::scratch(godot)?;
        project.sync_addon()?;
        project.add_fixture(name)?;
        project.import_cleanly()?;
        Ok(project)
    }

    /// Copies in the files of `rust/xtask/fixtures/NAME`.
    pub fn add_fixture(&self, name: &str) -> Result<()> {
        let fixtures = workspace::root().join("rust/xtask/fixtures");
        files::copy_folder(&fixtures.join(name), &self.folder)
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        files::write(&self.folder.join(path), text)
    }

    /// Adds sections to `project.godot`.
    pub fn add_settings(&self, sections: &str) -> Result<()> {
        let settings = files::read_text(&self.folder.join("project.godot"))?;
        self.write("project.godot", &(settings + sections))
    }

    /// Gives the project the addon as it was last built. Changes to the sample's copy are brought back.
    pub fn sync_addon(&self) -> Result<()> {
        let copy = self.folder.join("addons").join("prowl");
        match self.temporary {
            Some(_) => files::copy_folder(&workspace::addon(), &copy),
            None => sync::sync(&workspace::addon(), &copy),
        }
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
        command.args(godot::HEADLESS);
        command
    }

    /// Imports a project that holds the addon, and fails on any error or warning.
    pub fn import_cleanly(&self) -> Result<()> {
        self.list_extension()?;
        godot::run_clean(self.importer(), IMPORT_TIME_LIMIT).map(drop)
    }

    pub fn importer(&self) -> Command {
        let mut command = self.command();
        command.args(["--headless", "--import"]);
        command
    }

    /// Godot aborts if it first meets an extension during a headless import. Returns whether it knew of ours.
    fn list_extension(&self) -> Result<bool> {
        let list = self.folder.join(EXTENSION_LIST);
        let listed = fs::read_to_string(&list).unwrap_or_default();
        let was_listed = listed.contains(EXTENSION);
        if !was_listed {
            files::write(&list, format!("{EXTENSION}\n{listed}"))?;
        }
        Ok(was_listed)
    }

    /// Everything that an import reads. While this stays the same, there is no need for another.
    fn import_inputs(&self) -> Result<String> {
        let mut inputs = format!("{}\n", self.godot.version);
        for path in files::list(&self.folder)? {
            let input = import_input(&self.folder.join(&path))?;
            inputs += &format!("{} {input}\n", path.display());
        }
        Ok(inputs)
    }
}

/// The part of a file that Godot's caches of classes, UIDs and imported assets depend on.
fn import_input(path: &Path) -> Result<String> {
    let lines_with = |words: &[&str]| -> Result<String> {
        let text = files::read_text(path)?;
        let is_wanted = |line: &&str| words.iter().any(|word| line.starts_with(word));
        Ok(text.lines().filter(is_wanted).collect())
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
