//! Builds the extension's library into `addons/prowl/bin`.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;

use anyhow::{Context, Result};

use crate::cross::{Binary, Cross};
use crate::platform::Platform;
use crate::{files, workspace};

/// Cargo's options for `ProwlBlackboard` and `ProwlDoor`.
pub const PREFIXED: [&str; 2] = ["--features", "prefixed"];

#[derive(Clone, Copy)]
pub enum Library {
    /// It holds the F1 help, of which gdext warns in any exported game.
    Editor,
    /// For every export, with debug too.
    Release,
}

impl Library {
    pub const BOTH: [Self; 2] = [Self::Editor, Self::Release];

    pub fn build(self) -> Result<()> {
        self.build_from("prowl-godot", &workspace::addon())
    }

    /// Builds `package`, and makes it this library of the addon in `folder`.
    pub fn build_from(self, package: &str, folder: &Path) -> Result<()> {
        self.build_with(&[], package, &folder.join("bin"))
    }

    /// Builds it with `ProwlBlackboard` and `ProwlDoor` into `folder`. `options` are Cargo's.
    pub fn build_prefixed(self, options: &[&str], folder: &Path) -> Result<()> {
        let options = [&PREFIXED, options].concat();
        self.build_with(&options, "prowl-godot", folder)
    }

    /// Builds it into `folder` so that it runs on any machine of that platform. `options` are Cargo's.
    pub fn cross_build(
        self,
        cross: &Cross,
        platform: Platform,
        options: &[&str],
        folder: &Path,
    ) -> Result<()> {
        let options = [self.features(), options].concat();
        let library = cross.build(Binary::Extension, platform, self.profile(), &options)?;
        files::write(&folder.join(self.file(platform)), library)
    }

    fn build_with(self, options: &[&str], package: &str, folder: &Path) -> Result<()> {
        let mut cargo = workspace::cargo("build --profile");
        cargo.arg(self.profile()).args(self.features());
        let built = workspace::build(cargo.args(options), package)?;
        let library = built
            .iter()
            .find(|file| files::has_extension(file, &[DLL_EXTENSION]))
            .context("cargo built no library")?;
        files::copy(library, &folder.join(self.file(Platform::host())))
    }

    /// Cargo's, after which its files are named.
    fn profile(self) -> &'static str {
        match self {
            Self::Editor => "editor",
            Self::Release => "release",
        }
    }

    fn features(self) -> &'static [&'static str] {
        match self {
            Self::Editor => &["--features", "editor"],
            Self::Release => &[],
        }
    }

    /// Where it is in the addon, as `prowl.gdextension` says.
    pub fn path(self, platform: Platform) -> String {
        format!("bin/{}", self.file(platform))
    }

    pub fn file(self, platform: Platform) -> String {
        let kind = self.profile();
        let architecture = platform.architecture();
        match platform {
            Platform::Linux | Platform::LinuxArm64 => {
                format!("libprowl.linux.{kind}.{architecture}.so")
            }
            Platform::Windows => format!("prowl.windows.{kind}.{architecture}.dll"),
            Platform::Macos => format!("libprowl.macos.{kind}.dylib"),
        }
    }
}
