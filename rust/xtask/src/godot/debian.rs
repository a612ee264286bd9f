//! Unpacks Debian's Godot and export templates into a private folder, with no need for root.
//!
//! Debian stable has no Godot 4, and the one in testing needs a newer libc. So its libraries are unpacked
//! beside it, and the programs are pointed at them. The host's packages stay as they are.

use std::env::consts::ARCH;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::platform::Platform;
use crate::{files, process};

/// The folder of templates, beside the editor.
pub const TEMPLATES: &str = "templates";

const UNPACKED: &str = "unpacked";
const SUITE: &str = "forky";
const PACKAGES: [&str; 4] = [
    "godot",
    "godot-template-debug",
    "godot-template-release",
    "patchelf",
];
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release")
        .is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Returns the editor's path.
pub fn install(cache: &Path) -> Result<PathBuf> {
    let folder = cache.join("godot-debian");
    super::install_once(&folder, || relink(&unpack(&folder, &[])?, &folder))?;
    Ok(folder.join("godot"))
}

/// Returns the command line that starts the editor, for an emulator to run.
pub fn install_arm64(cache: &Path) -> Result<Vec<OsString>> {
    let folder = cache.join("godot-debian-arm64");
    let options = ["-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"];
    super::install_once(&folder, || unpack(&folder, &options).map(drop))?;
    let unpacked = folder.join(UNPACKED);
    let (libraries, loader) = libraries_and_loader(&unpacked, "aarch64");
    Ok(vec![
        loader.into(),
        "--library-path".into(),
        search_path(&libraries).into(),
        unpacked.join("usr/bin/godot").into(),
    ])
}

/// Returns the folder that holds the packages' files. `options` are apt's.
fn unpack(folder: &Path, options: &[&str]) -> Result<PathBuf> {
    ensure!(
        Path::new(KEYRING).exists(),
        "Debian's keys are missing: sudo apt-get install debian-archive-keyring"
    );
    eprintln!(
        "Installing Godot from Debian's packages into {}",
        folder.display()
    );
    let (apt, unpacked) = (folder.join("apt"), folder.join(UNPACKED));
    eprintln!("[1/2] Downloading");
    let packages = download(&apt, options)?;
    eprintln!("[2/2] Unpacking {} packages", packages.len());
    files::remove_folder(&unpacked)?;
    for package in packages {
        let mut dpkg = Command::new("dpkg-deb");
        process::run(dpkg.arg("--extract").arg(package).arg(&unpacked))?;
    }
    files::remove_folder(&apt)?;
    Ok(unpacked)
}

/// Fetches the packages and all that they need with an apt of our own, which checks signatures and resumes.
fn download(state: &Path, options: &[&str]) -> Result<Vec<PathBuf>> {
    for folder in ["lists/partial", "cache/archives/partial", "empty"] {
        fs::create_dir_all(state.join(folder))?;
    }
    files::write(
        &state.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?),
    )?;
    files::write(&state.join("status"), "")?;
    let user = process::stdout(Command::new("id").arg("-un"))?;
    let apt = |arguments: &[&str]| {
        let mut command = Command::new("apt-get");
        for (option, path) in [
            ("Dir::Etc::sourcelist", "sources.list"),
            ("Dir::Etc::sourceparts", "empty"),
            ("Dir::Etc::preferencesparts", "empty"),
            ("Dir::State::lists", "lists"),
            ("Dir::State::status", "status"),
            ("Dir::State::extended_states", "extended_states"),
            ("Dir::Cache", "cache"),
            ("Dir::Cache::archives", "cache/archives"),
        ] {
            command.arg(format!("-o{option}={}", state.join(path).display()));
        }
        command.arg(format!("-oAPT::Sandbox::User={}", user.trim()));
        command
            .args(["-oDebug::NoLocking=true", "-oAPT::Default-Release="])
            .args(options)
            .args(arguments);
        process::run(command.stdout(std::io::stderr()))
    };
    apt(&["update", "--error-on=any"])?;
    // An interrupted install may have left packages that have since been replaced.
    apt(&["autoclean"])?;
    let install = [
        "install",
        "--download-only",
        "--no-install-recommends",
        "--yes",
    ];
    apt(&[install, PACKAGES].concat())?;
    let archives = state.join("cache/archives");
    let mut packages = files::list(&archives)?;
    packages.retain(|path| !path.starts_with("partial") && files::has_extension(path, &["deb"]));
    Ok(packages.iter().map(|path| archives.join(path)).collect())
}

/// The mirror that the host's apt uses.
fn mirror() -> Result<String> {
    let arguments = "indextargets --no-release-info --format $(REPO_URI)";
    let sources = process::stdout(Command::new("apt-get").args(arguments.split(' ')))?;
    let configured = sources.lines().find(|source| source.ends_with("/debian/"));
    Ok(configured
        .unwrap_or("https://deb.debian.org/debian/")
        .to_owned())
}

fn libraries_and_loader(unpacked: &Path, processor: &str) -> (PathBuf, PathBuf) {
    let libraries = unpacked.join(format!("usr/lib/{processor}-linux-gnu"));
    let loader = libraries.join(if processor == "aarch64" {
        "ld-linux-aarch64.so.1"
    } else {
        "ld-linux-x86-64.so.2"
    });
    (libraries, loader)
}

fn search_path(libraries: &Path) -> String {
    format!("{0}:{0}/pulseaudio", libraries.display())
}

fn relink(unpacked: &Path, folder: &Path) -> Result<()> {
    let (libraries, loader) = libraries_and_loader(unpacked, ARCH);
    let patchelf = || {
        let mut command = Command::new(&loader);
        command.arg("--library-path").arg(&libraries);
        command.arg(unpacked.join("usr/bin/patchelf"));
        command
    };
    // PulseAudio's own search path would hide ours.
    let pulse = fs::canonicalize(libraries.join("libpulse.so.0"))?;
    process::run(patchelf().arg("--remove-rpath").arg(pulse))?;
    let (templates, architecture) = (folder.join(TEMPLATES), Platform::host().architecture());
    let template = |kind| templates.join(format!("linux_{kind}.{architecture}"));
    for (name, program) in [
        ("godot", folder.join("godot")),
        ("godot-template-debug", template("debug")),
        ("godot-template-release", template("release")),
    ] {
        files::copy(&unpacked.join("usr/bin").join(name), &program)?;
        let mut command = patchelf();
        command.arg("--set-interpreter").arg(&loader);
        command.args(["--force-rpath", "--set-rpath", &search_path(&libraries)]);
        process::run(command.arg(program))?;
    }
    Ok(())
}
