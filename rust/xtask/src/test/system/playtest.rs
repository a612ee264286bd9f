//! The playtest's command line, as a user's CI calls it.

use std::time::Duration;

use anyhow::{Result, ensure};

use crate::project::Project;
use crate::{files, process};

/// It has an autoload and a player of its own, and is baked as it starts.
pub fn a_game_with_no_marks_is_played(sample: &Project) -> Result<()> {
    let project = game(sample)?;
    let output = play(&project, "level.tscn --minutes 0.5 --json", 0)?;
    let totals = process::json_objects(&output).pop().unwrap_or_default();
    ensure!(
        totals["seeds"] == 3
            && totals["blows"].as_u64() > Some(0)
            && totals["crossings"].as_u64() > Some(6)
            && (100..150).contains(&totals["floor_m2"].as_u64().unwrap_or(0))
            && totals["never_found"] == 0
            && totals["never_entered"] == 0,
        "{output}"
    );
    let report = files::read_text(&project.folder.join("playtest.html"))?;
    ensure!(
        report.contains("All seeds") && report.contains("<svg"),
        "{report}"
    );
    Ok(())
}

pub fn a_barred_room_fails_it(sample: &Project) -> Result<()> {
    let output = play(&game(sample)?, "barred.tscn --seeds 1 --minutes 0.5", 1)?;
    for finding in [
        "seed 1: unreached: ",
        "never_entered: ",
        "never_found: ",
        "never_seen: ",
    ] {
        let count = output
            .lines()
            .filter(|line| line.starts_with(finding))
            .count();
        ensure!(count > 0, "no {finding} in:\n{output}");
    }
    ensure!(output.contains("\"errors\": 0"), "{output}");
    Ok(())
}

pub fn what_cannot_be_played_is_refused(sample: &Project) -> Result<()> {
    let project = game(sample)?;
    let leaving = "extends Node\nfunc _ready():\n\tawait get_tree().create_timer(5).timeout\n\tget_parent().queue_free()\n";
    project.write("leaving.gd", leaving)?;
    let level = files::read_text(&project.folder.join("barred.tscn"))?;
    let script =
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://leaving.gd\" id=\"9\"]";
    let exit = "[node name=\"Exit\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"9\")\n";
    project.write(
        "leaving.tscn",
        &(level.replace("[gd_scene format=3]", script) + exit),
    )?;
    for (arguments, complaint) in [
        ("", "Name the level's scene"),
        ("lost.tscn", "There is no scene res://lost.tscn."),
        ("level.tscn --minutes 0", "--minutes must be above 0"),
        ("manor.tscn --seeds 1", "Add a RoomGraph"),
        (
            "level.tscn --seeds 1 --hunter manor.tscn",
            "must be a CharacterBody3D",
        ),
        ("leaving.tscn --seeds 1", "The game left the level."),
    ] {
        let output = play(&project, arguments, 2)?;
        ensure!(
            output.contains(complaint) && !output.contains("SCRIPT ERROR"),
            "{arguments} gave:\n{output}"
        );
    }
    Ok(())
}

fn game(sample: &Project) -> Result<Project> {
    let project = Project::with_fixture(&sample.godot, "manor")?;
    project.add_fixture("playtest")?;
    project.import_cleanly()?;
    Ok(project)
}

fn play(project: &Project, arguments: &str, exit_code: i32) -> Result<String> {
    let mut command = project.command();
    command.args([
        "--headless",
        "--script",
        "addons/prowl/playtest/run.gd",
        "--",
    ]);
    command.args(arguments.split_whitespace());
    let (status, output) = process::capture(command, Duration::from_secs(900))?;
    ensure!(
        status.code() == Some(exit_code),
        "{arguments} ended with {status}:\n{output}"
    );
    Ok(output)
}
