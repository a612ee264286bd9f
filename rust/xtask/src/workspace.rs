//! Where things are in the checkout, and Cargo in it.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process;

pub fn root() -> PathBuf {
    // `cargo run` gives the folder afresh, which stays right when a checkout is moved.
    let xtask =
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask)
        .ancestors()
        .nth(2)
        .expect("xtask is two folders deep")
        .to_owned()
}

pub fn addon() -> PathBuf {
    root().join("addons").join("prowl")
}

pub fn sample() -> PathBuf {
    root().join("godot_project")
}

/// A script that xtask has Godot run.
pub fn script(name: &str) -> PathBuf {
    root().join("rust/xtask/scripts").join(name)
}

pub fn dist() -> PathBuf {
    root().join("dist")
}

/// For xtask's own working files, whatever Cargo's target folder is.
pub fn target() -> PathBuf {
    root().join("target")
}

/// Cargo's target folder for other platforms. Their settings would have it rebuild what is in the usual one.
pub fn cross_target() -> PathBuf {
    target().join("cross")
}

/// For what xtask installs, which all of the user's checkouts share.
pub fn cache() -> Result<PathBuf> {
    let caches = dirs::cache_dir().context("there is no home folder: set HOME")?;
    Ok(caches.join("prowl"))
}

/// Cargo in the checkout. `arguments` are split at spaces.
pub fn cargo(arguments: &str) -> Command {
    let program = env::var_os("CARGO").unwrap_or_else(|| "cargo".into());
    like_cargo(program, arguments)
}

/// The same for a program that stands in for Cargo.
pub fn like_cargo(program: impl AsRef<OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).args(arguments.split(' '));
    // Build scripts that watch these would rerun on every switch between cargo and xtask.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// Runs a command of Cargo's that builds, and returns the files that it made of the crate `package`.
pub fn build(cargo: &mut Command, package: &str) -> Result<Vec<PathBuf>> {
    cargo.args(["--package", package]);
    cargo.arg("--message-format=json-render-diagnostics");
    let mut built = Vec::new();
    for mut message in process::json_objects(&process::stdout(cargo)?) {
        if message["target"]["name"] == package.replace('-', "_") {
            let files: Vec<PathBuf> = serde_json::from_value(message["filenames"].take())?;
            built.extend(files);
        }
    }
    Ok(built)
}

/// The `prowl` command, built from this checkout.
pub fn prowl() -> Command {
    cargo("run --quiet --package prowl-cli --")
}
