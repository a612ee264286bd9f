//! Importing LimboAI's and Beehave's trees, for the FileSystem dock's menu.

use godot::prelude::*;
use prowl_tools::import::{Import, Note, Place, Request, import};

use super::file;
use crate::tree::registry::registry;
use crate::tree::resource::ProjectFiles;

/// Imports trees for Prowl's editor. It is not meant for games, and exports lack it.
#[derive(GodotClass)]
#[class(no_init, tool)]
struct ProwlImporter;

#[godot_api]
impl ProwlImporter {
    /// Writes the trees of `source` beside it. `paths` are those of all the project's files.
    ///
    /// Gives `trees`, `written` and `notes`, each with its `path`, `line` and `message`.
    /// With no `trees`, the one note says why.
    #[func]
    fn import(source: String, paths: PackedStringArray) -> VarDictionary {
        let paths: Vec<_> = paths.as_slice().iter().map(GString::to_string).collect();
        let made = import(&Request {
            source: &source,
            output: None,
            files: &ProjectFiles,
            paths: &paths,
            registry: registry(),
        });
        let made = made.and_then(write).unwrap_or_else(|refusal| Import {
            trees: Vec::new(),
            files: Vec::new(),
            notes: vec![refusal],
            has_errors: true,
        });
        let trees: PackedStringArray = made.trees.iter().map(GString::from).collect();
        let written: PackedStringArray = made
            .files
            .iter()
            .map(|new| GString::from(&new.path))
            .collect();
        let describe = |note: &Note| {
            vdict! { "path" => &*note.place.path, "line" => note.place.line as i64, "message" => &*note.message }
        };
        let notes: Array<VarDictionary> = made.notes.iter().map(describe).collect();
        vdict! { "trees" => &trees, "written" => &written, "notes" => &notes }
    }
}

fn write(made: Import) -> Result<Import, Note> {
    for new in &made.files {
        file::create(&new.path, &new.text).map_err(|message| Note {
            place: Place {
                path: new.path.as_str().into(),
                line: 1,
            },
            message,
        })?;
    }
    Ok(made)
}
