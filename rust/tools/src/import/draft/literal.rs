//! Godot's values as a tree file writes them.

use crate::edit::values::quote;
use crate::import::godot::Variant;

/// The types that a tree writes as Godot does, with a list of numbers.
const CONSTRUCTED: [&str; 5] = ["Vector2", "Vector3", "Vector2i", "Vector3i", "Color"];

/// The type of a key that holds `value`.
pub fn type_of(value: &Variant) -> &'static str {
    match value {
        Variant::Bool(_) => "Bool",
        Variant::Int(_) => "Int",
        Variant::Float(_) => "Float",
        Variant::String(_) => "String",
        Variant::Array(_) => "Array",
        Variant::Dictionary(_) => "Dictionary",
        Variant::Other { name, .. } => CONSTRUCTED
            .into_iter()
            .find(|known| known == name)
            .unwrap_or("Any"),
        _ => "Any",
    }
}

/// The RON for `value`, if there is any. A node path is a string.
pub fn literal(value: &Variant) -> Option<String> {
    let list = |items: &[Variant]| {
        Some(
            items
                .iter()
                .map(literal)
                .collect::<Option<Vec<_>>>()?
                .join(", "),
        )
    };
    Some(match value {
        Variant::Float(number) if number.is_nan() => return None,
        Variant::Bool(_) | Variant::Int(_) | Variant::Float(_) => value.to_string(),
        Variant::String(text) | Variant::NodePath(text) => quote(text),
        Variant::Dictionary(pairs) => {
            let pair =
                |(key, value): &(_, _)| Some(format!("{}: {}", literal(key)?, literal(value)?));
            format!(
                "{{{}}}",
                pairs
                    .iter()
                    .map(pair)
                    .collect::<Option<Vec<_>>>()?
                    .join(", ")
            )
        }
        Variant::Other { name, parts, .. }
            if type_of(value) != "Any" && parts.iter().all(is_finite) =>
        {
            format!("{name}({})", list(parts)?)
        }
        _ => format!("[{}]", list(value.as_list()?)?),
    })
}

/// `value` in one of Prowl's expressions, if it can be written there.
pub fn term(value: &Variant) -> Option<String> {
    match value {
        Variant::Bool(_) => literal(value),
        Variant::Int(_) | Variant::Float(_) if is_finite(value) => literal(value),
        Variant::String(text) => ['\'', '"']
            .into_iter()
            .find(|mark| !text.contains(*mark))
            .map(|mark| format!("{mark}{text}{mark}")),
        Variant::Other { .. } if type_of(value) != "Any" => literal(value),
        _ => None,
    }
}

/// A key's name in one of Prowl's expressions.
pub fn key_term(key: &str) -> String {
    let is_reserved = ["and", "or", "not", "true", "false"].contains(&key);
    if is_identifier(key) && !is_reserved {
        key.to_owned()
    } else {
        format!("`{key}`")
    }
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text
            .chars()
            .all(|next| next.is_ascii_alphanumeric() || next == '_')
}

pub fn var(key: &str) -> String {
    format!("Var({})", quote(key))
}

fn is_finite(value: &Variant) -> bool {
    value.as_number().is_some_and(f64::is_finite)
}
