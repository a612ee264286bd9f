//! A value in one of Godot's text files.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Variant {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    /// A `StringName` too.
    String(String),
    NodePath(String),
    Array(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    /// `ExtResource`, by its id.
    External(String),
    /// `SubResource`, by its id.
    Embedded(String),
    /// A resource's file, once an `ExtResource` has been looked up.
    File(String),
    /// Such as `Vector2(1, 2)`, with its `text` as written.
    Other {
        name: String,
        parts: Vec<Variant>,
        text: String,
    },
}

impl Variant {
    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(whole) => Some(*whole as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::String(text) | Self::NodePath(text) => Some(text),
            _ => None,
        }
    }

    /// The items of an array, or of a packed one of numbers or strings.
    pub fn as_list(&self) -> Option<&[Variant]> {
        const PLAIN: [&str; 5] = ["String", "Int32", "Int64", "Float32", "Float64"];
        match self {
            Self::Array(items) => Some(items),
            Self::Other { name, parts, .. } => {
                let item = name.strip_prefix("Packed")?.strip_suffix("Array")?;
                PLAIN.contains(&item).then_some(parts)
            }
            _ => None,
        }
    }

    /// With `change` made to every value that is not a collection.
    pub fn map(self, change: &mut impl FnMut(Self) -> Self) -> Self {
        match self {
            Self::Array(items) => {
                Self::Array(items.into_iter().map(|item| item.map(change)).collect())
            }
            Self::Dictionary(pairs) => Self::Dictionary(
                pairs
                    .into_iter()
                    .map(|(key, value)| (key.map(change), value.map(change)))
                    .collect(),
            ),
            other => change(other),
        }
    }
}

/// As Godot's `str_to_var` reads it.
impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted =
            |text: &str| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""));
        match self {
            Self::Null | Self::External(_) | Self::Embedded(_) => f.write_str("null"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Float(number) if number.is_nan() => f.write_str("nan"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::String(text) => f.write_str(&quoted(text)),
            Self::NodePath(path) => write!(f, "NodePath({})", quoted(path)),
            Self::File(path) => write!(f, "Resource({})", quoted(path)),
            Self::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Dictionary(pairs) => {
                let pairs: Vec<_> = pairs
                    .iter()
                    .map(|(key, value)| format!("{key}: {value}"))
                    .collect();
                write!(f, "{{{}}}", pairs.join(", "))
            }
            Self::Other { text, .. } => f.write_str(text),
        }
    }
}
