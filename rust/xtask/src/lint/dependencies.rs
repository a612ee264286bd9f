//! Finds unused dependencies with cargo-shear. Unlike rustc's lint, it judges a package as a whole,
//! and reads the workspace's table too.

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{files, process, sources, workspace};

/// Later ones need a newer Rust than Prowl does.
const VERSION: &str = "1.9.1";

pub fn are_used(root: &Path) -> Result<()> {
    for manifest in sources::ending_in(root, "Cargo.toml")? {
        let manifest = root.join(manifest);
        let text = files::read_text(&manifest)?;
        // One that inherits from a workspace is checked with that workspace.
        if text.contains("[workspace]") || !text.contains(".workspace = true") {
            let mut shear = Command::new(install()?);
            shear.current_dir(manifest.with_file_name(""));
            super::succeeds(shear)?;
        }
    }
    Ok(())
}

fn install() -> Result<PathBuf> {
    let folder = workspace::cache()?.join(format!("cargo-shear-{VERSION}"));
    let program = folder.join(format!("bin/cargo-shear{EXE_SUFFIX}"));
    if !program.exists() {
        // Optimising it would take longer than all its runs.
        let arguments = format!("install cargo-shear@{VERSION} --locked --debug --root");
        let mut cargo = workspace::cargo(&arguments);
        process::run(cargo.arg(folder).env("CARGO_PROFILE_DEV_DEBUG", "false"))?;
    }
    Ok(program)
}
