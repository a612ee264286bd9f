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
    const WORKSPACE: &str = "[workspace]\nmembers = ['member', 'spare']\nexclude = ['outside']";
    let clean = [
        ("Cargo.toml", WORKSPACE),
        ("member/Cargo.toml", "package.name = 'member'"),
        ("outside/Cargo.toml", "package.name = 'outside'"),
        ("spare/Cargo.toml", "package.name = 'spare'"),
        ("member/src/lib.rs", "fn f() {}"),
        ("outside/src/lib.rs", "fn f() {}"),
        ("spare/src/lib.rs", "fn f() {}"),
    ];
    for (index, table) in [
        (0, "workspace.dependencies"),
        (1, "dependencies"),
        (1, "dev-dependencies"),
        (2, "dependencies"),
    ] {
        let mut planted = clean;
        let manifest = format!("{}\n[{table}]\nspare.path = '../spare'", clean[index].1);
        planted[index].1 = &manifest;
        let names = ["unused", "dependency `spare`"];
        ensure_named(super::dependencies::are_used, &planted, &names)?;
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
