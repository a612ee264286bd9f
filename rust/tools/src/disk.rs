//! Writing files so that nothing is lost.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path};

/// Makes the file at `path`, or swaps in a whole new one, so that neither a crash nor a game that reloads it meets
/// half of one or none. A link is followed, permissions are kept, and a read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
    let permissions = fs::metadata(&target).map(|old| old.permissions()).ok();
    if permissions.as_ref().is_some_and(|old| old.readonly()) {
        let kind = io::ErrorKind::PermissionDenied;
        return Err(io::Error::new(kind, "it is read-only"));
    }
    let folder = target.parent().unwrap_or(&target);
    // The crate's own way of opening would make a new file private to its user.
    let mut draft = tempfile::Builder::new().make_in(folder, |draft| File::create_new(draft))?;
    draft.write_all(bytes)?;
    if let Some(permissions) = permissions {
        // Some shared and removable drives have none to set.
        let _ = draft.as_file().set_permissions(permissions);
    }
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_made_and_replaced_and_its_neighbours_are_left() {
        let folder = tempfile::tempdir().unwrap();
        let [file, neighbour] = ["é 敵.ron", "é 敵.ron.tmp"].map(|name| folder.path().join(name));
        fs::write(&neighbour, "the user's").unwrap();
        for text in ["first", "2nd"] {
            write_atomically(&file, text.as_bytes()).unwrap();
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
        assert_eq!(fs::read_to_string(&neighbour).unwrap(), "the user's");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
        let permissions = |path| fs::metadata(path).unwrap().permissions();
        assert_eq!(permissions(&file), permissions(&neighbour));
    }

    #[test]
    fn a_swap_that_fails_loses_nothing_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let taken = folder.path().join("taken");
        fs::create_dir(&taken).unwrap();
        fs::write(taken.join("kept"), "").unwrap();
        write_atomically(&taken, b"new").unwrap_err();
        assert!(taken.join("kept").exists());
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
