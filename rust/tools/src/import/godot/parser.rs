//! The syntax of `.tres` and `.tscn` files.

use super::Variant;

/// Values within each other.
const MAX_NESTING: usize = 64;

/// A `[tag name=value]` heading, and the `name = value` lines under it.
pub struct Section {
    pub tag: String,
    /// In bytes.
    pub offset: usize,
    pub attributes: Vec<(String, Variant)>,
    /// Each with its offset.
    pub properties: Vec<(String, Variant, usize)>,
}

impl Section {
    pub fn attribute(&self, name: &str) -> Option<&Variant> {
        let found = self.attributes.iter().find(|(known, _)| known == name);
        found.map(|(_, value)| value)
    }

    pub fn text(&self, attribute: &str) -> Option<&str> {
        self.attribute(attribute)?.as_text()
    }
}

/// An error is an offset, and what is wrong there.
type Parsed<T> = Result<T, (usize, String)>;

pub fn sections(text: &str) -> Parsed<Vec<Section>> {
    let mut parser = Parser { text, at: 0 };
    let mut sections = Vec::new();
    while parser.peek().is_some() {
        let mut section = parser.heading()?;
        while parser.peek().is_some_and(|next| next != '[') {
            let offset = parser.at;
            section
                .properties
                .push((parser.name()?, parser.value(0)?, offset));
        }
        sections.push(section);
    }
    Ok(sections)
}

