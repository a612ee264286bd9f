//! Finds the Godot editor.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{process, workspace};

#[derive(Clone)]
pub struct Godot {
    pub program: PathBuf,
    pub version: String,
}

impl Godot {
    pub fn find() -> Result<Self> {
        let program = PathBuf::from(env::var_os("GODOT").context("set GODOT to Godot 4.6")?);
        let version = process::stdout(Command::new(&program).arg("--version"))?
            .trim()
            .to_owned();
        Ok(Self { program, version })
    }

    /// Godot with its settings, caches and `user://` inside this checkout.
    pub fn isolated_command(&self) -> Command {
        let mut command = Command::new(&self.program);
        let home = workspace::scratch().join("godot-home");
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"] {
            command.env(variable, &home);
        }
        command.env("GODOT_SILENCE_ROOT_WARNING", "1");
        command
    }
}
