//! The structure of a file: brackets, commas, names and comments.

use super::{
    Item, ItemKind, MAX_FILE_BYTES, Name, ParsedFile, Record, Span, SyntaxError, is_blank,
    is_word_part, literal,
};

/// Brackets within brackets: two for each level of the deepest tree, and room for its values.
const MAX_NESTING: usize = 360;

/// Parses one RON value. A missing comma does not stop it, so there may be several errors.
pub fn parse(text: &str) -> Result<ParsedFile, Vec<SyntaxError>> {
    let mut parser = Parser {
        text,
        at: 0,
        nesting: 0,
        comments: Vec::new(),
        errors: Vec::new(),
    };
    match parser.document() {
        Ok(root) if parser.errors.is_empty() => {
            return Ok(ParsedFile {
                root,
                comments: parser.comments,
            });
        }
        Ok(_) => {}
        Err(error) => parser.errors.push(error),
    }
    Err(parser.errors)
}

pub(super) fn too_large() -> String {
    format!(
        "the file is larger than the limit of {} MiB; split it into subtrees",
        MAX_FILE_BYTES >> 20
    )
}

type Parsed<T> = Result<T, SyntaxError>;

struct Parser<'a> {
    text: &'a str,
    at: usize,
    nesting: usize,
    comments: Vec<Span>,
    errors: Vec<SyntaxError>,
}

impl<'a> Parser<'a> {
    fn document(&mut self) -> Parsed<Item> {
        if self.text.len() > MAX_FILE_BYTES {
            return Err(self.error_here(too_large()));
        }
        self.skip_blanks()?;
        if self.rest().is_empty() {
            return Err(
                self.error_here("the file is empty; the smallest tree is `Tree(root: Idle())`")
            );
        }
        // RON's extension switches change nothing here, and are kept like comments.
        while self.rest().starts_with("#![") {
            let start = self.at;
            self.at += self
                .rest()
                .find(']')
                .ok_or_else(|| self.error_here("this attribute is never closed"))?
                + 1;
            self.comments.push(self.span_from(start));
            self.skip_blanks()?;
        }
        let root = self.item()?;
        self.skip_blanks()?;
        if !self.rest().is_empty() {
            return Err(self.error_here(
                "there is more text after the end of the tree; check the brackets before it",
            ));
        }
        Ok(root)
    }

    fn item(&mut self) -> Parsed<Item> {
        self.skip_blanks()?;
        let start = self.at;
        let kind = match (literal::read(self.text, start)?, self.rest().chars().next()) {
            (Some((kind, end)), _) => {
                self.at = end;
                kind
            }
            (_, Some('[')) => self.list()?,
            (_, Some('{')) => self.map()?,
            (_, Some(first)) if first == '(' || is_word_part(first) => self.record()?,
            (_, other) => return Err(self.unexpected(other)),
        };
        Ok(Item {
            span: self.span_from(start),
            kind,
        })
    }

    fn unexpected(&self, found: Option<char>) -> SyntaxError {
        self.error_here(match found {
            Some('“' | '”' | '‘' | '’' | '„') => literal::USE_DOUBLE_QUOTES.into(),
            Some('#') => "comments start with `//`".into(),
            Some(other) => format!("expected a value, found `{}`", other.escape_debug()),
            None => "the file ends where a value should be".into(),
        })
    }

    fn list(&mut self) -> Parsed<ItemKind> {
        let mut items = Vec::new();
        self.bracketed(']', |parser| parser.item().map(|item| items.push(item)))?;
        Ok(ItemKind::List(items))
    }

    fn map(&mut self) -> Parsed<ItemKind> {
        let mut pairs = Vec::new();
        self.bracketed('}', |parser| {
            let key = parser.item()?;
            if !parser.eat(':')? {
                return Err(parser.error_here("expected `:` after the key"));
            }
            pairs.push((key, parser.item()?));
            Ok(())
        })?;
        Ok(ItemKind::Map(pairs))
    }

    fn record(&mut self) -> Parsed<ItemKind> {
        let mut record = Record {
            name: self.name(),
            values: Vec::new(),
            fields: Vec::new(),
        };
        if self.is_next('(')? {
            self.skip_blanks()?;
            self.bracketed(')', |parser| parser.member(&mut record))?;
        }
        Ok(ItemKind::Record(record))
    }

    fn member(&mut self, record: &mut Record) -> Parsed<()> {
        let name = self.name();
        if !name.text.is_empty() && self.is_next('=')? {
            return Err(self.error_here(format!("write `{}: value`, with a colon", name.text)));
        }
        if !name.text.is_empty() && self.eat(':')? {
            record.fields.push((name, self.item()?));
        } else {
            self.at = name.span.start;
            record.values.push(self.item()?);
        }
        Ok(())
    }

