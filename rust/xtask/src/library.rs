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
        let mut cargo = workspace::cargo(match self {
            Self::Editor => "build --profile editor --features editor",
            Self::Release => "build --release",
        });
        let built = workspace::build(&mut cargo, package)?;
        let library = built
            .iter()
            .find(|file| files::has_extension(file, &[DLL_EXTENSION]))
            .context("cargo built no library")?;
        files::copy(library, &folder.join(self.path(Platform::host())))
    }

    /// Where it is in the addon, as `prowl.gdextension` says.
    pub fn path(self, platform: Platform) -> String {
        let kind = match self {
            Self::Editor => "editor",
            Self::Release => "release",
        };
        let architecture = platform.architecture();
        match platform {
            Platform::Linux | Platform::LinuxArm64 => {
                format!("bin/libprowl.linux.{kind}.{architecture}.so")
            }
            Platform::Windows => format!("bin/prowl.windows.{kind}.{architecture}.dll"),
            Platform::Macos => format!("bin/libprowl.macos.{kind}.dylib"),
        }
    }
}
