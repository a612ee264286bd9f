//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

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
pub fn scratch() -> PathBuf {
    root().join("target")
}

pub fn cargo() -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root());
    // Build scripts that watch these would rerun on every switch between cargo and xtask.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(name);
        }
    }
    command
}

/// The `prowl` command, built from this checkout.
pub fn prowl() -> Command {
    let mut command = cargo();
    command.args(["run", "--quiet", "--package", "prowl-cli", "--"]);
    command
}
