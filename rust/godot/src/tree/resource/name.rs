//! Naming a tree in a save. Its text is never saved, as a tree can call any method.

use std::fmt;

use godot::classes::ResourceLoader;
use serde::{Deserialize, Serialize};

use super::{BehaviourTreeResource, is_tree_path};
use crate::engine::prelude::*;
use crate::engine::state::post;

#[derive(PartialEq, Serialize, Deserialize)]
pub enum TreeName {
    /// Its resource path: a file, or a part of a scene.
    Path(String),
    /// The hash of the text that it was made from.
    Text(u32),
}

/// The trees that have been given a text, and may have no file to be loaded from.
#[derive(Default)]
struct Written(foldhash::HashSet<InstanceId>);

pub(super) fn register(tree: InstanceId) {
    post(move || {
        let all = global::<Written>();
        let all = &mut all.borrow_mut().0;
        if all.len() == all.capacity() {
            all.retain(|id| id.lookup_validity());
            all.reserve(all.len());
        }
        all.insert(tree);
    });
}

impl TreeName {
    pub fn of(tree: &Gd<BehaviourTreeResource>) -> Self {
        match tree.get_path().to_string() {
            path if path.is_empty() => Self::Text(tree.bind().text.hash_u32()),
            path => Self::Path(path),
        }
    }

    /// Loads a tree file. Any other tree is found only while the game holds it.
    pub fn find(&self) -> Option<Gd<BehaviourTreeResource>> {
        match self {
            Self::Path(path) if is_tree_path(path) => {
                (ResourceLoader::singleton().exists(path)).then(|| try_load(path).ok())?
            }
            _ => {
                let all = global::<Written>().borrow().0.clone();
                (all.into_iter().filter_map(lookup)).find(|tree| Self::of(tree) == *self)
            }
        }
    }
}

impl fmt::Display for TreeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => write!(f, "the tree {path}"),
            Self::Text(_) => write!(f, "a tree that was made from text"),
        }
    }
}
