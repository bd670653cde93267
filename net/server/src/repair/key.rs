//! `server.key`.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use net_proto::link::SecretKey;
use net_store::WorldRecord;

use super::{Aside, Error, Finding};
use crate::host::folder::{KEY_FILE, create};

/// A key file of the wrong size.
pub(super) struct Mend {
    bytes: usize,
    /// The key that the world last served with, if the file still starts with it.
    key: Option<[u8; 32]>,
}

pub(super) fn examine(data: &Path, row: Option<&WorldRecord>) -> Result<Option<Mend>, Error> {
    let path = data.join(KEY_FILE);
    let bytes = match fs::read(&path) {
        // The server makes one.
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(Error::file(&path))?,
    };
    let was_served = |key: &[u8; 32]| {
        row.is_some_and(|row| row.listing.public_key == SecretKey(*key).public().0)
    };
    let key = bytes.first_chunk().copied().filter(was_served);
    Ok((bytes.len() != 32).then_some(Mend { bytes: bytes.len(), key }))
}

impl Mend {
    pub(super) fn finding(&self) -> Finding {
        let remedy = match self.key {
            Some(_) => "Cut it to its first 32 bytes, which are the key that players have pinned.",
            None => {
                "Move it aside. The next start makes a new key, and players who pinned the old one \
                 are warned. If you have a copy of the old key, put that back instead."
            }
        };
        Finding::new(KEY_FILE, format!("it has {} bytes, and a key has 32", self.bytes), remedy)
    }

    pub(super) fn apply(self, aside: &Aside) -> Result<(), Error> {
        let Some(key) = self.key else { return aside.take(KEY_FILE) };
        aside.keep(KEY_FILE)?;
        Ok(create(&aside.data.join(KEY_FILE), &key)?)
    }
}
