//! Somewhere for Godot to open a window.

use std::env;
use std::env::consts::OS;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::process::{self, Watched};

pub fn exists() -> bool {
    let is_set = |variable| env::var_os(variable).is_some_and(|value| !value.is_empty());
    matches!(OS, "windows" | "macos") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

/// An Xvfb server that ends when this is dropped. Windows and macOS use the desktop instead.
pub struct VirtualDisplay {
    server: Option<(Watched, String)>,
}

impl VirtualDisplay {
    pub fn start(width: u32, height: u32) -> Result<Self> {
        if matches!(OS, "windows" | "macos") {
            return Ok(Self { server: None });
        }
        let advice = "on Debian, sudo apt-get install xvfb libgl1 libgl1-mesa-dri libglx-mesa0";
        let mut command = process::require("Xvfb", advice)?;
        // The server picks a free display, and prints its number once it is ready.
        command.args(["-displayfd", "1", "-nolisten", "tcp"]);
        command.args(["-screen", "0", &format!("{width}x{height}x24")]);
        let mut server = Watched::start(command, Duration::from_secs(60))?;
        loop {
            let line = server.next_line()?.context("Xvfb did not start")?;
            if line.parse::<u32>().is_ok() {
                let server = Some((server, format!(":{line}")));
                return Ok(Self { server });
            }
        }
    }

    /// Makes Godot open here, with the renderer that is quickest in software. Call it before adding `--`.
    pub fn show(&self, godot: &mut Command) {
        if let Some((_, name)) = &self.server {
            godot.env("DISPLAY", name).env_remove("WAYLAND_DISPLAY");
        }
        godot.args(["--rendering-method", "gl_compatibility"]);
        godot.args(["--audio-driver", "Dummy"]);
    }
}
