//! A file's bytes as text.

use super::{MAX_FILE_BYTES, Span, SyntaxError};

/// A file's text, from UTF-8 or whatever its byte order mark says. Line endings are kept.
///
/// On an error, the text is what could be read, for the error's span to point into.
pub fn decode(bytes: &[u8]) -> Result<String, (String, SyntaxError)> {
    let fail = |text: &str, at: usize, message: String| {
        Err((
            text.to_owned(),
            SyntaxError::new(Span::new(at, at), message),
        ))
    };
    if bytes.len() > 2 * MAX_FILE_BYTES + 2 {
        return fail("", 0, super::parser::too_large());
    }
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let (at, cause) = if text.chars().take(2).any(|next| next == '\0') {
        (
            0,
            "this looks like UTF-32, or UTF-16 with no byte order mark".into(),
        )
    } else if has_errors {
        let at = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        (at, format!("this is not {} text", encoding.name()))
    } else {
        return Ok(text.into_owned());
    };
    fail(&text, at, cause + "; save the file as UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Tree(\r\n\t\"größe 敵\")";

    fn in_utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| text.encode_utf16().flat_map(order).collect())
    }

    #[test]
    fn utf8_and_marked_utf16_give_the_same_text() {
        let marked = format!("\u{feff}{TEXT}");
        for bytes in [in_utf16(&marked), [TEXT.into(), marked.into()]].concat() {
            assert_eq!(decode(&bytes).unwrap(), TEXT);
        }
    }

    #[test]
    fn unmarked_utf16_and_utf32_are_named() {
        for bytes in [
            in_utf16(TEXT),
            [b"\xff\xfe\0\0T\0\0\0".into(), b"T\0(\0".into()],
        ]
        .concat()
        {
            assert!(
                decode(&bytes)
                    .unwrap_err()
                    .1
                    .message
                    .contains("no byte order mark")
            );
        }
    }

    #[test]
    fn a_legacy_encoding_is_refused_at_its_first_bad_byte() {
        assert_eq!(decode(b"gr\xf6\xdfe").unwrap_err().1.span.start, 2);
    }
}
