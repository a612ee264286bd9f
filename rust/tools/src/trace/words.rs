//! Values and times as a person reads them.

use prowl_tree::blackboard::Value;

/// Names the values that only a host understands: nodes, and its own types.
pub type NameValue = fn(&Value) -> String;

/// The items of a collection that are shown.
const MOST_ITEMS: usize = 8;
/// The characters of one value that are kept.
const LONGEST_VALUE: usize = 200;

/// Seconds as minutes and seconds, such as `1:07.25`.
pub fn clock(seconds: f64) -> String {
    let hundredths = (seconds * 100.0).round() as u64;
    let (minutes, rest) = (hundredths / 6000, hundredths % 6000);
    format!("{minutes}:{:02}.{:02}", rest / 100, rest % 100)
}

pub(super) fn show(value: &Value, namer: NameValue) -> String {
    shorten(show_within(value, namer, 2))
}

pub(super) fn shorten(mut text: String) -> String {
    if let Some((cut, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.truncate(cut);
        text.push('…');
    }
    text
}

/// Three decimals, but never 0 for a number that is not.
pub(super) fn number(number: f64) -> String {
    if number != 0.0 && !(1e-3..1e12).contains(&number.abs()) {
        return format!("{number:.2e}");
    }
    ((number * 1e3).round() / 1e3 + 0.0).to_string()
}

fn show_within(value: &Value, namer: NameValue, depth: usize) -> String {
    let inner = |value| show_within(value, namer, depth - 1);
    let vector = |parts: &[f32]| {
        let parts = parts
            .iter()
            .map(|part| ((f64::from(*part) * 100.0).round() / 100.0 + 0.0).to_string());
        format!("({})", list(parts))
    };
    match value {
        Value::Float(float) => number(*float),
        Value::Vector2(point) => vector(&point.to_array()),
        Value::Vector3(point) => vector(&point.to_array()),
        Value::Color(parts) => vector(parts),
        Value::Node(_) | Value::Opaque(_) => namer(value),
        Value::Array(_) | Value::Dictionary(_) if depth == 0 => "…".to_owned(),
        Value::Array(items) => format!("[{}]", list(items.iter().map(inner))),
        Value::Dictionary(pairs) => {
            let pairs = pairs
                .iter()
                .map(|(key, value)| format!("{}: {}", inner(key), inner(value)));
            format!("{{{}}}", list(pairs))
        }
        plain => plain.to_string(),
    }
}

fn list(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let mut shown: Vec<_> = items.by_ref().take(MOST_ITEMS).collect();
    if items.len() > 0 {
        shown.push(format!("… {} more", items.len()));
    }
    shown.join(", ")
}
