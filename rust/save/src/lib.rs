//! The bytes of saved states.
//!
//! A state is any serde type, stored as compressed MessagePack with the names of its fields and
//! variants. So those names are the format: a type may gain a `#[serde(default)]` field, or lose
//! one, and older states still load. A field that is renamed needs `#[serde(alias)]`.

#![forbid(unsafe_code)]

pub mod envelope;
mod version_1;

pub use envelope::{DecodeError, Tag};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version that is written.
pub const VERSION: u16 = 2;
/// How deep a state may nest, so that no bytes can overflow the stack.
const MAX_DEPTH: usize = 100;
/// LZ4 never packs tighter than this, so a greater claim is damage.
const MAX_COMPRESSION: usize = 255;

/// Encodes `state` under the `tag` of its kind.
pub fn encode(tag: &Tag, state: &impl Serialize) -> Vec<u8> {
    // Only a type whose `Serialize` refuses can fail, and an empty result never loads.
    rmp_serde::to_vec_named(state).map_or_else(|_| Vec::new(), |data| pack(tag, &data))
}

/// Decodes a state of any version.
pub fn decode<T: DeserializeOwned>(tag: &Tag, bytes: &[u8]) -> Result<T, DecodeError> {
    let data = unpack(tag, bytes)?;
    let mut reader = rmp_serde::Deserializer::from_read_ref(&data);
    reader.set_max_depth(MAX_DEPTH);
    T::deserialize(&mut reader).map_err(|_| DecodeError::Damaged)
}

/// A state, from its MessagePack. Its lengths come first, so that it can be found in a larger file.
pub fn pack(tag: &Tag, data: &[u8]) -> Vec<u8> {
    let packed = lz4_flex::block::compress(data);
    let [packed_length, length] = [&packed, data].map(|bytes| (bytes.len() as u32).to_le_bytes());
    let content = [&packed_length[..], &length, &packed].concat();
    envelope::wrap(tag, VERSION, &content)
}

/// The MessagePack of a state of any version.
pub fn unpack(tag: &Tag, bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
    let data = match envelope::unwrap(tag, bytes)? {
        (1, content) => version_1::upgrade(tag, content),
        (VERSION, content) => decompress(content),
        (version, _) => return Err(DecodeError::UnknownVersion(version)),
    };
    data.ok_or(DecodeError::Damaged)
}

/// The state that `bytes` start with, if they look as if they did.
pub fn state_at(bytes: &[u8]) -> Option<&[u8]> {
    let (&[b'P', _, _, _, low, high], rest) = bytes.split_first_chunk()? else {
        return None;
    };
    let packed_length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
    // A tag, a version, two lengths and a checksum.
    let whole = bytes.get(..packed_length.checked_add(4 + 2 + 8 + 4)?)?;
    (u16::from_le_bytes([low, high]) == VERSION).then_some(whole)
}

fn decompress(content: &[u8]) -> Option<Vec<u8>> {
    let (length, packed) = content.get(4..)?.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    (length / MAX_COMPRESSION <= packed.len())
        .then(|| lz4_flex::block::decompress(packed, length).ok())?
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    #[test]
    fn any_flipped_bit_or_cut_is_refused() {
        let bytes = encode(b"TEST", &("hello", 7u32));
        assert_eq!(decode(b"TEST", &bytes), Ok(("hello".to_owned(), 7u32)));
        for bit in 0..bytes.len() * 8 {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(decode::<(String, u32)>(b"TEST", &damaged).is_err());
            assert!(decode::<(String, u32)>(b"TEST", &bytes[..bit / 8]).is_err());
        }
    }

    #[test]
    fn a_newer_version_is_named() {
        let newer = envelope::wrap(b"TEST", VERSION + 1, &[]);
        assert_eq!(
            decode::<u8>(b"TEST", &newer),
            Err(DecodeError::UnknownVersion(3))
        );
    }

    #[test]
    fn fields_may_come_go_and_change_places() {
        #[derive(Serialize)]
        struct Old {
            gone: bool,
            health: f32,
        }
        #[derive(Deserialize)]
        struct New {
            #[serde(default)]
            armour: u8,
            health: f64,
        }
        let bytes = encode(
            b"TEST",
            &Old {
                gone: true,
                health: 0.5,
            },
        );
        let new: New = decode(b"TEST", &bytes).unwrap();
        assert_eq!((new.armour, new.health), (0, 0.5));
    }

    #[test]
    fn vast_claims_and_deep_nesting_are_damage() {
        let vast = envelope::wrap(b"TEST", VERSION, &[1, 0, 0, 0, 255, 255, 255, 255, 0]);
        let arrays_in_arrays = pack(b"TEST", &[0x91; 100_000]);
        for bytes in [vast, arrays_in_arrays] {
            let read = decode::<serde::de::IgnoredAny>(b"TEST", &bytes);
            assert_eq!(read, Err(DecodeError::Damaged));
        }
    }

    #[test]
    fn a_state_is_found_with_other_bytes_after_it() {
        let state = encode(b"PRWT", &"hello");
        assert_eq!(state_at(&[&state[..], b"more"].concat()), Some(&state[..]));
    }
}
