//! The licences of the crates that are compiled into the library or the command.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::cross::Binary;
use crate::platform::Platform;
use crate::{files, process, workspace};

pub fn collect(binary: Binary, platforms: &[Platform]) -> Result<String> {
    let cargo = |arguments: &str, target_option: &str| {
        let targets = platforms
            .iter()
            .flat_map(|platform| platform.rust_targets());
        let options = targets.flat_map(|target| [target_option, target]);
        process::stdout(workspace::cargo(arguments).args(options))
    };
    let package = binary.package();
    let tree = format!(
        "tree --package {package} --all-features --edges normal,no-proc-macro --prefix none"
    );
    let tree = cargo(&tree, "--target")?;
    let linked: BTreeSet<_> = tree
        .lines()
        .map(|line| line.split(" (").next().unwrap_or(line))
        .collect();
    let metadata = cargo("metadata --format-version 1", "--filter-platform")?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = String::from(
        "Prowl's binaries hold these crates, unmodified. Each address has the source.\n\n\
         The Rust standard library: MIT OR Apache-2.0, https://github.com/rust-lang/rust\n\
         If zig linked them, parts of its runtime: MIT, https://ziglang.org; of LLVM's libunwind: Apache-2.0 WITH \
         LLVM-exception, https://llvm.org; and on Windows of MinGW-w64's: ZPL-2.1, https://www.mingw-w64.org\n",
    );
    let mut users_by_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"]
        .as_array()
        .context("cargo listed no packages")?
    {
        let field = |name: &str| package[name].as_str().unwrap_or_default();
        let title = format!("{} v{}", field("name"), field("version"));
        if package["source"].is_null() || !linked.contains(title.as_str()) {
            continue;
        }
        notices += &format!("{title}: {}, {}\n", field("license"), field("repository"));
        for text in licence_texts(&Path::new(field("manifest_path")).with_file_name(""))? {
            users_by_text.entry(text).or_default().push(title.clone());
        }
    }
    notices += "\nThe Mozilla Public License 2.0 (MPL-2.0) is at https://mozilla.org/MPL/2.0/\n";
    for (text, users) in users_by_text {
        let (rule, users) = ("=".repeat(80), users.join(", "));
        notices += &format!("\n{rule}\n{users}\n\n{}\n", text.trim_end());
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let starts = ["LICEN", "COPY", "NOTICE"];
        if starts.iter().any(|start| name.starts_with(start)) && entry.path().is_file() {
            texts.insert(files::read_text(&entry.path())?);
        }
    }
    Ok(texts)
}
