//! What trees can only show in a process or a library of their own.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::godot;
use crate::library::Library;
use crate::project::Project;

pub fn saved_state_goes_on_in_a_new_process(sample: &Project) -> Result<()> {
    let project = Project::with_fixture(&sample.godot, "save_across_processes")?;
    let (saving, loading) = (run_check(&project)?, run_check(&project)?);
    ensure!(
        saving.contains("Rare") && saving.contains("Lucky"),
        "the tree did little:\n{saving}"
    );
    ensure!(
        saving == loading,
        "before:\n{saving}\nafter loading:\n{loading}"
    );
    Ok(())
}

pub fn a_crate_adds_a_rust_node(sample: &Project) -> Result<()> {
    let project = Project::with_fixture(&sample.godot, "rust_node")?;
    Library::Editor.build_from("prowl-example-node", &project.folder.join("addons/prowl"))?;
    let output = run_check(&project)?;
    ensure!(
        output.contains("health: 0.5"),
        "the node did not run:\n{output}"
    );
    Ok(())
}

pub fn physics_may_have_a_thread_of_its_own(sample: &Project) -> Result<()> {
    let output = run_check(&Project::with_fixture(&sample.godot, "threaded_physics")?)?;
    ensure!(
        output.contains("struck; the member is 0.0 m up"),
        "{output}"
    );
    Ok(())
}

fn run_check(project: &Project) -> Result<String> {
    let mut command = project.headless();
    command.args(["--script", "res://check.gd"]);
    godot::run_clean(command, Duration::from_secs(120))
}
