//! `cargo xtask package`: zips of the addon and the prefixed addon in the Asset Library's layout, of the sample,
//! and of the command.

mod command;
mod notices;
mod prefix;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::cross::{self, Binary, Cross};
use crate::library::{Library, PREFIXED};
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

#[derive(clap::Args)]
pub struct Arguments {
    /// Cross-build the libraries and the `prowl` command for every platform
    #[arg(long)]
    all_platforms: bool,
    /// Cross-build them for this platform. It may be given several times
    #[arg(long, conflicts_with = "all_platforms")]
    platform: Vec<Platform>,
    /// Use only the libraries that are in addons/prowl/bin already
    #[arg(long, conflicts_with_all = ["all_platforms", "platform"])]
    no_build: bool,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (libraries, dist) = (workspace::addon().join("bin"), workspace::dist());
    let prefixed_libraries = libraries.join("prefixed");
    let platforms = if arguments.all_platforms {
        &Platform::ALL[..]
    } else {
        &arguments.platform
    };
    if !platforms.is_empty() {
        let cross = Cross::find(platforms)?;
        // The commands are quick to build, so a fault of the tools shows early.
        for &platform in platforms {
            println!(
                "Packaged {}",
                command::zip(&cross, platform, &dist)?.display()
            );
        }
        for &platform in platforms {
            for library in Library::BOTH {
                library.cross_build(&cross, platform, &PREFIXED, &prefixed_libraries)?;
                library.cross_build(&cross, platform, &[], &libraries)?;
            }
        }
    } else if !arguments.no_build {
        for library in Library::BOTH {
            // The standard one comes last, as Cargo keeps only one, and the other commands want that.
            library.build_prefixed(&[], &prefixed_libraries)?;
            library.build()?;
        }
    }
    let (package, prefixed) = (Package::gather()?, Package::prefixed(&prefixed_libraries)?);
    for zip in [
        package.zip_addon(&dist)?,
        prefixed.zip_addon(&dist)?,
        package.zip_sample(&dist)?,
    ] {
        println!("Packaged {}", zip.display());
    }
    for Package {
        name, platforms, ..
    } in [package, prefixed]
    {
        let platforms: Vec<_> = platforms.iter().map(Platform::to_string).collect();
        println!("Platforms of {name}: {}", platforms.join(", "));
    }
    Ok(())
}

/// The addon as users get it.
pub struct Package {
    /// What its zip's name starts with.
    name: &'static str,
    addon: Entries,
    platforms: Vec<Platform>,
}

impl Package {
    /// Takes the addon with whichever platforms' libraries are in its `bin`.
    pub fn gather() -> Result<Self> {
        Self::with_libraries(
            "prowl",
            &workspace::addon().join("bin"),
            include_str!("standard.md"),
        )
    }

    /// The same with `ProwlBlackboard` and `ProwlDoor`, whose libraries are in `folder`.
    pub fn prefixed(folder: &Path) -> Result<Self> {
        let mut package =
            Self::with_libraries("prowl-prefixed", folder, include_str!("prefixed.md"))?;
        for (path, contents) in &mut package.addon {
            if let Some(prefixed) = str::from_utf8(contents)
                .ok()
                .and_then(|text| prefix::apply(path, text))
            {
                *contents = prefixed.into_bytes();
            }
        }
        Ok(package)
    }

    /// `class_names` is what its README says of those.
    fn with_libraries(name: &'static str, folder: &Path, class_names: &str) -> Result<Self> {
        let mut addon = read_folder(&workspace::addon(), &["bin"])?;
        let platforms = platforms_of(folder, |file| folder.join(file).exists())?;
        for &platform in &platforms {
            for library in Library::BOTH {
                let contents = files::read(&folder.join(library.file(platform)))?;
                addon.insert(library.path(platform), contents);
            }
        }
        let manifest = files::read_text(&workspace::addon().join(MANIFEST))?;
        let manifest = listing_only(&manifest, |library| addon.contains_key(library));
        let added = [
            (MANIFEST, manifest),
            ("LICENSE", licence()?),
            ("README.md", read_me(&addon, &platforms, class_names)),
            (
                "THIRD_PARTY_NOTICES.txt",
                notices::collect(Binary::Extension, &platforms)?,
            ),
        ];
        addon.extend(added.map(|(name, text)| (name.to_owned(), text.into_bytes())));
        Ok(Self {
            name,
            addon,
            platforms,
        })
    }

    /// Writes the addon's zip into `folder`, and returns its path.
    pub fn zip_addon(&self, folder: &Path) -> Result<PathBuf> {
        let zip = folder.join(format!("{}-{VERSION}.zip", self.name));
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

fn read_me(addon: &Entries, platforms: &[Platform], class_names: &str) -> String {
    let line = |&platform: &Platform| {
        let glibc =
            Library::BOTH.map(|library| cross::glibc_needed(&addon[&library.path(platform)]));
        match glibc.into_iter().flatten().max() {
            Some([major, minor]) => format!("- {platform}, with glibc {major}.{minor} or later\n"),
            None => format!("- {platform}\n"),
        }
    };
    let list: String = platforms.iter().map(line).collect();
    format!(
        include_str!("read_me.md"),
        version = VERSION,
        platforms = list,
        class_names = class_names.replace("VERSION", VERSION)
    )
}

/// The platforms that have both libraries. With only one, a game would play but not export, or the reverse.
fn platforms_of(folder: &Path, is_present: impl Fn(&str) -> bool) -> Result<Vec<Platform>> {
    let (mut platforms, folder) = (Vec::new(), folder.display());
    for platform in Platform::ALL {
        let (present, missing): (Vec<_>, Vec<_>) = Library::BOTH
            .into_iter()
            .map(|library| library.file(platform))
            .partition(|path| is_present(path));
        if present.is_empty() {
            continue;
        }
        ensure!(
            missing.is_empty(),
            "{platform} has only one of its libraries. Add {folder}/{}, or remove {folder}/{}",
            missing[0],
            present[0]
        );
        platforms.push(platform);
    }
    ensure!(
        !platforms.is_empty(),
        "{folder} holds no library. Leave out --no-build to make this platform's"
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
        let folder = Path::new("addons/prowl/bin");
        let held = platforms_of(folder, |path| !path.ends_with(".so")).unwrap();
        assert_eq!(held, [Platform::Windows, Platform::Macos]);
        let half = platforms_of(folder, |path| path.ends_with("editor.dylib")).unwrap_err();
        assert!(
            half.to_string()
                .contains("Add addons/prowl/bin/libprowl.macos.release.dylib")
        );
        assert!(platforms_of(folder, |_| false).is_err());
    }
}
