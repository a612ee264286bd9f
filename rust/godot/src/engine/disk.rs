//! Writing files so that nothing is lost.

use std::io::ErrorKind;
use std::path::PathBuf;

use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;

/// What the system calls a path of Godot's.
pub fn system_path(path: &GString) -> PathBuf {
    let path = ProjectSettings::singleton().globalize_path(path);
    path.to_string().into()
}

/// A file that is already there is replaced only by a whole one. Godot's own rename will not do: on Windows it deletes
/// the old file first.
pub fn write_atomically(path: &GString, bytes: PackedByteArray) -> Error {
    let file = system_path(path);
    if path.get_file().is_empty() || file.is_dir() {
        return Error::ERR_FILE_BAD_PATH;
    }
    match prowl_tools::disk::write_atomically(&file, bytes.as_slice()).map_err(|why| why.kind()) {
        Ok(()) => Error::OK,
        Err(ErrorKind::NotFound) => Error::ERR_FILE_CANT_OPEN,
        Err(ErrorKind::PermissionDenied) => Error::ERR_FILE_NO_PERMISSION,
        Err(_) => Error::ERR_FILE_CANT_WRITE,
    }
}
