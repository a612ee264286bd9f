//! Rust's standard library for other targets: rustup's, or else built from its source.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::{process, workspace};

/// Targets that Cargo can compile for.
pub struct Targets {
    from_source: Vec<&'static str>,
}

impl Targets {
    /// Has rustup add those that are not installed, where it can.
    pub fn find(targets: &[&'static str]) -> Result<Self> {
        let mut missing = targets.to_vec();
        missing.retain(|target| !is_installed(target));
        if !missing.is_empty() {
            eprintln!("Asking rustup for {}", missing.join(", "));
            // It may be absent or offline, and what counts is what is there afterwards.
            let mut rustup = Command::new("rustup");
            let _ = rustup.args(["target", "add"]).args(&missing).output();
            missing.retain(|target| !is_installed(target));
        }
        let source = folder(&["--print", "sysroot"])?.join("lib/rustlib/src");
        ensure!(
            missing.is_empty() || source.join("rust/library/Cargo.toml").exists(),
            "Rust's library: `rustup target add {}`, which failed here, or this version's rust-src in {}",
            missing.join(" "),
            source.display()
        );
        Ok(Self {
            from_source: missing,
        })
    }

    /// Readies a command of Cargo's to be told to compile for `targets`.
    pub fn prepare(&self, mut cargo: Command, targets: &[&str]) -> Command {
        cargo.arg("--target-dir").arg(workspace::cross_target());
        // These builds are seldom repeated, and the records would take gigabytes for each target.
        cargo.env("CARGO_INCREMENTAL", "0");
        if !self.from_source.is_empty() {
            // It is set for installed targets too, since a change to it reruns build scripts.
            cargo.env("RUSTC_BOOTSTRAP", "1");
        }
        if self.from_source.iter().any(|it| targets.contains(it)) {
            cargo.arg("-Zbuild-std");
        }
        cargo
    }
}

/// One of the programs that come with rustc.
pub fn bundled(program: &str) -> Result<Command> {
    let libraries = folder(&["--print", "target-libdir"])?;
    Ok(Command::new(libraries.with_file_name("bin").join(program)))
}

fn is_installed(target: &str) -> bool {
    folder(&["--print", "target-libdir", "--target", target]).is_ok_and(|folder| folder.exists())
}

/// The one that rustc prints.
fn folder(arguments: &[&str]) -> Result<PathBuf> {
    let mut rustc = Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()));
    Ok(process::stdout(rustc.args(arguments))?.trim_end().into())
}
