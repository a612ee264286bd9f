//! The envelope of everything Prowl saves: a tag, a version, the data and a checksum.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Why bytes could not be opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The tag is not the expected one.
    #[error("these bytes are not a saved state of this kind")]
    WrongKind,
    /// The version is not the one that was asked for.
    #[error("the state has format version {0}, which this Prowl cannot read; update Prowl")]
    UnknownVersion(u16),
    /// The checksum or the content is wrong.
    #[error("the saved state is damaged")]
    Damaged,
}

/// Encodes `data` under a `tag` that names its kind.
pub fn encode<T: Serialize>(tag: &[u8; 4], version: u16, data: &T) -> Vec<u8> {
    let header = [tag.as_slice(), &version.to_le_bytes()].concat();
    // Only sequences of unknown length fail to encode, and an empty result never opens.
    let Ok(mut bytes) = postcard::to_extend(data, header) else {
        return Vec::new();
    };
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Decodes what [`encode`] made with the same `tag` and `version`.
pub fn decode<T: DeserializeOwned>(
    tag: &[u8; 4],
    version: u16,
    bytes: &[u8],
) -> Result<T, DecodeError> {
    if !bytes.starts_with(tag) {
        return Err(DecodeError::WrongKind);
    }
    let (content, checksum) = bytes.split_last_chunk().ok_or(DecodeError::Damaged)?;
    if crc32fast::hash(content) != u32::from_le_bytes(*checksum) {
        return Err(DecodeError::Damaged);
    }
    let (found, data) = content
        .get(tag.len()..)
        .and_then(<[u8]>::split_first_chunk)
        .ok_or(DecodeError::Damaged)?;
    match u16::from_le_bytes(*found) {
        found if found == version => postcard::from_bytes(data).map_err(|_| DecodeError::Damaged),
        found => Err(DecodeError::UnknownVersion(found)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flipped_bit_or_cut_is_refused() {
        let bytes = encode(b"TEST", 1, &("hello", 7u32));
        assert_eq!(decode(b"TEST", 1, &bytes), Ok(("hello".to_owned(), 7u32)));
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode::<(String, u32)>(b"TEST", 1, &damaged).is_err());
            assert!(decode::<(String, u32)>(b"TEST", 1, &bytes[..bit / 8]).is_err());
        }
    }

    #[test]
    fn another_version_is_named() {
        assert_eq!(
            decode::<u8>(b"TEST", 1, &encode(b"TEST", 2, &0u8)),
            Err(DecodeError::UnknownVersion(2))
        );
    }
}
