//! File-system helpers whose errors name the file.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::{DirEntry, WalkDir};

/// The files under `folder`, relative to it and sorted. Hidden files and folders are left out, as in Godot.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let mut found = Vec::new();
    for entry in walk.into_iter().filter_entry(is_visible) {
        let entry = entry?;
        if !entry.file_type().is_dir() {
            found.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(found)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot("read", path))
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read(path)?).into_owned())
}

/// Writes a file, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    replace(path, |partial| fs::write(partial, contents))
}

/// Copies a file with its modification time, unless `to` is such a copy already.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let source = fs::metadata(from).with_context(|| cannot("read", from))?;
    let modified = source.modified()?;
    let is_current =
        |old: fs::Metadata| old.len() == source.len() && old.modified().ok() == Some(modified);
    if fs::metadata(to).is_ok_and(is_current) {
        return Ok(());
    }
    replace(to, |partial| {
        fs::copy(from, partial)?;
        // Windows wants write access to set a time, which a read-only copy does not give.
        let file = fs::File::options().write(true).open(partial);
        file.or_else(|_| fs::File::open(partial))?
            .set_modified(modified)
    })
}

/// Copies the files that [`list`] finds.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    list(from)?
        .iter()
        .try_for_each(|path| copy(&from.join(path), &to.join(path)))
}

/// Removes a folder if it is there.
pub fn remove_folder(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder).with_context(|| cannot("remove", folder))?;
    }
    Ok(())
}

/// A path with forward slashes, as Godot and zip files want it.
pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| extensions.iter().any(|wanted| found == *wanted))
}

/// Renames a new file into place, so an interruption leaves no half file and a loaded library is not disturbed.
fn replace(path: &Path, fill: impl FnOnce(&Path) -> std::io::Result<()>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let partial = path.with_file_name(format!(".{name}.partial"));
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| fill(&partial))
        .and_then(|()| fs::rename(&partial, path))
        .with_context(|| cannot("write", path))
}

fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} {}", path.display())
}
