//! The first 32 bytes of every journal. No later format may lay them out differently.

use waystone_core::Rules;
use xxhash_rust::xxh3::xxh3_64;

use super::{Position, field};
use crate::{FORMAT, Problem};

const MAGIC: [u8; 8] = *b"WAYSTONE";

/// Whether a journal records a whole realm or one zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Realm = 0,
    Zone = 1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) format: u16,
    pub(crate) subject: Subject,
    /// The rules at the file's first keyframe.
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
}

impl Header {
    pub(crate) const BYTES: usize = 32;

    pub(crate) fn new(subject: Subject, rules: Rules, seed: u64) -> Self {
        Self { format: FORMAT, subject, rules, seed }
    }

    pub(crate) fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(self.format.to_le_bytes());
        bytes.extend((self.subject as u16).to_le_bytes());
        bytes.extend(self.rules.number().to_le_bytes());
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Where the first record goes.
    pub(crate) fn start(self) -> Position {
        let chain = u64::from_le_bytes(field(&self.to_bytes(), 24));
        Position { offset: Self::BYTES as u64, chain }
    }

    /// `bytes` are as many of the first 32 as the file has.
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let ours = bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic);
        if bytes.len() < Self::BYTES {
            return Err(if ours { Problem::Unfinished } else { Problem::Foreign });
        }
        // Checksum with the expected magic, to tell a flipped bit in the magic from another kind of
        // file.
        let sum = xxh3_64(&[&MAGIC, &bytes[8..24]].concat());
        match (ours, sum == u64::from_le_bytes(field(bytes, 24))) {
            (true, true) => {}
            (false, false) => return Err(Problem::Foreign),
            _ => return Err(Problem::damaged(0, "the header fails its checksum")),
        }
        let format = u16::from_le_bytes(field(bytes, 8));
        let rules = u32::from_le_bytes(field(bytes, 12));
        let subject = match (format, u16::from_le_bytes(field(bytes, 10)), rules) {
            (FORMAT, 0, 1..) => Subject::Realm,
            (FORMAT, 1, 1..) => Subject::Zone,
            (..=FORMAT, ..) => return Err(Problem::damaged(0, "no Waystone wrote this header")),
            _ => return Err(Problem::NewerFormat(format)),
        };
        let rules = Rules::numbered(rules).ok_or(Problem::NewerRules(rules))?;
        Ok(Self { format, subject, rules, seed: u64::from_le_bytes(field(bytes, 16)) })
    }
}
