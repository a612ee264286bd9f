//! What the rest of a project has to do with a tree: who runs it, and who sets or names its keys.

mod digest;
mod leftovers;
mod rename;
mod sensors;
mod unset;

use std::collections::{BTreeMap, BTreeSet};

use digest::Digest;
pub use leftovers::Leftover;
use prowl_tree::compile::{Files, Registry};
pub use sensors::{SENSOR_KEYS, SensorKey};

use super::{Document, Finding};

const TREE: &str = ".bt.ron";
const TREE_UID: &str = ".bt.ron.uid";
const SCENES: [&str; 2] = [".tscn", ".tres"];
const SCRIPTS: [&str; 2] = [".gd", ".cs"];

/// A project's trees, scenes and scripts, by their paths.
#[derive(Debug)]
pub struct Project {
    registry: &'static Registry,
    /// Prowl's own folder, whose files the next update replaces.
    addon: String,
    trees: BTreeMap<String, Document>,
    unsaved: BTreeMap<String, Document>,
    /// Each tree's path, by its `uid://`.
    uids: BTreeMap<String, String>,
    digests: BTreeMap<String, Digest>,
}

fn ends_in(path: &str, endings: &[&str]) -> bool {
    let path = path.to_lowercase();
    endings.iter().any(|ending| path.ends_with(ending))
}

/// `found`, with all that `next` leads to from there.
fn closure<'a>(
    mut found: BTreeSet<&'a str>,
    next: impl Fn(&'a str) -> Vec<&'a str>,
) -> BTreeSet<&'a str> {
    let mut pending = Vec::from_iter(found.iter().copied());
    while let Some(path) = pending.pop() {
        pending.extend(next(path).into_iter().filter(|other| found.insert(other)));
    }
    found
}

/// For each file, those that lead to it.
type Backlinks<'a> = BTreeMap<&'a str, Vec<&'a str>>;

fn behind<'a>(links: &Backlinks<'a>, path: &str) -> Vec<&'a str> {
    links.get(path).cloned().unwrap_or_default()
}

/// The files on disk, but for the trees that have unsaved edits.
struct AsEdited<'a>(&'a Project, &'a dyn Files);

impl Files for AsEdited<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let unsaved = self.0.unsaved.get(path);
        unsaved.map_or_else(|| self.1.read(path), |tree| Ok(tree.text().into()))
    }

    fn script(&self, path_or_class: &str) -> Result<Option<String>, String> {
        self.1.script(path_or_class)
    }

    fn path_of_uid(&self, uid: &str) -> Result<String, String> {
        self.1.path_of_uid(uid)
    }

    fn names_in(&self, folder: &str) -> Vec<String> {
        self.1.names_in(folder)
    }

    fn is_key_in_scripts(&self, key: &str) -> bool {
        let mut scripts = self.0.digests.values().filter(|digest| !digest.is_scene);
        scripts.any(|script| script.mentions.contains_key(key))
    }
}

impl Project {
    /// A project with no files yet, in which Prowl is in the folder `addon`.
    pub fn new(registry: &'static Registry, addon: &str) -> Self {
        Self {
            registry,
            addon: format!("{}/", addon.trim_end_matches('/')),
            trees: BTreeMap::new(),
            unsaved: BTreeMap::new(),
            uids: BTreeMap::new(),
            digests: BTreeMap::new(),
        }
    }

    /// Whether it has any use for the file at `path`.
    pub fn wants(&self, path: &str) -> bool {
        ends_in(path, &[TREE, TREE_UID])
            || ends_in(path, &SCENES)
            || ends_in(path, &SCRIPTS) && !self.is_ready_made(path)
    }

    /// Takes in a file that it [wants](Self::wants).
    pub fn set_file(&mut self, path: &str, text: &str) {
        if ends_in(path, &[TREE]) {
            let document = Document::new(path, text, self.registry);
            self.trees.insert(path.to_owned(), document);
        } else if ends_in(path, &[TREE_UID]) {
            let tree = &path[..path.len() - ".uid".len()];
            self.uids.insert(text.trim().to_owned(), tree.to_owned());
        } else if ends_in(path, &SCENES) {
            self.digests.insert(path.to_owned(), Digest::of_scene(text));
        } else if path.contains("/addons/") && text.contains("@tool") && text.contains("Editor") {
            // Another addon's editor knows nothing of this game's keys.
            self.digests.remove(path);
        } else {
            self.digests
                .insert(path.to_owned(), Digest::of_script(text));
        }
    }

    /// Forgets a file that has gone.
    pub fn remove_file(&mut self, path: &str) {
        self.trees.remove(path);
        self.unsaved.remove(path);
        self.digests.remove(path);
    }

