//! A checkout's files, as Git lists them. Tools that look for files themselves miss some.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process;

/// Every file that ends in `suffix` and is in Git, or would be added to it. Paths are relative to `root`.
pub fn ending_in(root: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let pattern = format!("*{suffix}");
    let mut paths = listed(root, &["--cached", "--others", &pattern])?;
    paths.retain(|path| root.join(path).exists());
    Ok(paths)
}

/// What `git ls-files` gives with those options.
pub fn listed(root: &Path, options: &[&str]) -> Result<Vec<PathBuf>> {
    let mut command = git(root)?;
    command.args(["ls-files", "-z", "--exclude-standard"]);
    let paths = process::stdout(command.args(options))?;
    Ok(paths.split_terminator('\0').map(PathBuf::from).collect())
}

pub fn git(root: &Path) -> Result<Command> {
    let mut git = process::require("git", "install it with your package manager")?;
    git.current_dir(root);
    Ok(git)
}
