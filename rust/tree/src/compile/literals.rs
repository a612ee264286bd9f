//! Values written in a file.

use std::collections::HashSet;

use super::Builder;
use crate::blackboard::{Value, ValueType};
use crate::declare::{FieldKind, FieldSpec};
use crate::diagnostic::suggest;
use crate::syntax::{Item, ItemKind, Record, Span};

/// Arrays and dictionaries within each other. Saved states hold no deeper ones.
const MAX_VALUE_DEPTH: usize = 32;

impl Builder<'_> {
    pub(super) fn literal(&mut self, item: &Item) -> Option<Value> {
        self.nested_literal(item, 0)
    }

    fn nested_literal(&mut self, item: &Item, depth: usize) -> Option<Value> {
        if depth > MAX_VALUE_DEPTH {
            self.error(
                item.span,
                format!("values are nested deeper than the limit of {MAX_VALUE_DEPTH}"),
            );
            return None;
        }
        let mut inner = |item| self.nested_literal(item, depth + 1);
        Some(match &item.kind {
            ItemKind::Bool(truth) => Value::Bool(*truth),
            ItemKind::Int(whole) => Value::Int(*whole),
            ItemKind::Float(number) => Value::Float(*number),
            ItemKind::String(text) => {
                self.note_string(text, item.span);
                text.as_str().into()
            }
            ItemKind::List(items) => Value::Array(items.iter().map(inner).collect::<Option<_>>()?),
            ItemKind::Map(pairs) => Value::Dictionary(
                pairs
                    .iter()
                    .map(|(key, value)| Some((inner(key)?, inner(value)?)))
                    .collect::<Option<_>>()?,
            ),
            ItemKind::Record(record) => {
                let vector = vector(record);
                if vector.is_none() {
                    self.reject_record(item, record);
                }
                vector?
            }
        })
    }

    fn reject_record(&mut self, item: &Item, record: &Record) {
        let word = &record.name.text;
        let advice = if word == "Var" {
            "`Var(\"key\")` cannot be used here; write the value itself".to_owned()
        } else if let Some(known) =
            ValueType::named(word).filter(|known| !known.components().is_empty())
        {
            let numbers = if known.has_whole_components() {
                "whole numbers"
            } else {
                "numbers"
            };
            format!(
                "write `{known}({})`, with {numbers}",
                known.components().join(", ")
            )
        } else if record.values.is_empty() && record.fields.is_empty() && !word.is_empty() {
            let otherwise = format!("write `\"{word}\"` for text, or `Var(\"{word}\")` for a key");
            format!(
                "`{word}` is not a value; {}",
                suggest(word, ["true", "false"], &otherwise)
            )
        } else {
            "expected a number, text, `true`, `false`, `Vector3(x, y, z)`, a list or a map"
                .to_owned()
        };
        self.note_mentions_in(item);
        self.error(item.span, advice);
    }

    /// A literal of one of `types`, within the field's range.
    pub(crate) fn literal_for(
        &mut self,
        item: &Item,
        spec: &FieldSpec,
        types: &[ValueType],
    ) -> Option<Value> {
        let mut value = self.literal(item)?;
        let is_node_path = types.contains(&ValueType::Node) && matches!(value, Value::String(_));
        if !is_node_path && !types.iter().any(|wanted| fit_literal(*wanted, &mut value)) {
            let is_key = item
                .as_str()
                .is_some_and(|name| self.find_key(name).is_ok())
                && matches!(spec.kind, FieldKind::Param(_));
            let advice = if is_key {
                format!("; to read that key, write `Var({value})`")
            } else {
                String::new()
            };
            self.error(
                item.span,
                format!(
                    "`{}` takes {}, not {value}{advice}",
                    spec.name,
                    either(types)
                ),
            );
            return None;
        }
        if let Some(name) = item
            .as_str()
            .filter(|name| is_node_path && self.find_key(name).is_ok())
        {
            self.warning(
                item.span,
                format!("this is read as a node path; to read the key, write `Var({name:?})`"),
            );
        }
        let limit = match value.as_number() {
            Some(number) if number.is_nan() => "a number".to_owned(),
            Some(number) if number < spec.min => format!("at least {}", spec.min),
            Some(number) if number > spec.max => format!("at most {}", spec.max),
            _ => return Some(value),
        };
        self.error(item.span, format!("`{}` must be {limit}", spec.name));
        None
    }

    #[doc(hidden)]
    pub fn choice(&mut self, spec: &FieldSpec, item: Option<&Item>) -> usize {
        let (Some(item), FieldKind::Choice(words)) = (item, spec.kind) else {
            return 0;
        };
        let word = item
            .as_record()
            .map(|record| record.name.text.as_str())
            .or(item.as_str())
            .unwrap_or_default();
        words
            .iter()
            .position(|known| *known == word)
            .unwrap_or_else(|| {
                let advice = suggest(word, words.iter().copied(), "choose one");
                self.error(
                    item.span,
                    format!("`{}` is one of {}; {advice}", spec.name, words.join(", ")),
                );
                0
            })
    }

    pub(crate) fn list<'i>(&mut self, spec: &FieldSpec, item: Option<&'i Item>) -> &'i [Item] {
        match item {
            Some(Item {
                kind: ItemKind::List(items),
                ..
            }) => return items,
            Some(other) => {
                self.error(
                    other.span,
                    format!("`{}` takes a list; put it in `[ ]`", spec.name),
                );
                self.note_mentions_in(other);
            }
            None => {}
        }
        &[]
    }

    /// The entries of a map whose keys are names: each name, its place and its value.
    pub(crate) fn named_entries<'i>(
        &mut self,
        field: &str,
        item: Option<&'i Item>,
    ) -> Vec<(&'i str, Span, &'i Item)> {
        let Some(item) = item else { return Vec::new() };
        let ItemKind::Map(pairs) = &item.kind else {
            self.error(
                item.span,
                format!("`{field}` takes a map, such as `{{\"name\": value}}`"),
            );
            return Vec::new();
        };
        let mut seen = HashSet::new();
        let mut entries = Vec::new();
        for (key, value) in pairs {
            let bare = key.as_record().map(|record| record.name.text.as_str());
            match key.as_str().or(bare).filter(|name| !name.is_empty()) {
                Some(name) if !seen.insert(name) => {
                    self.error(key.span, format!("`{name}` is given twice; remove one"))
                }
                Some(name) => {
                    if bare.is_some() {
                        self.error(
                            key.span,
                            format!("put the name in double quotes: `\"{name}\"`"),
                        );
                    }
                    entries.push((name, key.span, value));
                }
                None => self.error(key.span, "expected a name in double quotes"),
            }
        }
        entries
    }
}

