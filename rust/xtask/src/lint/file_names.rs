//! Finds what would keep a checkout from being whole on Windows or macOS.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::{files, sources};

pub fn are_portable(root: &Path) -> Result<()> {
    let paths = sources::ending_in(root, "")?;
    let mut faults = faults(&Vec::from_iter(paths.iter().map(|it| files::slashed(it))));
    let links = paths.iter().filter(|path| root.join(path).is_symlink());
    faults.extend(links.map(|path| format!("{} is a link", path.display())));
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

fn faults(paths: &[String]) -> Vec<String> {
    let (mut faults, mut by_lower_case) = (Vec::new(), BTreeMap::new());
    for path in paths {
        if path.split('/').any(is_refused_by_windows) {
            faults.push(format!("Windows cannot make {path}"));
        }
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        for start in folders.chain([path.as_str()]) {
            let first = *by_lower_case.entry(start.to_lowercase()).or_insert(start);
            if first != start {
                faults.push(format!("{first} and {start} differ only in case"));
            }
        }
    }
    faults
}

fn is_refused_by_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).to_lowercase();
    let is_device = matches!(
        stem.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'1'..=b'9']
            | [b'l', b'p', b't', b'1'..=b'9']
    );
    is_device || name.ends_with(['.', ' ']) || name.contains(['<', '>', ':', '"', '|', '?', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_signs_and_twins_are_named() {
        let paths = ["ai/Aux.gd", "AI/b", "a?", "com1/b", "common/é b.rs"];
        assert_eq!(
            faults(&paths.map(String::from)),
            [
                "Windows cannot make ai/Aux.gd",
                "ai and AI differ only in case",
                "Windows cannot make a?",
                "Windows cannot make com1/b",
            ]
        );
    }
}
