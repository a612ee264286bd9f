//! Truths, numbers and text. The `ron` crate decodes them, and this words its errors.

use ron::{Error, Number, Value};
use serde::Deserialize;

use super::{ItemKind, Span, SyntaxError, is_word_part};

pub(super) const USE_DOUBLE_QUOTES: &str = "put text in plain double quotes: \"like this\"";

/// The literals that look like names.
const WORDS: [&str; 8] = [
    "true", "false", "inf", "inff32", "inff64", "NaN", "NaNf32", "NaNf64",
];

/// The literal that starts at the byte `start`, if one does, and where it ends.
pub(super) fn read(text: &str, start: usize) -> Result<Option<(ItemKind, usize)>, SyntaxError> {
    let rest = &text[start..];
    let is_number = rest.starts_with(|first| matches!(first, '0'..='9' | '+' | '-' | '.'));
    let is_part = |next| is_word_part(next) || (is_number && matches!(next, '+' | '-' | '.'));
    let word = &rest[..rest.find(|next| !is_part(next)).unwrap_or(rest.len())];
    let is_quoted = match word {
        "" | "b" => rest[word.len()..].starts_with(['"', '\'']),
        "r" | "br" => rest[word.len()..].trim_start_matches('#').starts_with('"'),
        _ => false,
    };
    if is_quoted {
        return quoted(rest, start).map(Some);
    }
    let span = Span::new(start, start + word.len());
    let kind = (is_number || WORDS.contains(&word))
        .then(|| bare(word))
        .transpose();
    let kind = kind.map_err(|message| SyntaxError::new(span, message))?;
    Ok(kind.map(|kind| (kind, span.end)))
}

fn bare(word: &str) -> Result<ItemKind, String> {
    let kind = match ron::from_str(word) {
        Ok(Value::Bool(truth)) => Some(ItemKind::Bool(truth)),
        Ok(Value::Number(number @ (Number::F32(_) | Number::F64(_)))) => {
            // `ron` rounds a huge whole number to a float, and a huge float to infinity.
            let is_whole = !word.contains(|next: char| next == '.' || next.is_alphabetic());
            let has_overflowed = number.into_f64().is_infinite() && !word.contains("inf");
            (!is_whole && !has_overflowed).then(|| ItemKind::Float(number.into_f64()))
        }
        Ok(whole @ Value::Number(_)) => {
            let wide = whole.into_rust::<i128>().ok();
            wide.and_then(|wide| wide.try_into().ok())
                .map(ItemKind::Int)
        }
        Err(error) if error.code == Error::IntegerOutOfBounds => None,
        _ => {
            let advice = "write one such as `3` or `1.5`, without a unit";
            return Err(format!("`{word}` is not a number; {advice}"));
        }
    };
    kind.ok_or_else(|| format!("`{word}` is too large for its type, or for a 64-bit number"))
}

/// The string, character, byte string or byte that `text` starts with, at the byte `start` of its file.
fn quoted(text: &str, start: usize) -> Result<(ItemKind, usize), SyntaxError> {
    let fail = |at, message| SyntaxError::new(Span::new(start + at, start + at + 1), message);
    let mut reader = ron::Deserializer::from_str(text).map_err(|_| fail(0, USE_DOUBLE_QUOTES))?;
    let mut value = Value::deserialize(&mut reader);
    let written = &text[..text.len() - reader.remainder().len()];
    // A file must mean the same with either line ending, since Git may change them.
    if value.is_ok() && written.contains("\r\n") {
        value = ron::from_str(&written.replace("\r\n", "\n")).map_err(|error| error.code);
    }
    let kind = match value {
        Ok(Value::String(text)) => ItemKind::String(text),
        Ok(Value::Char(letter)) => ItemKind::String(letter.into()),
        Ok(Value::Number(Number::U8(byte))) => ItemKind::Int(byte.into()),
        Ok(Value::Bytes(bytes)) => {
            let advice = "these bytes are not UTF-8 text; write them as a list of numbers";
            ItemKind::String(String::from_utf8(bytes).map_err(|_| fail(0, advice))?)
        }
        Err(Error::InvalidEscape(_)) => {
            let advice = "unknown escape; write `\\\\` for a backslash, `/` in paths, \
                          and a letter as itself or like `\\u{e9}`";
            return Err(fail(written.rfind('\\').unwrap_or(0), advice));
        }
        _ if text.starts_with('\'') || text.starts_with("b'") => {
            return Err(fail(0, USE_DOUBLE_QUOTES));
        }
        _ => return Err(fail(0, "this string is never closed; end it with `\"`")),
    };
    Ok((kind, start + written.len()))
}

#[cfg(test)]
mod tests;
