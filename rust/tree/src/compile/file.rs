//! One parsed file, kept for every use of it as a subtree.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::Source;
use crate::stable_hash;
use crate::syntax::{self, Item, ItemKind, SyntaxError};

pub(super) struct TreeFile {
    pub(super) path: Arc<str>,
    pub(super) source: Source,
    pub(super) root: Result<Item, Vec<SyntaxError>>,
}

impl TreeFile {
    pub(super) fn parse(path: &str, text: String) -> Rc<Self> {
        let root = syntax::parse(&text).map(|document| document.root);
        Rc::new(Self {
            path: path.into(),
            source: Source::new(path, text),
            root,
        })
    }

    pub(super) fn decode(path: &str, bytes: &[u8]) -> Rc<Self> {
        match syntax::decode(bytes) {
            Ok(text) => Self::parse(path, text),
            Err((text, error)) => Rc::new(Self {
                path: path.into(),
                source: Source::new(path, text),
                root: Err(vec![error]),
            }),
        }
    }

    /// Adds its meaning to `hash`.
    pub(super) fn fingerprint(&self, hash: u64) -> u64 {
        let Ok(root) = &self.root else { return hash };
        ["units", "blackboard", "private", "root"]
            .into_iter()
            .filter_map(|name| root.as_record()?.field(name))
            .fold(hash, hash_item)
    }
}

/// Adds an item's meaning to `hash`: no comments or spacing, and `1` as `1.0`.
pub(super) fn hash_item(mut hash: u64, item: &Item) -> u64 {
    let mut add = |tag: u8, bytes: &[u8]| {
        hash = stable_hash::extend(stable_hash::extend(hash, &[0xff, tag]), bytes)
    };
    item.walk(&mut |item| match &item.kind {
        ItemKind::Bool(truth) => add(0, &[u8::from(*truth)]),
        ItemKind::Int(whole) => add(1, &(*whole as f64).to_le_bytes()),
        ItemKind::Float(number) => add(1, &number.to_le_bytes()),
        ItemKind::String(text) => add(2, text.as_bytes()),
        ItemKind::List(items) => add(3, &(items.len() as u64).to_le_bytes()),
        ItemKind::Map(pairs) => add(4, &(pairs.len() as u64).to_le_bytes()),
        ItemKind::Record(record) => {
            add(5, record.name.text.as_bytes());
            record
                .fields
                .iter()
                .for_each(|(name, _)| add(6, name.text.as_bytes()));
        }
    });
    hash
}
