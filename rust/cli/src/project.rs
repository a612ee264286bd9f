//! Tree files on disk, and the Godot project that gives `res://` its meaning.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use prowl_tree::compile::{Compiled, Files, Registry, compile_bytes, is_tree_path, quoted_words};
use prowl_tree::diagnostic::suggest;
use prowl_tree::syntax::MAX_FILE_BYTES;
use walkdir::{DirEntry, WalkDir};

const NO_PROJECT: &str = "no project.godot is above the tree; name its folder with --project";

#[derive(clap::Args)]
pub struct ProjectOption {
    /// The folder that res:// means [default: the nearest one above the tree with a project.godot]
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
}

impl ProjectOption {
    /// The project's folder, if `file` is in a project.
    pub fn root_for(&self, file: &Path) -> Result<Option<PathBuf>> {
        if let Some(named) = &self.project {
            return absolute(named).map(Some);
        }
        let file = absolute(file)?;
        let project = file
            .ancestors()
            .find(|folder| folder.join("project.godot").is_file());
        // An addon's own repository often has no project.
        let above_addons = || {
            file.ancestors()
                .find(|folder| folder.ends_with("addons"))?
                .parent()
        };
        Ok(project.or_else(above_addons).map(Path::to_owned))
    }
}

pub struct Project {
    root: Option<PathBuf>,
    /// The script of each global class.
    classes: OnceCell<BTreeMap<String, PathBuf>>,
    /// The `res://` path of each `uid://`.
    uids: OnceCell<BTreeMap<String, String>>,
    /// All that its scripts have in quotes.
    quoted: OnceCell<BTreeSet<String>>,
}

impl Project {
    pub fn new(root: Option<PathBuf>) -> Self {
        Self {
            root,
            classes: OnceCell::new(),
            uids: OnceCell::new(),
            quoted: OnceCell::new(),
        }
    }

    /// Compiles a tree file. Its problems name files as a terminal can open them.
    pub fn compile(&self, file: &Path, registry: &Registry) -> Result<Compiled> {
        let mut compiled = compile_bytes(&self.path_of(file)?, &read(file)?, registry, self);
        for diagnostic in &mut compiled.diagnostics {
            diagnostic.path = self.shown(&diagnostic.path);
        }
        Ok(compiled)
    }

    /// The path by which trees know `file`, which need not exist.
    pub fn path_of(&self, file: &Path) -> Result<String> {
        let whole = tidied(file)?;
        let path = match self
            .root
            .as_ref()
            .and_then(|root| whole.strip_prefix(root).ok())
        {
            Some(inside) => format!("res://{}", inside.display()),
            None => whole.display().to_string(),
        };
        Ok(path.replace('\\', "/"))
    }

    /// Those of all its files.
    pub fn paths(&self) -> Vec<String> {
        let entries = self.root.iter().flat_map(|root| walk(root).flatten());
        let files = entries.filter(|entry| entry.file_type().is_file());
        let mut paths: Vec<_> = files.flat_map(|file| self.path_of(file.path())).collect();
        paths.sort();
        paths
    }

    /// A compiled file's path from the working folder.
    pub fn shown(&self, path: &str) -> String {
        let Ok(file) = self.on_disk(path) else {
            return path.to_owned();
        };
        let here = absolute(Path::new(".")).unwrap_or_default();
        file.strip_prefix(here)
            .unwrap_or(&file)
            .display()
            .to_string()
    }

    fn on_disk(&self, path: &str) -> Result<PathBuf, String> {
        match (path.strip_prefix("res://"), &self.root) {
            (Some(inside), Some(root)) => Ok(root.join(inside)),
            (Some(_), None) => Err(NO_PROJECT.into()),
            (None, _) => Ok(path.into()),
        }
    }

    fn classes(&self, root: &Path) -> &BTreeMap<String, PathBuf> {
        let named = |entry: DirEntry| Some((class_name(entry.path())?, entry.into_path()));
        self.classes
            .get_or_init(|| walk(root).flatten().filter_map(named).collect())
    }
}

