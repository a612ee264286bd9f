use super::MAX_TOKENS;
use crate::syntax::{Span, SyntaxError};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    String(&'a str),
    Name(&'a str),
    Symbol(&'static str),
}

const SYMBOLS: [&str; 16] = [
    "==", "!=", "<=", ">=", "<", ">", "+", "-", "**", "*", "/", "%", "(", ")", ",", ".",
];
const WORDS: [&str; 3] = ["and", "or", "not"];
const HABITS: [(&str, &str); 6] = [
    ("//", "div(a, b)"),
    ("^", "**"),
    ("&", "and"),
    ("|", "or"),
    ("!", "not"),
    ("=", "=="),
];

/// The tokens of `text`, up to the first error.
pub(super) fn tokens(text: &str) -> (Vec<(Token<'_>, Span)>, Option<SyntaxError>) {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let next = match tokens.len() {
            MAX_TOKENS => Err(format!(
                "the expression is longer than the limit of {MAX_TOKENS} words and symbols; split it up"
            )),
            _ => token(rest, first),
        };
        match next {
            Ok((token, length)) => {
                tokens.push((
                    token,
                    Span {
                        start,
                        end: start + length,
                    },
                ));
                rest = rest[length..].trim_start();
            }
            Err(message) => {
                return (
                    tokens,
                    Some(SyntaxError {
                        span: Span {
                            start,
                            end: start + first.len_utf8(),
                        },
                        message,
                    }),
                );
            }
        }
    }
    (tokens, None)
}

fn token(text: &str, first: char) -> Result<(Token<'_>, usize), String> {
    if matches!(first, '\'' | '"' | '`') {
        let (inner, _) = text[1..]
            .split_once(first)
            .ok_or_else(|| format!("this {first} is never closed"))?;
        return Ok((
            if first == '`' {
                Token::Name(inner)
            } else {
                Token::String(inner)
            },
            inner.len() + 2,
        ));
    }
    if text
        .strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|next: char| next.is_ascii_digit())
    {
        return number(text);
    }
    let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
    if let Some(symbol) = symbol.filter(|_| !text.starts_with("//")) {
        return Ok((Token::Symbol(symbol), symbol.len()));
    }
    let word = &text[..text.find(|next| !is_name_part(next)).unwrap_or(text.len())];
    if word.is_empty() {
        return Err(
            match HABITS
                .into_iter()
                .find(|(habit, _)| text.starts_with(habit))
            {
                Some((habit, ours)) => format!("`{habit}` is not an operator; write `{ours}`"),
                None => format!("`{}` cannot be used in an expression", first.escape_debug()),
            },
        );
    }
    let keyword = WORDS
        .into_iter()
        .find(|keyword| *keyword == word)
        .map(Token::Symbol);
    Ok((
        keyword
            .or(word.parse().ok().map(Token::Bool))
            .unwrap_or(Token::Name(word)),
        word.len(),
    ))
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let ends = |&(at, next): &(usize, char)| {
        let is_exponent_sign = matches!(next, '+' | '-') && text[..at].ends_with(['e', 'E']);
        !(next.is_ascii_alphanumeric() || matches!(next, '.' | '_') || is_exponent_sign)
    };
    let word = &text[..text
        .char_indices()
        .find(ends)
        .map_or(text.len(), |(at, _)| at)];
    let digits = word.replace('_', "");
    let token = if digits.bytes().all(|byte| byte.is_ascii_digit()) {
        digits.parse().ok().map(Token::Int)
    } else {
        digits
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Token::Float)
    };
    Ok((
        token.ok_or_else(|| format!("`{word}` is not a 64-bit number"))?,
        word.len(),
    ))
}

/// Any script's letters and marks make names, so everything outside ASCII counts but spaces.
fn is_name_part(character: char) -> bool {
    character.is_ascii_alphanumeric()
        || character == '_'
        || !(character.is_ascii() || character.is_whitespace())
}
