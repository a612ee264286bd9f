//! `prowl state`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// What a `save_state` gave, or an uncompressed file with such bytes in it
    file: PathBuf,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let name = arguments.file.display();
    let bytes = std::fs::read(&arguments.file).with_context(|| format!("cannot read {name}"))?;
    let text = prowl_tools::state::to_ron(&bytes).with_context(|| {
        format!("{name} holds no state to print; give a file with the bytes of a `save_state`")
    })?;
    writeln!(out, "{text}")?;
    Ok(true)
}
