//! Writing a file back in the encoding that it came in.

use prowl_tree::syntax;

const MARK: &str = "\u{feff}";

/// One of the encodings that [`syntax::decode`] reads. The default is plain UTF-8.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Encoding {
    has_mark: bool,
    /// For UTF-16, whether the high byte comes first.
    is_big_endian: Option<bool>,
}

impl Encoding {
    /// The text in `bytes`, and the encoding that gives those bytes back. Otherwise, what is wrong.
    pub fn decode(bytes: &[u8]) -> Result<(String, Self), String> {
        let text = syntax::decode(bytes).map_err(|(_, error)| error.message)?;
        let mut all = [None, Some(false), Some(true)]
            .into_iter()
            .flat_map(|is_big_endian| {
                [false, true].map(|has_mark| Self {
                    has_mark,
                    is_big_endian,
                })
            });
        let found = all.find(|encoding| encoding.encode(&text) == bytes);
        Ok((text, found.unwrap_or_default()))
    }

    /// The bytes of a file with that text.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let marked = [if self.has_mark { MARK } else { "" }, text].concat();
        match self.is_big_endian {
            None => marked.into_bytes(),
            Some(true) => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Some(false) => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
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
            (b"\0A", b"\0B"),
        ];
        for (before, after) in files {
            let (text, encoding) = Encoding::decode(before).unwrap();
            assert_eq!((text.as_str(), encoding.encode("B")), ("A", after.to_vec()));
        }
    }
}
