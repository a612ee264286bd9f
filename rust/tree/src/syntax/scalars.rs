//! Numbers and strings.

use super::ItemKind;

pub(super) fn number(word: &str) -> Result<ItemKind, String> {
    let digits = word.replace('_', "");
    let unsigned = digits.trim_start_matches(['+', '-']);
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find(|(prefix, _)| unsigned.starts_with(prefix));
    let too_large = || format!("`{word}` is too large for a 64-bit number");
    let malformed =
        || format!("`{word}` is not a number; write one such as `3` or `1.5`, without a unit");
    if let Some((prefix, radix)) = radix {
        return i64::from_str_radix(&digits.replacen(prefix, "", 1), radix)
            .map(ItemKind::Int)
            .map_err(|_| malformed());
    }
    if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') {
        return Err(malformed());
    }
    if unsigned.bytes().all(|byte| byte.is_ascii_digit()) {
        return digits.parse().map(ItemKind::Int).map_err(|_| too_large());
    }
    match digits.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(ItemKind::Float(number)),
        Ok(_) => Err(too_large()),
        Err(_) => Err(malformed()),
    }
}

/// Reads the string at the start of `text`. Gives it and its length there, or an error and its offset.
pub(super) fn string(text: &str) -> Result<(String, usize), (usize, &'static str)> {
    const UNCLOSED: (usize, &str) = (0, "this string is never closed; end it with `\"`");
    if let Some(raw) = text.strip_prefix('r') {
        let hashes = raw.len() - raw.trim_start_matches('#').len();
        let body = raw[hashes..].strip_prefix('"').ok_or(UNCLOSED)?;
        let length = body
            .find(&format!("\"{}", &raw[..hashes]))
            .ok_or(UNCLOSED)?;
        return Ok((
            body[..length].replace("\r\n", "\n"),
            length + 2 * hashes + 3,
        ));
    }
    let mut string = String::new();
    let mut at = 1;
    loop {
        let next = text[at..].chars().next().ok_or(UNCLOSED)?;
        at += next.len_utf8();
        match next {
            '"' => return Ok((string, at)),
            '\r' if text[at..].starts_with('\n') => {}
            '\\' => {
                let unknown = (
                    at - 1,
                    "unknown escape; write `\\\\` for a backslash, and `/` in paths",
                );
                let (escaped, length) = escape(&text[at..]).ok_or(unknown)?;
                string.push(escaped);
                at += length;
            }
            other => string.push(other),
        }
    }
}

fn escape(text: &str) -> Option<(char, usize)> {
    let from_hex = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
    Some(match text.chars().next()? {
        'n' => ('\n', 1),
        'r' => ('\r', 1),
        't' => ('\t', 1),
        '0' => ('\0', 1),
        same @ ('"' | '\'' | '\\') => (same, 1),
        'x' => (from_hex(text.get(1..3)?)?, 3),
        'u' => {
            let (digits, _) = text.strip_prefix("u{")?.split_once('}')?;
            (from_hex(digits)?, digits.len() + 3)
        }
        _ => return None,
    })
}
