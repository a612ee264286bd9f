//! Installs Godot's official downloads, checked against the release's SHA-512 sums.

use std::env::consts::OS;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use super::version::Version;
use crate::platform::Platform;
use crate::{archive, files, process};

const RELEASES: &str = "https://github.com/godotengine/godot-builds/releases/download";
const EDITOR_TAG: &str = "4.6.3-stable";

/// Returns the editor's path.
pub fn install_editor(cache: &Path) -> Result<PathBuf> {
    Release::tagged(EDITOR_TAG.to_owned()).install_editor(cache)
}

/// Puts the templates in `destination`, which is where the editor's own Project > Export looks.
pub fn install_templates(version: &Version, cache: &Path, destination: &Path) -> Result<()> {
    Release::tagged(version.tag()).install_templates(version.is_dotnet, cache, destination)
}

struct Release {
    address: String,
    tag: String,
}

impl Release {
    fn tagged(tag: String) -> Self {
        let address = format!("{RELEASES}/{tag}");
        Self { address, tag }
    }

    fn install_editor(&self, cache: &Path) -> Result<PathBuf> {
        let folder = cache.join(format!("godot-{}", self.tag));
        let (archive_name, program) = self.editor_names();
        let unpacked = folder.join("unpacked");
        super::install_once(&folder, || {
            eprintln!("Installing Godot {} into {}", self.tag, folder.display());
            self.fetch_and_unpack(&archive_name, &folder, &unpacked)?;
            ensure!(
                unpacked.join(&program).exists(),
                "{archive_name} holds no {program}"
            );
            Ok(())
        })?;
        Ok(unpacked.join(program))
    }

    fn install_templates(&self, is_dotnet: bool, cache: &Path, destination: &Path) -> Result<()> {
        let folder = cache.join(format!("templates-{}", self.tag));
        let _lock = super::lock(&folder)?;
        eprintln!(
            "Installing Godot's export templates into {}",
            destination.display()
        );
        let mono = if is_dotnet { "_mono" } else { "" };
        let name = format!("Godot_v{}{mono}_export_templates.tpz", self.tag);
        let unpacked = folder.join("unpacked");
        self.fetch_and_unpack(&name, &folder, &unpacked)?;
        files::copy_folder(&unpacked.join("templates"), destination)?;
        files::remove_folder(&unpacked)
    }

    /// This platform's archive, and the editor inside it.
    fn editor_names(&self) -> (String, String) {
        let stem = format!("Godot_v{}", self.tag);
        match OS {
            // The console program is the one whose output can be read.
            "windows" => (
                format!("{stem}_win64.exe.zip"),
                format!("{stem}_win64_console.exe"),
            ),
            "macos" => (
                format!("{stem}_macos.universal.zip"),
                "Godot.app/Contents/MacOS/Godot".to_owned(),
            ),
            _ => {
                let program = format!("{stem}_linux.{}", Platform::host().architecture());
                (format!("{program}.zip"), program)
            }
        }
    }

    fn fetch_and_unpack(&self, name: &str, folder: &Path, unpacked: &Path) -> Result<()> {
        let quietly = ["--silent", "--show-error"];
        let sums = process::stdout(self.curl("SHA512-SUMS.txt")?.args(quietly))?;
        let listed = sums.lines().filter_map(|line| line.split_once(' '));
        let mut ours = listed.filter(|(_, file)| file.trim_matches([' ', '*']) == name);
        let (sum, _) = ours
            .next()
            .with_context(|| format!("the release lists no checksum for {name}"))?;
        let path = folder.join(name);
        self.fetch(name, &path, sum)?;
        eprintln!("Unpacking {name}");
        files::remove_folder(unpacked)?;
        archive::unpack(&path, unpacked)?;
        Ok(fs::remove_file(path)?)
    }

    fn fetch(&self, name: &str, path: &Path, sum: &str) -> Result<()> {
        let download = || -> Result<()> {
            eprintln!("Downloading {name}");
            let options = ["--progress-bar", "--continue-at", "-", "--output"];
            process::run(self.curl(name)?.args(options).arg(path))
        };
        // What an interrupted run left is resumed. If that comes to nothing, it is fetched afresh.
        if path.exists() {
            if sha512(path)? == sum || (download().is_ok() && sha512(path)? == sum) {
                return Ok(());
            }
            fs::remove_file(path)?;
        }
        download()?;
        if sha512(path)? != sum {
            fs::remove_file(path)?;
            bail!("{name} does not match its published checksum, and was deleted");
        }
        Ok(())
    }

    fn curl(&self, name: &str) -> Result<Command> {
        let mut command = process::require("curl", "install it with your package manager")?;
        command.args(["--fail", "--location", "--proto-redir", "=https"]);
        // A stalled download ends after a minute, so that it can be resumed.
        command.args(["--speed-limit", "1", "--speed-time", "60"]);
        command.args(["--connect-timeout", "30"]);
        command.arg(format!("{}/{name}", self.address));
        Ok(command)
    }
}

fn sha512(path: &Path) -> Result<String> {
    let mut file = File::open(path)?;
    let mut hasher = Sha512::new();
    let mut buffer = vec![0; 1 << 16];
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..length]);
    }
    let sum = hasher.finalize();
    Ok(sum.iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests;
