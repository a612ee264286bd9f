use crate::Folder;

const IDLE: &str = "Tree(root: Idle())";

#[test]
fn every_problem_is_shown_once_with_its_place() {
    let folder = Folder::with(&[
        (
            "ai/main.bt.ron",
            r#"Tree(root: Sequence(children: [Subtree(tree: "res://ai/part.bt.ron"), Idel()]))"#,
        ),
        ("ai/part.bt.ron", "Tree(\n    root: Wait(second: 1),\n)"),
    ]);
    let complaints = [
        "ai/main.bt.ron:1:71",
        "did you mean `Idle`?",
        "ai/part.bt.ron:2:16",
        "2 |     root: Wait(second: 1),",
    ];
    assert_eq!(
        folder.prowl("check").fails_with(&complaints),
        "2 trees: 2 errors, 0 warnings\n"
    );
}

#[test]
fn a_folder_is_searched_as_godot_would() {
    let others = [
        "ai/other.ron",
        ".godot/a.bt.ron",
        "old/.gdignore",
        "old/a.bt.ron",
    ]
    .map(|path| (path, "nonsense"));
    let folder = Folder::with(&others);
    folder.prowl("check").fails_with(&["no *.bt.ron files"]);
    folder.write("ai/deep/a.bt.ron", IDLE);
    assert_eq!(
        folder.prowl("check . ai").succeeds(),
        "1 tree: 0 errors, 0 warnings\n"
    );
    folder
        .prowl("check missing.bt.ron")
        .fails_with(&["cannot read missing.bt.ron"]);
}

#[test]
fn warnings_fail_only_when_denied() {
    let folder = Folder::with(&[(
        "a.bt.ron",
        r#"Tree(blackboard: {"spare": Int(0)}, root: Idle())"#,
    )]);
    assert_eq!(
        folder.prowl("check").succeeds(),
        "1 tree: 0 errors, 1 warning\n"
    );
    folder.prowl("check --deny-warnings").fails_with(&["spare"]);
}

#[test]
fn res_means_the_nearest_project_unless_one_is_named() {
    let folder = Folder::with(&[
        ("game/project.godot", ""),
        (
            "game/ai/main.bt.ron",
            r#"Tree(root: Subtree(tree: "res://part.bt.ron"))"#,
        ),
        ("game/part.bt.ron", IDLE),
    ]);
    folder.prowl("check game/ai/../ai/main.bt.ron").succeeds();
    folder
        .prowl("check game/ai --project .")
        .fails_with(&["cannot read the subtree `res://part.bt.ron`"]);
}

#[test]
fn scripts_are_found_by_path_and_by_class_name() {
    let folder = Folder::with(&[
        (
            "ai/growl.gd",
            "# class_name Decoy\n@tool class_name Growl extends BehaviourAction\n",
        ),
        (
            "ai/a.bt.ron",
            r#"Tree(root: Sequence(children: [Action(script: "growl.gd"), Action(script: "Growl")]))"#,
        ),
        (
            "b.bt.ron",
            r#"Tree(root: Sequence(children: [Action(script: "growl.gd"), Action(script: "Grwol")]))"#,
        ),
    ]);
    folder.prowl("check ai").succeeds();
    folder.prowl("check b.bt.ron").fails_with(&[
        "`res://growl.gd`: there is no such file",
        "did you mean `Growl`?",
    ]);
}

#[test]
fn a_uid_is_found_beside_its_file() {
    let main = r#"Tree(root: Sequence(children: [Subtree(tree: "uid://b1"), Action(script: "uid://c2")]))"#;
    let folder = Folder::with(&[
        ("main.bt.ron", main),
        ("ai/a.bt.ron", r#"Tree(root: Subtree(tree: "b.bt.ron"))"#),
        ("ai/a.bt.ron.uid", "uid://b1\r\n"),
        ("ai/b.bt.ron", "Tree(root: Succeed)"),
        ("ai/hop.gd", "extends BehaviourAction"),
    ]);
    let complaint = "`uid://c2`: no file in the project has that uid";
    folder.prowl("check").fails_with(&[complaint]);
    folder.write("ai/hop.gd.uid", "uid://c2\n");
    folder.prowl("check --deny-warnings").succeeds();
    assert!(folder.prowl("graph main.bt.ron").succeeds().contains("hop"));
}

#[test]
fn scripts_count_as_users_of_keys_and_their_idle_methods_are_named() {
    let tree = r#"Tree(
        blackboard: {"given": Int, "of_the_game": Int, "idle": Int},
        root: Action(script: "hop.gd", properties: {"key": "given"}),
    )"#;
    let folder = Folder::with(&[
        ("a.bt.ron", tree),
        ("hop.gd", "extends BehaviourAction\nfunc _update(_d): pass"),
        ("hud.gd", "func idle(): board.get_value(&\"of_the_game\")"),
    ]);
    let complaints = ["`idle` is never used", "`_update` is never called"];
    assert_eq!(
        (folder.prowl("check --deny-warnings")).fails_with(&complaints),
        "1 tree: 0 errors, 2 warnings\n"
    );
}

#[test]
fn a_path_in_the_wrong_case_is_named_on_every_system() {
    let main = r#"Tree(root: Sequence(children: [Subtree(tree: "ai/Rest.bt.ron"), Action(script: "res://AI/hop.gd")]))"#;
    let folder = Folder::with(&[
        ("main.bt.ron", main),
        ("ai/rest.bt.ron", "Tree(root: Succeed)"),
        ("ai/hop.gd", "extends BehaviourAction"),
    ]);
    let complaints = ["is `res://ai/rest.bt.ron`", "is `res://ai/hop.gd`"];
    assert_eq!(
        folder.prowl("check").fails_with(&complaints),
        "2 trees: 2 errors, 0 warnings\n"
    );
}

#[test]
fn a_reader_that_has_gone_causes_no_panic() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_prowl"));
    command.args(["check", "missing.bt.ron"]).stderr(writer);
    assert_eq!(command.status().unwrap().code(), Some(1));
}

#[cfg(windows)]
#[test]
fn a_star_stands_for_any_name() {
    let tree = "Tree(root: Idle())";
    let folder = Folder::with(&[("ai/a.bt.ron", tree), ("ai/b.bt.ron", tree)]);
    let output = folder.prowl("check ai\\*.bt.ron").succeeds();
    assert!(output.starts_with("2 trees"), "{output}");
}
