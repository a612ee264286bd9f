//! Godot's values in words, and the words that a user types as values.

use godot::global::str_to_var;
use prowl_tree::blackboard::Value;

use crate::engine::prelude::*;
use crate::tree::value::{to_value, to_variant};

/// The items of a collection that are shown.
const MOST_ITEMS: usize = 8;

/// Names a node or one of Godot's own values. It runs no script, not even `_to_string`.
pub(super) fn name(value: &Value) -> String {
    match value {
        // A crowd member has no node, and goes by this handle in its own tree.
        Value::Node(node) if node.0 == u64::MAX => "itself".to_owned(),
        Value::Node(node) if lookup::<Object>(*node).is_none() => "unset".to_owned(),
        _ => show(&to_variant(value), 2),
    }
}

fn show(variant: &Variant, depth: usize) -> String {
    let inner = |item: Variant| show(&item, depth - 1);
    match variant.get_type() {
        VariantType::OBJECT => variant
            .try_to::<Gd<Object>>()
            .map_or_else(|_| "null".to_owned(), name_object),
        VariantType::STRING => format!("{:?}", variant.to_string()),
        VariantType::ARRAY | VariantType::DICTIONARY if depth == 0 => "…".to_owned(),
        VariantType::ARRAY => {
            let array = variant.to::<AnyArray>();
            format!("[{}]", list(array.iter_shared().map(inner), array.len()))
        }
        VariantType::DICTIONARY => {
            let pairs = variant.to::<AnyDictionary>();
            let shown = pairs
                .iter_shared()
                .map(|(key, value)| format!("{}: {}", inner(key), inner(value)));
            format!("{{{}}}", list(shown, pairs.len()))
        }
        packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => {
            let length = variant.call("size", &[]).to::<i64>();
            let items = (0..length).map(|index| show(&variant.call("get", vslice![index]), 0));
            format!("[{}]", list(items, length as usize))
        }
        _ => variant.to_string(),
    }
}

fn name_object(object: Gd<Object>) -> String {
    match object.try_cast::<Node>() {
        Ok(node) if !node.get_name().is_empty() => node.get_name().to_string(),
        Ok(node) => node.get_class().to_string(),
        Err(other) => {
            let path = other
                .clone()
                .try_cast::<Resource>()
                .map(|resource| resource.get_path());
            path.ok()
                .filter(|path| !path.is_empty())
                .unwrap_or_else(|| other.get_class())
                .to_string()
        }
    }
}

fn list(items: impl Iterator<Item = String>, length: usize) -> String {
    let more = (length > MOST_ITEMS).then(|| format!("… {} more", length - MOST_ITEMS));
    items
        .take(MOST_ITEMS)
        .chain(more)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Reads what was typed for a key of that type. Nodes are found from `agent`.
pub(super) fn parse(
    text: &str,
    value_type: &str,
    agent: Option<Gd<Node>>,
) -> Result<Value, String> {
    let text = text.trim();
    let is_quoted = text.len() > 1 && text.starts_with('"') && text.ends_with('"');
    match value_type {
        _ if text.is_empty() || text == "unset" => Ok(Value::Unset),
        "String" if !is_quoted => Ok(text.into()),
        "Node" => {
            find_node(text, agent).ok_or_else(|| format!("there is no node at or named \"{text}\""))
        }
        "" | "Any" => literal(text)
            .or_else(|| find_node(text, agent))
            .ok_or_else(|| not_a_value(text)),
        _ => literal(text).ok_or_else(|| not_a_value(text)),
    }
}

fn not_a_value(text: &str) -> String {
    format!("{text} is not a value; write one like true, 3, 1.5, \"text\", (1, 0, 2) or [1, 2]")
}

fn literal(text: &str) -> Option<Value> {
    if let Some(inside) = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        let parts = inside.split(',').map(|part| {
            part.trim()
                .parse()
                .ok()
                .filter(|part: &f32| part.is_finite())
        });
        return match parts.collect::<Option<Vec<f32>>>()?[..] {
            [x, y] => Some(glam::Vec2::new(x, y).into()),
            [x, y, z] => Some(glam::Vec3::new(x, y, z).into()),
            _ => None,
        };
    }
    if text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        let float = || {
            text.parse()
                .ok()
                .filter(|number: &f64| !number.is_nan())
                .map(Value::Float)
        };
        return text.parse().ok().map(Value::Int).or_else(float);
    }
    // Godot's parser would make objects and load resources, and a cut list would lose its tail.
    let outside_quotes: String = text.split('"').step_by(2).collect();
    let is_plain = !["Object", "Resource", "…"]
        .iter()
        .any(|word| outside_quotes.contains(word))
        && !text.ends_with('…');
    is_plain
        .then(|| to_value(&str_to_var(text)))
        .filter(Value::is_set)
}

/// The node at a path from `agent` or, failing that, the first in the game with that name.
fn find_node(text: &str, agent: Option<Gd<Node>>) -> Option<Value> {
    let agent = agent.filter(|agent| agent.is_inside_tree())?;
    let named = || {
        agent
            .get_tree()
            .get_root()?
            .find_child_ex(text)
            .owned(false)
            .done()
    };
    agent
        .get_node_or_null(text)
        .or_else(named)
        .map(|node| node_ref(&node).into())
}