    /// Has `document` stand for its file, or no longer.
    pub fn set_unsaved(&mut self, document: &Document, is_unsaved: bool) {
        match is_unsaved {
            true => self.unsaved.insert(document.path.clone(), document.clone()),
            false => self.unsaved.remove(&document.path),
        };
    }

    /// All the problems of `tree`, with its subtrees as they stand in the editor.
    pub fn findings(&self, tree: &Document, disk: &dyn Files) -> Vec<Finding> {
        let mut findings = tree.findings(&AsEdited(self, disk));
        findings.extend(self.unset_keys(tree));
        findings
    }

    /// The tree at `path`, and those that run it as a subtree, however indirectly.
    pub fn users_of<'a>(&'a self, path: &'a str) -> BTreeSet<&'a str> {
        let mut callers = Backlinks::new();
        for tree in self.all_trees() {
            for (_, subtree) in self.calls(tree) {
                callers.entry(subtree.path()).or_default().push(tree.path());
            }
        }
        closure([path].into(), |path| behind(&callers, path))
    }

    /// The keys that sensors write for the tree at `path`: first those of its own NPCs, under the
    /// names that they have there, and then the rest.
    pub fn sensor_keys(&self, path: &str) -> Vec<SensorKey<'_>> {
        let mut keys = Vec::new();
        for (_, digest) in self.surroundings(&self.users_of(path)).0 {
            for (name, mentions) in &digest.mentions {
                let sensors = mentions.iter().filter_map(|mention| mention.sensor);
                keys.extend(sensors.map(|key| SensorKey { name, ..key }));
            }
        }
        let place = |key: &SensorKey| {
            let is_it =
                |known: &SensorKey| (known.class, known.property) == (key.class, key.property);
            SENSOR_KEYS.iter().position(is_it)
        };
        keys.sort_by_key(place);
        keys.extend(SENSOR_KEYS);
        let mut seen = BTreeSet::new();
        keys.retain(|key| seen.insert(key.name));
        keys
    }

    fn is_ready_made(&self, path: &str) -> bool {
        path.starts_with(&self.addon)
    }

    fn resolve<'a>(&'a self, path: &'a str) -> &'a str {
        self.uids.get(path).map_or(path, String::as_str)
    }

    /// The tree at a path or a `uid://`, with any unsaved edits.
    pub fn tree(&self, path: &str) -> Option<&Document> {
        let path = self.resolve(path);
        self.unsaved.get(path).or(self.trees.get(path))
    }

    fn all_trees(&self) -> impl Iterator<Item = &Document> {
        let saved = self
            .trees
            .values()
            .filter(|tree| !self.unsaved.contains_key(&tree.path));
        self.unsaved.values().chain(saved)
    }

    /// The nodes of `tree` that run a file of the project, each with that file.
    fn calls<'a>(&'a self, tree: &'a Document) -> impl Iterator<Item = (usize, &'a Document)> {
        let nodes = 0..tree.nodes().len();
        nodes.filter_map(|node| Some((node, self.tree(&tree.subtree_of(node)?)?)))
    }

    /// The files that may reach the blackboard of one of `trees`, and whether any scene runs one.
    ///
    /// Those are all scripts, the scenes that name such a tree, the scenes inside those, and the
    /// scenes around them. Where no scene names one, any may be given it.
    fn surroundings(&self, trees: &BTreeSet<&str>) -> (Vec<(&str, &Digest)>, bool) {
        let mut holders = Backlinks::new();
        for (path, digest) in &self.digests {
            for named in &digest.paths {
                holders.entry(self.resolve(named)).or_default().push(path);
            }
        }
        let named_in = |path| {
            let paths = self
                .digests
                .get(path)
                .into_iter()
                .flat_map(|digest| &digest.paths);
            paths.map(String::as_str).collect()
        };
        let direct: BTreeSet<_> = trees
            .iter()
            .flat_map(|tree| behind(&holders, tree))
            .collect();
        let is_attached =
            !direct.is_empty() && direct.iter().all(|path| self.digests[*path].is_scene);
        let own = self
            .digests
            .keys()
            .map(String::as_str)
            .filter(|path| !self.is_ready_made(path));
        let mut related = closure(
            if is_attached {
                direct.clone()
            } else {
                own.collect()
            },
            named_in,
        );
        related.extend(closure(direct, |path| behind(&holders, path)));
        let all = self
            .digests
            .iter()
            .map(|(path, digest)| (path.as_str(), digest));
        let files = all.filter(|(path, digest)| !digest.is_scene || related.contains(path));
        (files.collect(), is_attached)
    }
}
