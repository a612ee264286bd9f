//! Documents and declarations as plain data for the controls.

use godot::prelude::*;
use prowl_tools::edit::{About, Document, Finding, KeyEntry, template};
use prowl_tree::blackboard::ValueType;
use prowl_tree::compile::Files;
use prowl_tree::declare::{Category, Declaration, FieldKind, FieldSpec};
use prowl_tree::diagnostic::Source;
use prowl_tree::nodes::TRANSITION;

use crate::tree::resource::ProjectFiles;

pub(super) fn strings<T: ToString>(items: impl IntoIterator<Item = T>) -> PackedStringArray {
    items
        .into_iter()
        .map(|item| GString::from(&item.to_string()))
        .collect()
}

fn category(declaration: Option<&Declaration>) -> &'static str {
    match declaration.map(|declaration| declaration.category) {
        _ if declaration.is_some_and(|declared| declared.name == TRANSITION.name) => "transition",
        Some(Category::Composite) => "composite",
        Some(Category::Decorator) => "decorator",
        Some(Category::Condition) => "condition",
        Some(Category::Action) => "action",
        None => "",
    }
}

/// A file's path, where a tree names it by its `uid://`.
fn located(file: Option<String>) -> String {
    let file = file.unwrap_or_default();
    let path = file
        .starts_with("uid://")
        .then(|| ProjectFiles.path_of_uid(&file).ok());
    path.flatten().unwrap_or(file)
}

fn label(document: &Document, node: usize) -> String {
    let label = &document.nodes()[node].label;
    let file = document.subtree_of(node).or(document.script_of(node));
    let Some(uid) = file.as_deref().and_then(|file| file.strip_prefix("uid://")) else {
        return label.clone();
    };
    let name = GString::from(&located(file.clone())).get_file().to_string();
    label.replace(uid, name.split('.').next().unwrap_or(uid))
}

pub(super) fn nodes(document: &Document) -> Array<VarDictionary> {
    let lines = Source::new(document.path(), document.text().to_owned());
    let mut disabled_until = 0;
    let mut nodes = Array::new();
    for (index, node) in document.nodes().iter().enumerate() {
        if node.is_disabled {
            disabled_until = disabled_until.max(node.end);
        }
        nodes.push(&vdict! {
            "parent" => node.parent.map_or(-1, |parent| parent as i64),
            "kind" => node.kind.as_str(),
            "category" => if node.is_transition() { "transition" } else { category(node.declaration) },
            "state" => document.state_of(index).unwrap_or_default(),
            "conditions" => document.conditions_of(index),
            "name" => node.name.as_str(),
            "label" => label(document, index),
            "disabled" => index < disabled_until,
            "field" => node.field,
            "line" => lines.line_of(node.span.start) as i64,
            "comment" => document.comment_on(index),
            "subtree" => located(document.subtree_of(index)),
            "script" => located(document.script_of(index)),
            "keys" => &strings(document.keys_of(index)),
        });
    }
    nodes
}

pub(super) fn key(key: &KeyEntry<'_>) -> VarDictionary {
    vdict! {
        "name" => key.name,
        "type" => key.type_name,
        "default" => key.default.as_str(),
        "private" => key.is_private,
    }
}

pub(super) fn finding(
    Finding {
        about,
        diagnostic,
        undeclared,
    }: &Finding,
) -> VarDictionary {
    let (node, key) = match about {
        About::Node(node) => (*node as i64, ""),
        About::Key(key) => (-1, key.as_str()),
        About::File => (-1, ""),
    };
    vdict! {
        "node" => node,
        "key" => key,
        "undeclared" => undeclared.as_deref().unwrap_or_default(),
        "severity" => diagnostic.severity.to_string(),
        "message" => diagnostic.message.as_str(),
        "path" => diagnostic.path.as_str(),
        "line" => diagnostic.line as i64,
    }
}

pub(super) fn kind(declaration: &Declaration) -> VarDictionary {
    let parameters: Array<VarDictionary> = declaration.parameters().filter_map(parameter).collect();
    vdict! {
        "kind" => declaration.name,
        "category" => category(Some(declaration)),
        "help" => declaration.help(),
        "template" => template(declaration),
        "parameters" => &parameters,
    }
}

fn parameter(spec: &FieldSpec) -> Option<VarDictionary> {
    let (form, options) = match spec.kind {
        FieldKind::Child | FieldKind::Children | FieldKind::Transitions | FieldKind::State => {
            return None;
        }
        FieldKind::Constant(only) => ("constant", strings([only])),
        FieldKind::Param(types) => ("value", strings(types)),
        FieldKind::Key(types) => ("key", strings(types)),
        FieldKind::Expression(_) => ("expression", strings([ValueType::Any])),
        FieldKind::Choice(words) => ("choice", strings(words)),
        FieldKind::Script => ("script", strings([ValueType::String])),
        FieldKind::Tree => ("tree", strings([ValueType::String])),
        FieldKind::List => ("constant", strings([ValueType::Array])),
        FieldKind::Map => ("map", strings([ValueType::Dictionary])),
    };
    Some(vdict! {
        "name" => spec.name,
        "form" => form,
        "options" => &options,
        "default" => spec.default.unwrap_or_default(),
        "required" => spec.is_required(),
        "min" => spec.min,
        "max" => spec.max,
        "unit" => spec.unit,
        "help" => spec.help(),
    })
}
