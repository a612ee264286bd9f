//! The one class that the editor's controls work through.

use godot::prelude::*;
use prowl_tools::edit::values::{self, Simple};
use prowl_tools::edit::{Document, Edit, History};
use prowl_tree::blackboard::Value;
use prowl_tree::compile::Files;

use super::file::{self, DiskFile};
use super::{describe, request};
use crate::tree::registry::registry;
use crate::tree::resource::ProjectFiles;
use crate::tree::value::{to_value, to_variant};

/// A tree file that is open in Prowl's editor. It is not meant for games, and exports lack it.
///
/// Nodes are named by their index in `get_nodes`. Values are RON text.
/// A method that can fail gives the reason, or an empty string.
#[derive(GodotClass)]
#[class(no_init, tool)]
pub(super) struct ProwlTreeDocument {
    pub(super) document: Document,
    history: History,
    file: DiskFile,
    /// The version that `take_successors` last reported on.
    shown: Document,
    affected: Vec<usize>,
}

fn reason(result: Result<(), String>) -> String {
    result.err().unwrap_or_default()
}

#[godot_api]
impl ProwlTreeDocument {
    /// Reads a file. If it is not a tree, `get_problem` says why.
    #[func]
    fn open(path: String) -> Gd<Self> {
        let file = DiskFile::read(&path);
        Gd::from_object(Self {
            document: file.document.clone(),
            history: History::new(file.document.text()),
            shown: file.document.clone(),
            file,
            affected: Vec::new(),
        })
    }

    /// Writes a new file, but never over another.
    #[func]
    fn create(path: String, text: String) -> String {
        reason(file::create(&path, &text))
    }

    /// A file's text in any encoding that trees may have. It is empty if there is none.
    #[func]
    fn read_text(path: String) -> String {
        let bytes = ProjectFiles.read(&path).unwrap_or_default();
        prowl_tree::syntax::decode(&bytes).unwrap_or_default()
    }

    /// Every kind of node, and `To`, with its help, its parameters and the `template` of a new one.
    #[func]
    fn get_kinds() -> Array<VarDictionary> {
        registry()
            .iter()
            .chain([&prowl_tree::nodes::TRANSITION])
            .map(describe::kind)
            .collect()
    }

    /// A truth, number, string or vector, or a `StringName` for a `Var`. Anything else is null.
    #[func]
    fn from_ron(text: String) -> Variant {
        match values::read(&text) {
            Some(Simple::Literal(value)) => to_variant(&value),
            Some(Simple::Key(key)) => StringName::from(&key).to_variant(),
            None => Variant::nil(),
        }
    }

    /// The reverse of `from_ron`. It is empty for a value that has no such text.
    #[func]
    fn to_ron(value: Variant) -> String {
        let simple = match value.get_type() {
            VariantType::STRING_NAME => Simple::Key(value.to_string()),
            VariantType::OBJECT => Simple::Literal(Value::Unset),
            _ => Simple::Literal(to_value(&value)),
        };
        values::write(&simple).unwrap_or_default()
    }

    /// Where its file is.
    #[func]
    fn get_path(&self) -> String {
        self.document.path().to_owned()
    }

    /// Its text, with any unsaved edits.
    #[func]
    fn get_text(&self) -> String {
        self.document.text().to_owned()
    }

    /// Whether its lengths are metres in 2D too.
    #[func]
    fn is_in_metres(&self) -> bool {
        self.document.is_in_metres()
    }

    /// Why it cannot be edited.
    #[func]
    fn get_problem(&self) -> String {
        match (self.document.problem(), &self.file.damage) {
            (None, _) => String::new(),
            (Some(_), _) if self.file.bytes.is_none() => "There is no such file.".to_owned(),
            (Some(_), Some(damage)) => format!("The file cannot be read: {damage}."),
            (Some(problem), None) => problem.to_string(),
        }
    }

    /// Its nodes, as the graph control takes them.
    #[func]
    fn get_nodes(&self) -> Array<VarDictionary> {
        describe::nodes(&self.document)
    }

    /// The values that a node's fields have in the file. A map's entries are `map/entry`.
    #[func]
    fn get_fields(&self, node: i64) -> Dictionary<GString, GString> {
        let mut fields = Dictionary::new();
        for (name, value) in self.document.fields(request::index(node)).into_iter().rev() {
            fields.set(&name, value);
        }
        fields
    }

    /// The `name`, `type`, `default` and `private` of each key.
    #[func]
    fn get_keys(&self) -> Array<VarDictionary> {
        self.document.keys().iter().map(describe::key).collect()
    }

