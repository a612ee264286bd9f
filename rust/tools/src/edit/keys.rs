//! Declaring, removing and renaming blackboard keys.

use std::collections::BTreeSet;

use prowl_tree::declare::FieldKind;
use prowl_tree::expr::key_mentions;
use prowl_tree::syntax::{Item, ItemKind, Span};

use super::brackets::Brackets;
use super::document::Document;
use super::draft::{Draft, drop_field, entries, entry, put_field};
use super::fragment::Fragment;
use super::text::{Splice, spliced};
use super::{Outcome, refusal, values};

/// A key as a file declares it.
#[derive(Clone, Debug)]
pub struct KeyEntry<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its type as written, such as `Float`.
    pub type_name: &'a str,
    /// Its default as RON, or empty.
    pub default: String,
    /// Its type and default as written, such as `Float(1.0)`.
    pub declaration: &'a str,
    /// Whether it is in `private`, not `blackboard`.
    pub is_private: bool,
    pub(super) span: Span,
}

/// A string that names keys.
enum Use<'a> {
    Name(&'a Item),
    Expression(&'a Item),
}

impl<'a> Use<'a> {
    fn keys(&self) -> Vec<&'a str> {
        match self {
            Self::Name(string) => Vec::from_iter(string.as_str()),
            Self::Expression(string) => {
                let mentions = key_mentions(string.as_str().unwrap_or_default());
                mentions.into_iter().map(|(_, key)| key).collect()
            }
        }
    }

    fn renamed(&self, old: &str, new: &str) -> Splice {
        let string = match self {
            Self::Name(string) => return (string.span, values::quote(new)),
            Self::Expression(string) => string,
        };
        let text = string.as_str().unwrap_or_default();
        let is_plain = matches!(key_mentions(new)[..], [(_, whole)] if whole == new);
        let written = if is_plain {
            new.to_owned()
        } else {
            format!("`{new}`")
        };
        let mentions = key_mentions(text)
            .into_iter()
            .filter(|(_, key)| *key == old);
        let splices = mentions.map(|(place, _)| (place, written.clone()));
        (
            string.span,
            values::quote(&spliced(text, splices.collect())),
        )
    }
}

fn section(is_private: bool) -> &'static str {
    if is_private { "private" } else { "blackboard" }
}

impl Document {
    /// The keys that it declares, the private ones last.
    pub fn keys(&self) -> Vec<KeyEntry<'_>> {
        let mut keys = Vec::new();
        for is_private in [false, true] {
            for (_, key, value) in entries(self.section(is_private)) {
                let (record, declaration) = (value.as_record(), value.span.of(self.text()));
                keys.push(KeyEntry {
                    name: key.as_str().unwrap_or_default(),
                    type_name: record.map_or("", |record| &record.name.text),
                    default: match record.map(|record| &record.values[..]) {
                        Some([]) => String::new(),
                        Some([one]) => one.span.of(self.text()).to_owned(),
                        _ => declaration.to_owned(),
                    },
                    declaration,
                    is_private,
                    span: Span::new(key.span.start, value.span.end),
                });
            }
        }
        keys
    }

    /// The keys that a node's own fields name.
    pub fn keys_of(&self, node: usize) -> BTreeSet<&str> {
        self.uses(node).iter().flat_map(Use::keys).collect()
    }

    /// The keys that a node may write. A script may write any whose name it is given.
    pub(super) fn keys_written_by(&self, node: usize) -> BTreeSet<&str> {
        let specs = self.nodes()[node].parameters();
        let outputs = specs.filter(|spec| matches!(spec.kind, FieldKind::Key(_)));
        let values = outputs.filter_map(|spec| self.record(node).ok()?.field(spec.name));
        let names = values.filter_map(|value| value.as_var().unwrap_or(value).as_str());
        names.chain(self.script_strings(node)).collect()
    }

    /// The strings among the properties that a node gives its script.
    pub(super) fn script_strings(&self, node: usize) -> BTreeSet<&str> {
        let properties = self
            .record(node)
            .ok()
            .and_then(|record| record.field("properties"));
        entries(properties)
            .filter_map(|(.., value)| value.as_str())
            .collect()
    }

    pub(super) fn key(&self, name: &str) -> Outcome<KeyEntry<'_>> {
        let found = self.keys().into_iter().find(|key| key.name == name);
        found.ok_or_else(|| refusal(format!("There is no key called `{name}`.")))
    }

    fn section(&self, is_private: bool) -> Option<&Item> {
        self.tree().ok()?.as_record()?.field(section(is_private))
    }

    fn uses(&self, index: usize) -> Vec<Use<'_>> {
        let Ok(record) = self.record(index) else {
            return Vec::new();
        };
        let node = &self.nodes()[index];
        let mut uses = Vec::new();
        for (name, value) in &record.fields {
            if node
                .children
                .iter()
                .chain(&node.transitions)
                .any(|&child| self.nodes()[child].field == name.text)
            {
                continue;
            }
            let kind = node.parameter(&name.text).map(|spec| spec.kind);
            match (
                kind,
                value.present().filter(|value| value.as_str().is_some()),
            ) {
                (Some(FieldKind::Expression(_)), Some(string)) => {
                    uses.push(Use::Expression(string))
                }
                (Some(FieldKind::Key(_)), Some(string)) => uses.push(Use::Name(string)),
                _ => value.walk(&mut |item| uses.extend(item.as_var().map(Use::Name))),
            }
        }
        uses
    }
}

