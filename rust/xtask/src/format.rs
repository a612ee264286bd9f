//! `cargo xtask fmt`, and the formatters that the lint runs too. Each formats, unless it is given `--check`.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{process, sources, workspace};

pub fn run() -> Result<()> {
    for formatter in [rust, gdscript, trees] {
        process::run(&mut formatter(&workspace::root())?)?;
    }
    Ok(())
}

/// `cargo fmt` would miss the modules that a macro declares, and the crates outside the workspace.
pub fn rust(root: &Path) -> Result<Command> {
    let mut command = process::require("rustfmt", "rustup component add rustfmt")?;
    command.current_dir(root).arg("--edition=2024");
    command.args(sources::ending_in(root, ".rs")?);
    Ok(command)
}

pub fn gdscript(root: &Path) -> Result<Command> {
    gdtoolkit("gdformat", root)
}

pub fn trees(root: &Path) -> Result<Command> {
    let mut command = workspace::prowl();
    let trees = sources::ending_in(root, ".bt.ron")?;
    let trees = trees.iter().map(|tree| root.join(tree));
    command.arg("fmt").args(trees);
    Ok(command)
}

/// One of gdtoolkit's programs, on every script.
pub fn gdtoolkit(program: &str, root: &Path) -> Result<Command> {
    let mut command = process::require(program, "install it with `pipx install gdtoolkit`")?;
    command
        .current_dir(root)
        .args(sources::ending_in(root, ".gd")?);
    Ok(command)
}