impl Variant {
    /// The value that `text` starts with, and its length in bytes.
    pub fn parse(text: &str) -> Option<(Self, usize)> {
        let mut parser = Parser { text, at: 0 };
        let value = parser.value(0).ok()?;
        Some((value, parser.at))
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|next| !belongs(next)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    /// The next character after blanks and comments.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.take_while(char::is_whitespace);
            match self.rest().chars().next() {
                Some(';') => self.take_while(|next| next != '\n'),
                next => return next,
            };
        }
    }

    fn accept(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(symbol);
        self.at += usize::from(is_next);
        is_next
    }

    fn expected<T>(&self, what: &str) -> Parsed<T> {
        let problem = match self.rest() {
            "" => format!("it ends where {what} should be"),
            rest if rest.starts_with("<<<<<<<") => "it holds a merge conflict".to_owned(),
            _ => format!("{what} should be here"),
        };
        Err((self.at, problem))
    }

    fn expect(&mut self, symbol: char) -> Parsed<()> {
        match self.accept(symbol) {
            true => Ok(()),
            false => self.expected(&format!("`{symbol}`")),
        }
    }

    fn word(&mut self) -> &'a str {
        self.peek();
        self.take_while(|next| {
            next.is_ascii_alphanumeric() || matches!(next, '_' | '.' | '+' | '-')
        })
    }

    fn heading(&mut self) -> Parsed<Section> {
        let offset = self.at;
        self.expect('[')?;
        let (tag, mut attributes) = (self.word().to_owned(), Vec::new());
        while !self.accept(']') {
            attributes.push((self.name()?, self.value(0)?));
        }
        Ok(Section {
            tag,
            offset,
            attributes,
            properties: Vec::new(),
        })
    }

    /// A name and its `=`.
    fn name(&mut self) -> Parsed<String> {
        let name = match self.peek() {
            Some('"') => self.string()?,
            Some('<' | '=') | None => return self.expected("a name"),
            _ => self
                .take_while(|next| next != '=' && !next.is_whitespace())
                .to_owned(),
        };
        self.expect('=').map(|()| name)
    }

    fn string(&mut self) -> Parsed<String> {
        let start = self.at;
        self.expect('"')?;
        let mut units = Vec::new();
        loop {
            let plain = self.take_while(|next| !matches!(next, '"' | '\\'));
            units.extend(plain.replace("\r\n", "\n").encode_utf16());
            let mut next = self.rest().chars();
            let escaped = match (next.next(), next.next()) {
                (Some('"'), _) => break,
                (_, Some(escaped)) => escaped,
                _ => return Err((start, "this text is never closed".to_owned())),
            };
            self.at += 1 + escaped.len_utf8();
            let meant = match escaped {
                'n' => '\n',
                't' => '\t',
                'r' => '\r',
                'b' => '\u{8}',
                'f' => '\u{c}',
                // It may be half of a pair.
                'u' => {
                    units.push(self.hexadecimal(4)? as u16);
                    continue;
                }
                'U' => char::from_u32(self.hexadecimal(6)?).unwrap_or(char::REPLACEMENT_CHARACTER),
                other => other,
            };
            units.extend_from_slice(meant.encode_utf16(&mut [0; 2]));
        }
        self.at += 1;
        Ok(String::from_utf16_lossy(&units))
    }

    fn hexadecimal(&mut self, digits: usize) -> Parsed<u32> {
        let Some(Ok(code)) = self
            .rest()
            .get(..digits)
            .map(|code| u32::from_str_radix(code, 16))
        else {
            return self.expected("a character's code");
        };
        self.at += digits;
        Ok(code)
    }

    /// Values up to `end`. A dictionary's keys and values come in turn.
    fn list(&mut self, end: char, depth: usize) -> Parsed<Vec<Variant>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            items.push(self.value(depth + 1)?);
            if !self.accept(',') && !self.accept(':') && self.peek() != Some(end) {
                return self.expected(&format!("`,` or `{end}`"));
            }
        }
        Ok(items)
    }

    fn value(&mut self, depth: usize) -> Parsed<Variant> {
        if depth > MAX_NESTING {
            return Err((
                self.at,
                format!("values are nested deeper than the limit of {MAX_NESTING}"),
            ));
        }
        if self.accept('^') {
            self.string().map(Variant::NodePath)
        } else if self.accept('&') || self.peek() == Some('"') {
            self.string().map(Variant::String)
        } else if self.accept('[') {
            self.list(']', depth).map(Variant::Array)
        } else if self.accept('{') {
            let parts = self.list('}', depth)?;
            match parts.as_chunks() {
                (pairs, []) => Ok(Variant::Dictionary(
                    pairs.iter().cloned().map(Into::into).collect(),
                )),
                _ => self.expected("a value for each key"),
            }
        } else {
            self.named(depth)
        }
    }

    /// A number, a constant or a constructor.
    fn named(&mut self, depth: usize) -> Parsed<Variant> {
        let (start, name) = (self.at, self.word());
        match name {
            "" => return self.expected("a value"),
            "null" | "nil" => return Ok(Variant::Null),
            "inf_neg" => return Ok(Variant::Float(f64::NEG_INFINITY)),
            _ => {}
        }
        let constant = name.parse().map(Variant::Bool).ok();
        let number = || {
            name.parse()
                .map(Variant::Int)
                .or(name.parse().map(Variant::Float))
                .ok()
        };
        if let Some(value) = constant.or_else(number) {
            return Ok(value);
        }
        let is_typed = matches!(name, "Array" | "Dictionary") && self.accept('[');
        if is_typed {
            self.list(']', depth)?;
        }
        // Only a class is a bare word, as in `Array[Node]([])` and `Object(Node)`.
        let mut parts = match self.accept('(') {
            true => self.list(')', depth)?,
            false if depth > 0 => Vec::new(),
            false => return Err((start, format!("`{name}` is not a value"))),
        };
        let id = |id: &Variant| id.as_text().map_or_else(|| id.to_string(), str::to_owned);
        Ok(match (name, &parts[..]) {
            (_, [_]) if is_typed => parts.remove(0),
            ("NodePath", [path]) => Variant::NodePath(id(path)),
            ("ExtResource", [which]) => Variant::External(id(which)),
            ("SubResource", [which]) => Variant::Embedded(id(which)),
            _ => Variant::Other {
                name: name.to_owned(),
                parts,
                text: self.text[start..self.at].to_owned(),
            },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_as_each_version_of_godot_writes_them() {
        for (written, read) in [
            ("-1.5e-05", "-1.5e-5"),
            ("inf_neg", "-inf"),
            ("-inf", "-inf"),
            ("&\"a\\\"\\u00e9\\ud83d\\ude00\r\nb\"", "\"a\\\"é😀\nb\""),
            ("^\"A/B\"", "NodePath(\"A/B\")"),
            ("Array[ExtResource(\"1_a\")]([1, 2,])", "[1, 2]"),
            (
                "Dictionary[StringName, int]({\n&\"a\": 1 ; one\n})",
                "{\"a\": 1}",
            ),
            ("PackedByteArray(\"AAE=\")", "PackedByteArray(\"AAE=\")"),
            (
                "Object(InputEventKey,\"echo\":false)",
                "Object(InputEventKey,\"echo\":false)",
            ),
        ] {
            assert_eq!(Variant::parse(written).unwrap().0.to_string(), read);
        }
        assert_eq!(
            Variant::parse("ExtResource( 3 )").unwrap().0,
            Variant::External("3".into())
        );
        assert_eq!(Variant::parse(&"[".repeat(100_000)), None);
    }
}