    /// Reads from an opening bracket to `close`, calling `member` between the commas.
    fn bracketed(
        &mut self,
        close: char,
        mut member: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let open = Span::new(self.at, self.at + 1);
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.error_here(format!(
                "brackets are nested deeper than the limit of {MAX_NESTING}; flatten the tree"
            )));
        }
        self.at += 1;
        let mut missing_comma = None;
        while !self.eat(close)? {
            self.skip_blanks()?;
            match self.rest().chars().next() {
                None => {
                    let message = format!("this bracket is never closed; add `{close}`");
                    return Err(SyntaxError::new(open, message));
                }
                Some(other @ (')' | ']' | '}')) => {
                    return Err(self.error_here(format!("expected `{close}` before `{other}`")));
                }
                Some(_) => {}
            }
            if let Some(span) = missing_comma {
                let message = format!("expected `,` or `{close}` here");
                self.errors.push(SyntaxError::new(span, message));
            }
            member(self)?;
            let end = self.span_from(self.at);
            missing_comma = (!self.eat(',')?).then_some(end);
        }
        self.nesting -= 1;
        Ok(())
    }

    fn name(&mut self) -> Name {
        let start = self.at;
        let is_raw_part = |next| is_word_part(next) || matches!(next, '.' | '+' | '-');
        let text = match self.rest().strip_prefix("r#") {
            Some(raw) if raw.starts_with(is_raw_part) => {
                self.at += "r#".len();
                self.take_while(is_raw_part)
            }
            _ => self.take_while(is_word_part),
        };
        Name {
            text: text.to_owned(),
            span: self.span_from(start),
        }
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|next| !wanted(next)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Looks past blanks and comments without taking them.
    fn is_next(&mut self, wanted: char) -> Parsed<bool> {
        let (at, comments) = (self.at, self.comments.len());
        self.skip_blanks()?;
        let found = self.rest().starts_with(wanted);
        self.at = at;
        self.comments.truncate(comments);
        Ok(found)
    }

    fn eat(&mut self, wanted: char) -> Parsed<bool> {
        let found = self.is_next(wanted)?;
        if found {
            self.skip_blanks()?;
            self.at += 1;
        }
        Ok(found)
    }

    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.take_while(is_blank);
            let start = self.at;
            if self.rest().starts_with("//") {
                self.take_while(|next| !matches!(next, '\n' | '\r'));
            } else if self.rest().starts_with("/*") {
                self.at += block_comment_length(self.rest()).ok_or_else(|| {
                    self.error_here("this comment is never closed; end it with `*/`")
                })?;
            } else {
                return Ok(());
            }
            self.comments.push(self.span_from(start));
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    fn error_here(&self, message: impl Into<String>) -> SyntaxError {
        let width = self.rest().chars().next().map_or(0, char::len_utf8);
        SyntaxError::new(Span::new(self.at, self.at + width), message)
    }
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return Some(at + 2),
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(text: &str) -> Vec<(usize, String)> {
        parse(text)
            .unwrap_err()
            .into_iter()
            .map(|error| (error.span.start, error.message))
            .collect()
    }

    #[test]
    fn items_and_comments_know_their_places() {
        let text = "// top\nA /* a /* b */ */ (x: [1, -2.5e1, Idle /* c */], y: {\"k\": r#\"\"q\"\"#}, 0x1f) // end";
        let document = parse(text).unwrap();
        let comments: Vec<_> = document.comments.iter().map(|span| span.of(text)).collect();
        assert_eq!(comments, ["// top", "/* a /* b */ */", "/* c */", "// end"]);
        let mut scalars = Vec::new();
        document.root.walk(&mut |item| match &item.kind {
            ItemKind::Int(_) | ItemKind::Float(_) | ItemKind::String(_) => {
                scalars.push(format!("{:?}", item.kind))
            }
            ItemKind::Record(record) if record.name.text == "Idle" => {
                assert_eq!(item.span.of(text), "Idle")
            }
            _ => {}
        });
        assert_eq!(
            scalars,
            [
                "Int(31)",
                "Int(1)",
                "Float(-25.0)",
                r#"String("k")"#,
                r#"String("\"q\"")"#
            ]
        );
    }

    #[test]
    fn every_missing_comma_is_reported() {
        assert_eq!(
            errors("[1 2 3]"),
            [
                (2, "expected `,` or `]` here".into()),
                (4, "expected `,` or `]` here".into())
            ]
        );
    }

    #[test]
    fn common_slips_say_what_to_do() {
        for (text, advice) in [
            ("A(b: [1)", "expected `]` before `)`"),
            ("A(b: 1", "never closed"),
            ("A(b = 1)", "with a colon"),
            ("A(b: 'xy')", "double quotes"),
            ("A(b: 1.5s)", "without a unit"),
            ("A(b: \"a\\q\")", "backslash"),
            ("A(b: 1e999)", "too large"),
            ("  ", "empty"),
            (&"[".repeat(100_000), "nested deeper"),
        ] {
            assert!(errors(text)[0].1.contains(advice), "{:?}", errors(text));
        }
    }
}
