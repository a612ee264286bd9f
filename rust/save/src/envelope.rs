//! What everything that Prowl stores is wrapped in: a tag, a version, the content and a checksum.

/// Names a kind of state.
pub type Tag = [u8; 4];

/// Why bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The tag is not the expected one.
    #[error("these bytes are not a saved state of this kind")]
    WrongKind,
    /// The version is newer than this Prowl.
    #[error("the state has format version {0}, which this Prowl cannot read; update Prowl")]
    UnknownVersion(u16),
    /// The checksum or the content is wrong.
    #[error("the saved state is damaged")]
    Damaged,
}

/// Puts `content` in an envelope.
pub fn wrap(tag: &Tag, version: u16, content: &[u8]) -> Vec<u8> {
    let mut bytes = [tag, &version.to_le_bytes()[..], content].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The version and the content of what [`wrap`] made with the same `tag`.
pub fn unwrap<'a>(tag: &Tag, bytes: &'a [u8]) -> Result<(u16, &'a [u8]), DecodeError> {
    if !bytes.starts_with(tag) {
        return Err(DecodeError::WrongKind);
    }
    let (checked, _) = bytes
        .split_last_chunk()
        .filter(|(checked, sum)| crc32fast::hash(checked) == u32::from_le_bytes(**sum))
        .ok_or(DecodeError::Damaged)?;
    let (version, content) = checked
        .get(tag.len()..)
        .and_then(<[u8]>::split_first_chunk)
        .ok_or(DecodeError::Damaged)?;
    Ok((u16::from_le_bytes(*version), content))
}
