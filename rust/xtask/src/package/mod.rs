//! `cargo xtask package`: the addon as a zip in the Asset Library's layout.

mod notices;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use crate::library::Library;
use crate::{archive, files, workspace};

const MANIFEST: &str = "prowl.gdextension";

pub fn run() -> Result<()> {
    Library::Editor.build()?;
    Library::Release.build()?;
    println!("Packaged {}", pack()?.display());
    Ok(())
}

/// Packs the addon with whichever platforms' libraries are in its `bin`, and returns the zip's path.
pub fn pack() -> Result<PathBuf> {
    let addon = workspace::addon();
    let mut entries = BTreeMap::new();
    for path in files::list(&addon)? {
        entries.insert(files::slashed(&path), files::read(&addon.join(path))?);
    }
    let manifest = listing_only(&files::read_text(&addon.join(MANIFEST))?, |library| {
        entries.contains_key(library)
    });
    entries.retain(|name, _| !name.starts_with("bin/") || manifest.contains(name));
    entries.insert(MANIFEST.to_owned(), manifest.into_bytes());
    entries.insert(
        "LICENSE".to_owned(),
        files::read(&workspace::root().join("LICENSE"))?,
    );
    entries.insert(
        "THIRD_PARTY_NOTICES.txt".to_owned(),
        notices::collect()?.into_bytes(),
    );
    let zip = workspace::dist().join(concat!("prowl-", env!("CARGO_PKG_VERSION"), ".zip"));
    archive::pack(
        &zip,
        entries
            .into_iter()
            .map(|(name, contents)| (format!("addons/prowl/{name}"), contents)),
    )?;
    Ok(zip)
}

/// Drops the platforms that have no library, so that Godot says as much instead of missing a file.
fn listing_only(manifest: &str, is_present: impl Fn(&str) -> bool) -> String {
    let is_missing = |line: &str| {
        line.split('"')
            .nth(1)
            .is_some_and(|path| path.starts_with("bin/") && !is_present(path))
    };
    manifest
        .split_inclusive('\n')
        .filter(|line| !is_missing(line))
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manifest_lists_only_the_libraries_that_are_packed() {
        let manifest = "entry_symbol = \"init\"\nlinux = \"bin/a.so\"\nwindows = \"bin/a.dll\"\n";
        let packed = super::listing_only(manifest, |path| path == "bin/a.so");
        assert_eq!(packed, "entry_symbol = \"init\"\nlinux = \"bin/a.so\"\n");
    }
}
