mod keys_and_paths;
mod machines;
mod nodes;
mod project;
mod properties;

use std::sync::LazyLock;

use prowl_nodes::standard_registry;
use prowl_tree::compile::{Files, Registry};

use super::{Document, Edit};

const PATH: &str = "res://ai/guard.bt.ron";

const GUARD: &str = r#"// The night guard.
Tree(
    version: 1,
    blackboard: {"health": Float(1.0), "target": Node},
    root: Selector(children: [
        // Hurt: lie low.
        Guard(when: "health < 0.2", child: Wait(seconds: 5)), // not for long
        Sequence(name: "Rest", children: [
            Wait(seconds: 1.5),
            Idle,
        ]),
    ]),
)
"#;

/// Two subtrees, one inside the other, and every script.
struct Project;

impl Files for Project {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        match path {
            "res://ai/chase.bt.ron" => Ok(
                br#"Tree(blackboard: {"target": Node}, root: Subtree(tree: "bad.bt.ron"))"#.into(),
            ),
            "res://ai/bad.bt.ron" => Ok(b"Tree(root: Wiat())".into()),
            _ => Err("there is no such file".to_owned()),
        }
    }
}

static REGISTRY: LazyLock<Registry> = LazyLock::new(standard_registry);

fn open(text: &str) -> Document {
    Document::new(PATH, text, &REGISTRY)
}

fn after(text: &str, edit: Edit<'_>) -> String {
    open(text).apply(edit).unwrap().0.text().to_owned()
}

fn refused(text: &str, edit: Edit<'_>) -> String {
    open(text).apply(edit).unwrap_err().to_string()
}

/// Checks that `edit` turns the part `old` of `text` into `new`, and changes nothing else.
#[track_caller]
fn assert_edit(text: &str, edit: Edit<'_>, old: &str, new: &str) {
    assert_eq!(text.matches(old).count(), 1, "{old}");
    assert_eq!(after(text, edit), text.replace(old, new));
    let windows = |text: &str| text.replace('\n', "\r\n").replace("    ", "\t");
    if text.contains("\n    ") {
        assert_eq!(
            after(&windows(text), edit),
            windows(&text.replace(old, new))
        );
    }
}
