//! The examples in docs/command-line.md are run, and must print what the page says.

use std::fs;

use crate::Folder;

#[test]
fn the_manual_shows_what_the_commands_print() {
    let page = fs::read_to_string(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/command-line.md"
    ))
    .unwrap();
    let blocks = || {
        page.split("```")
            .skip(1)
            .step_by(2)
            .filter_map(|block| block.split_once('\n'))
    };
    let folder = Folder::with(&[]);
    for (_, text) in blocks().filter(|(language, _)| *language == "ron") {
        folder.write(text.lines().next().unwrap().trim_start_matches("// "), text);
    }
    let mut sessions = 0;
    for (_, session) in blocks().filter(|(language, _)| *language == "console") {
        let (command, printed) = session.split_once('\n').unwrap();
        let outcome = folder.prowl(command.trim_start_matches("$ prowl "));
        assert_eq!(outcome.errors + &outcome.output, printed);
        sessions += 1;
    }
    assert_eq!(sessions, 3);
    folder.prowl("fmt --check").succeeds();
}
