//! Single values, to and from the text of a file.

use prowl_tree::blackboard::Value;
use prowl_tree::compile::vector;
use prowl_tree::syntax::{self, Item, ItemKind};

use super::text::SourceText;
use super::{Outcome, refusal};

/// A parameter that an editor has a simple control for.
#[derive(Clone, Debug)]
pub enum Simple {
    /// A truth, number, string or vector.
    Literal(Value),
    /// `Var("key")`.
    Key(String),
}

/// What `text` says, if it is simple.
pub fn read(text: &str) -> Option<Simple> {
    let item = syntax::parse(text).ok()?.root;
    if let Some(key) = item.as_var().and_then(Item::as_str) {
        return Some(Simple::Key(key.to_owned()));
    }
    literal(&item).map(Simple::Literal)
}

/// The truth, finite number, string or vector that `item` is.
pub(crate) fn literal(item: &Item) -> Option<Value> {
    Some(match &item.kind {
        ItemKind::Bool(truth) => Value::Bool(*truth),
        ItemKind::Int(whole) => Value::Int(*whole),
        ItemKind::Float(number) if number.is_finite() => Value::Float(*number),
        ItemKind::String(text) => text.as_str().into(),
        ItemKind::Record(record) => vector(record)?,
        _ => return None,
    })
}

/// The text for `simple`, if a file can hold it.
pub fn write(simple: &Simple) -> Option<String> {
    let text = match simple {
        Simple::Key(key) => var(key),
        Simple::Literal(Value::Bool(truth)) => truth.to_string(),
        Simple::Literal(Value::Int(whole)) => whole.to_string(),
        // Sliders give numbers such as 0.30000000000000004.
        Simple::Literal(Value::Float(number)) => {
            format!("{:?}", format!("{number:.11e}").parse::<f64>().ok()?)
        }
        Simple::Literal(Value::String(text)) => quote(text),
        Simple::Literal(Value::Vector2(at)) => format!("Vector2({}, {})", at.x, at.y),
        Simple::Literal(Value::Vector3(at)) => format!("Vector3({}, {}, {})", at.x, at.y, at.z),
        Simple::Literal(other) => other.components().map(|_| other.to_string())?,
    };
    read(&text).map(|_| text)
}

pub(super) fn var(key: &str) -> String {
    format!("Var({})", quote(key))
}

/// `text` as a RON string. `ron` would escape the apostrophes of an expression too.
pub fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for next in text.chars() {
        match next {
            '"' | '\\' => quoted.extend(['\\', next]),
            _ if next.is_control() => quoted.extend(next.escape_default()),
            _ => quoted.push(next),
        }
    }
    quoted + "\""
}

/// `text` without the blanks and comments around it, if it is one value.
pub(super) fn checked(text: &str) -> Outcome<&str> {
    let source = SourceText::parse(text)
        .map_err(|error| refusal(format!("That is not a value: {error}.")))?;
    Ok(source.root.span.of(text))
}

/// Whether `text` can stand as a name without quotes.
pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(syntax::is_word_part)
}
