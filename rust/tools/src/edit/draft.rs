//! A document part of the way through an edit.

use prowl_tree::syntax::{Item, ItemKind, Span};

use super::brackets::Brackets;
use super::document::Document;
use super::fragment::Fragment;
use super::text::{SourceText, Splice, spliced};
use super::{Outcome, refusal};

/// An edit is a few small steps. The text is read again after each, so none works on stale places.
pub(super) struct Draft {
    pub(super) document: Document,
    /// Nodes that a later step needs. Their indices follow the steps in between.
    pub(super) tracked: Vec<usize>,
}

impl Draft {
    pub(super) fn new(document: Document) -> Self {
        Self {
            document,
            tracked: Vec::new(),
        }
    }

    pub(super) fn commit(&mut self, splices: Vec<Splice>) -> Outcome {
        let next = self
            .document
            .with_text(&spliced(self.document.text(), splices));
        next.tree()
            .map_err(|why| refusal(format!("That would spoil the file. {why}")))?;
        self.document = next;
        Ok(())
    }

    /// Commits a step that adds or removes nodes at the index `at`.
    pub(super) fn commit_at(&mut self, at: usize, splices: Vec<Splice>) -> Outcome {
        let before = self.document.nodes().len();
        self.commit(splices)?;
        for node in self.tracked.iter_mut().filter(|node| **node >= at) {
            *node = (*node + self.document.nodes().len()).saturating_sub(before);
        }
        Ok(())
    }
}

/// Sets a record's field. A new one goes before the first of `later` that it has.
pub(super) fn put_field(
    source: &SourceText,
    record: &Item,
    name: &str,
    mut value: Fragment,
    later: &[&str],
) -> Vec<Splice> {
    let mut splices = hoist_comments(source, record, name, &mut value);
    let fields = record.as_record().map_or(&[][..], |record| &record.fields);
    if let Some((_, old)) = fields.iter().find(|(field, _)| field.text == name) {
        splices.push(source.replace(
            old.span,
            &source.join(&value.lines, source.indent_at(old.span.start)),
        ));
        return splices;
    }
    let brackets = Brackets::of(source, record);
    let next = fields
        .iter()
        .find(|(field, _)| later.contains(&field.text.as_str()));
    let index = next.map_or(brackets.members.len(), |(_, value)| {
        brackets.index_of(value.span)
    });
    splices.extend(brackets.insert(index, value.prefixed(&format!("{name}: ")), false));
    splices
}

/// A field shares its line, so its comments go above that line.
fn hoist_comments(
    source: &SourceText,
    record: &Item,
    name: &str,
    value: &mut Fragment,
) -> Vec<Splice> {
    let old = record.as_record().and_then(|record| record.field(name));
    let at = old.unwrap_or(record).span.start;
    let (line, indent) = (source.line_start(at), source.indent_at(at));
    let comments = value.leading.drain(..).chain(value.trailing.drain(..));
    comments
        .map(|comment| {
            (
                Span::new(line, line),
                format!("{indent}{comment}{}", source.newline()),
            )
        })
        .collect()
}

/// Removes a record's field, but not its comments.
pub(super) fn drop_field(source: &SourceText, record: &Item, name: &str) -> Vec<Splice> {
    let brackets = Brackets::of(source, record);
    let value = record.as_record().and_then(|record| record.field(name));
    value
        .map(|value| brackets.remove(brackets.index_of(value.span), Span::default()))
        .unwrap_or_default()
}

/// The entries of a map that have names: each one's index, key and value.
pub(super) fn entries(map: Option<&Item>) -> impl Iterator<Item = (usize, &Item, &Item)> {
    let pairs = match map.map(|map| &map.kind) {
        Some(ItemKind::Map(pairs)) => pairs.as_slice(),
        _ => &[],
    };
    let all = pairs
        .iter()
        .enumerate()
        .map(|(index, (key, value))| (index, key, value));
    all.filter(|(_, key, _)| key.as_str().is_some())
}

pub(super) fn entry<'a>(map: Option<&'a Item>, name: &str) -> Option<(usize, &'a Item, &'a Item)> {
    entries(map).find(|(_, key, _)| key.as_str() == Some(name))
}
