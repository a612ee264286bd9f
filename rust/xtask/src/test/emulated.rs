//! `cargo xtask test --platform`: as much of another platform as Linux can run.

use anyhow::{Result, bail};

use super::{Arguments, Suite, rust};
use crate::cross::Cross;
use crate::library::Library;
use crate::platform::Platform;
use crate::tally::Tally;
use crate::{process, workspace};

const WINE: &str = "wine";
const QEMU: &str = "qemu-aarch64";

pub fn run(platform: Platform, arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    match (Platform::host(), platform) {
        (Platform::Linux, Platform::Windows) if arguments.includes(Suite::Rust) => {
            rust_under_wine(arguments, tally)
        }
        (Platform::Linux, Platform::LinuxArm64) if arguments.includes(Suite::Engine) => {
            engine_under_qemu(arguments, tally)
        }
        _ => bail!(
            "--platform is for Linux x86-64, where it runs `rust` for windows and `engine` for linux-arm64"
        ),
    }
}

fn rust_under_wine(arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    process::require(WINE, "install Wine 10 or later")?;
    let target = Platform::Windows.rust_targets()[0];
    let mut cargo = Cross::find(&[Platform::Windows])?.cargo(rust::TEST, target);
    cargo.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", WINE);
    rust::run(cargo, &arguments.filters, tally)
}

fn engine_under_qemu(arguments: &Arguments, tally: &mut Tally) -> Result<()> {
    process::require(QEMU, "install qemu-user")?;
    if !arguments.no_build {
        let (platform, folder) = (Platform::LinuxArm64, workspace::addon().join("bin"));
        Library::Editor.cross_build(&Cross::find(&[platform])?, platform, &[], &folder)?;
    }
    // This machine's Godot imports it, which would take the other far longer.
    let mut sample = arguments.sample()?;
    sample.godot = sample.godot.for_arm64(QEMU.into())?;
    super::run_engine(&sample, &arguments.filters, tally);
    Ok(())
}
