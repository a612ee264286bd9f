//! From text to a [`Program`], with every problem found on the way.

mod analysis;
mod builder;
mod fields;
mod file;
mod keys;
mod literals;
mod macros;
mod nodes;
mod paths;
mod references;
mod registry;
mod state;
mod subtree;

use std::rc::Rc;
use std::sync::Arc;

pub use analysis::{Analysed, Traits};
pub use builder::Builder;
pub use fields::{Field, ScriptPath};
use file::TreeFile;
pub use keys::quoted_words;
pub use literals::vector;
pub use paths::{locate, resolve_path};
pub use references::is_tree_path;
pub use registry::{Build, Declared, Registry, ReleasedTree};

use crate::diagnostic::Diagnostic;
use crate::runtime::Program;

/// The newest `version` of tree files.
pub const FORMAT_VERSION: i64 = 1;
/// The most nodes in a tree, with its subtrees expanded.
pub const MAX_NODES: usize = 50_000;
/// The most nodes from the root to a leaf, with subtrees expanded.
pub const MAX_DEPTH: usize = 160;
/// The most text in a tree, in bytes, counting a subtree once for each use.
pub const MAX_EXPANDED_BYTES: usize = 64 << 20;
/// The most problems that are listed.
pub const MAX_DIAGNOSTICS: usize = 500;

/// The files that a tree refers to. A relative path arrives joined to the folder of the tree that names it.
pub trait Files {
    /// A subtree's bytes, or why there are none.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;

    /// A script's source, by its path or `class_name`, or why there is no such script. The source
    /// only shows which keys the script uses; with `None`, it may use any.
    fn script(&self, _path_or_class: &str) -> Result<Option<String>, String> {
        Ok(None)
    }

    /// The path of the file that a `uid://` stands for, or why there is none.
    fn path_of_uid(&self, _uid: &str) -> Result<String, String> {
        Err("only a Godot project gives `uid://` a meaning".into())
    }

    /// The names of the files and folders in a `res://` folder, by which a path in the wrong case is told.
    fn names_in(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Whether any script of the game has that key's name in quotes, and so may use it.
    fn is_key_in_scripts(&self, _key: &str) -> bool {
        false
    }
}

/// For a tree with no subtrees.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        Err("there is no such file".into())
    }
}

/// The result of compiling.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    /// The program, unless there are errors.
    pub program: Option<Arc<Program>>,
    /// Errors and warnings, by file and line.
    pub diagnostics: Vec<Diagnostic>,
    /// The paths of its subtrees at any depth, unreadable ones included.
    pub subtrees: Vec<String>,
    /// The paths of the trees that its strings and its subtrees' may name, such as a key's default. They need not exist.
    pub named_trees: Vec<String>,
    /// The paths and class names of the scripts in it and in its subtrees.
    pub scripts: Vec<String>,
}

/// Compiles the tree in `text`. Its `path` locates problems and relative paths.
pub fn compile(path: &str, text: &str, registry: &Registry, files: &dyn Files) -> Compiled {
    compile_file(TreeFile::parse(path, text.to_owned()), registry, files)
}

/// Compiles a file's `bytes`, which may be UTF-8 or UTF-16.
pub fn compile_bytes(path: &str, bytes: &[u8], registry: &Registry, files: &dyn Files) -> Compiled {
    compile_file(TreeFile::decode(path, bytes), registry, files)
}

fn compile_file(file: Rc<TreeFile>, registry: &Registry, files: &dyn Files) -> Compiled {
    let mut compiled = Builder::new(registry, files, file.clone()).compile();
    let is_edited = |path: &String| registry.released_text(path).is_some();
    let released = registry
        .released_text(&file.path)
        .map(|text| TreeFile::parse(&file.path, text.to_owned()))
        .or_else(|| compiled.subtrees.iter().any(is_edited).then_some(file));
    if let Some((file, new)) = released.zip(compiled.program.as_mut().and_then(Arc::get_mut)) {
        let old = Builder::new(registry, &AsReleased(registry, files), file).compile();
        new.as_released = old.program;
    }
    compiled
}

/// A project's files, with version 1's ready-made trees.
struct AsReleased<'a>(&'a Registry, &'a dyn Files);

impl Files for AsReleased<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let released = self.0.released_text(path);
        released.map_or_else(|| self.1.read(path), |text| Ok(text.into()))
    }

    fn path_of_uid(&self, uid: &str) -> Result<String, String> {
        self.1.path_of_uid(uid)
    }
}

#[cfg(test)]
mod tests;
