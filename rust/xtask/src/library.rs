//! Builds the extension's library into `addons/prowl/bin`.

use std::env::consts::{ARCH, DLL_EXTENSION, DLL_PREFIX, OS};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{files, process, workspace};

#[derive(Clone, Copy)]
pub enum Library {
    /// For the editor and debug exports. It holds the F1 help.
    Editor,
    Release,
}

impl Library {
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
        files::copy(
            Path::new(&built),
            &folder.join("bin").join(self.file_name()),
        )
    }

    /// This platform's name for the library, as in `prowl.gdextension`.
    fn file_name(self) -> String {
        let kind = match self {
            Self::Editor => "editor",
            Self::Release => "release",
        };
        match OS {
            "macos" => format!("libprowl.macos.{kind}.dylib"),
            _ => format!(
                "{DLL_PREFIX}prowl.{OS}.{kind}.{}.{DLL_EXTENSION}",
                architecture()
            ),
        }
    }
}

/// Godot's name for this processor.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_names_both_libraries() {
        let listed = files::read_text(&workspace::addon().join("prowl.gdextension")).unwrap();
        for library in [Library::Editor, Library::Release] {
            assert!(listed.contains(&format!("\"bin/{}\"", library.file_name())));
        }
    }
}
