//! RON as it is written: values with their places in the text, and the comments between them.
//!
//! The `ron` crate keeps neither, and errors, the formatter and the editor need both. So the
//! structure is parsed here, and only the literals by `ron`.

mod decode;
mod literal;
mod parser;

pub use decode::decode;
pub use parser::parse;

/// The largest tree file, in bytes.
pub const MAX_FILE_BYTES: usize = 8 << 20;

/// Whether it is white space, or one of the invisible marks that come along with pasted text.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
}

/// Whether it can be part of a name.
pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A range of bytes in a file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    /// From `start` up to `end`.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    /// The part of `text` that it covers.
    pub fn of(self, text: &str) -> &str {
        text.get(self.start..self.end).unwrap_or_default()
    }
}

/// A file's value and its comments.
#[derive(Clone, Debug)]
pub struct ParsedFile {
    /// Its one value.
    pub root: Item,
    /// Every comment, in order, without the line break that ends it.
    pub comments: Vec<Span>,
}

/// A value and its place.
#[derive(Clone, Debug)]
pub struct Item {
    /// From its first character to its last.
    pub span: Span,
    /// The value.
    pub kind: ItemKind,
}

/// The kinds of RON value. A character or a byte string is a `String`, and a byte an `Int`.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ItemKind {
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    List(Vec<Item>),
    Map(Vec<(Item, Item)>),
    Record(Record),
}

/// `Name`, `Name(value, ...)`, `Name(field: value, ...)` or `(value, ...)`.
#[derive(Clone, Debug)]
pub struct Record {
    /// Empty for a bare tuple.
    pub name: Name,
    /// The values without a field name.
    pub values: Vec<Item>,
    /// The named fields, in order.
    pub fields: Vec<(Name, Item)>,
}

/// An identifier and its place.
#[derive(Clone, Debug)]
pub struct Name {
    /// The identifier, without any `r#`.
    pub text: String,
    /// Where it stands.
    pub span: Span,
}

/// Text that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SyntaxError {
    /// Where.
    pub span: Span,
    /// What is wrong, and what to do.
    pub message: String,
}

impl SyntaxError {
    /// An error at `span`.
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { span, message }
    }
}

impl Item {
    /// The string, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_number(&self) -> Option<f64> {
        match self.kind {
            ItemKind::Int(whole) => Some(whole as f64),
            ItemKind::Float(number) => Some(number),
            _ => None,
        }
    }

    /// The record, if it is one.
    pub fn as_record(&self) -> Option<&Record> {
        match &self.kind {
            ItemKind::Record(record) => Some(record),
            _ => None,
        }
    }

    /// The string inside `Var("key")`, if it is that.
    pub fn as_var(&self) -> Option<&Item> {
        let record = self
            .as_record()
            .filter(|record| record.name.text == "Var" && record.fields.is_empty())?;
        match record.values.as_slice() {
            [key] if key.as_str().is_some() => Some(key),
            _ => None,
        }
    }

    /// What is inside RON's `Some(...)`, or else the item itself.
    pub fn without_some(&self) -> &Item {
        match self
            .as_record()
            .map(|record| (&*record.name.text, &record.values[..], &record.fields[..]))
        {
            Some(("Some", [inner], [])) => inner,
            _ => self,
        }
    }

    /// The same, unless it is RON's `None`.
    pub fn present(&self) -> Option<&Item> {
        let is_none = |record: &Record| record.name.text == "None" && record.values.is_empty();
        (!self.as_record().is_some_and(is_none)).then(|| self.without_some())
    }

    /// What its brackets hold, in the order of the text. Each value comes with its field's name or its key.
    pub fn members(&self) -> Vec<(Option<Span>, &Item)> {
        let mut members: Vec<_> = match &self.kind {
            ItemKind::List(items) => items.iter().map(|item| (None, item)).collect(),
            ItemKind::Map(pairs) => pairs
                .iter()
                .map(|(key, item)| (Some(key.span), item))
                .collect(),
            ItemKind::Record(Record { values, fields, .. }) => {
                let fields = fields.iter().map(|(name, item)| (Some(name.span), item));
                fields
                    .chain(values.iter().map(|item| (None, item)))
                    .collect()
            }
            _ => Vec::new(),
        };
        members.sort_by_key(|(_, item)| item.span.start);
        members
    }

    /// Calls `visit` on this item and everything in it, outermost first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        visit(self);
        match &self.kind {
            ItemKind::List(items) => items.iter().for_each(|item| item.walk(visit)),
            ItemKind::Map(pairs) => pairs
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(|item| item.walk(visit)),
            ItemKind::Record(record) => {
                record
                    .values
                    .iter()
                    .chain(record.fields.iter().map(|(_, item)| item))
                    .for_each(|item| item.walk(visit));
            }
            _ => {}
        }
    }
}

impl Record {
    /// The value of the field of that name, without any `Some(...)`.
    pub fn field(&self, name: &str) -> Option<&Item> {
        let (_, item) = self.fields.iter().find(|(field, _)| field.text == name)?;
        Some(item.without_some())
    }

    /// The same, unless it is `None`.
    pub fn optional_field(&self, name: &str) -> Option<&Item> {
        self.field(name)?.present()
    }
}
