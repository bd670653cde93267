//! The list of a game's files.

use std::collections::BTreeMap;
use std::fmt;

use blake2::{Blake2s256, Digest};
use serde::{Deserialize, Serialize};
use waystone_core::Hash;
use waystone_core::content::AssetKind;

/// The BLAKE2s hash of a file. Servers share a player's cache, so one must not be able to forge
/// another's file. It prints as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct AssetHash([u8; 32]);

impl fmt::Display for AssetHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

/// One file, known by its bytes and not by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Asset {
    size: u32,
    hash: AssetHash,
}

impl Asset {
    /// The file that has these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        let size = bytes.len().try_into().unwrap_or(u32::MAX);
        Self { size, hash: AssetHash(Blake2s256::digest(bytes).into()) }
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.size as usize
    }

    /// Its hash.
    pub fn hash(&self) -> AssetHash {
        self.hash
    }
}

/// The files that a server has for one content. However it is made or decoded, it holds only what
/// fits the limits on the number of files, the size of each, and their total.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "(Hash, BTreeMap<String, Asset>)")]
pub struct Manifest {
    content: Hash,
    files: BTreeMap<String, Asset>,
}

#[doc(hidden)]
impl From<(Hash, BTreeMap<String, Asset>)> for Manifest {
    fn from((content, mut files): (Hash, BTreeMap<String, Asset>)) -> Self {
        let (mut count, mut room) = (0, AssetKind::MOST_TOTAL_BYTES);
        files.retain(|_, asset| {
            let fits = count < AssetKind::MOST_FILES
                && (1..=room.min(AssetKind::MOST_FILE_BYTES)).contains(&asset.size());
            if fits {
                (count, room) = (count + 1, room - asset.size());
            }
            fits
        });
        Self { content, files }
    }
}

impl Default for Manifest {
    fn default() -> Self {
        Self { content: Hash(0), files: BTreeMap::new() }
    }
}

impl Manifest {
    /// The hash of the content that names the files, without its secrets.
    pub fn content(&self) -> Hash {
        self.content
    }

    /// The files, by the names that content gives them. A server chose those, so never make a path
    /// of one.
    pub fn files(&self) -> &BTreeMap<String, Asset> {
        &self.files
    }
}
