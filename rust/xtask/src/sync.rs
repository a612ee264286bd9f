//! Keeps a project's copy of the addon in step with the original.
//!
//! Godot writes sidecars into the copy, and people edit it in the editor. Git ignores the copy, so those
//! changes are brought back rather than overwritten.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};

use crate::files;

/// The checksum of each file when the two sides last agreed. It is kept in the copy.
const RECORD: &str = ".synced-v1.json";

pub fn sync(original: &Path, copy: &Path) -> Result<()> {
    fs::create_dir_all(copy)?;
    let record: BTreeMap<String, u32> = fs::read(copy.join(RECORD))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let mut agreed = BTreeMap::new();
    let mut conflicts = Vec::new();
    let paths: BTreeSet<_> = files::list(original)?
        .into_iter()
        .chain(files::list(copy)?)
        .collect();
    for path in paths {
        let (ours, theirs) = (original.join(&path), copy.join(&path));
        if path.starts_with("bin") {
            // On Windows the editor loads a `~` copy of the library, and holds that locked.
            let name = path.file_name().unwrap_or_default();
            if !name.as_encoded_bytes().starts_with(b"~") {
                mirror(&ours, &theirs)?;
            }
            continue;
        }
        let key = files::slashed(&path);
        let before = record.get(&key).copied();
        let (our_sum, their_sum) = (checksum(&ours)?, checksum(&theirs)?);
        let is_sidecar = files::has_extension(&path, &["uid", "import"]);
        // A sidecar whose file has gone goes too.
        let is_stray = is_sidecar && !ours.with_extension("").exists();
        let sum = if our_sum == their_sum {
            our_sum
        } else if their_sum.is_none()
            || their_sum == before
            || is_stray
            || (is_sidecar && our_sum != before)
        {
            mirror(&ours, &theirs)?;
            our_sum
        } else if our_sum == before {
            files::copy(&theirs, &ours)?;
            eprintln!("Brought {key} back into {}: commit it", original.display());
            their_sum
        } else {
            conflicts.push(key.clone());
            before
        };
        agreed.extend(sum.map(|sum| (key, sum)));
    }
    if agreed != record {
        files::write(&copy.join(RECORD), serde_json::to_vec(&agreed)?)?;
    }
    if !conflicts.is_empty() {
        bail!(
            "changed in both {} and {}: {}\nPut what you want to keep in the first, then delete the second's file.",
            original.display(),
            copy.display(),
            conflicts.join(", ")
        );
    }
    Ok(())
}

fn mirror(from: &Path, to: &Path) -> Result<()> {
    if from.exists() {
        files::copy(from, to)
    } else {
        Ok(fs::remove_file(to)?)
    }
}

fn checksum(path: &Path) -> Result<Option<u32>> {
    path.exists()
        .then(|| Ok(crc32fast::hash(&files::read(path)?)))
        .transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Pair(tempfile::TempDir);

    impl Pair {
        fn synced() -> Self {
            let pair = Self(tempfile::tempdir().unwrap());
            pair.write("original/door.gd", "first");
            pair.sync().unwrap();
            pair
        }

        fn sync(&self) -> Result<()> {
            sync(&self.0.path().join("original"), &self.0.path().join("copy"))
        }

        fn write(&self, path: &str, text: &str) {
            files::write(&self.0.path().join(path), text).unwrap();
        }

        fn read(&self, path: &str) -> Option<String> {
            fs::read_to_string(self.0.path().join(path)).ok()
        }
    }

    #[test]
    fn changes_and_deletions_reach_the_copy() {
        let pair = Pair::synced();
        pair.write("original/door.gd", "second");
        pair.sync().unwrap();
        assert_eq!(pair.read("copy/door.gd").unwrap(), "second");

        fs::remove_file(pair.0.path().join("original/door.gd")).unwrap();
        pair.write("copy/door.gd.uid", "uid://a");
        pair.sync().unwrap();
        assert_eq!(pair.read("copy/door.gd"), None);
        assert_eq!(pair.read("original/door.gd.uid"), None);
    }

    #[test]
    fn an_open_editors_copy_of_the_library_is_left() {
        let pair = Pair::synced();
        pair.write("copy/bin/~prowl.dll", "loaded");
        pair.write("copy/bin/old.dll", "stale");
        pair.sync().unwrap();
        assert_eq!(pair.read("copy/bin/~prowl.dll").unwrap(), "loaded");
        assert_eq!(pair.read("copy/bin/old.dll"), None);
        assert_eq!(pair.read("original/bin/~prowl.dll"), None);
    }

    #[test]
    fn sidecars_and_edits_come_back() {
        let pair = Pair::synced();
        pair.write("copy/door.gd", "edited in Godot");
        pair.write("copy/door.gd.uid", "uid://a");
        pair.sync().unwrap();
        assert_eq!(pair.read("original/door.gd").unwrap(), "edited in Godot");
        assert_eq!(pair.read("original/door.gd.uid").unwrap(), "uid://a");
    }

    #[test]
    fn a_change_on_both_sides_loses_neither() {
        let pair = Pair::synced();
        pair.write("original/door.gd", "ours");
        pair.write("copy/door.gd", "theirs");
        for _ in 0..2 {
            assert!(pair.sync().unwrap_err().to_string().contains("door.gd"));
        }
        assert_eq!(pair.read("original/door.gd").unwrap(), "ours");
        assert_eq!(pair.read("copy/door.gd").unwrap(), "theirs");
    }
}
