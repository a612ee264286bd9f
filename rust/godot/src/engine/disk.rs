//! Writing files so that nothing is lost.

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess};
use godot::global::Error;
use godot::prelude::*;

/// A file that is already there is replaced only by a whole one, and no draft is left behind.
pub fn write_atomically(path: &GString, bytes: PackedByteArray) -> Error {
    if path.get_file().is_empty() || DirAccess::dir_exists_absolute(path) {
        return Error::ERR_FILE_BAD_PATH;
    }
    let draft = format!("{path}.tmp");
    let Some(mut file) = FileAccess::open(&draft, ModeFlags::WRITE) else {
        return Error::ERR_FILE_CANT_OPEN;
    };
    let is_stored = file.store_buffer(&bytes);
    file.close();
    // A full disk may show only when the buffer is flushed.
    let is_whole = is_stored && FileAccess::get_size(&draft) == bytes.len() as i64;
    if is_whole && DirAccess::rename_absolute(&draft, path) == Error::OK {
        return Error::OK;
    }
    DirAccess::remove_absolute(&draft);
    Error::ERR_FILE_CANT_WRITE
}
