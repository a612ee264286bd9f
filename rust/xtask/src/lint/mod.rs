//! `cargo xtask lint`. Each lint is given the checkout's folder.

mod dependencies;
mod file_names;
mod planted;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cross::Targets;
use crate::platform::Platform;
use crate::project::Project;
use crate::tally::{Check, Tally};
use crate::{docs, format, godot, launch, process, sources, workspace};

/// It allows for a cold build of the `prowl` command.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

const EVERY_CRATE: &str = "--workspace --all-targets --features prowl-godot/editor";

const LINTS: &[Check<Path>] = &[
    ("rustfmt", rustfmt),
    ("gdformat", gdformat),
    ("gdlint", gdlint),
    ("tree formatting", |root| is_formatted(format::trees(root)?)),
    ("unused dependencies", dependencies::are_used),
    ("planted Rust", |_| planted::no_rust_file_hides()),
    ("planted GDScript", |_| planted::no_script_hides()),
    ("planted dependencies", |_| planted::no_dependency_hides()),
    ("clippy", |_| passes(clippy(EVERY_CRATE))),
    ("other systems", |_| other_systems()),
    ("fuzz targets", |_| {
        passes(clippy(
            "--manifest-path rust/fuzz/Cargo.toml --no-default-features",
        ))
    }),
    ("static types", |_| static_types(&launch::prepare()?)),
    ("sidecars", sidecars),
    ("file names", file_names::are_portable),
    ("tree checks", check_trees),
    ("reference", |_| docs::ensure_fresh_reference()),
    ("public surface", |_| docs::ensure_fresh_surface()),
];

pub fn run(filters: &[String]) -> Tally {
    let mut tally = Tally::default();
    tally.run_chosen(LINTS, filters, &workspace::root());
    tally
}

fn rustfmt(root: &Path) -> Result<()> {
    is_formatted(format::rust(root)?)
}

fn gdformat(root: &Path) -> Result<()> {
    is_formatted(format::gdscript(root)?)
}

fn gdlint(root: &Path) -> Result<()> {
    succeeds(format::gdtoolkit("gdlint", root)?)
}

fn is_formatted(mut formatter: Command) -> Result<()> {
    formatter.arg("--check");
    succeeds(formatter).context("run `cargo xtask fmt`")
}

/// The error holds all that the tool printed.
fn succeeds(tool: Command) -> Result<()> {
    let (status, output) = process::capture(tool, TIME_LIMIT)?;
    ensure!(status.success(), "{status}\n{output}");
    Ok(())
}

fn clippy(options: &str) -> Command {
    workspace::cargo(&format!("clippy {options}"))
}

fn passes(mut clippy: Command) -> Result<()> {
    process::run(clippy.args(["--", "--deny", "warnings"]))
}

/// Clippy for Windows and macOS. Nothing is linked, so it needs no linker for them.
fn other_systems() -> Result<()> {
    let targets = [Platform::Windows, Platform::Macos].map(|it| it.rust_targets()[0]);
    let mut clippy = Targets::find(&targets)?.prepare(clippy(EVERY_CRATE), &targets);
    clippy.args(targets.map(|target| format!("--target={target}")));
    passes(clippy)
}

/// Has Godot compile every script outside `tests`, with an untyped declaration as an error.
pub fn static_types(project: &Project) -> Result<()> {
    let mut command = project.headless();
    command
        .arg("--script")
        .arg(workspace::script("check_types.gd"));
    godot::run_expecting(command, TIME_LIMIT, &["types: checked"])
}

/// Checks the trees that users see. Those of tests may be odd on purpose, and are checked by being run.
fn check_trees(root: &Path) -> Result<()> {
    // The sample's trees use the addon's through its copy.
    launch::prepare()?;
    let mut trees = sources::ending_in(root, ".bt.ron")?;
    trees.retain(|tree| !tree.starts_with("rust") && !tree.starts_with("godot_project/tests"));
    let mut prowl = workspace::prowl();
    process::run(prowl.args(["check", "--deny-warnings"]).args(trees))
}

/// A script whose `.uid` file is not in Git gets another UID in each clone.
fn sidecars(root: &Path) -> Result<()> {
    let tracked = sources::listed(root, &["--cached"])?;
    let mut missing = sources::listed(root, &["--others", "*.uid", "*.import"])?;
    missing.retain(|sidecar| tracked.contains(&sidecar.with_extension("")));
    ensure!(missing.is_empty(), "add these to Git: {missing:?}");
    Ok(())
}
