//! What a tree's paths mean for an export: the trees that its strings name, and paths that work on some systems only.

use std::collections::{BTreeMap, BTreeSet};

use super::{Builder, Files, locate, resolve_path};
use crate::syntax::Span;

#[derive(Default)]
pub(super) struct References {
    /// Each string that may name a tree.
    written: BTreeSet<String>,
    /// The trees that those name, from the file in which they stand.
    trees: BTreeSet<String>,
    /// The folders of the files that choose a subtree at run time, which is where a relative path then starts.
    choosers: BTreeSet<String>,
    /// The names in each folder that has been listed.
    listings: BTreeMap<String, BTreeSet<String>>,
}

/// Whether `path` names a tree file.
pub fn is_tree_path(path: &str) -> bool {
    const SUFFIX: &[u8] = b".bt.ron";
    let start = path.len().saturating_sub(SUFFIX.len());
    path.as_bytes()[start..].eq_ignore_ascii_case(SUFFIX)
}

impl References {
    pub(super) fn note_chooser(&mut self, file: &str) {
        let folder = file.rfind('/').map_or("", |slash| &file[..=slash]);
        self.choosers.insert(folder.to_owned());
    }

    pub(super) fn named_trees(&self) -> Vec<String> {
        let from = |folder| (self.written.iter()).map(move |written| resolve_path(folder, written));
        let chosen = self.choosers.iter().map(String::as_str).flat_map(from);
        let all: BTreeSet<_> = chosen.chain(self.trees.iter().cloned()).collect();
        all.into_iter().collect()
    }

    /// `path` as the project's folders spell its last `count` names, as far as they have them.
    fn spelling(&mut self, path: &str, count: usize, files: &dyn Files) -> Option<String> {
        let names: Vec<_> = path.strip_prefix("res://")?.split('/').collect();
        let mut spelt = "res://".to_owned();
        for (index, name) in names.iter().copied().enumerate() {
            let listing = (self.listings.entry(spelt.clone()))
                .or_insert_with(|| files.names_in(&spelt).into_iter().collect());
            let is_alike = |other: &&String| other.to_lowercase() == name.to_lowercase();
            let is_settled = index + count < names.len() || listing.contains(name);
            spelt += if is_settled {
                name
            } else {
                listing.iter().find(is_alike)?
            };
            spelt.push('/');
        }
        spelt.pop();
        Some(spelt)
    }
}

impl Builder<'_> {
    /// Notes a string that may reach a `Subtree` through a key.
    pub(super) fn note_string(&mut self, text: &str, span: Span) {
        let may_be_tree = is_tree_path(text) || text.starts_with("uid://");
        let located = may_be_tree.then(|| locate(&self.scope.file.path, text, self.files));
        let Some(path) = located.and_then(Result::ok).filter(|it| is_tree_path(it)) else {
            return;
        };
        self.check_case(text, &path, span);
        self.references.trees.insert(path);
        if is_tree_path(text) && !text.contains(":/") {
            self.references.written.insert(text.to_owned());
        }
    }

    /// The path of a subtree or a script, unless a game could not find it on another machine.
    pub(super) fn locate(&self, written: &str) -> Result<String, String> {
        if written.contains(char::is_control) {
            return Err("a backslash has begun an escape such as `\\t`; write `/` in paths".into());
        }
        let from = &self.scope.file.path;
        let path = locate(from, written, self.files)?;
        let is_outside = !path.contains("://") || path.starts_with("res://../");
        if is_outside && from.starts_with("res://") {
            return Err("players will not have a file there; give its path within the project, from this file or from `res://`".into());
        }
        Ok(path)
    }

    /// Gives whether `written`, which leads to `path`, is not in the wrong case.
    pub(super) fn check_case(&mut self, written: &str, path: &str, span: Span) -> bool {
        let is_name = |name: &&str| !matches!(*name, "" | "." | "..");
        let count = written.split(['/', '\\']).filter(is_name).count();
        let spelt = self.references.spelling(path, count, self.files);
        let Some(spelt) = spelt.filter(|spelt| spelt != path) else {
            return true;
        };
        self.error(span, format!("`{written}` is in the wrong case, which fails on Linux and in an exported game; the file is `{spelt}`"));
        false
    }
}

#[cfg(test)]
mod tests {
    use crate::compile::{Compiled, Files, compile};
    use crate::nodes::basic_registry;

    const CHOOSER: &str = r#"Tree(blackboard: {"plan": String}, root: Subtree(tree: Var("plan")))"#;

