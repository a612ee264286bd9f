//! The properties that follow from the chosen tree: `keys/KEY`, `signals/NAME/node` and `signals/NAME/method`.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::object::ConnectFlags;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use prowl_tree::blackboard::{Board, Key, Origin, SlotInfo, Value, ValueType};
use prowl_tree::diagnostic::Severity;
use prowl_tree::runtime::Program;

use super::BehaviourTree;
use crate::engine::prelude::*;
use crate::tree::blackboard::{self, Blackboard};
use crate::tree::resource::BehaviourTreeResource;
use crate::tree::value::{to_value, to_variant};

const KEYS: &str = "keys/";
const SIGNALS: &str = "signals/";
/// Problems that the scene dock's warning lists.
const MAX_LISTED: usize = 8;

#[derive(Default)]
pub(super) struct Extras {
    /// Those that are set, by their whole name. They outlive edits of the tree, so that nothing is lost.
    values: BTreeMap<String, Variant>,
    /// The tree whose properties were last listed.
    listed: Option<Arc<Program>>,
}

impl Extras {
    pub(super) fn has_any(&self) -> bool {
        !self.values.is_empty()
    }
}

/// Whether the property is one of these.
pub(super) fn is_extra(property: &StringName) -> bool {
    let name = property.chars();
    [KEYS, SIGNALS]
        .iter()
        .any(|prefix| name.iter().copied().take(prefix.len()).eq(prefix.chars()))
}

fn extra_name(property: &StringName) -> Option<String> {
    is_extra(property).then(|| property.to_string())
}

impl BehaviourTree {
    pub(super) fn extra(&self, property: &StringName) -> Option<Variant> {
        self.extras
            .values
            .get(&extra_name(property)?)
            .cloned()
            .or_else(|| self.extra_default(property))
    }

    pub(super) fn extra_default(&self, property: &StringName) -> Option<Variant> {
        let name = extra_name(property)?;
        let Some(key) = name.strip_prefix(KEYS) else {
            return Some(if name.ends_with("/node") {
                NodePath::default().to_variant()
            } else {
                GString::new().to_variant()
            });
        };
        let layout = self.extras.listed.as_ref()?.layout();
        let info = layout.info(layout.find(&Key::new(key))?);
        let shown = self.variant_type(info);
        Some(match to_variant(&info.default) {
            unset if unset.is_nil() && shown == VariantType::NODE_PATH => {
                NodePath::default().to_variant()
            }
            default => default,
        })
    }

    pub(super) fn set_extra(&mut self, property: &StringName, value: Variant) -> bool {
        let Some(name) = extra_name(property) else {
            return false;
        };
        if value.is_nil() || self.extra_default(property).as_ref() == Some(&value) {
            self.extras.values.remove(&name);
        } else {
            self.extras.values.insert(name.clone(), value.clone());
        }
        if let Some(key) = name.strip_prefix(KEYS)
            && self.has_entered
            && let Some(board) = is_main_thread().then(|| self.board()).flatten()
        {
            let this = self.to_gd();
            let _reentrant = self.base_mut();
            write_key(&this, &board, key, &value, blackboard::write);
        }
        true
    }

    pub(super) fn extra_properties(&mut self) -> Vec<PropertyInfo> {
        if is_editor_hint() {
            self.extras.listed = self
                .behaviour
                .as_mut()
                .and_then(|resource| resource.bind_mut().compiled().program.clone());
        }
        let mut offered = Vec::new();
        if let Some(program) = &self.extras.listed {
            let shared = program.layout().shared_slots();
            offered.extend(
                shared.map(|(_, info)| (format!("{KEYS}{}", info.key), self.variant_type(info))),
            );
            for signal in program.signals() {
                offered.push((format!("{SIGNALS}{signal}/node"), VariantType::NODE_PATH));
                offered.push((format!("{SIGNALS}{signal}/method"), VariantType::STRING));
            }
        }
        let leftovers = self
            .extras
            .values
            .iter()
            .filter(|(name, _)| !offered.iter().any(|(known, _)| known == *name));
        let leftovers: Vec<_> = leftovers
            .map(|(name, value)| (name.clone(), value.get_type()))
            .collect();
        let describe = |(name, variant_type): (String, VariantType)| {
            let mut usage = if self.extras.values.contains_key(&name) {
                PropertyUsageFlags::DEFAULT
            } else {
                PropertyUsageFlags::EDITOR
            };
            if variant_type == VariantType::NIL {
                usage |= PropertyUsageFlags::NIL_IS_VARIANT;
            }
            PropertyInfo {
                variant_type,
                usage,
                ..PropertyInfo::new_var::<Variant>(&name)
            }
        };
        offered.into_iter().chain(leftovers).map(describe).collect()
    }

