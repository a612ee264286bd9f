//! The platforms that Prowl has libraries for, and what each calls things.

use std::env::consts::{ARCH, OS};
use std::fmt;

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Platform {
    Linux,
    LinuxArm64,
    Windows,
    Macos,
}

impl Platform {
    pub const ALL: [Self; 4] = [Self::Windows, Self::Linux, Self::LinuxArm64, Self::Macos];

    pub fn host() -> Self {
        match (OS, ARCH) {
            ("windows", _) => Self::Windows,
            ("macos", _) => Self::Macos,
            (_, "aarch64") => Self::LinuxArm64,
            _ => Self::Linux,
        }
    }

    /// Its name on the command line, and its folder in `dist`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Linux => "linux",
            Self::LinuxArm64 => "linux-arm64",
            Self::Windows => "windows",
            Self::Macos => "macos",
        }
    }

    /// The name of its export preset in the sample.
    pub fn preset(self) -> &'static str {
        match self {
            Self::Linux => "Linux",
            Self::LinuxArm64 => "Linux arm64",
            Self::Windows => "Windows Desktop",
            Self::Macos => "macOS",
        }
    }

    /// Godot's name for its processor.
    pub fn architecture(self) -> &'static str {
        match self {
            Self::Linux | Self::Windows => "x86_64",
            Self::LinuxArm64 => "arm64",
            Self::Macos => "universal",
        }
    }

    /// The targets that Rust compiles its libraries for.
    pub fn rust_targets(self) -> &'static [&'static str] {
        match self {
            Self::Linux => &["x86_64-unknown-linux-gnu"],
            Self::LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Self::Windows => &["x86_64-pc-windows-gnu"],
            Self::Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
        }
    }

    /// The file that exporting a game called `name` makes.
    pub fn game_file(self, name: &str) -> String {
        match self {
            Self::Linux | Self::LinuxArm64 => format!("{name}.{}", self.architecture()),
            Self::Windows => format!("{name}.exe"),
            Self::Macos => format!("{name}.app"),
        }
    }

    /// The files of its export templates.
    pub fn templates(self) -> Vec<String> {
        let architecture = self.architecture();
        let kinds = ["debug", "release"].into_iter();
        match self {
            Self::Linux | Self::LinuxArm64 => kinds
                .map(|kind| format!("linux_{kind}.{architecture}"))
                .collect(),
            Self::Windows => kinds
                .flat_map(|kind| {
                    ["", "_console"].map(|end| format!("windows_{kind}_{architecture}{end}.exe"))
                })
                .collect(),
            Self::Macos => vec!["macos.zip".to_owned()],
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Linux => "Linux x86-64",
            Self::LinuxArm64 => "Linux arm64",
            Self::Windows => "Windows x86-64",
            Self::Macos => "macOS",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;
    use crate::{files, workspace};

    #[test]
    fn every_platform_has_libraries_and_a_preset() {
        let read = |path| files::read_text(&workspace::root().join(path)).unwrap();
        let manifest = read("addons/prowl/prowl.gdextension");
        let presets = read("godot_project/export_presets.cfg");
        for platform in Platform::ALL {
            for library in Library::BOTH {
                let path = library.path(platform);
                assert!(manifest.contains(&format!("\"{path}\"")), "{path}");
            }
            let (_, preset) = presets
                .split_once(&format!("name=\"{}\"", platform.preset()))
                .unwrap();
            let (_, architecture) = preset.split_once("architecture=\"").unwrap();
            assert!(
                architecture.starts_with(platform.architecture()),
                "{platform}"
            );
            assert_eq!(Platform::from_str(platform.id(), false), Ok(platform));
        }
    }
}
