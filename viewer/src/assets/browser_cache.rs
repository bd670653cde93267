//! The files of one game, in the browser's storage.

use std::io;

use net_proto::{Asset, Manifest};
use serde_json::json;
use waystone_core::{Hash, codec};

use crate::platform::browser::page;

const PREFIX: &str = "assets/";

pub(super) struct Disk;

fn file_key(asset: Asset) -> String {
    format!("{PREFIX}{}", asset.hash())
}

fn manifest_key(content: Hash) -> String {
    format!("{PREFIX}{content}.manifest")
}

impl Disk {
    pub(super) fn has(&self, asset: Asset) -> bool {
        page::call("cachedSize", json!([file_key(asset)])) == asset.size()
    }

    pub(super) fn read(&self, asset: Asset) -> Option<Vec<u8>> {
        page::get("cache", &file_key(asset)).filter(|bytes| Asset::of(bytes) == asset)
    }

    pub(super) fn write(&self, asset: Asset, bytes: &[u8]) -> io::Result<()> {
        page::put("cache", &file_key(asset), bytes);
        Ok(())
    }

    pub(super) fn manifest(&self, content: Hash) -> Option<Manifest> {
        codec::decode(&page::get("cache", &manifest_key(content))?).ok()
    }

    /// The page loads its whole cache at each start, so no other game's files stay.
    pub(super) fn adopt(&self, manifest: &Manifest) -> io::Result<()> {
        let files = Vec::from_iter(manifest.files().values().copied().map(file_key));
        page::call("trimCache", json!([PREFIX, files]));
        page::put("cache", &manifest_key(manifest.content()), &codec::encode(manifest));
        Ok(())
    }
}
