use crate::Folder;

const VERSION_1: &[u8] =
    include_bytes!("../../../../godot_project/tests/version_1/stored/blackboard.state");

fn printed(bytes: &[u8]) -> ron::Value {
    let folder = Folder::with(&[]);
    folder.write("save", bytes);
    ron::from_str(&folder.prowl("state save").succeeds()).unwrap()
}

fn ron(text: &str) -> ron::Value {
    ron::from_str(text).unwrap()
}

#[test]
fn prints_a_state_and_those_within_it() {
    let inner = prowl_save::encode(b"PVIT", &ron(r#"{"wounds": 2.5}"#));
    let outer = prowl_save::encode(b"PALL", &[ron::Value::Bytes(inner)]);
    assert_eq!(
        printed(&outer),
        ron(r#"{"PALL": [{"PVIT": {"wounds": 2.5}}]}"#)
    );
}

#[test]
fn finds_the_states_in_a_games_own_file() {
    let [first, second] = ["a", "b"].map(|text| prowl_save::encode(b"PRWB", &text));
    let file = [b"header".as_slice(), &first, &second[..9], &second, b"end"].concat();
    assert_eq!(printed(&file), ron(r#"[{"PRWB": "a"}, {"PRWB": "b"}]"#));
}

#[test]
fn prints_version_1_and_says_why_it_cannot_print_other_files() {
    let folder = Folder::with(&[("notes", "hello")]);
    folder.write("old", VERSION_1);
    folder.write("cut", &VERSION_1[..50]);
    assert!(
        folder
            .prowl("state old")
            .succeeds()
            .contains(r#""health": [{"Float": 0.75}]"#)
    );
    folder.prowl("state cut").fails_with(&["cut", "damaged"]);
    folder
        .prowl("state notes")
        .fails_with(&["notes", "not a saved state"]);
}