/// Like [`ValueType::fit`], but a file may also write `3.0` for `3`.
pub(super) fn fit_literal(wanted: ValueType, value: &mut Value) -> bool {
    if let (ValueType::Int, Value::Float(number)) = (wanted, &*value)
        && number.fract() == 0.0
        && number.abs() < i64::MAX as f64
    {
        *value = Value::Int(*number as i64);
    }
    // As in `Vector2i((1, 2))`.
    if let Some(whole) = value.components().and_then(|parts| wanted.compose(&parts))
        && wanted.has_whole_components()
    {
        *value = whole;
    }
    wanted.fit(value)
}

/// The vector or colour that the record's name and values spell. With no name, it is a vector of floats.
pub fn vector(record: &Record) -> Option<Value> {
    let component = |item: &Item| {
        item.as_number()
            .filter(|number| (*number as f32).is_finite())
    };
    let parts: Vec<_> = record.values.iter().map(component).collect::<Option<_>>()?;
    let value_type = match (record.name.text.as_str(), parts.len()) {
        ("", 2) => ValueType::Vector2,
        ("", _) => ValueType::Vector3,
        (name, _) => ValueType::named(name)?,
    };
    value_type
        .compose(&parts)
        .filter(|_| record.fields.is_empty())
}

pub(super) fn either(types: &[ValueType]) -> String {
    types
        .iter()
        .map(ValueType::to_string)
        .collect::<Vec<_>>()
        .join(" or ")
}
