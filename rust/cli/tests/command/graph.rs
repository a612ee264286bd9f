use crate::Folder;

#[test]
fn names_cannot_break_out_of_their_labels() {
    let folder = Folder::with(&[(
        "a.bt.ron",
        r#"Tree(root: Idle(name: "\"] --> <i>#`ü`\n%%"))"#,
    )]);
    let label = "#34;#93; #45;#45;#62; #60;i#62;#35;#96;ü#96; #37;#37;";
    assert_eq!(
        folder.prowl("graph a.bt.ron").succeeds(),
        format!("flowchart LR\n    n0[\"<b>{label}</b><br>Idle\"]\n")
    );
}

#[test]
fn subtrees_are_drawn_unless_collapsed() {
    let folder = Folder::with(&[
        ("a.bt.ron", r#"Tree(root: Subtree(tree: "b.bt.ron"))"#),
        ("b.bt.ron", "Tree(root: Fail())"),
    ]);
    let collapsed = "flowchart LR\n    n0[\"Subtree b\"]\n";
    assert_eq!(
        folder.prowl("graph a.bt.ron --collapse").succeeds(),
        collapsed
    );
    assert_eq!(
        folder.prowl("graph a.bt.ron").succeeds(),
        format!("{collapsed}    n0 --> n1([\"Fail\"])\n")
    );
}

#[test]
fn a_broken_tree_draws_nothing() {
    let folder = Folder::with(&[("a.bt.ron", "Tree(root: Idel())")]);
    assert_eq!(
        folder.prowl("graph a.bt.ron").fails_with(&["unknown node"]),
        ""
    );
}
