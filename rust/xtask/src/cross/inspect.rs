//! Reads a built file to see that it will load on a machine with nothing installed.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use object::macho::{CS_HASHTYPE_SHA256, LC_CODE_SIGNATURE, LinkeditDataCommand};
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Architecture, BinaryFormat, Endianness, File, ImportFlags, Object};
use sha2::{Digest, Sha256};

use super::GLIBC;
use crate::platform::Platform;

/// As in `prowl.gdextension`.
const ENTRY_SYMBOL: &str = "gdext_rust_init";

/// What Prowl ships for each platform.
#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Extension,
    Command,
}

impl Binary {
    pub fn package(self) -> &'static str {
        match self {
            Self::Extension => "prowl-godot",
            Self::Command => "prowl-cli",
        }
    }

    /// Cargo's name for it.
    pub fn file(self, platform: Platform) -> String {
        match (self, platform) {
            (Self::Command, Platform::Windows) => "prowl.exe",
            (Self::Command, _) => "prowl",
            (Self::Extension, Platform::Windows) => "prowl_godot.dll",
            (Self::Extension, Platform::Macos) => "libprowl_godot.dylib",
            (Self::Extension, _) => "libprowl_godot.so",
        }
        .to_owned()
    }
}

/// Checks its processors, imports, glibc, entry symbol and signature. Returns what it needs of the system.
pub fn check(bytes: &[u8], binary: Binary, platform: Platform) -> Result<String> {
    let parts = match platform {
        Platform::Macos => (MachOFatFile32::parse(bytes)?.arches().iter())
            .map(|part| part.data(bytes))
            .collect::<Result<_, _>>()?,
        _ => vec![bytes],
    };
    let (mut kinds, mut needs) = (Vec::new(), BTreeSet::new());
    for part in parts {
        let file = File::parse(part)?;
        kinds.push((file.format(), file.architecture()));
        for library in file.import_libraries()? {
            let name = String::from_utf8_lossy(library?.name()).into_owned();
            ensure!(is_the_systems(&name, platform), "it needs {name}");
            needs.insert(name);
        }
        if binary == Binary::Extension {
            ensure!(has_entry(&file)?, "it does not export {ENTRY_SYMBOL}");
        }
        if platform == Platform::Macos {
            check_signature(part)?;
        }
    }
    ensure!(kinds == kinds_of(platform), "it is built as {kinds:?}");
    if let Some([major, minor]) = glibc_needed(bytes) {
        ensure!([major, minor] <= GLIBC, "it needs glibc {major}.{minor}");
        needs.insert(format!("glibc {major}.{minor}"));
    }
    Ok(Vec::from_iter(needs).join(", "))
}

/// The newest version that it asks for, if it is a Linux binary.
pub fn glibc_needed(bytes: &[u8]) -> Option<[u32; 2]> {
    let file = File::parse(bytes).ok()?;
    let versions = file.imports().ok()?.flatten().filter_map(|import| {
        let ImportFlags::Elf { version, .. } = import.flags() else {
            return None;
        };
        let version = str::from_utf8(version?).ok()?.strip_prefix("GLIBC_")?;
        let mut numbers = version.split('.').map_while(|number| number.parse().ok());
        Some([numbers.next()?, numbers.next()?])
    });
    versions.max()
}

fn kinds_of(platform: Platform) -> &'static [(BinaryFormat, Architecture)] {
    use Architecture::{Aarch64, X86_64};
    use BinaryFormat::{Elf, MachO, Pe};
    match platform {
        Platform::Linux => &[(Elf, X86_64)],
        Platform::LinuxArm64 => &[(Elf, Aarch64)],
        Platform::Windows => &[(Pe, X86_64)],
        Platform::Macos => &[(MachO, Aarch64), (MachO, X86_64)],
    }
}

/// Whether every installation has that library. Windows 10 is the oldest meant.
fn is_the_systems(library: &str, platform: Platform) -> bool {
    let library = library.to_lowercase();
    let starts = match platform {
        Platform::Linux | Platform::LinuxArm64 => {
            "libc.so libm.so libdl.so libpthread.so librt.so libutil.so ld-linux-"
        }
        Platform::Windows => {
            "api-ms-win- advapi32. bcrypt. bcryptprimitives. kernel32. ntdll. userenv. ws2_32."
        }
        Platform::Macos => "/usr/lib/ /system/library/",
    };
    starts.split(' ').any(|start| library.starts_with(start))
}

fn has_entry(file: &File) -> Result<bool> {
    let is_macos = file.format() == BinaryFormat::MachO;
    let wanted = format!("{}{ENTRY_SYMBOL}", if is_macos { "_" } else { "" });
    let mut exports = file.exports()?.flatten();
    Ok(exports.any(|export| export.name().into_name() == Some(wanted.as_bytes())))
}

pub fn signature_place<'a>(
    file: &MachOFile64<'a>,
) -> Result<Option<&'a LinkeditDataCommand<Endianness>>> {
    let mut commands = file.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        if command.cmd() == LC_CODE_SIGNATURE {
            return Ok(Some(command.data()?));
        }
    }
    Ok(None)
}

/// An ad hoc signature is the hash of each page that comes before it.
fn check_signature(part: &[u8]) -> Result<()> {
    let file = MachOFile64::parse(part)?;
    let place = signature_place(&file)?.context("it is not signed")?;
    let mut blobs = place.code_signature(file.endian(), part)?.blobs().flatten();
    let directory = blobs
        .find_map(|blob| blob.code_directory().ok()?)
        .filter(|directory| directory.header().hash_type == CS_HASHTYPE_SHA256)
        .context("its signature has no SHA-256 hashes")?;
    let end = place.dataoff.get(file.endian());
    ensure!(
        directory.code_limit() == u64::from(end),
        "its signature does not cover it"
    );
    let pages = part[..end as usize].chunks(1 << directory.header().page_size);
    for (index, page) in (0..).zip(pages) {
        let is_sound = directory.code_hash(index)? == Sha256::digest(page).as_slice();
        ensure!(is_sound, "page {index} does not match its signature");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{files, workspace};

    #[test]
    fn the_entry_symbol_is_the_manifests() {
        let manifest = files::read_text(&workspace::addon().join("prowl.gdextension")).unwrap();
        assert!(manifest.contains(&format!("entry_symbol = \"{ENTRY_SYMBOL}\"")));
    }

    #[test]
    fn a_compilers_runtime_is_not_the_systems() {
        for (platform, own, foreign) in [
            (Platform::Windows, "KERNEL32.dll", "VCRUNTIME140.dll"),
            (Platform::Windows, "ntdll.dll", "libwinpthread-1.dll"),
            (Platform::Linux, "libc.so.6", "libcurl.so.4"),
            (Platform::Macos, "/usr/lib/libSystem.B.dylib", "@rpath/a"),
        ] {
            assert!(is_the_systems(own, platform), "{own}");
            assert!(!is_the_systems(foreign, platform), "{foreign}");
        }
    }

    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[test]
    fn a_program_that_is_linked_as_usual_is_refused() {
        let bytes = files::read(&std::env::current_exe().unwrap()).unwrap();
        assert!(glibc_needed(&bytes).unwrap() >= [2, 17]);
        assert!(!has_entry(&File::parse(&*bytes).unwrap()).unwrap());
        let error = check(&bytes, Binary::Command, Platform::host()).unwrap_err();
        assert_eq!(error.to_string(), "it needs libgcc_s.so.1");
        check(&bytes, Binary::Command, Platform::Macos).unwrap_err();
    }
}
