//! Within a crate, modules depend on each other one way.
//!
//! The compiler sees to that only between crates, and Godot's classes must share one. This reads the
//! source, and lives here because a test in that crate would need a build of all Godot's API.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// Of `prowl-godot`, from the bottom up.
const LAYERS: [&str; 7] = [
    "engine", "tree", "world", "nodes", "crowd", "server", "tools",
];

/// A layer, and a module directly in it.
type Module = [String; 2];
/// Each module that names another, with that other.
type Uses = BTreeSet<(Module, Module)>;

fn module(path: &[&str]) -> Module {
    [0, 1].map(|depth| path.get(depth).copied().unwrap_or_default().to_owned())
}

/// The paths that start at `text`, with a group such as `a::{b, c::d}` opened.
fn paths_at(text: &str) -> Vec<Vec<&str>> {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    if let Some(rest) = rest.strip_prefix("::") {
        return (paths_at(rest).iter())
            .map(|tail| [&[name], &tail[..]].concat())
            .collect();
    }
    match rest.strip_prefix('{').filter(|_| name.is_empty()) {
        Some(group) => {
            let items = group.split(';').next().unwrap_or_default().split(',');
            items.flat_map(|item| paths_at(item.trim_start())).collect()
        }
        None => vec![vec![name]],
    }
}

/// What the module at the path `own` names in its `source`.
fn uses_in(own: &[&str], source: &str) -> Uses {
    let code = source.lines().filter_map(|line| line.split("//").next());
    let code = code.collect::<Vec<_>>().join("\n");
    let starts = code
        .match_indices("crate::")
        .chain(code.match_indices("super::"));
    let starts = starts.filter(|(at, _)| !code[..*at].ends_with([':', '$']));
    let resolve = |path: Vec<&str>| {
        let ups = path.iter().take_while(|name| **name == "super").count();
        match ups {
            0 => module(&path[1..]),
            _ => module(&[&own[..own.len() - ups], &path[ups..]].concat()),
        }
    };
    let named = starts
        .flat_map(|(at, _)| paths_at(&code[at..]))
        .map(resolve);
    named
        .map(|to| (module(own), to))
        .filter(|(from, to)| from != to)
        .collect()
}

/// The path and the source of each of a crate's modules, but its root.
fn sources(name: &str) -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src"));
    let read = |file: &Path| {
        let names = file
            .strip_prefix(&root)
            .ok()?
            .iter()
            .map(|name| name.to_str().unwrap());
        let path = names.collect::<Vec<_>>().join("::");
        let path = path.strip_suffix(".rs")?.trim_end_matches("::mod");
        (path != "lib").then(|| (path.to_owned(), fs::read_to_string(file).unwrap()))
    };
    WalkDir::new(&root)
        .into_iter()
        .filter_map(|entry| read(entry.unwrap().path()))
        .collect()
}

/// Each use of a layer above, and then each use that is part of a cycle.
fn faults(mut uses: Uses) -> Vec<String> {
    let height = |module: &Module| {
        let found = LAYERS.iter().position(|layer| *layer == module[0]);
        found.unwrap_or_else(|| panic!("give `{}` a place in LAYERS", module[0]))
    };
    let upward = |(from, to): &(Module, Module)| height(to) > height(from);
    let upward: Vec<_> = uses.extract_if(.., upward).collect();
    keep_cycles(&mut uses);
    let describe =
        |(from, to): (Module, Module)| format!("{} names {}", from.join("::"), to.join("::"));
    upward.into_iter().chain(uses).map(describe).collect()
}

fn keep_cycles<T: Clone + Ord>(uses: &mut BTreeSet<(T, T)>) {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let ends = uses.extract_if(.., |(from, to)| !used.contains(from) || !users.contains(to));
        if ends.count() == 0 {
            break;
        }
    }
}

#[test]
fn the_engine_free_crates_have_no_cycle() {
    for name in ["tree", "world", "nodes", "crowd", "tools"] {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src/lib.rs"));
        let root = fs::read_to_string(root).unwrap();
        let exports: Vec<_> = root.split("pub use ").skip(1).flat_map(paths_at).collect();
        let home = |item: String| {
            let export = exports.iter().find(|path| path.last() == Some(&&*item));
            export.map_or(item, |path| path[0].to_owned())
        };
        let mut uses = BTreeSet::new();
        for (path, source) in sources(name)
            .iter()
            .filter(|(path, _)| !path.contains("test"))
        {
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let named = uses_in(&Vec::from_iter(path.split("::")), code).into_iter();
            uses.extend(named.map(|([from, _], [to, _])| (from, home(to))));
        }
        uses.retain(|(from, to)| from != to);
        assert!(!uses.is_empty(), "{name}");
        keep_cycles(&mut uses);
        assert_eq!(uses, BTreeSet::new(), "{name}");
    }
}

#[test]
fn no_module_names_one_above_it() {
    let sources = sources("godot");
    let uses: Uses = (sources.iter())
        .flat_map(|(path, source)| uses_in(&path.split("::").collect::<Vec<_>>(), source))
        .collect();
    for (_, named) in &uses {
        let named = named.join("::");
        let is_module = sources.iter().any(|(path, _)| *path == named);
        assert!(
            is_module,
            "`{named}` could hide a cycle: name the module that it is in"
        );
    }
    assert!(uses.contains(&(module(&["world", "motion"]), module(&["world", "rooms"]))));
    assert_eq!(faults(uses), [""; 0]);
}

#[test]
fn state_and_gdexts_internals_each_have_one_home() {
    let homes = [
        ("thread_local!", "engine::state"),
        ("godot::private", "engine::internals"),
        ("godot::sys", "engine::internals"),
        ("__godot_", "engine::internals"),
    ];
    for (path, source) in sources("godot") {
        for (text, home) in homes {
            assert!(
                path.starts_with(home) || !source.contains(text),
                "`{text}` in {path} belongs in {home}"
            );
        }
    }
}

#[test]
fn a_layer_above_and_a_cycle_are_both_found() {
    let mut uses = uses_in(
        &["tree", "value"],
        "use crate::{engine::scene, world::rooms};",
    );
    uses.extend(uses_in(
        &["world", "rig"],
        "use super::rooms::Door; // crate::tools::debug",
    ));
    uses.extend(uses_in(
        &["world", "rooms", "door"],
        "super::super::rig::bend()",
    ));
    assert_eq!(
        faults(uses),
        [
            "tree::value names world::rooms",
            "world::rig names world::rooms",
            "world::rooms names world::rig"
        ]
    );
}
