//! Building for any platform on this one, with zig as the linker.

mod inspect;
mod macos;
mod rust;

use std::process::Command;

use anyhow::{Context, Result, bail};
pub use inspect::{Binary, glibc_needed};
pub use rust::Targets;

use crate::platform::Platform;
use crate::{files, process, workspace};

/// The oldest that Godot's own Linux builds run on.
const GLIBC: [u32; 2] = [2, 28];
/// The oldest that runs on both processors.
const MACOS: &str = "11.0";
const ZIGBUILD: &str = "cargo-zigbuild";

/// All that is needed to build for some platforms.
pub struct Cross(Targets);

impl Cross {
    /// The error names every tool that is missing.
    pub fn find(platforms: &[Platform]) -> Result<Self> {
        let targets = platforms.iter().flat_map(|it| it.rust_targets());
        let targets = Targets::find(&Vec::from_iter(targets.copied()));
        let mut missing = Vec::new();
        if which::which(ZIGBUILD).is_err() {
            missing.push("cargo-zigbuild: `pip install cargo-zigbuild`".to_owned());
        }
        if !has_zig() {
            missing.push("zig: `pip install ziglang`, or put `zig` on PATH".to_owned());
        }
        match targets {
            Ok(targets) if missing.is_empty() => return Ok(Self(targets)),
            Ok(_) => {}
            Err(error) => missing.push(format!("{error:#}")),
        }
        bail!("a cross build needs\n- {}", missing.join("\n- "))
    }

    /// Builds `binary` with one of Cargo's profiles, and returns it once it has passed [`inspect::check`].
    pub fn build(
        &self,
        binary: Binary,
        platform: Platform,
        profile: &str,
        options: &[&str],
    ) -> Result<Vec<u8>> {
        let (file, mut built) = (binary.file(platform), Vec::new());
        for target in platform.rust_targets() {
            eprintln!("Building {file} for {target}");
            let mut cargo = self.cargo("zigbuild", target);
            cargo.args(["--package", binary.package(), "--profile", profile]);
            process::run(cargo.args(options))?;
            let folder = workspace::cross_target().join(target).join(profile);
            built.push(files::read(&folder.join(&file))?);
        }
        let whole = match platform {
            Platform::Macos => macos::universal(built, &file)?,
            _ => built.concat(),
        };
        let needs = inspect::check(&whole, binary, platform)
            .with_context(|| format!("{file} would not run on every {platform} machine"))?;
        eprintln!("Checked {file} for {platform}. It needs {needs}");
        Ok(whole)
    }

    /// A command of Cargo's that links for `target` with zig.
    pub fn cargo(&self, arguments: &str, target: &str) -> Command {
        let cargo = workspace::like_cargo(ZIGBUILD, arguments);
        let mut cargo = self.0.prepare(cargo, &[target]);
        let is_linux = target.contains("linux");
        let glibc = is_linux.then(|| format!(".{}.{}", GLIBC[0], GLIBC[1]));
        cargo.arg(format!("--target={target}{}", glibc.unwrap_or_default()));
        cargo.env("MACOSX_DEPLOYMENT_TARGET", MACOS);
        cargo
    }
}

/// Looks where cargo-zigbuild does.
fn has_zig() -> bool {
    let mut python = Command::new("python3");
    let from_pip = python.args(["-m", "ziglang", "version"]).output();
    from_pip.is_ok_and(|output| output.status.success()) || which::which("zig").is_ok()
}
