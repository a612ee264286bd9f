use super::{Folder, tres};

const LINK: &str = r#"[ext_resource type="BehaviorTree" path="res://b.tres" id="1"]"#;
const CALLS: &str = r#"root; BTSubtree; subtree = ExtResource("1")"#;

fn pair() -> Folder {
    Folder::default()
        .with("a.tres", tres(LINK, CALLS))
        .with("b.tres", tres("", "root; BTWait"))
}

#[test]
fn line_endings_marks_and_formats_change_nothing() {
    let clean = tres("", r#"root; BTWait; custom_name = "größe""#);
    let text_of = |text: &[u8]| {
        Folder::default()
            .with("a.tres", text)
            .import("a.tres")
            .files
    };
    let utf_16: Vec<_> = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for other in [
        clean.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}; A comment.\n{clean}").into_bytes(),
        clean
            .replace("format=3", "load_steps=2 format=4 uid=\"uid://c\"")
            .into_bytes(),
        clean
            .replace("(\"root\")", "( 1 )")
            .replace("id=\"root\"", "id=1")
            .into_bytes(),
        utf_16,
    ] {
        assert_eq!(text_of(&other), text_of(clean.as_bytes()));
    }
}

#[test]
fn a_uid_finds_a_file_that_has_moved() {
    let moved = tres("", "root; BTWait").replace("format=3", "format=3 uid=\"uid://m\"");
    for link in [
        r#"uid="uid://m""#,
        r#"uid="uid://m" path="res://old.tres""#,
        r#"path="uid://m""#,
    ] {
        let caller = tres(&format!("[ext_resource {link} id=\"1\"]"), CALLS);
        let folder = Folder::default()
            .with("a.tres", caller)
            .with("new/m.tres", &moved);
        folder.import("a.tres").has("'res://new/m.bt.ron'");
    }
}

#[test]
fn nothing_is_overwritten() {
    let first = pair().import("a.tres").files;
    let again = pair()
        .with("b.bt.ron", &first[0].text)
        .with("a.bt.ron", first[1].text.replace('\n', "\r\n"));
    assert_eq!(again.import("a.tres").files, []);
    assert!(
        pair()
            .with("a.bt.ron", "mine")
            .refusal("a.tres")
            .starts_with("res://a.bt.ron:1: there is a different file")
    );
    assert!(
        pair()
            .with("b.bt.ron", "mine")
            .refusal("a.tres")
            .starts_with("res://b.bt.ron:1:")
    );
    let edited = pair()
        .with("b.bt.ron", first[0].text.replace("1.0", "2.0"))
        .import("a.tres");
    assert_eq!(
        edited.says("b.bt.ron:1: this was imported before").paths(),
        ["res://a.bt.ron"]
    );
}

#[test]
fn refusals_name_the_place_and_the_cause() {
    let good = tres("", "root; BTWait; duration = 2.0");
    for (text, expected) in [
        (
            "RSRC\0\0\0\0".to_owned(),
            "a.tres:1: res://a.tres is in Godot's binary format",
        ),
        (String::new(), "a.tres:1: this is not a Godot resource"),
        (good.replace("format=3", "format=2"), "from Godot 3"),
        (
            good.replace("BehaviorTree", "Curve"),
            "a Curve, not a BehaviorTree",
        ),
        (
            good.replace("duration", "<<<<<<< HEAD\nduration"),
            "a.tres:4: the file is damaged: it holds a merge conflict",
        ),
        (
            good.replace("2.0", "\"long\""),
            "a.tres:4: `duration` should be a number",
        ),
        (
            good.replace("id=\"root\"", "id=\"other\""),
            "a.tres:6: the file is damaged: this names a resource",
        ),
        (
            tres("", "root; BTSequence; children = [@root]"),
            "the tree holds itself",
        ),
        (tres(LINK, CALLS), "a.tres:2: cannot read res://b.tres"),
        (
            tres(&LINK.replace("b.tres", "a.tres"), CALLS),
            "cycle: res://a.tres -> res://a.tres",
        ),
        (
            "[gd_scene format=3]\n[node name=\"A\"]".to_owned(),
            "no BeehaveTree",
        ),
    ] {
        let said = Folder::default().with("a.tres", text).refusal("a.tres");
        assert!(said.contains(expected), "{said}");
    }
    assert!(
        pair()
            .try_import("a.tres", Some("res://a.ron"))
            .unwrap_err()
            .contains("end its name with .bt.ron")
    );
}

#[test]
fn a_small_file_that_doubles_at_each_level_is_refused() {
    let level = |n| format!("n{n}x; BTSequence; children = [@n{0}x, @n{0}x]\n", n + 1);
    let parts = format!(
        "{}n40x; BTFail\nroot; BTInvert; children = [@n0x]",
        (0..40).map(level).collect::<String>()
    );
    assert!(
        Folder::default()
            .with("a.tres", tres("", &parts))
            .refusal("a.tres")
            .contains("larger than the limit")
    );
}

#[test]
fn a_file_that_is_cut_or_has_a_byte_changed_is_refused_or_runs() {
    let parts = r#"plan; BlackboardPlan; var/é/type = 28; var/é/value = [{"a": Vector2(1, 2)}, "\u00e9"]
        value; BBVariant; saved_value = 1; type = 2
        set; BTSetVar; variable = &"é"; value = @value; operation = 4
        root; BTRepeat; times = 2; children = [@set]"#;
    let whole = tres("", parts).into_bytes();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] = b"\"[(\\9-"[at % 6];
        for bytes in [&whole[..at], &changed] {
            match Folder::default()
                .with("a.tres", bytes)
                .try_import("a.tres", None)
            {
                Ok(made) => assert!(!made.has_errors, "{made:#?}"),
                Err(said) => assert!(said.starts_with("res://a.tres:"), "{said}"),
            }
        }
    }
}
