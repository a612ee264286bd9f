//! A tree's file on disk, as the editor last saw it.

use godot::global::Error;
use godot::prelude::*;
use prowl_tools::edit::{Document, Encoding};
use prowl_tree::compile::Files;

use crate::engine::disk::write_atomically;
use crate::tree::registry::registry;
use crate::tree::resource::ProjectFiles;

#[derive(Clone)]
pub(super) struct DiskFile {
    /// `None` if there was no file.
    pub(super) bytes: Option<Vec<u8>>,
    pub(super) encoding: Encoding,
    pub(super) document: Document,
    /// Why its bytes are not text.
    pub(super) damage: Option<String>,
}

impl DiskFile {
    pub(super) fn read(path: &str) -> Self {
        let bytes = ProjectFiles.read(path).ok();
        let ((text, encoding), damage) =
            match Encoding::decode(bytes.as_deref().unwrap_or_default()) {
                Ok(decoded) => (decoded, None),
                Err(why) => (Default::default(), Some(why)),
            };
        Self {
            bytes,
            encoding,
            document: Document::new(path, &text, registry()),
            damage,
        }
    }

    /// Replaces the file by `document`, all at once, unless that would lose something.
    pub(super) fn overwrite(&mut self, document: &Document) -> Result<(), String> {
        let now = Self::read(document.path());
        if let Some(problem) = document.problem() {
            return Err(problem.to_string());
        }
        if now.bytes.is_some() && now.document.problem().is_some() {
            return Err(
                "The file on disk cannot be read as a tree, so it is left alone. Mend it as text."
                    .to_owned(),
            );
        }
        if now.bytes.is_some() && now.bytes != self.bytes {
            return Err("The file has been changed by another program.".to_owned());
        }
        let bytes = self.encoding.encode(document.text());
        write(document.path(), &bytes)?;
        (self.bytes, self.document, self.damage) = (Some(bytes), document.clone(), None);
        Ok(())
    }
}

/// Writes a file that does not exist yet.
pub(super) fn create(path: &str, text: &str) -> Result<(), String> {
    if ProjectFiles.read(path).is_ok() {
        return Err(format!(
            "There is already a file at {path}. Choose another name."
        ));
    }
    write(path, text.as_bytes())
}

fn write(path: &str, bytes: &[u8]) -> Result<(), String> {
    match write_atomically(&GString::from(path), bytes.into()) {
        Error::OK => Ok(()),
        error => Err(format!(
            "Cannot write {path}: {}.",
            godot::global::error_string(error.ord().into())
        )),
    }
}