    /// A project on a disk that ignores case.
    struct Windows;

    impl Files for Windows {
        fn read(&self, path: &str) -> Result<Vec<u8>, String> {
            let is_chooser = path.ends_with("chooser.bt.ron");
            Ok(if is_chooser {
                CHOOSER
            } else {
                "Tree(root: Idle)"
            }
            .into())
        }

        fn path_of_uid(&self, uid: &str) -> Result<String, String> {
            Ok(uid.replace("uid://", "res://").replace('_', "."))
        }

        fn names_in(&self, folder: &str) -> Vec<String> {
            let names: &[&str] = match folder {
                "res://" => &["AI"],
                _ => &["Été.bt.ron", "hop.gd", "Twin.gd", "twin.gd"],
            };
            names.iter().map(ToString::to_string).collect()
        }
    }

    fn compiled(path: &str, keys: &str, root: &str) -> Compiled {
        let text = format!("Tree(blackboard: {{{keys}}}, root: {root})");
        compile(path, &text, &basic_registry(), &Windows)
    }

    #[test]
    fn a_path_in_the_wrong_case_is_an_error_that_gives_the_right_one() {
        for (root, right) in [
            (r#"Subtree(tree: "été.bt.ron")"#, "Été.bt.ron"),
            (r#"Subtree(tree: "res://ai/Été.bt.ron")"#, "Été.bt.ron"),
            (r#"Subtree(tree: "..\\Ai\\Été.BT.ron")"#, "Été.bt.ron"),
            (r#"Action(script: "Hop.gd")"#, "hop.gd"),
            (r#"Check(when: "'a' == 'ÉTÉ.bt.ron'")"#, "Été.bt.ron"),
        ] {
            let compiled = compiled("res://AI/main.bt.ron", "", root);
            let mut found = compiled.diagnostics.iter().map(|found| &found.message);
            let ending = format!("the file is `res://AI/{right}`");
            assert!(found.clone().any(|it| it.ends_with(&ending)), "{root}");
            assert!(!found.any(|it| it.starts_with("cannot")), "{root}");
            assert!(compiled.program.is_none(), "{root}");
        }
    }

    #[test]
    fn a_path_that_only_this_machine_has_is_an_error() {
        for (written, advice) in [
            ("/home/me/game/AI/Été.bt.ron", "within the project"),
            (r"C:\\game\\AI\\Été.bt.ron", "within the project"),
            ("../../Été.bt.ron", "within the project"),
            (r"AI\trees\travel.bt.ron", "write `/` in paths"),
        ] {
            for node in ["Subtree(tree: ", "Action(script: "] {
                let compiled =
                    compiled("res://AI/main.bt.ron", "", &format!("{node}\"{written}\")"));
                assert!(
                    compiled.diagnostics[0].message.contains(advice),
                    "{written}"
                );
                assert!(compiled.program.is_none(), "{written}");
            }
        }
        for (from, root) in [
            (
                "/home/me/main.bt.ron",
                r#"Subtree(tree: "/home/me/Été.bt.ron")"#,
            ),
            ("res://main.bt.ron", r#"Subtree(tree: "user://Été.bt.ron")"#),
        ] {
            assert!(compiled(from, "", root).program.is_some(), "{root}");
        }
    }

    #[test]
    fn only_what_the_tree_wrote_can_be_in_the_wrong_case() {
        for root in [
            r#"Subtree(tree: "Été.bt.ron")"#,
            r#"Action(script: "twin.gd")"#,
            r#"Action(script: "Twin.gd")"#,
        ] {
            assert!(compiled("res://ai/main.bt.ron", "", root).program.is_some());
        }
    }

    #[test]
    fn strings_name_trees_from_their_own_file_and_from_each_that_chooses() {
        let keys =
            r#""plan": String("a.bt.ron"), "more": Array(["uid://b_bt_ron", "uid://c_png", "d"])"#;
        let root = r#"Sequence(children: [
            Set(key: "plan", to: "'res://e.bt.ron'"),
            Subtree(tree: "x/chooser.bt.ron", disabled: true),
            Subtree(tree: "res://y/chooser.bt.ron"),
        ])"#;
        let named = compiled("res://main.bt.ron", keys, root).named_trees;
        let expected = ["a", "b", "e", "y/a", "y/chooser"];
        assert_eq!(named, expected.map(|name| format!("res://{name}.bt.ron")));
    }
}
