//! Gives the addon's text files the class names of the prefixed build.

const PREFIX: &str = "Prowl";
const CLASSES: [&str; 2] = ["Blackboard", "Door"];

/// The prefixed form of the file at `path`, if files of its kind name classes.
pub fn apply(path: &str, text: &str) -> Option<String> {
    Some(
        match path.trim_end_matches(".template").rsplit_once('.')?.1 {
            "tscn" | "tres" => after("type=\"", text, "\""),
            "gdextension" => after("\n", text, " = "),
            "gd" | "cs" => text.split_inclusive('\n').map(in_code).collect(),
            _ => return None,
        },
    )
}

/// Prefixes each class's name that stands between `start` and `end`.
fn after(start: &str, text: &str, end: &str) -> String {
    CLASSES.iter().fold(text.to_owned(), |text, class| {
        let [old, new] = ["", PREFIX].map(|prefix| format!("{start}{prefix}{class}{end}"));
        text.replace(&old, &new)
    })
}

/// Text in quotes is left alone, as it is a title or a node's name.
fn in_code(line: &str) -> String {
    let is_break = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let (mut prefixed, mut is_quoted) = (String::new(), false);
    for piece in line.split_inclusive(is_break) {
        if !is_quoted && CLASSES.contains(&piece.trim_end_matches(is_break)) {
            prefixed += PREFIX;
        }
        prefixed += piece;
        is_quoted ^= piece.ends_with('"');
    }
    prefixed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_classes_are_prefixed() {
        for (path, text, wanted) in [
            (
                "a.tscn",
                "[node name=\"Door\" type=\"Door\"]\n[node type=\"DoorBendModifier3D\"]",
                "[node name=\"Door\" type=\"ProwlDoor\"]\n[node type=\"DoorBendModifier3D\"]",
            ),
            (
                "a.gdextension",
                "\nDoor = \"Door.svg\"\nDoorBendModifier3D = \"\"",
                "\nProwlDoor = \"Door.svg\"\nDoorBendModifier3D = \"\"",
            ),
            (
                "a.gd",
                "var a: Array[Door] = f(\"Door\", BlackboardPanel, Blackboard.new())",
                "var a: Array[ProwlDoor] = f(\"Door\", BlackboardPanel, ProwlBlackboard.new())",
            ),
        ] {
            assert_eq!(apply(path, text).as_deref(), Some(wanted));
        }
        assert_eq!(apply("Door.svg", "Door"), None);
    }
}
