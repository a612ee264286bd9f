//! `cargo xtask package`: the addon as a zip in the Asset Library's layout, and the sample as another.

mod notices;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::library::Library;
use crate::platform::Platform;
use crate::project::{EXTENSION, EXTENSION_LIST};
use crate::{archive, files, workspace};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const MANIFEST: &str = "prowl.gdextension";
/// The folder inside the sample's zip.
pub const SAMPLE_FOLDER: &str = "prowl-sample";
/// The sample's folders that its zip leaves out. The addon goes in as it is packaged.
const LEFT_OUT_OF_SAMPLE: [&str; 4] = ["addons", "benchmarks", "soak", "tests"];

/// Files by their path.
type Entries = BTreeMap<String, Vec<u8>>;

pub fn run(should_build: bool) -> Result<()> {
    if should_build {
        Library::BOTH.into_iter().try_for_each(Library::build)?;
    }
    let package = Package::gather()?;
    for zip in [Package::zip_addon, Package::zip_sample] {
        println!("Packaged {}", zip(&package, &workspace::dist())?.display());
    }
    let names: Vec<_> = package.platforms.iter().map(Platform::to_string).collect();
    println!("Platforms: {}", names.join(", "));
    Ok(())
}

/// The addon as users get it.
pub struct Package {
    addon: Entries,
    platforms: Vec<Platform>,
}

impl Package {
    /// Takes the addon with whichever platforms' libraries are in its `bin`.
    pub fn gather() -> Result<Self> {
        let mut addon = read_folder(&workspace::addon(), &[])?;
        let platforms = platforms_of(|library| addon.contains_key(library))?;
        let manifest = listing_only(
            &files::read_text(&workspace::addon().join(MANIFEST))?,
            |library| addon.contains_key(library),
        );
        addon.retain(|name, _| {
            !name.starts_with("bin/") || manifest.contains(&format!("\"{name}\""))
        });
        let added = [
            (MANIFEST, manifest),
            ("LICENSE", licence()?),
            ("README.md", read_me(&platforms)),
            ("THIRD_PARTY_NOTICES.txt", notices::collect(&platforms)?),
        ];
        addon.extend(added.map(|(name, text)| (name.to_owned(), text.into_bytes())));
        Ok(Self { addon, platforms })
    }

    /// Writes the addon's zip into `folder`, and returns its path.
    pub fn zip_addon(&self, folder: &Path) -> Result<PathBuf> {
        let zip = folder.join(format!("prowl-{VERSION}.zip"));
        archive::pack(&zip, under("addons/prowl", &self.addon))?;
        Ok(zip)
    }

    /// Writes the zip of the sample, with the addon in it, into `folder`, and returns its path.
    pub fn zip_sample(&self, folder: &Path) -> Result<PathBuf> {
        let mut sample = read_folder(&workspace::sample(), &LEFT_OUT_OF_SAMPLE)?;
        sample.insert("LICENSE".to_owned(), licence()?.into_bytes());
        // With this, Godot has the classes before it first reads the scripts that use them.
        sample.insert(
            EXTENSION_LIST.to_owned(),
            format!("{EXTENSION}\n").into_bytes(),
        );
        let addon_folder = format!("{SAMPLE_FOLDER}/addons/prowl");
        let entries = under(SAMPLE_FOLDER, &sample).chain(under(&addon_folder, &self.addon));
        let zip = folder.join(format!("prowl-sample-{VERSION}.zip"));
        archive::pack(&zip, entries)?;
        Ok(zip)
    }
}

fn read_folder(folder: &Path, left_out: &[&str]) -> Result<Entries> {
    files::list(folder)?
        .iter()
        .filter(|path| !left_out.iter().any(|start| path.starts_with(start)))
        .map(|path| Ok((files::slashed(path), files::read(&folder.join(path))?)))
        .collect()
}

fn under<'a>(folder: &'a str, entries: &'a Entries) -> impl Iterator<Item = (String, &'a [u8])> {
    entries
        .iter()
        .map(move |(name, contents)| (format!("{folder}/{name}"), contents.as_slice()))
}

fn licence() -> Result<String> {
    files::read_text(&workspace::root().join("LICENSE"))
}

fn read_me(platforms: &[Platform]) -> String {
    let list: String = platforms
        .iter()
        .map(|platform| format!("- {platform}\n"))
        .collect();
    format!(
        include_str!("read_me.md"),
        version = VERSION,
        platforms = list
    )
}

/// The platforms that have both libraries. With only one, a game would play but not export, or the reverse.
fn platforms_of(is_present: impl Fn(&str) -> bool) -> Result<Vec<Platform>> {
    let mut platforms = Vec::new();
    for platform in Platform::ALL {
        let (present, missing): (Vec<_>, Vec<_>) = Library::BOTH
            .into_iter()
            .map(|library| library.path(platform))
            .partition(|path| is_present(path));
        if present.is_empty() {
            continue;
        }
        ensure!(
            missing.is_empty(),
            "{platform} has only one of its libraries. Add addons/prowl/{}, or remove addons/prowl/{}",
            missing[0],
            present[0]
        );
        platforms.push(platform);
    }
    ensure!(
        !platforms.is_empty(),
        "addons/prowl/bin holds no library. Leave out --no-build to make this platform's"
    );
    Ok(platforms)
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
    use super::*;

    #[test]
    fn the_manifest_lists_only_the_libraries_that_are_packed() {
        let manifest = "entry_symbol = \"init\"\nlinux = \"bin/a.so\"\nwindows = \"bin/a.dll\"\n";
        let packed = listing_only(manifest, |path| path == "bin/a.so");
        assert_eq!(packed, "entry_symbol = \"init\"\nlinux = \"bin/a.so\"\n");
    }

    #[test]
    fn a_platform_is_held_with_both_libraries_or_neither() {
        let held = platforms_of(|path| !path.ends_with(".so")).unwrap();
        assert_eq!(held, [Platform::Windows, Platform::Macos]);
        let half = platforms_of(|path| path.ends_with("editor.dylib")).unwrap_err();
        assert!(
            half.to_string()
                .contains("Add addons/prowl/bin/libprowl.macos.release.dylib")
        );
        assert!(platforms_of(|_| false).is_err());
    }
}
