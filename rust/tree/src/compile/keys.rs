//! Declaring keys, and finding their slots.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::Builder;
use super::file::TreeFile;
use super::literals::{either, fit_literal, vector};
use crate::blackboard::{Key, Slot, Units, Value, ValueType};
use crate::declare::FieldSpec;
use crate::diagnostic::suggest;
use crate::runtime::{Aliases, Mapping};
use crate::syntax::{Item, Record, Span};

/// The keys that one use of a file can name.
pub(super) struct Scope {
    pub(super) file: Rc<TreeFile>,
    pub(super) units: Units,
    pub(super) keys: BTreeMap<String, DeclaredKey>,
    /// What its caller passed in `with`.
    pub(super) mapping: Mapping,
    /// Gathered for its first script.
    pub(super) aliases: OnceCell<Aliases>,
}

impl Scope {
    pub(super) fn new(file: Rc<TreeFile>, mapping: Mapping) -> Self {
        Self {
            file,
            units: Units::default(),
            keys: BTreeMap::new(),
            mapping,
            aliases: OnceCell::new(),
        }
    }
}

pub(super) struct DeclaredKey {
    pub(super) slot: Slot,
    pub(super) value_type: ValueType,
    pub(super) is_private: bool,
    span: Span,
    is_used: bool,
}

/// What a script has in quotes, and may so name a key with.
pub fn quoted_words(source: &str) -> impl Iterator<Item = &str> {
    let between = |line| ['"', '\''].map(|quote| str::split(line, quote).skip(1).step_by(2));
    source.lines().flat_map(between).flatten()
}

