use crate::Folder;

const TREE: &str = r#"[gd_resource type="BehaviorTree" format=3]
[ext_resource type="Script" uid="uid://hop" id="1"]
[sub_resource type="BTAction" id="a"]
script = ExtResource("1")
[resource]
root_task = SubResource("a")
"#;

fn project() -> Folder {
    Folder::with(&[
        ("ai/imp.tres", TREE),
        ("hop.gd", "@tool\nextends BTAction\n"),
        ("hop.gd.uid", "uid://hop\n"),
    ])
}

#[test]
fn it_writes_a_tree_that_passes_and_lists_what_is_left() {
    let folder = project();
    assert_eq!(
        folder
            .prowl("import ai/imp.tres")
            .succeeds()
            .replace('\\', "/"),
        "wrote ai/imp.bt.ron\n1 thing left to do\nhop.gd:2: extend `BehaviourAction` in place of `BTAction`\n"
    );
    folder.prowl("check --deny-warnings").succeeds();
    folder.prowl("fmt --check").succeeds();
    assert!(
        folder
            .prowl("import ai/imp.tres")
            .succeeds()
            .contains("is up to date")
    );
}

#[test]
fn the_output_may_be_named_but_is_never_replaced() {
    let folder = project();
    folder
        .prowl("import ai/imp.tres --output new/one.bt.ron")
        .succeeds();
    assert!(folder.read("new/one.bt.ron").contains("res://hop.gd"));
    folder.write("new/one.bt.ron", "mine");
    folder
        .prowl("import ai/imp.tres --output new/one.bt.ron")
        .fails_with(&["new/one.bt.ron:1: there is a different file"]);
    assert_eq!(folder.read("new/one.bt.ron"), "mine");
}

#[test]
fn a_tree_that_cannot_run_is_written_but_fails() {
    let folder = Folder::with(&[(
        "imp.tres",
        &TREE.replace("uid=\"uid://hop\"", "path=\"res://gone.gd\""),
    )]);
    let listed = folder.prowl("import imp.tres").fails_with(&[]);
    assert!(listed.contains("imp.bt.ron:4: error:"), "{listed}");
}
