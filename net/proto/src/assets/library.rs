//! The files that a server sends.

use std::collections::BTreeMap;
use std::fmt;

use waystone_core::{Content, codec};

use super::{Asset, AssetHash, Manifest, PIECE_BYTES};
use crate::message::ToClient;

/// A game's files, in memory. Making one hashes them all, so do that off the tick's thread.
pub struct AssetLibrary {
    manifest: Manifest,
    /// The manifest, as it is sent.
    pub(super) message: Vec<u8>,
    files: BTreeMap<AssetHash, Vec<u8>>,
}

impl AssetLibrary {
    /// The library for `content`, of each file's name and bytes. Those past the limits of a
    /// [`Manifest`] are left out.
    pub fn new(content: &Content, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let (mut names, mut all) = (BTreeMap::new(), BTreeMap::new());
        for (name, bytes) in files {
            let asset = Asset::of(&bytes);
            names.insert(name, asset);
            all.insert(asset.hash(), bytes);
        }
        let manifest = Manifest::from((content.without_secrets().hash(), names));
        let listed = manifest.files().values().filter_map(|asset| all.remove_entry(&asset.hash()));
        let files = listed.collect();
        Self { message: codec::encode(&ToClient::Manifest(manifest.clone())), manifest, files }
    }

    /// What it has.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The bytes of a file.
    pub fn bytes(&self, hash: AssetHash) -> Option<&[u8]> {
        self.files.get(&hash).map(Vec::as_slice)
    }

    /// It is empty if there is no such piece.
    pub(super) fn piece(&self, hash: AssetHash, number: u32) -> &[u8] {
        let mut pieces = self.bytes(hash).unwrap_or_default().chunks(PIECE_BYTES);
        pieces.nth(number as usize).unwrap_or_default()
    }
}

impl fmt::Debug for AssetLibrary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetLibrary").field("manifest", &self.manifest).finish_non_exhaustive()
    }
}
