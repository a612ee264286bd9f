//! Builds the extension's library into `addons/prowl/bin`.

use std::env::consts::DLL_EXTENSION;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::platform::Platform;
use crate::{files, process, workspace};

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
        let mut cargo = workspace::cargo();
        cargo.args([
            "build",
            "--package",
            package,
            "--message-format",
            "json-render-diagnostics",
        ]);
        match self {
            Self::Editor => cargo.args(["--profile", "editor", "--features", "editor"]),
            Self::Release => cargo.arg("--release"),
        };
        let messages = process::stdout(&mut cargo)?;
        let built = messages
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|message| message["target"]["name"] == package.replace('-', "_"))
            .flat_map(|message| message["filenames"].as_array().cloned().unwrap_or_default())
            .filter_map(|name| name.as_str().map(String::from))
            .find(|name| name.ends_with(DLL_EXTENSION))
            .context("cargo built no library")?;
        files::copy(Path::new(&built), &folder.join(self.path(Platform::host())))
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