impl Files for Project {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        read_bounded(&self.on_disk(path)?).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => "there is no such file".to_owned(),
            _ => error.to_string(),
        })
    }

    fn script(&self, path_or_class: &str) -> Result<Option<String>, String> {
        let path = match &self.root {
            // Only Godot knows these.
            _ if path_or_class.contains("://") && !path_or_class.starts_with("res://") => {
                return Ok(None);
            }
            _ if path_or_class.contains(['/', '.']) => path_or_class.to_owned(),
            None => return Ok(None),
            Some(root) => {
                let classes = self.classes(root);
                let script = classes.get(path_or_class).ok_or_else(|| {
                    let names = classes.keys().map(String::as_str);
                    let advice = suggest(path_or_class, names, "give its path instead");
                    format!("no script in the project has that `class_name`; {advice}")
                })?;
                script.display().to_string()
            }
        };
        Ok(Some(
            String::from_utf8_lossy(&self.read(&path)?).into_owned(),
        ))
    }

    /// Godot keeps the uid of a tree or a script in a file beside it.
    fn path_of_uid(&self, uid: &str) -> Result<String, String> {
        let root = self.root.as_ref().ok_or(NO_PROJECT)?;
        let entry = |sidecar: DirEntry| {
            let inside = sidecar.path().strip_prefix(root).ok()?.to_str()?;
            let path = format!("res://{}", inside.strip_suffix(".uid")?.replace('\\', "/"));
            let uid = fs::read_to_string(sidecar.path()).ok()?;
            Some((uid.trim().to_owned(), path))
        };
        let uids = (self.uids).get_or_init(|| walk(root).flatten().filter_map(entry).collect());
        let path = uids.get(uid).cloned();
        path.ok_or_else(|| "no file in the project has that uid".to_owned())
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        let entries = self.on_disk(folder).into_iter().flat_map(fs::read_dir);
        let names = entries.flatten().flatten().map(|entry| entry.file_name());
        names.flat_map(|name| name.into_string()).collect()
    }

    fn is_key_in_scripts(&self, key: &str) -> bool {
        let read_all = || {
            let mut quoted = BTreeSet::new();
            for entry in self.root.iter().flat_map(|root| walk(root).flatten()) {
                let path = entry.path();
                let is_script = path.extension().is_some_and(|it| it == "gd" || it == "cs");
                let is_own = |folder: &Path| folder.join("prowl.gdextension").exists();
                if is_script && !path.ancestors().any(is_own) {
                    let bytes = read_bounded(path).unwrap_or_default();
                    quoted.extend(quoted_words(&String::from_utf8_lossy(&bytes)).map(String::from));
                }
            }
            quoted
        };
        self.quoted.get_or_init(read_all).contains(key)
    }
}

/// The files among `paths`, and the tree files in the folders among them.
pub fn tree_files(paths: &[PathBuf]) -> Result<BTreeSet<PathBuf>> {
    let mut files = BTreeSet::new();
    for path in paths {
        if !fs::metadata(path)
            .with_context(|| cannot_read(path))?
            .is_dir()
        {
            files.insert(path.clone());
            continue;
        }
        for entry in walk(path) {
            let file = entry?.into_path();
            if is_tree_path(&file.to_string_lossy()) && !file.is_dir() {
                files.insert(file.strip_prefix(".").unwrap_or(&file).to_owned());
            }
        }
    }
    ensure!(
        !files.is_empty(),
        "there are no *.bt.ron files there; name a tree file, or a folder that holds some"
    );
    Ok(files)
}

pub fn read(file: &Path) -> Result<Vec<u8>> {
    read_bounded(file).with_context(|| cannot_read(file))
}

/// Stops beyond the size at which the compiler refuses a file in any encoding.
fn read_bounded(file: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?
        .take(3 * MAX_FILE_BYTES as u64)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Leaves out what Godot does: hidden folders, and those that hold a `.gdignore`.
fn walk(folder: &Path) -> impl Iterator<Item = walkdir::Result<DirEntry>> {
    let is_ignored = |entry: &DirEntry| {
        entry.file_name().to_string_lossy().starts_with('.')
            || entry.path().join(".gdignore").exists()
    };
    WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(move |entry| entry.depth() == 0 || !is_ignored(entry))
}

fn class_name(script: &Path) -> Option<String> {
    match script.extension()?.to_str()? {
        // Godot requires a C# class to be named after its file.
        "cs" => Some(script.file_stem()?.to_str()?.to_owned()),
        "gd" => fs::read_to_string(script).ok()?.lines().find_map(|line| {
            let code = line.trim_start_matches('\u{feff}').split('#').next()?;
            let mut words = code
                .split([' ', '\t', ';', ':'])
                .filter(|word| !word.is_empty());
            words
                .find(|word| *word == "class_name")
                .and(words.next())
                .map(str::to_owned)
        }),
        _ => None,
    }
}

/// Of something that exists.
fn absolute(path: &Path) -> Result<PathBuf> {
    fs::metadata(path).with_context(|| cannot_read(path))?;
    tidied(path)
}

/// Absolute, without `.` and `..`. Links are kept, as a linked folder still belongs to the project that links it.
fn tidied(path: &Path) -> Result<PathBuf> {
    let whole = std::path::absolute(path)?;
    Ok(prowl_tree::compile::resolve_path("", &whole.to_string_lossy()).into())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
