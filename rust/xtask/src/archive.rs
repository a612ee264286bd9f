//! Zip files.

use std::fs::File;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::files;

/// Writes names and contents as a zip file. The same entries always give the same bytes.
pub fn pack(
    path: &Path,
    entries: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>,
) -> Result<()> {
    pack_with_program(path, entries, "")
}

/// The same, with the entry called `program` marked as executable.
pub fn pack_with_program(
    path: &Path,
    entries: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>,
    program: &str,
) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in entries {
        let mode = if name == program { 0o755 } else { 0o644 };
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(contents.as_ref())?;
    }
    files::write(path, zip.finish()?.into_inner())
}

pub fn unpack(path: &Path, folder: &Path) -> Result<()> {
    let extract = || -> Result<()> { Ok(ZipArchive::new(File::open(path)?)?.extract(folder)?) };
    extract().with_context(|| format!("cannot unpack {}", path.display()))
}
