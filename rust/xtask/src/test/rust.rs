//! Runs `cargo test`, and counts its results.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process::Watched;
use crate::tally::Tally;

/// The longest silence, which is a cold build of one large crate.
const TIME_LIMIT: Duration = Duration::from_secs(1800);

/// Godot's classes are tested in the engine, and a debug build of them would be wasted.
pub const TEST: &str =
    "test --workspace --exclude prowl-godot --exclude prowl-example-node --no-fail-fast";

/// `command` is Cargo with the arguments [`TEST`].
pub fn run(mut command: Command, filters: &[String], tally: &mut Tally) -> Result<()> {
    command.arg("--").args(filters);
    let mut cargo = Watched::start(command, TIME_LIMIT)?;
    let failed_before = tally.failed.len();
    while let Some(line) = cargo.next_line()? {
        cargo.renew();
        println!("{line}");
        match line
            .strip_prefix("test ")
            .and_then(|rest| rest.rsplit_once(" ... "))
        {
            Some((_, "ok")) => tally.passed += 1,
            Some((title, "FAILED")) => tally.failed.push(title.to_owned()),
            _ => {}
        }
    }
    let status = cargo.wait()?;
    ensure!(
        status.success() || tally.failed.len() > failed_before,
        "cargo test failed ({status})"
    );
    Ok(())
}
