//! `cargo xtask docs`: the generated page of the manual.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::{files, process, workspace};

pub fn run() -> Result<()> {
    files::write(&page(), reference()?)
}

pub fn ensure_fresh() -> Result<()> {
    ensure!(
        files::read_text(&page())? == reference()?,
        "docs/reference.md is stale: run `cargo xtask docs`"
    );
    Ok(())
}

fn reference() -> Result<String> {
    process::stdout(workspace::prowl().arg("reference"))
}

fn page() -> PathBuf {
    workspace::root().join("docs/reference.md")
}
