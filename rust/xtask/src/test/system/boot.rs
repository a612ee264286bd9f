//! What someone meets who opens the sample before building anything.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::display::VirtualDisplay;
use crate::project::Project;
use crate::{files, godot, process};

const TIME_LIMIT: Duration = Duration::from_secs(600);

pub fn an_unbuilt_clone_names_the_command(sample: &Project) -> Result<()> {
    let clone = unbuilt_clone(sample)?;
    let (status, output) = process::capture(clone.headless(), TIME_LIMIT)?;
    ensure!(
        output.contains("cargo xtask setup"),
        "the command is not named:\n{output}"
    );
    ensure!(
        !output.lines().any(godot::is_problem),
        "the message is lost among errors:\n{output}"
    );
    ensure!(
        !status.success(),
        "a headless run of an unbuilt clone should fail"
    );
    Ok(())
}

pub fn the_editor_leaves_an_unbuilt_clone_intact(sample: &Project) -> Result<()> {
    let clone = unbuilt_clone(sample)?;
    let edit = |mut command: Command, arguments: &[&str]| -> Result<String> {
        command.args(arguments);
        let (status, output) = process::capture(command, TIME_LIMIT)?;
        ensure!(status.success(), "the editor failed ({status}):\n{output}");
        Ok(output)
    };
    // Importing in a window would draw a frame in software for each file.
    edit(clone.importer(), &[])?;
    let display = VirtualDisplay::start(800, 600)?;
    let mut windowed = clone.command();
    display.show(&mut windowed);
    // Godot aborts if it quits while it is still documenting scripts, so it stays open for 20 s.
    let output = edit(
        windowed,
        &["--editor", "--max-fps", "30", "--quit-after", "600"],
    )?;
    ensure!(
        output.contains("cargo xtask setup"),
        "the editor does not name the command:\n{output}"
    );
    for path in files::list(&sample.folder)?
        .iter()
        .filter(|path| !path.starts_with("addons"))
    {
        let is_intact =
            files::read(&sample.folder.join(path))? == files::read(&clone.folder.join(path))?;
        ensure!(is_intact, "the editor changed {}", path.display());
    }
    Ok(())
}

fn unbuilt_clone(sample: &Project) -> Result<Project> {
    let clone = Project::scratch(&sample.godot)?;
    files::copy_folder(&sample.folder, &clone.folder)?;
    files::remove_folder(&clone.folder.join("addons"))?;
    // Hidden files are not copied.
    clone.write("benchmarks/.gdignore", "")?;
    Ok(clone)
}
