//! Writing a file back in the encoding that it came in.

use encoding_rs::{UTF_16BE, UTF_16LE};
use prowl_tree::syntax;

/// The encoding that a file's byte order mark names. With no mark, it is UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding(Option<&'static encoding_rs::Encoding>);

impl Encoding {
    /// The text in `bytes`, and the encoding that gives those bytes back. Otherwise, what is wrong.
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), String> {
        let text = syntax::decode(bytes).map_err(|(_, error)| error.message)?;
        let marked = encoding_rs::Encoding::for_bom(bytes);
        Ok((text, Self(marked.map(|(encoding, _)| encoding))))
    }

    /// The bytes of a file with that text. `encoding_rs` cannot write UTF-16.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        match self.0 {
            None => text.into(),
            Some(encoding) if encoding == UTF_16LE => utf16(u16::to_le_bytes),
            Some(encoding) if encoding == UTF_16BE => utf16(u16::to_be_bytes),
            Some(_) => marked.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_file_keeps_its_encoding() {
        let files: [(&[u8], &[u8]); 4] = [
            (b"A", b"B"),
            (b"\xef\xbb\xbfA", b"\xef\xbb\xbfB"),
            (b"\xff\xfeA\0", b"\xff\xfeB\0"),
            (b"\xfe\xff\0A", b"\xfe\xff\0B"),
        ];
        for (before, after) in files {
            let (text, encoding) = Encoding::decode(before).unwrap();
            assert_eq!((text.as_str(), encoding.encode("B")), ("A", after.to_vec()));
        }
    }
}
