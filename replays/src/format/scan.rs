//! Reads one file's records in order, holding one at a time.

use std::io::{BufReader, Read, Seek, SeekFrom};

use waystone_core::Tick;
use zstd::bulk::Decompressor;

use super::record::Head;
use super::tail::{find_head, is_lost_write, read};
use super::{Header, Kind, Position, Record, field};
use crate::{Problem, Stream};

pub(crate) struct Records {
    stream: BufReader<Box<dyn Stream>>,
    zstd: Decompressor<'static>,
    /// The file's length when it was opened. What is appended later is not seen.
    length: u64,
    /// A later segment exists, so this one was synced whole and cannot be torn.
    sealed: bool,
    header: Header,
    next: Position,
    /// The last record read that was the first of an append.
    last_append: Option<Position>,
}

impl Records {
    pub(crate) fn open(stream: Box<dyn Stream>, sealed: bool) -> Result<Self, Problem> {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        let length = stream.seek(SeekFrom::End(0))?;
        if length == 0 {
            return Err(Problem::Empty);
        }
        let mut bytes = vec![0; length.min(Header::BYTES as u64) as usize];
        stream.rewind()?;
        stream.read_exact(&mut bytes)?;
        let header = match Header::parse(&bytes) {
            Err(Problem::Foreign | Problem::Damaged { .. })
                if is_lost_write(&mut stream, 0..bytes.len() as u64, length)? =>
            {
                return Err(Problem::Unfinished);
            }
            header => header?,
        };
        let zstd = Decompressor::new()?;
        Ok(Self { stream, zstd, length, sealed, header, next: header.start(), last_append: None })
    }

    pub(crate) fn header(&self) -> Header {
        self.header
    }

    /// Where the next record starts, or would.
    pub(crate) fn position(&self) -> Position {
        self.next
    }

    /// A position before which all was on disk, as far as the records read so far show.
    pub(crate) fn synced(&self) -> Option<Position> {
        self.last_append.filter(|append| append.offset <= self.next.offset)
    }

    /// How many bytes follow the last record read.
    pub(crate) fn left(&self) -> u64 {
        self.length.saturating_sub(self.next.offset)
    }

    pub(crate) fn seek(&mut self, position: Position) -> Result<(), Problem> {
        self.stream.seek(SeekFrom::Start(position.offset))?;
        self.next = position;
        Ok(())
    }

    /// The next record, or none at the end or at a torn tail.
    pub(crate) fn next(&mut self) -> Result<Option<Record>, Problem> {
        let (start, record) = (self.next, self.read_with_parts());
        if !matches!(record, Ok(Some(_))) {
            self.seek(start)?;
        }
        match record? {
            None if self.sealed && self.left() > 0 => {
                Err(Problem::damaged(self.next.offset, "a segment before the last is cut short"))
            }
            record => Ok(record),
        }
    }

    /// The tick in the next record's head, if that much of it is sound.
    pub(crate) fn next_tick(&mut self) -> Result<Option<Tick>, Problem> {
        let head = self.next.offset..self.length.min(self.next.offset + Head::BYTES as u64);
        let found = find_head(&mut self.stream, head, |_| true)?;
        self.seek(self.next).map(|()| found.map(|(head, _)| head.tick))
    }

    /// Moves past a damaged record to the next sound head, and says whether there is one.
    pub(crate) fn skip_damage(&mut self) -> Result<bool, Problem> {
        let rest = self.next.offset + 1..self.length;
        let Some((_, offset)) = find_head(&mut self.stream, rest, |_| true)? else {
            return Ok(false);
        };
        // The record before ends with its checksum and a mark.
        let chain = u64::from_le_bytes(field(&read(&mut self.stream, offset - 9..offset)?, 0));
        self.seek(Position { offset, chain }).map(|()| true)
    }

    pub(crate) fn body(&mut self, record: &Record) -> Result<Vec<u8>, Problem> {
        record.body(&mut self.zstd)
    }

    fn read_with_parts(&mut self) -> Result<Option<Record>, Problem> {
        let mut parts = Vec::new();
        while let Some(record) = self.read()? {
            if record.kind != Kind::PART {
                return record.after(parts).map(Some);
            }
            parts.push(record);
        }
        Ok(None)
    }

    fn read(&mut self) -> Result<Option<Record>, Problem> {
        let at = self.next;
        if self.left() < Head::BYTES as u64 {
            return Ok(None);
        }
        let mut bytes = vec![0; Head::BYTES];
        self.stream.read_exact(&mut bytes)?;
        let Some(head) = Head::parse(&bytes, at.offset) else {
            return self.unsound(Head::BYTES, "a record's head fails its checksum");
        };
        let size = head.record_bytes();
        let size = size.ok_or_else(|| Problem::damaged(at.offset, "a record is too large"))?;
        if self.left() < size as u64 {
            return Ok(None);
        }
        bytes.resize(size, 0);
        self.stream.read_exact(&mut bytes[Head::BYTES..])?;
        let Some((record, next)) = Record::check(at, head, bytes) else {
            return self.unsound(size, "a record fails its checksum");
        };
        self.next = next;
        self.last_append = head.follows_sync.then_some(at).or(self.last_append);
        Ok(Some(record))
    }

    /// The next `size` bytes are wrong: either the tail was never written, or they were damaged.
    fn unsound(&mut self, size: usize, reason: &str) -> Result<Option<Record>, Problem> {
        let offset = self.next.offset;
        let lost = is_lost_write(&mut self.stream, offset..offset + size as u64, self.length)?;
        if lost { Ok(None) } else { Err(Problem::damaged(offset, reason)) }
    }
}
