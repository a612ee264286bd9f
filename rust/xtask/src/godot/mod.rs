//! Finds the Godot editor and its export templates, or installs them.

mod debian;
mod official;
mod output;
mod version;

use std::env;
use std::env::consts::OS;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
pub use output::{is_panic, is_problem, run_clean, run_expecting};
use version::Version;

use crate::platform::Platform;
use crate::workspace::cache;
use crate::{files, process, workspace};

/// No window, and 60 frames a game second as fast as the machine allows.
pub const HEADLESS: [&str; 3] = ["--headless", "--fixed-fps", "60"];

#[derive(Clone)]
pub struct Godot {
    pub program: PathBuf,
    pub version: Version,
    /// If `program` is an emulator, the arguments that have it run Godot.
    emulated: Vec<OsString>,
}

impl Godot {
    /// `GODOT`, else a recent Godot on PATH, else one installed into the user's cache.
    pub fn find() -> Result<Self> {
        if let Some(named) = env::var_os("GODOT").filter(|named| !named.is_empty()) {
            return Self::at(Path::new(&named))
                .context("GODOT must name the editor of Godot 4.6 or later, or be unset");
        }
        let names = ["godot", "godot4", "Godot"];
        let mut on_path = names.into_iter().flat_map(which::which_all).flatten();
        if let Some(godot) = on_path.find_map(|program| Self::at(&program).ok()) {
            return Ok(godot);
        }
        let installed = if debian::is_host() {
            debian::install(&cache()?)
        } else {
            official::install_editor(&cache()?)
        };
        let advice = "cannot install Godot. Try again, or set GODOT to Godot 4.6 or later";
        Self::at(&installed.context(advice)?)
    }

    fn at(program: &Path) -> Result<Self> {
        let program = which::which(program)
            .with_context(|| format!("{} is not a program", program.display()))?;
        let mut command = Command::new(&program);
        command.args(["--headless", "--version"]);
        let (_, output) = process::capture(command, Duration::from_secs(60))?;
        let version = output.lines().rev().find_map(Version::parse);
        let version =
            version.with_context(|| format!("{} gave no version:\n{output}", program.display()))?;
        ensure!(
            version.is_supported(),
            "{} is Godot {version}",
            program.display()
        );
        Ok(Self {
            program,
            version,
            emulated: Vec::new(),
        })
    }

    /// Debian's Godot for arm64, which `qemu` runs.
    pub fn for_arm64(self, qemu: PathBuf) -> Result<Self> {
        ensure!(
            debian::is_host(),
            "Godot for arm64 is installed only on Debian"
        );
        Ok(Self {
            program: qemu,
            emulated: debian::install_arm64(&cache()?)?,
            ..self
        })
    }

    /// Godot with its settings, caches and `user://` inside this checkout.
    pub fn isolated_command(&self) -> Command {
        let mut command = isolated(&self.program);
        command.args(&self.emulated);
        command
    }

    /// Gives isolated commands a platform's export templates, installing them if the user has none.
    pub fn provide_templates(&self, platform: Platform) -> Result<()> {
        let source = self.find_templates(platform)?;
        let destination = self.templates_under(&match OS {
            "macos" => isolated_home().join("Library/Application Support"),
            _ => isolated_home(),
        });
        for name in platform.templates() {
            files::copy(&source.join(&name), &destination.join(&name))?;
        }
        Ok(())
    }

    fn find_templates(&self, platform: Platform) -> Result<PathBuf> {
        let names = platform.templates();
        let is_complete = |folder: &Path| names.iter().all(|name| folder.join(name).exists());
        let program = fs::canonicalize(&self.program)?;
        let users = self.templates_under(&dirs::data_dir().context("there is no home folder")?);
        let portable = program
            .with_file_name("editor_data")
            .join("export_templates")
            .join(self.version.to_string());
        let official = [users.clone(), portable];
        if let Some(folder) = official.into_iter().find(|folder| is_complete(folder)) {
            return Ok(folder);
        }
        if !self.version.is_debians {
            official::install_templates(&self.version, &cache()?, &users)?;
            return Ok(users);
        }
        ensure!(
            platform == Platform::host(),
            "Debian has no export templates for {platform}. Install Godot's with Editor > Manage Export Templates"
        );
        eprintln!("Using Debian's export templates: the build will run on this machine only.");
        let beside = program.with_file_name(debian::TEMPLATES);
        if is_complete(&beside) {
            return Ok(beside);
        }
        let cached = Self::at(&debian::install(&cache()?)?)?;
        ensure!(
            cached.version == self.version,
            "Debian's templates are for Godot {}. Install those for {} with Editor > Manage Export Templates",
            cached.version,
            self.version
        );
        Ok(cached.program.with_file_name(debian::TEMPLATES))
    }

    /// `data` is the folder under which programs keep the user's data.
    fn templates_under(&self, data: &Path) -> PathBuf {
        let is_capitalised = matches!(OS, "windows" | "macos");
        data.join(if is_capitalised { "Godot" } else { "godot" })
            .join("export_templates")
            .join(self.version.to_string())
    }
}

/// An exported game with no window. `arguments` go to its scripts.
pub fn headless_game(program: &Path, arguments: &[&str]) -> Command {
    let mut command = isolated(program);
    command.args(HEADLESS).arg("--").args(arguments);
    command
}

/// Godot or an exported game, kept away from the user's own settings and saved games.
fn isolated(program: &Path) -> Command {
    let variables: &[&str] = match OS {
        "windows" => &["APPDATA", "LOCALAPPDATA"],
        "macos" => &["HOME"],
        _ => &["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"],
    };
    let mut command = Command::new(program);
    command.envs(variables.iter().map(|variable| (variable, isolated_home())));
    command.env("GODOT_SILENCE_ROOT_WARNING", "1");
    command
}

fn isolated_home() -> PathBuf {
    workspace::target().join("godot-home")
}

/// Runs `install` unless it has once run to its end in `folder`. It may find an interrupted run's leavings there.
fn install_once(folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let complete = folder.join("complete");
    if complete.exists() {
        return Ok(());
    }
    let _lock = lock(folder)?;
    if !complete.exists() {
        install()?;
        files::write(&complete, "")?;
    }
    Ok(())
}

/// Keeps other checkouts out of `folder` until the result is dropped, or this process dies.
fn lock(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let lock = File::create(folder.join("lock"))?;
    if lock.try_lock().is_err() {
        eprintln!("Waiting for another install into {}", folder.display());
        lock.lock()?;
    }
    Ok(lock)
}
