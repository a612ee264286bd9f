use super::{MAX_FILE_BYTES, Span, SyntaxError};

/// A file's text, from UTF-8 or UTF-16, without a byte order mark. Line endings are kept.
///
/// On an error, the text is what could be read, for the error's span to point into.
pub fn decode(bytes: &[u8]) -> Result<String, (String, SyntaxError)> {
    let fail = |text: String, at: usize, message: String| {
        Err((
            text,
            SyntaxError {
                span: Span { start: at, end: at },
                message,
            },
        ))
    };
    if bytes.len() > 2 * MAX_FILE_BYTES + 2 {
        return fail(String::new(), 0, super::parser::too_large());
    }
    let (units, unit_from): (_, fn([u8; 2]) -> u16) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => (rest, u16::from_be_bytes),
        [1..=255, 0, ..] => (bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => (bytes, u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            return match std::str::from_utf8(bytes) {
                Ok(text) => Ok(text.to_owned()),
                Err(error) => fail(
                    String::from_utf8_lossy(bytes).into_owned(),
                    error.valid_up_to(),
                    "this is not UTF-8 text; save the file as UTF-8".into(),
                ),
            };
        }
    };
    let (pairs, odd_byte) = units.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit_from).collect();
    match String::from_utf16(&units) {
        Ok(text) if odd_byte.is_empty() => Ok(text),
        _ => fail(
            String::from_utf16_lossy(&units),
            0,
            "this UTF-16 text is damaged; save the file as UTF-8".into(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unicode_encoding_gives_the_same_text() {
        let text = "Tree(\r\n\t\"größe 敵\")";
        for mark in ["", "\u{feff}"] {
            let marked = format!("{mark}{text}");
            let utf16 = |bytes: fn(u16) -> [u8; 2]| {
                marked.encode_utf16().flat_map(bytes).collect::<Vec<_>>()
            };
            for bytes in [
                marked.clone().into_bytes(),
                utf16(u16::to_le_bytes),
                utf16(u16::to_be_bytes),
            ] {
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_at_its_first_bad_byte() {
        assert_eq!(decode(b"gr\xf6\xdfe").unwrap_err().1.span.start, 2);
    }
}
