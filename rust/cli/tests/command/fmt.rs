use std::fs;

use crate::Folder;

const MESSY: &str = "// Rests.\nTree( root :Wait( seconds:1 ) ) // For ever.";
const TIDY: &str = "// Rests.\nTree(root: Wait(seconds: 1)) // For ever.\n";

#[test]
fn check_lists_what_formatting_would_change() {
    let folder = Folder::with(&[("messy.bt.ron", MESSY), ("tidy.bt.ron", TIDY)]);
    assert_eq!(
        folder.prowl("fmt --check").fails_with(&[]),
        "would format messy.bt.ron\n"
    );
    assert_eq!(folder.read("messy.bt.ron"), MESSY);
    assert_eq!(folder.prowl("fmt").succeeds(), "formatted messy.bt.ron\n");
    assert_eq!(folder.read("messy.bt.ron"), TIDY);
    assert_eq!(folder.prowl("fmt --check").succeeds(), "");
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn a_file_that_cannot_be_formatted_is_left_and_the_rest_are_done() {
    let folder = Folder::with(&[
        ("a.bt.ron", "Tree(root: "),
        ("c.bt.ron", MESSY),
        ("d.bt.ron", MESSY),
    ]);
    folder.write("b.bt.ron", b"// gr\xf6\xdfe\nTree( root: Idle )");
    let mut permissions = fs::metadata(folder.path("c.bt.ron")).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(folder.path("c.bt.ron"), permissions).unwrap();
    let output = folder
        .prowl("fmt")
        .fails_with(&["a.bt.ron:1:12", "b.bt.ron:1:6", "read-only"]);
    assert_eq!(output, "formatted d.bt.ron\n");
    assert_eq!(folder.read("a.bt.ron"), "Tree(root: ");
    assert_eq!(folder.read("c.bt.ron"), MESSY);
}

#[test]
fn a_checkout_with_crlf_is_tidy() {
    let folder = Folder::with(&[("a.bt.ron", &TIDY.replace('\n', "\r\n"))]);
    folder.prowl("fmt --check").succeeds();
}

#[test]
fn utf16_becomes_utf8() {
    let folder = Folder::with(&[]);
    folder.write(
        "a.bt.ron",
        format!("\u{feff}{TIDY}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    folder.prowl("fmt").succeeds();
    assert_eq!(folder.read("a.bt.ron"), TIDY);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with(&[("real.txt", MESSY)]);
    fs::set_permissions(folder.path("real.txt"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("real.txt", folder.path("a.bt.ron")).unwrap();
    folder.prowl("fmt").succeeds();
    assert!(folder.path("a.bt.ron").is_symlink());
    assert_eq!(folder.read("real.txt"), TIDY);
    assert_eq!(
        fs::metadata(folder.path("real.txt"))
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o664
    );
}