    /// How this file should write the path of another.
    #[func]
    fn get_way_to(&self, path: String) -> String {
        self.document.way_to(&path)
    }

    /// Nodes as RON text.
    #[func]
    fn copy(&self, nodes: PackedInt32Array) -> String {
        self.document
            .copy(&request::indices(&nodes))
            .unwrap_or_default()
    }

    /// Makes one edit. Pasted nodes bring keys and paths from the file in `from_path` and `from_text`.
    #[func]
    fn apply(&mut self, edit: VarDictionary) -> String {
        let text = |key: &str| {
            edit.get(key)
                .and_then(|value| value.try_to::<String>().ok())
        };
        let from = text("from_path").zip(text("from_text"));
        let from = from.map(|(path, text)| Document::new(&path, &text, registry()));
        reason(request::perform(&self.document, &edit, from.as_ref()).map(
            |(document, affected)| {
                self.affected = affected;
                self.adopt(document);
            },
        ))
    }

    /// Gives it the text that `ProwlProject.rename_key` made for it.
    #[func]
    fn set_text(&mut self, text: String) {
        self.adopt(self.document.with_text(&text));
    }

    /// The nodes that the last edit made or moved.
    #[func]
    fn get_affected(&self) -> PackedInt32Array {
        self.affected.iter().map(|&node| node as i32).collect()
    }

    /// For each node that there was at the last call, its index now, or -1.
    #[func]
    fn take_successors(&mut self) -> PackedInt32Array {
        let earlier = std::mem::replace(&mut self.shown, self.document.clone());
        let successors = self.document.successors(&earlier).into_iter();
        successors
            .map(|node| node.map_or(-1, |node| node as i32))
            .collect()
    }

    /// A number for its present text.
    #[func]
    fn get_revision(&self) -> i64 {
        self.history.current() as i64
    }

    /// Goes back, or forward, to the text that `get_revision` gave that number for.
    #[func]
    fn go_to(&mut self, revision: i64) {
        if let Some(text) = self.history.go_to(request::index(revision)) {
            self.document = self.document.with_text(text);
        }
    }

    /// Whether it differs from the file as last read or written.
    #[func]
    pub(super) fn is_modified(&self) -> bool {
        self.document.text() != self.file.document.text()
    }

    /// Whether the file has changed, or gone, since it was last read or written.
    #[func]
    fn is_stale(&self) -> bool {
        ProjectFiles.read(self.document.path()).ok() != self.file.bytes
    }

    /// Reads the file again. With `keep_edits`, the text stays, and the next save replaces the file.
    #[func]
    fn reload(&mut self, keep_edits: bool) {
        self.file = DiskFile::read(self.document.path());
        if !keep_edits {
            self.adopt(self.file.document.clone());
        }
    }

    /// Writes the file all at once. It refuses if the one on disk has changed or is not a tree.
    #[func]
    fn save(&mut self) -> String {
        reason(self.file.overwrite(&self.document))
    }

    /// Follows files that have moved, from each key of `moves` to its value, this one included.
    /// The file on disk is mended too, without any unsaved edits.
    #[func]
    fn follow_moves(&mut self, moves: VarDictionary) -> String {
        let moves: Vec<_> = moves
            .iter_shared()
            .map(|(from, to)| (from.to_string(), to.to_string()))
            .collect();
        let path = self.document.path().to_owned();
        let own_move = moves.iter().find(|(from, to)| *from == path || *to == path);
        let (old_path, new_path) = own_move.map_or((&path, &path), |(from, to)| (from, to));
        let follow = |document: &Document| {
            let unmoved = Document::new(old_path, document.text(), registry());
            match unmoved.apply(Edit::FollowMoves { moves: &moves }) {
                Ok((followed, _)) => followed,
                Err(_) => Document::new(new_path, document.text(), registry()),
            }
        };
        self.adopt(follow(&self.document));
        let mut on_disk = DiskFile::read(new_path);
        let (was_seen, mended) = (on_disk.bytes == self.file.bytes, follow(&on_disk.document));
        let is_sound = mended.text() == on_disk.document.text();
        let result = if is_sound {
            Ok(())
        } else {
            on_disk.overwrite(&mended)
        };
        if was_seen {
            self.file = on_disk;
        }
        reason(result)
    }
}

impl ProwlTreeDocument {
    fn adopt(&mut self, document: Document) {
        self.history.record(document.text());
        self.document = document;
    }
}
