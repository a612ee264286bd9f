//! Trace files on disk.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::Error;
use godot::prelude::*;
use prowl_save::DecodeError;
use prowl_tools::trace::Timeline;

use crate::engine::disk::write_atomically;

/// No trace comes near this, so a larger file is something else.
const MOST_BYTES: u64 = 256 << 20;

/// Godot's code for a failure, and what to tell the user.
pub(super) type Failure = (Error, String);

pub(super) fn save(bytes: &[u8], path: &GString) -> Result<(), Failure> {
    match write_atomically(path, bytes.into()) {
        Error::OK => Ok(()),
        code => Err((
            code,
            format!(
                "Cannot save the trace as \"{path}\". Choose a folder that exists and may be written, such as user://."
            ),
        )),
    }
}

pub(super) fn load(path: &GString) -> Result<Timeline, Failure> {
    let failure = |code, why: &str| (code, format!("Cannot open \"{path}\": {why}."));
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        failure(
            Error::ERR_FILE_CANT_OPEN,
            "it is missing, or may not be read",
        )
    })?;
    let length = Some(file.get_length())
        .filter(|length| *length <= MOST_BYTES)
        .unwrap_or(0);
    Timeline::from_bytes(file.get_buffer(length as i64).as_slice()).map_err(|error| match error {
        DecodeError::WrongKind => failure(Error::ERR_FILE_UNRECOGNIZED, "it is not a Prowl trace"),
        DecodeError::UnknownVersion(version) => failure(
            Error::ERR_FILE_UNRECOGNIZED,
            &format!("its format is version {version}, which needs a newer Prowl"),
        ),
        DecodeError::Damaged => failure(Error::ERR_FILE_CORRUPT, "it is damaged"),
    })
}

/// Reports a failure, and gives its code.
pub(super) fn report<T>(result: Result<T, Failure>) -> Error {
    result.err().map_or(Error::OK, |(code, message)| {
        godot_error!("{message}");
        code
    })
}
