//! Reading and setting a node's parameters.

use prowl_tree::declare::{FieldKind, FieldSpec};
use prowl_tree::syntax::{ItemKind, Span};

use super::brackets::Brackets;
use super::document::Document;
use super::draft::{Draft, drop_field, entries, entry, put_field};
use super::fragment::Fragment;
use super::machines::TRANSITIONS;
use super::{Outcome, refusal, values};

impl Document {
    /// The fields of a node that are not its children, with their values as written.
    /// The entries of a map are listed too, as `map/entry`.
    pub fn fields(&self, node: usize) -> Vec<(String, &str)> {
        let Ok(record) = self.record(node) else {
            return Vec::new();
        };
        let slots = self.nodes()[node].slot_names();
        let mut fields = Vec::new();
        for (name, value) in record
            .fields
            .iter()
            .filter(|(name, _)| !slots.contains(&name.text.as_str()))
        {
            let value = value.present();
            fields.extend(value.map(|value| (name.text.clone(), value.span.of(self.text()))));
            fields.extend(entries(value).map(|(_, key, value)| {
                (
                    format!("{}/{}", name.text, key.as_str().unwrap_or_default()),
                    value.span.of(self.text()),
                )
            }));
        }
        fields
    }
}

impl Draft {
    pub(super) fn set_parameter(
        &mut self,
        node: usize,
        field: &str,
        value: Option<&str>,
    ) -> Outcome {
        let value = value.map(values::checked).transpose()?;
        self.document.record(node)?;
        if field == "name" && self.rename_state(node, value)? {
            return Ok(());
        }
        let mut slots = self.document.nodes()[node].slots();
        let entry = field.split_once('/').map(|(map, entry)| (map, Some(entry)));
        match entry.unwrap_or((field, None)) {
            (name, _)
                if !values::is_word(name)
                    || name == TRANSITIONS
                    || slots.any(|spec| spec.name == name) =>
            {
                Err(refusal(format!("`{name}` is not a parameter.")))
            }
            (map, Some(entry)) => self.set_entry(node, map, entry, value),
            (_, None) => self.set_field(node, field, value),
        }
    }

    pub(super) fn set_field(&mut self, node: usize, field: &str, value: Option<&str>) -> Outcome {
        let (source, item) = (self.document.source()?, self.document.item(node)?);
        self.document.record(node)?;
        if field == "disabled" && value.is_some() && self.document.nodes()[node].is_transition() {
            return Err(refusal(
                "A transition cannot be disabled. Delete it, or set its When to false.",
            ));
        }
        let Some(value) = value else {
            return self.commit(drop_field(source, item, field));
        };
        let declared = self.document.nodes()[node].parameters();
        let (slots, plain): (Vec<&FieldSpec>, Vec<_>) =
            declared.partition(|spec| matches!(spec.kind, FieldKind::Child | FieldKind::Children));
        let order = ["name", "disabled"]
            .into_iter()
            .chain(plain.iter().chain(&slots).map(|spec| spec.name));
        let later: Vec<_> = order
            .skip_while(|name| *name != field)
            .chain(["child", "children"])
            .collect();
        self.commit(put_field(source, item, field, Fragment::new(value), &later))
    }

    pub(super) fn rename_entry(
        &mut self,
        node: usize,
        field: &str,
        old: &str,
        new: &str,
    ) -> Outcome {
        let found = entry(self.document.record(node)?.field(field), old);
        let splices = Vec::from_iter(found.map(|(_, name, _)| (name.span, values::quote(new))));
        self.commit(splices)
    }

    pub(super) fn set_entry(
        &mut self,
        node: usize,
        field: &str,
        name: &str,
        value: Option<&str>,
    ) -> Outcome {
        let source = self.document.source()?;
        let map = self
            .document
            .record(node)?
            .optional_field(field)
            .filter(|map| matches!(map.kind, ItemKind::Map(_)));
        let written = value.map(|value| format!("{}: {value}", values::quote(name)));
        let Some(map) = map else {
            return written.map_or(Ok(()), |written| {
                self.set_field(node, field, Some(&format!("{{{written}}}")))
            });
        };
        let brackets = Brackets::of(source, map);
        let splices = match (entry(Some(map), name), value.zip(written)) {
            (Some((_, _, old)), Some((value, _))) => vec![source.replace(old.span, value)],
            (None, Some((_, written))) => {
                brackets.insert(brackets.members.len(), Fragment::new(written), false)
            }
            (Some(_), None) if brackets.members.len() == 1 => {
                return self.set_field(node, field, None);
            }
            (Some((index, ..)), None) => brackets.remove(index, Span::default()),
            (None, None) => Vec::new(),
        };
        self.commit(splices)
    }
}
