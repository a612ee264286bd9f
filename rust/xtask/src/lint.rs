//! `cargo xtask lint`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::project::Project;
use crate::tally::Tally;
use crate::{docs, files, launch, process, workspace};

const TREES: &str = ".bt.ron";

type Lint = fn() -> Result<()>;

const LINTS: &[(&str, Lint)] = &[
    ("rustfmt", || cargo("fmt --all --check")),
    ("clippy", || {
        cargo("clippy --workspace --all-targets --features prowl-godot/editor -- --deny warnings")
    }),
    ("fuzz targets", fuzz_targets),
    ("gdformat", || gdtoolkit("gdformat", &["--check"])),
    ("gdlint", || gdtoolkit("gdlint", &[])),
    ("static types", || static_types(&launch::prepare()?)),
    ("sidecars", sidecars),
    ("tree formatting", || {
        process::run(
            workspace::prowl()
                .args(["fmt", "--check"])
                .args(sources(TREES)?),
        )
    }),
    ("tree checks", check_trees),
    ("reference", docs::ensure_fresh_reference),
    ("public surface", docs::ensure_fresh_surface),
];

/// Runs the lints whose names hold one of `filters`, or all of them.
pub fn run(filters: &[String]) -> Tally {
    let mut tally = Tally::default();
    for (name, lint) in LINTS
        .iter()
        .filter(|(name, _)| crate::tally::is_chosen(name, filters))
    {
        tally.record(name, lint());
    }
    tally
}

fn cargo(arguments: &str) -> Result<()> {
    process::run(workspace::cargo().args(arguments.split(' ')))
}

/// They stand outside the workspace, so nothing else would notice them break.
fn fuzz_targets() -> Result<()> {
    let manifest = "--manifest-path rust/fuzz/Cargo.toml";
    cargo(&format!("fmt {manifest} --check"))?;
    cargo(&format!(
        "clippy {manifest} --no-default-features -- --deny warnings"
    ))
}

fn gdtoolkit(program: &str, options: &[&str]) -> Result<()> {
    let mut command = Command::new(process::require(
        program,
        "install it with `pipx install gdtoolkit`",
    )?);
    process::run(
        command
            .current_dir(workspace::root())
            .args(options)
            .args(sources(".gd")?),
    )
}

/// Has Godot compile every script outside `tests`, with an untyped declaration as an error.
pub fn static_types(project: &Project) -> Result<()> {
    let mut command = project.headless();
    command
        .arg("--script")
        .arg(workspace::script("check_types.gd"));
    let output = process::run_clean(command, Duration::from_secs(300))?;
    ensure!(
        output.contains("types: checked"),
        "the check ended early:\n{output}"
    );
    Ok(())
}

/// Checks the trees that users see. Those of tests may be odd on purpose, and are checked by being run.
fn check_trees() -> Result<()> {
    // The sample's trees use the addon's through its copy.
    launch::prepare()?;
    let mut trees = sources(TREES)?;
    trees.retain(|tree| !tree.starts_with("rust") && !tree.starts_with("godot_project/tests"));
    process::run(
        workspace::prowl()
            .args(["check", "--deny-warnings"])
            .args(trees),
    )
}

/// A script whose `.uid` file is not in Git gets another UID in each clone.
fn sidecars() -> Result<()> {
    let untracked = git_files(&["--others", "--exclude-standard", "*.uid", "*.import"])?;
    let tracked = git_files(&["--cached"])?;
    let missing: Vec<_> = untracked
        .iter()
        .filter(|sidecar| tracked.contains(&sidecar.with_extension("")))
        .collect();
    ensure!(missing.is_empty(), "add these to Git: {missing:?}");
    Ok(())
}

/// The checkout's files that end in `suffix`, apart from those in `broken` folders, which are wrong on purpose.
fn sources(suffix: &str) -> Result<Vec<PathBuf>> {
    let mut paths = git_files(&[
        "--cached",
        "--others",
        "--exclude-standard",
        &format!("*{suffix}"),
    ])?;
    paths.retain(|path| {
        workspace::root().join(path).exists() && !files::slashed(path).contains("/broken/")
    });
    Ok(paths)
}

fn git_files(options: &[&str]) -> Result<Vec<PathBuf>> {
    let mut git = Command::new(process::require(
        "git",
        "install it with your package manager",
    )?);
    let listed = process::stdout(
        git.current_dir(workspace::root())
            .args(["ls-files", "-z"])
            .args(options),
    )?;
    Ok(listed
        .split_terminator('\0')
        .map(|path| Path::new(path).to_owned())
        .collect())
}
