//! Tells a write that a crash lost from bytes that were damaged later.
//!
//! A lost write reads as zeros: to the end of the file, or for whole sectors if the disk wrote them
//! out of order. A flipped bit makes neither, because records start and end with a mark.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use super::record::Head;

const SECTOR: u64 = 512;
const CHUNK: u64 = 1 << 16;

/// Whether the bytes `bad`, which fail their checksum, are in a write that never reached the disk.
pub(super) fn is_lost_write(
    file: &mut (impl Read + Seek),
    bad: Range<u64>,
    length: u64,
) -> io::Result<bool> {
    if is_blank(file, bad.end - 1..length)? {
        return Ok(true);
    }
    for sector in bad.start / SECTOR..bad.end.div_ceil(SECTOR) {
        if is_blank(file, bad.start.max(sector * SECTOR)..length.min((sector + 1) * SECTOR))? {
            // Unless a later record says that all before it was on disk.
            return Ok(find_head(file, bad.start + 1..length, |head| head.follows_sync)?.is_none());
        }
    }
    Ok(false)
}

fn is_blank(file: &mut (impl Read + Seek), range: Range<u64>) -> io::Result<bool> {
    for start in range.clone().step_by(CHUNK as usize) {
        if read(file, start..range.end.min(start + CHUNK))?.iter().any(|&byte| byte != 0) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The first sound head in `range` that is `wanted`, and its offset.
pub(super) fn find_head(
    file: &mut (impl Read + Seek),
    range: Range<u64>,
    wanted: impl Fn(Head) -> bool,
) -> io::Result<Option<(Head, u64)>> {
    for start in range.clone().step_by(CHUNK as usize) {
        let bytes = read(file, start..range.end.min(start + CHUNK + Head::BYTES as u64))?;
        let windows = bytes.windows(Head::BYTES).zip(start..);
        let mut heads = windows.filter_map(|(bytes, at)| Some((Head::parse(bytes, at)?, at)));
        if let Some(found) = heads.find(|&(head, _)| wanted(head)) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

pub(super) fn read(file: &mut (impl Read + Seek), range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; (range.end - range.start) as usize];
    file.seek(SeekFrom::Start(range.start))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
