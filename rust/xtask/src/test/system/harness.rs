//! Shows that the engine test runner and the type check fail when they should.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::ensure_fails;
use crate::project::Project;
use crate::test::engine;
use crate::{files, lint};

pub fn the_runner_fails_each_kind_of_bad_test(sample: &Project) -> Result<()> {
    let project = with_runner(sample)?;
    // As a fixture, it would fail the lint.
    let unfinished =
        "extends EngineTest\nfunc test_in_a_file_that_does_not_compile():\n\tassert_true(\n";
    project.write("tests/test_syntax.gd", unfinished)?;
    let mut verdicts = BTreeMap::new();
    // The run as a whole fails too, because the test that times out leaks its coroutine.
    let _ = engine::run(
        &project,
        &["test_faults".into(), "test_syntax".into()],
        engine::TIME_LIMIT,
        |title, result| {
            let name = title.rsplit("::test_").next().unwrap_or_default();
            verdicts.insert(name.to_owned(), result);
        },
    );
    for (test, complaint) in [
        (
            "false_assertion",
            "test_faults.gd:5: sums: expected 3, got 2",
        ),
        ("script_error_after_await", "unexpected error: Invalid call"),
        ("warning", "unexpected warning: surprise"),
        ("error_too_often", "unexpected error: again"),
        ("error_that_never_comes", "came 0 of 1 times"),
        ("error_while_leaving", "unexpected error: goodbye"),
        ("excused_panic", "[panic"),
        ("orphan", "leaked a node"),
        ("endless_wait", "timed out"),
        ("no_assertion", "asserts nothing"),
        ("in_a_file_that_does_not_compile", "does not compile"),
    ] {
        ensure_fails(verdicts.remove(test).unwrap_or(Ok(())), complaint)?;
    }
    ensure!(
        matches!(verdicts.remove("sound"), Some(Ok(()))),
        "a sound test failed after the bad ones"
    );
    Ok(())
}

pub fn the_runner_fails_each_kind_of_bad_run(sample: &Project) -> Result<()> {
    let project = with_runner(sample)?;
    for (test, time_limit, complaint) in [
        ("test_leaked_object", engine::TIME_LIMIT, "leaked at exit"),
        ("test_early_quit", engine::TIME_LIMIT, "Godot ended"),
        (
            "test_that_is_not_there",
            engine::TIME_LIMIT,
            "no test matches",
        ),
        ("test_hang", Duration::from_secs(2), "timed out"),
    ] {
        ensure_fails(
            engine::run(&project, &[test.into()], time_limit, |_, _| {}),
            complaint,
        )?;
    }
    Ok(())
}

pub fn only_tests_may_be_untyped(sample: &Project) -> Result<()> {
    let project = Project::scratch(&sample.godot)?;
    let untyped = "extends Node\nvar speed = 1\n";
    project.write("tests/untyped.gd", untyped)?;
    lint::static_types(&project)?;
    for path in ["game/untyped.gd", "addons/some/untyped.gd"] {
        project.write(path, untyped)?;
        ensure_fails(lint::static_types(&project), &format!("res://{path}:2"))?;
    }
    Ok(())
}

fn with_runner(sample: &Project) -> Result<Project> {
    let project = Project::scratch(&sample.godot)?;
    project.add_fixture("bad_tests")?;
    files::copy_folder(
        &sample.folder.join("tests/runner"),
        &project.folder.join("tests/runner"),
    )?;
    // This is all that the runner needs of an import.
    let class = r#""class": &"EngineTest", "base": &"Node", "language": &"GDScript", "icon": "",
        "is_abstract": false, "is_tool": false, "path": "res://tests/runner/engine_test.gd""#;
    project.write(
        ".godot/global_script_class_cache.cfg",
        &format!("list=[{{{class}}}]\n"),
    )?;
    Ok(project)
}
