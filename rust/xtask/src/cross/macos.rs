//! Signing and joining macOS binaries without Apple's tools.

use anyhow::{Context, Result, ensure};
use object::macho::{FAT_MAGIC, LC_CODE_SIGNATURE, MachHeader64};
use object::read::macho::{MachHeader, MachOFile64};
use object::{Endianness, Object, ObjectSection};

use super::rust;
use crate::{files, process};

/// Each part of a universal file starts on a page: 2 to this power, in bytes.
const ALIGNMENT: u32 = 14;

/// One file that holds the `parts` for each processor, each signed ad hoc as `name`.
pub fn universal(parts: Vec<Vec<u8>>, name: &str) -> Result<Vec<u8>> {
    let mut table = vec![FAT_MAGIC, parts.len().try_into()?];
    let mut whole = vec![0];
    for part in parts {
        let part = signed(part, name)?;
        whole.resize(whole.len().next_multiple_of(1 << ALIGNMENT), 0);
        let [processor, subtype] = [4, 8].map(|at| word(&part, at));
        let (start, length) = (whole.len().try_into()?, part.len().try_into()?);
        table.extend([processor, subtype, start, length, ALIGNMENT]);
        whole.extend(part);
    }
    let table = Vec::from_iter(table.into_iter().flat_map(u32::to_be_bytes));
    whole[..table.len()].copy_from_slice(&table);
    Ok(whole)
}

/// LLVM's objcopy signs afresh any file that has a place for a signature. zig makes one only for arm64.
fn signed(mut part: Vec<u8>, name: &str) -> Result<Vec<u8>> {
    if super::inspect::signature_place(&MachOFile64::parse(&*part)?)?.is_none() {
        add_empty_signature(&mut part)?;
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(name);
    files::write(&file, part)?;
    process::run(rust::bundled("rust-objcopy")?.arg(&file))?;
    files::read(&file)
}

fn add_empty_signature(part: &mut [u8]) -> Result<()> {
    const COUNT_AT: usize = 16;
    const LENGTH: u32 = 16;
    let file = MachOFile64::<Endianness>::parse(&*part)?;
    let (header, endian) = (file.macho_header(), file.endian());
    let (count, length) = (header.ncmds(endian), header.sizeofcmds(endian));
    let starts = file.sections().filter_map(|it| Some(it.file_range()?.0));
    let code_start = starts.min().context("it has no sections")?;
    let end = size_of::<MachHeader64<Endianness>>() + length as usize;
    ensure!(
        end as u64 + u64::from(LENGTH) <= code_start,
        "the linker left no room for a signature"
    );
    let command = [LC_CODE_SIGNATURE.0, LENGTH, part.len().try_into()?, 0];
    put(part, end, &command);
    put(part, COUNT_AT, &[count + 1, length + LENGTH]);
    Ok(())
}

fn word(part: &[u8], at: usize) -> u32 {
    u32::from_le_bytes([0, 1, 2, 3].map(|index| part[at + index]))
}

fn put(part: &mut [u8], at: usize, words: &[u32]) {
    let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    part[at..at + bytes.len()].copy_from_slice(&bytes);
}
