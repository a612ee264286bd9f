//! Expanding a subtree in place, with its keys mapped to the caller's.

use std::rc::Rc;
use std::sync::Arc;

use super::file::TreeFile;
use super::keys::Scope;
use super::literals::fit_literal;
use super::{Builder, MAX_EXPANDED_BYTES, resolve_path};
use crate::blackboard::{Key, Value, ValueType};
use crate::compile::Field;
use crate::declare::{FieldKind, FieldSpec, NodeId};
use crate::diagnostic::suggest;
use crate::runtime::{Aliases, Mapping};
use crate::syntax::{Item, Span};

impl Field for Mapping {
    const KIND: FieldKind = FieldKind::Map;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let mut mapping = Self::default();
        for (name, span, item) in builder.named_entries(spec.name, item) {
            let slot = match item.as_var() {
                Some(key) => builder.key(key).map(|(slot, _)| slot),
                None => builder
                    .literal(item)
                    .map(|value| builder.add_slot(name, ValueType::Any, value, false))
                    .inspect(|slot| mapping.literals.push(*slot)),
            };
            if let Some(slot) = slot {
                mapping.slots.insert(Key::new(name), slot);
                mapping.places.push((Key::new(name), span));
            }
        }
        mapping
    }
}

impl Field for Aliases {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, _: Option<&Item>) -> Self {
        let Builder { scope, callers, .. } = &*builder;
        let gather = || {
            let mapped = (callers.iter().chain([scope])).flat_map(|scope| &scope.mapping.slots);
            let mapped = mapped.map(|(key, slot)| (key.clone(), *slot));
            let private = scope.keys.iter().filter(|(_, key)| key.is_private);
            let private = private.map(|(name, key)| (Key::new(name), key.slot));
            // Of two with one name, the later is the nearer.
            Self(Arc::new(mapped.chain(private).collect()))
        };
        let aliases = scope.aliases.get_or_init(gather).clone();
        builder
            .aliases
            .insert(builder.current_id(), aliases.clone());
        aliases
    }
}

impl Builder<'_> {
    /// Compiles the file at `written` as the current node's child.
    pub(crate) fn expand(&mut self, written: &str, span: Span, mapping: &Mapping) -> NodeId {
        let Some(file) = self.open_subtree(written, span) else {
            self.may_use_any_key = true;
            return NodeId::MISSING;
        };
        let caller = std::mem::replace(&mut self.scope, Scope::new(file, mapping.clone()));
        self.callers.push(caller);
        let root = self.current_file();
        if let Some(caller) = self.callers.pop() {
            let callee = std::mem::replace(&mut self.scope, caller);
            if callee.file.root.is_ok() {
                mapping
                    .places
                    .iter()
                    .for_each(|(key, span)| self.check_argument(&callee, key, *span));
            }
        }
        root
    }

    /// Adds to `mapping` what the callers map, for a subtree that is found only at run time.
    pub(crate) fn inherit(&mut self, mapping: &mut Mapping) {
        self.references.note_chooser(&self.scope.file.path);
        self.may_use_any_key = true;
        for scope in std::iter::once(&self.scope).chain(self.callers.iter().rev()) {
            for (key, slot) in &scope.mapping.slots {
                mapping.slots.entry(key.clone()).or_insert(*slot);
            }
        }
        let shared = self.layout.shared_slots();
        let shared = shared.map(|(slot, info)| (&info.key, slot));
        let mapped = mapping.slots.iter().map(|(key, slot)| (key, *slot));
        mapping.units = (shared.chain(mapped))
            .map(|(key, slot)| (key.clone(), self.slot_units[slot.index()]))
            .collect();
        self.mappings.insert(self.current_id(), mapping.clone());
    }

    fn open_subtree(&mut self, written: &str, span: Span) -> Option<Rc<TreeFile>> {
        let path = self
            .locate(written)
            .map_err(|why| self.error(span, format!("cannot read the subtree `{written}`: {why}")))
            .ok()?;
        self.label_with_path(written, &path);
        if !self.check_case(written, &path, span) {
            return None;
        }
        let open = self
            .callers
            .iter()
            .chain([&self.scope])
            .map(|scope| resolve_path("", &scope.file.path));
        let cycle: Vec<_> = open.skip_while(|open| *open != path).collect();
        if !cycle.is_empty() {
            self.error(
                span,
                format!(
                    "these subtrees form a cycle: {} -> {path}; remove one of the links",
                    cycle.join(" -> ")
                ),
            );
            return None;
        }
        let read = || {
            self.files
                .read(&path)
                .map(|bytes| TreeFile::decode(&path, &bytes))
        };
        let file = self
            .subtrees
            .entry(path.clone())
            .or_insert_with(read)
            .clone();
        let file = file
            .map_err(|why| self.error(span, format!("cannot read the subtree `{path}`: {why}")))
            .ok()?;
        self.expanded_bytes += file.source.text.len();
        if self.expanded_bytes > MAX_EXPANDED_BYTES {
            self.give_up(span, format!("with its subtrees, the tree is larger than the limit of {} MiB; make it smaller", MAX_EXPANDED_BYTES >> 20));
        }
        (!self.has_given_up).then_some(file)
    }

    fn check_argument(&mut self, callee: &Scope, key: &Key, span: Span) {
        let Some(declared) = callee
            .keys
            .get(key.as_str())
            .filter(|declared| !declared.is_private)
        else {
            let offered = callee
                .keys
                .iter()
                .filter(|(_, declared)| !declared.is_private)
                .map(|(name, _)| name.as_str());
            let advice = suggest(
                key.as_str(),
                offered,
                "declare it in that file's `blackboard`",
            );
            return self.error(
                span,
                format!("the subtree has no key `{key}` to set; {advice}"),
            );
        };
        let wanted = declared.value_type;
        let info = self.layout.info_mut(declared.slot);
        let problem = if callee.mapping.literals.contains(&declared.slot) {
            info.value_type = wanted;
            (!fit_literal(wanted, &mut info.default))
                .then(|| std::mem::replace(&mut info.default, Value::Unset).to_string())
        } else {
            (!wanted.may_hold(info.value_type)).then(|| info.value_type.to_string())
        };
        if let Some(found) = problem {
            self.error(
                span,
                format!("the subtree's `{key}` takes {wanted}, not {found}"),
            );
        }
    }
}
