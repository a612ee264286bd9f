//! The prefixed zip, and the projects that need it.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::package::open_for_the_first_time;
use crate::library::Library;
use crate::package::Package;
use crate::platform::Platform;
use crate::project::Project;
use crate::{archive, files, godot, lint, process, workspace};

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// It builds in a third of the time, and only its names are tested.
const UNOPTIMISED: [&str; 2] = ["--config", "profile.editor.package.prowl-godot.opt-level=0"];

pub fn the_standard_zip_names_it_on_a_clash(sample: &Project) -> Result<()> {
    let project = Project::with_fixture(&sample.godot, "prefixed")?;
    project.add_fixture("rivals")?;
    let mut game = project.headless();
    game.args(["--script", "res://check.gd"]);
    // The editor meets the scripts as it scans, and a game finds them in what that has left.
    for command in [project.importer(), game] {
        let (_, output) = process::capture(command, TIME_LIMIT)?;
        for (class, script) in [("Blackboard", "blackboard.gd"), ("Door", "door.gd")] {
            let clash = format!("Prowl's class {class} clashes with that of res://{script}.");
            let zip = format!("prowl-prefixed-{}.zip", env!("CARGO_PKG_VERSION"));
            let says_so = |line: &&str| line.contains(&clash) && line.contains(&zip);
            let count = output.lines().filter(says_so).count();
            ensure!(count == 1, "{count} lines say \"{clash}\":\n{output}");
        }
    }
    Ok(())
}

/// In a type's place, a user's class or autoload hides a script's own constant, class or enum.
pub fn no_class_of_a_users_breaks_the_addons_scripts(sample: &Project) -> Result<()> {
    let project = Project::scratch(&sample.godot)?;
    project.sync_addon()?;
    let addon = workspace::addon();
    for script in files::list(&addon)? {
        if !files::has_extension(&script, &["gd"]) {
            continue;
        }
        for line in files::read_text(&addon.join(script))?.lines() {
            let mut words = line.split([' ', ':']);
            if let (Some("const" | "class" | "enum"), Some(name)) = (words.next(), words.next())
                && name.contains(char::is_lowercase)
                && !name.starts_with("Prowl")
            {
                project.write(&format!("{name}.gd"), &format!("class_name {name}\n"))?;
            }
        }
    }
    project.import_cleanly()?;
    lint::static_types(&project)
}

pub fn it_runs_beside_other_classes_and_shares_saves(sample: &Project) -> Result<()> {
    let standard = Project::with_fixture(&sample.godot, "prefixed")?;
    let prefixed = Project::scratch(&sample.godot)?;
    install_prefixed(&prefixed)?;
    prefixed.add_fixture("rivals")?;
    open_for_the_first_time(&prefixed)?;
    prefixed.add_fixture("prefixed")?;
    prefixed.import_cleanly()?;
    run(&prefixed, "own.gd", &["own: true [\"milk\"]"])?;

    let (standard, prefixed) = ((&standard, ""), (&prefixed, "Prowl"));
    for (saver, loader) in [(standard, prefixed), (prefixed, standard)] {
        let [save, copy] = [saver, loader].map(|(project, _)| project.folder.join("saved.bin"));
        check_level(saver)?;
        std::fs::rename(save, &copy)?;
        check_level(loader)?;
        std::fs::remove_file(copy)?;
    }
    Ok(())
}

fn install_prefixed(project: &Project) -> Result<()> {
    let downloads = tempfile::tempdir()?;
    let folder = downloads.path();
    Library::Editor.build_prefixed(&UNOPTIMISED, folder)?;
    // Nothing is exported, so no release library is ever loaded.
    files::write(&folder.join(Library::Release.file(Platform::host())), "")?;
    let zip = Package::prefixed(folder)?.zip_addon(folder)?;
    archive::unpack(&zip, &project.folder)
}

fn check_level((project, prefix): (&Project, &str)) -> Result<()> {
    let door = format!("door: {prefix}Door, locked true");
    let exits = format!("exits: {prefix}Door, found true");
    let board = format!("board: {prefix}Blackboard, laps 2");
    run(project, "check.gd", &[&door, &exits, &board])
}

fn run(project: &Project, script: &str, lines: &[&str]) -> Result<()> {
    let mut command = project.headless();
    command.args(["--script", &format!("res://{script}")]);
    godot::run_expecting(command, TIME_LIMIT, lines)
}