impl Builder<'_> {
    pub(super) fn declare_keys(&mut self, tree: &Record) {
        for (section, is_private) in [("blackboard", false), ("private", true)] {
            for (name, span, item) in self.named_entries(section, tree.field(section)) {
                let (value_type, default) = self
                    .key_type(item)
                    .unwrap_or((ValueType::Any, Value::Unset));
                let slot = if is_private {
                    self.add_slot(name, value_type, default, false)
                } else {
                    self.shared_slot(name, span, value_type, default)
                };
                if self
                    .scope
                    .keys
                    .insert(
                        name.to_owned(),
                        DeclaredKey {
                            slot,
                            value_type,
                            is_private,
                            span,
                            is_used: false,
                        },
                    )
                    .is_some()
                {
                    self.error(
                        span,
                        format!("`{name}` is in both `blackboard` and `private`; remove one"),
                    );
                }
            }
        }
    }

    /// Reads `Float`, `Float(1.0)` or `Vector3(0, 1, 0)`.
    fn key_type(&mut self, item: &Item) -> Option<(ValueType, Value)> {
        let Some(record) = item.as_record() else {
            let value = self.literal(item)?;
            self.error(
                item.span,
                format!(
                    "a key needs its type; write `{}({value})`",
                    value.value_type()?
                ),
            );
            return None;
        };
        let word = &record.name.text;
        let Some(value_type) = ValueType::named(word) else {
            let names = ValueType::ALL.map(|known| known.to_string());
            let advice = suggest(
                word,
                names.iter().map(String::as_str),
                &format!("the types are {}", names.join(", ")),
            );
            self.error(item.span, format!("unknown type `{word}`; {advice}"));
            return None;
        };
        let default = match &record.values[..] {
            _ if !record.fields.is_empty() => None,
            [] => Some(Value::Unset),
            [one] => Some(self.literal(one)?),
            _ => vector(record),
        };
        let default = default
            .and_then(|mut default| fit_literal(value_type, &mut default).then_some(default));
        if default.is_none() {
            self.error(item.span, format!("this default does not fit the type {value_type}; correct it, or write just `{value_type}`"));
        }
        Some((value_type, default.unwrap_or_default()))
    }

    /// The slot that the nearest caller maps `name` to or, failing that, the blackboard's.
    fn shared_slot(
        &mut self,
        name: &str,
        span: Span,
        value_type: ValueType,
        default: Value,
    ) -> Slot {
        let key = Key::new(name);
        if let Some(slot) = self.scope.mapping.slot(&key) {
            // The caller checks these types, since the mistake would be in its file.
            return slot;
        }
        let mapped = self
            .callers
            .iter()
            .rev()
            .find_map(|caller| caller.mapping.slot(&key));
        let Some(slot) = mapped.or(self.layout.find(&key)) else {
            return self.add_slot(name, value_type, default, true);
        };
        let info = self.layout.info_mut(slot);
        let held = info.value_type;
        if !(held.may_hold(value_type) && value_type.may_hold(held)) {
            self.error(span, format!("`{name}` is {value_type} here, but {held} in a tree that it is used with; make them agree, or move it to `private`"));
        } else if !info.default.is_set()
            && default.value_type().is_some_and(|found| {
                held == found || held == ValueType::Any || held.includes(found)
            })
        {
            info.default = default;
        }
        slot
    }

    pub(super) fn find_key(&mut self, name: &str) -> Result<(Slot, ValueType), String> {
        let Some(found) = self.scope.keys.get_mut(name) else {
            let advice = suggest(
                name,
                self.scope.keys.keys().map(String::as_str),
                "declare it in this file's `blackboard`",
            );
            return Err(format!("unknown key `{name}`; {advice}"));
        };
        found.is_used = true;
        let (slot, value_type) = (found.slot, found.value_type);
        // A key that only a subtree reads is still in use.
        let inherited = self
            .callers
            .iter_mut()
            .filter_map(|caller| caller.keys.get_mut(name));
        inherited
            .filter(|outer| outer.slot == slot)
            .for_each(|outer| outer.is_used = true);
        self.note_use(slot);
        Ok((slot, value_type))
    }

    /// The key that a string names.
    pub(super) fn key(&mut self, item: &Item) -> Option<(Slot, ValueType)> {
        let name = item
            .as_str()
            .ok_or_else(|| "expected a key's name in double quotes".to_owned());
        name.and_then(|name| self.find_key(name))
            .map_err(|message| self.error(item.span, message))
            .ok()
    }

    pub(crate) fn key_to_read(
        &mut self,
        item: &Item,
        spec: &FieldSpec,
        types: &[ValueType],
    ) -> Option<Slot> {
        self.typed_key(item, spec, types, |wanted, held| wanted.may_hold(held))
            .map(|(slot, _)| slot)
    }

    pub(crate) fn key_to_write(
        &mut self,
        item: &Item,
        spec: &FieldSpec,
        types: &[ValueType],
    ) -> Option<(Slot, ValueType)> {
        self.typed_key(item, spec, types, |written, held| held.may_hold(written))
    }

    fn typed_key(
        &mut self,
        item: &Item,
        spec: &FieldSpec,
        types: &[ValueType],
        fits: fn(ValueType, ValueType) -> bool,
    ) -> Option<(Slot, ValueType)> {
        let (slot, held) = self.key(item)?;
        if !types.iter().any(|wanted| fits(*wanted, held)) {
            let name = item.as_str().unwrap_or_default();
            self.error(
                item.span,
                format!(
                    "`{}` takes {}, but the key `{name}` holds {held}",
                    spec.name,
                    either(types)
                ),
            );
        }
        Some((slot, held))
    }

    pub(super) fn note_mentions(&mut self, text: &str) {
        let words = text
            .split(|next: char| next.is_ascii() && !next.is_ascii_alphanumeric() && next != '_');
        let quoted = text.split(['"', '\'', '`']);
        self.mentions.extend(words.chain(quoted).map(str::to_owned));
    }

    pub(super) fn note_mentions_in(&mut self, item: &Item) {
        item.walk(&mut |inner| self.note_mentions(inner.as_str().unwrap_or_default()));
    }

    pub(super) fn warn_of_unused_keys(&mut self) {
        for (name, key) in std::mem::take(&mut self.scope.keys) {
            let may_be_used =
                self.mentions.contains(&name) || (self.may_use_any_key && !key.is_private);
            if !key.is_used && !may_be_used && !self.files.is_key_in_scripts(&name) {
                self.warning(
                    key.span,
                    format!("the key `{name}` is never used; use it or remove it"),
                );
            }
        }
    }
}
