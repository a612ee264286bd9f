//! Proves that the lints see everything: each must name every fault that is planted in a small checkout.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::{files, process, sources};

pub fn no_rust_file_hides() -> Result<()> {
    let modules = "kinds! { mod in_macro; }\n#[cfg(any())]\nmod behind_cfg;\n";
    let paths = [
        "src/in_macro.rs",
        "src/behind_cfg.rs",
        "src/in_no_module.rs",
        "benches/bench.rs",
        "fuzz/targets/target.rs",
        ".hidden/hidden.rs",
        "ignored/but_tracked.rs",
    ];
    let mut planted = Vec::from(paths.map(|path| (path, "fn  untidy( ){}\n")));
    planted.push(("src/lib.rs", modules));
    ensure_named(super::rustfmt, &planted, &paths)
}

pub fn no_script_hides() -> Result<()> {
    let paths = [
        "addons/addon.gd",
        "tests/broken/broken.gd",
        ".hidden/hidden.gd",
        "ignored/but_tracked.gd",
    ];
    let planted = paths.map(|path| (path, "func  BadName( ): pass\n"));
    ensure_named(super::gdformat, &planted, &paths)?;
    ensure_named(super::gdlint, &planted, &paths)
}

pub fn no_dependency_hides() -> Result<()> {
    let package = |name: &str| format!("[package]\nname = '{name}'\nedition = '2024'\n");
    let spare = "spare = { path = '../spare' }";
    for (folder, table) in [
        ("member", format!("[dependencies]\n{spare}")),
        ("member", format!("[dev-dependencies]\n{spare}")),
        ("fuzz", format!("[dependencies]\n{spare}")),
        (".", "[workspace.dependencies]\nspare = '1'".to_owned()),
    ] {
        let manifests = [
            (
                ".",
                "Cargo.toml",
                "[workspace]\nmembers = ['member', 'spare']\n".to_owned(),
            ),
            ("member", "member/Cargo.toml", package("member")),
            ("spare", "spare/Cargo.toml", package("spare")),
            ("fuzz", "fuzz/Cargo.toml", package("fuzz") + "[workspace]\n"),
        ]
        .map(|(own, path, text)| (path, text + if own == folder { &table } else { "" }));
        let mut planted = Vec::from_iter(manifests.iter().map(|(path, text)| (*path, &**text)));
        planted.extend(
            ["member/src/lib.rs", "spare/src/lib.rs", "fuzz/src/lib.rs"]
                .map(|path| (path, "fn f() {}")),
        );
        ensure_named(
            super::dependencies::are_used,
            &planted,
            &["unused", "dependency `spare`"],
        )?;
    }
    Ok(())
}

/// `lint` must fail on a checkout of those paths and texts, and say each of `names`.
fn ensure_named(
    lint: fn(&Path) -> Result<()>,
    planted: &[(&str, &str)],
    names: &[&str],
) -> Result<()> {
    let checkout = tempfile::tempdir()?;
    let root = checkout.path();
    for (path, text) in planted.iter().chain(&[(".gitignore", "ignored/")]) {
        files::write(&root.join(path), text)?;
    }
    process::run(sources::git(root)?.args(["init", "--quiet"]))?;
    process::run(sources::git(root)?.args(["add", "--force", "."]))?;
    let Err(error) = lint(root) else {
        bail!("the lint missed {names:?}");
    };
    let report = format!("{error:#}").replace('\\', "/");
    for name in names {
        ensure!(report.contains(name), "the lint missed {name}:\n{report}");
    }
    Ok(())
}