impl Draft {
    pub(super) fn declare_key(
        &mut self,
        name: &str,
        declaration: &str,
        is_private: bool,
    ) -> Outcome {
        let (before, declaration) = (self.document.clone(), values::checked(declaration)?);
        let source = before.source()?;
        let Ok(old) = before.key(name) else {
            check_name(name)?;
            return self.add_key(
                Fragment::new(format!("{}: {declaration}", values::quote(name))),
                is_private,
            );
        };
        let map = before.section(old.is_private);
        let Some((map, (index, _, value))) = map.zip(entry(map, name)) else {
            return Ok(());
        };
        if old.declaration != declaration {
            self.commit(vec![source.replace(value.span, declaration)])?;
            return self.declare_key(name, declaration, is_private);
        }
        if old.is_private != is_private {
            let extent = Brackets::of(source, map).extent(index);
            self.take_key(name, extent)?;
            self.add_key(
                Fragment::with_comments(source, old.span, extent),
                is_private,
            )?;
        }
        Ok(())
    }

    fn add_key(&mut self, new: Fragment, is_private: bool) -> Outcome {
        if self.document.section(is_private).is_none() {
            let (source, tree) = (self.document.source()?, self.document.tree()?);
            self.commit(put_field(
                source,
                tree,
                section(is_private),
                Fragment::new("{}"),
                &["private", "root"],
            ))?;
        }
        let map = self
            .document
            .section(is_private)
            .filter(|map| matches!(map.kind, ItemKind::Map(_)));
        let map = map.ok_or_else(|| {
            refusal(format!(
                "The file's `{}` is not a map. Mend it as text.",
                section(is_private)
            ))
        })?;
        let brackets = Brackets::of(self.document.source()?, map);
        self.commit(brackets.insert(brackets.members.len(), new, true))
    }

    pub(super) fn remove_key(&mut self, name: &str) -> Outcome {
        self.take_key(name, Span::default())
    }

    fn take_key(&mut self, name: &str, dropped: Span) -> Outcome {
        let key = self.document.key(name)?;
        let is_private = key.is_private;
        if let Some(map) = self.document.section(is_private) {
            let brackets = Brackets::of(self.document.source()?, map);
            self.commit(brackets.remove(brackets.index_of(key.span), dropped))?;
        }
        let is_empty = |map: &Item| map.span.of(self.document.text()) == "{}";
        if self.document.section(is_private).is_some_and(is_empty) {
            self.commit(drop_field(
                self.document.source()?,
                self.document.tree()?,
                section(is_private),
            ))?;
        }
        Ok(())
    }

    pub(super) fn rename_key(&mut self, old: &str, new: &str) -> Outcome {
        let before = self.document.clone();
        let is_private = before.key(old)?.is_private;
        if old == new {
            return Ok(());
        }
        check_name(new)?;
        if before.key(new).is_ok() {
            return Err(refusal(format!("There is already a key called `{new}`.")));
        }
        let declared = entry(before.section(is_private), old).map(|(_, name, _)| Use::Name(name));
        let uses = (0..before.nodes().len()).flat_map(|node| before.uses(node));
        let affected = uses
            .chain(declared)
            .filter(|found| found.keys().contains(&old));
        self.commit(affected.map(|found| found.renamed(old, new)).collect())
    }
}

pub(super) fn check_name(name: &str) -> Outcome {
    if name.trim().is_empty() || name.contains(|next: char| next == '`' || next.is_control()) {
        return Err(refusal(
            "A key needs a name, without backticks or line breaks.",
        ));
    }
    Ok(())
}