    fn variant_type(&self, info: &SlotInfo) -> VariantType {
        let is_2d = || self.get_agent().is_some_and(|agent| is::<Node2D>(&agent));
        match info.value_type {
            ValueType::Position if is_2d() => VariantType::VECTOR2,
            _ => variant_type(info),
        }
    }

    /// The node and method that a signal is wired to.
    pub(super) fn route(&self, signal: &str) -> Option<(NodePath, StringName)> {
        let part = |part: &str| {
            self.extras
                .values
                .get(&format!("{SIGNALS}{signal}/{part}"))
                .map(Variant::to_string)
        };
        let node = part("node")?;
        let method = part("method").unwrap_or_else(|| signal.to_owned());
        Some((NodePath::from(&node), StringName::from(&method)))
    }

    /// Keeps the inspector and the warnings in step with the tree's file.
    pub(super) fn follow_in_editor(&mut self, old: Option<Gd<BehaviourTreeResource>>) {
        for method in [
            "notify_property_list_changed",
            "update_configuration_warnings",
        ] {
            // By name, since gdext warns of any Rust closure that was connected in the editor.
            let refresh = self.base().callable(method);
            if let Some(mut old) = old
                .clone()
                .filter(|old| old.is_connected("changed", &refresh))
            {
                old.disconnect("changed", &refresh);
            }
            if let Some(new) = &mut self.behaviour {
                new.connect_flags("changed", &refresh, ConnectFlags::DEFERRED);
            }
            refresh.call_deferred(&[]);
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let Some(mut resource) = self.behaviour.clone() else {
            return vec![
                "There is no tree to run. Drag a *.bt.ron file onto Behaviour.".to_owned(),
            ];
        };
        let compiled = resource.bind_mut().compiled();
        let mut found: Vec<_> = compiled.diagnostics.iter().collect();
        found.sort_by_key(|found| found.severity != Severity::Error);
        let mut warnings: Vec<_> = found
            .iter()
            .take(MAX_LISTED)
            .map(ToString::to_string)
            .collect();
        let relatives = self
            .base()
            .get_parent()
            .into_iter()
            .chain([self.to_gd().upcast()]);
        let mut nearby = relatives
            .flat_map(|relative| relative.get_children().iter_shared().collect::<Vec<_>>());
        if self.blackboard.is_none()
            && let Some(board) = nearby.find_map(|node| node.try_cast::<Blackboard>().ok())
        {
            warnings.push(format!(
                "This tree has a board of its own. To use \"{}\" instead, assign it to Blackboard.",
                board.get_name()
            ));
        }
        warnings
    }
}

fn variant_type(info: &SlotInfo) -> VariantType {
    match info.value_type {
        ValueType::Bool => VariantType::BOOL,
        ValueType::Int => VariantType::INT,
        ValueType::Float => VariantType::FLOAT,
        ValueType::String => VariantType::STRING,
        ValueType::Vector2i => VariantType::VECTOR2I,
        ValueType::Vector3i => VariantType::VECTOR3I,
        ValueType::Color => VariantType::COLOR,
        ValueType::Vector2 => VariantType::VECTOR2,
        ValueType::Vector3 | ValueType::Position => VariantType::VECTOR3,
        ValueType::Node => VariantType::NODE_PATH,
        ValueType::Array => VariantType::ARRAY,
        ValueType::Dictionary => VariantType::DICTIONARY,
        ValueType::Any => VariantType::NIL,
    }
}

/// Writes the inspector's keys where the board has no value of its own yet.
pub(super) fn apply_keys(tree: &Gd<BehaviourTree>, board: &Board) {
    let mut written = board.entries();
    written.retain(|(_, entry)| entry.origin != Origin::Default);
    let values = tree.bind().extras.values.clone();
    for (name, value) in &values {
        if let Some(key) = name.strip_prefix(KEYS)
            && written.iter().all(|(known, _)| known.as_str() != key)
        {
            write_key(tree, board, key, value, blackboard::write_initial);
        }
    }
}

fn write_key(
    tree: &Gd<BehaviourTree>,
    board: &Board,
    key: &str,
    value: &Variant,
    write: fn(&Board, &Key, Value, &Gd<BehaviourTree>),
) {
    let value = match value.get_type() {
        VariantType::NODE_PATH => {
            let node = tree.get_node_or_null(&value.to::<NodePath>());
            if node.is_none() && value.booleanize() {
                godot_warn!(
                    "{}: the key \"{key}\" points to \"{value}\", which is not there. Pick the node again under Keys.",
                    describe(tree)
                );
            }
            node.to_variant()
        }
        // Instances of a scene share its arrays, and agents must not.
        VariantType::ARRAY | VariantType::DICTIONARY => {
            value.call("duplicate", &[true.to_variant()])
        }
        _ => value.clone(),
    };
    write(board, &Key::new(key), to_value(&value), tree);
}
