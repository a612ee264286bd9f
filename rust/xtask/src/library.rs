//! Builds the extension's library into `addons/prowl/bin`.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;

use anyhow::{Context, Result};

use crate::platform::Platform;
use crate::{files, workspace};

#[derive(Clone, Copy)]
pub enum Library {
    /// For the editor and debug exports. It holds the F1 help.
    Editor,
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
        let options = [&["--features", "prefixed"], options].concat();
        self.build_with(&options, "prowl-godot", folder)
    }

    fn build_with(self, options: &[&str], package: &str, folder: &Path) -> Result<()> {
        let mut cargo = workspace::cargo(match self {
            Self::Editor => "build --profile editor --features editor",
            Self::Release => "build --release",
        });
        let built = workspace::build(cargo.args(options), package)?;
        let library = built
            .iter()
            .find(|file| files::has_extension(file, &[DLL_EXTENSION]))
            .context("cargo built no library")?;
        files::copy(library, &folder.join(self.file(Platform::host())))
    }

    /// Where it is in the addon, as `prowl.gdextension` says.
    pub fn path(self, platform: Platform) -> String {
        format!("bin/{}", self.file(platform))
    }

    pub fn file(self, platform: Platform) -> String {
        let kind = match self {
            Self::Editor => "editor",
            Self::Release => "release",
        };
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
