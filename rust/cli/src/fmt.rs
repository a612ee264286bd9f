//! `prowl fmt`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use prowl_tools::disk::write_atomically;
use prowl_tools::format::format;
use prowl_tree::syntax::MAX_FILE_BYTES;

use crate::{project, report};

#[derive(clap::Args)]
pub struct Arguments {
    /// Tree files, or folders to search for them
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Change nothing: list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<bool> {
    let mut all_well = true;
    for file in project::tree_files(&arguments.paths)? {
        match format_file(&file, arguments.check) {
            Ok(false) => {}
            Ok(true) if arguments.check => {
                all_well = false;
                writeln!(out, "would format {}", file.display())?;
            }
            Ok(true) => writeln!(out, "formatted {}", file.display())?,
            Err(error) => {
                all_well = false;
                report::say(format!(
                    "error: left {} as it is: {error:#}",
                    file.display()
                ));
            }
        }
    }
    Ok(all_well)
}

/// Gives whether the file needed it.
fn format_file(file: &Path, only_check: bool) -> Result<bool> {
    let bytes = project::read(file)?;
    let source = report::decode(file, &bytes)?;
    let formatted = format(&source.text).map_err(|errors| {
        report::show_errors(&source, errors);
        anyhow!("it has syntax errors")
    })?;
    ensure!(
        formatted.len() <= MAX_FILE_BYTES,
        "indenting would make it too large to load; split it into subtrees"
    );
    let differs = formatted.as_bytes() != bytes;
    if differs && !only_check {
        write_atomically(file, formatted.as_bytes())?;
    }
    Ok(differs)
}
