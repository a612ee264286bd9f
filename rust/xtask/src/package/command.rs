//! The `prowl` command, in a zip for each platform.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{VERSION, licence, notices};
use crate::archive;
use crate::cross::{Binary, Cross};
use crate::platform::Platform;

/// Builds it, writes its zip into `folder`, and returns its path.
pub fn zip(cross: &Cross, platform: Platform, folder: &Path) -> Result<PathBuf> {
    let program = cross.build(Binary::Command, platform, "release", &[])?;
    let notices = notices::collect(Binary::Command, &[platform])?;
    let entries = [
        (Binary::Command.file(platform), program),
        ("LICENSE".to_owned(), licence()?.into_bytes()),
        ("THIRD_PARTY_NOTICES.txt".to_owned(), notices.into_bytes()),
    ];
    let zip = folder.join(format!("prowl-command-{VERSION}-{}.zip", platform.id()));
    archive::pack_with_program(&zip, entries, &Binary::Command.file(platform))?;
    Ok(zip)
}
