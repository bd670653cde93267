//! Where downloaded files are kept: on disk if that can be done, and otherwise in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use net_proto::{Asset, Manifest};
#[cfg(feature = "udp")]
use net_udp::AssetCache as Disk;
use waystone_core::Hash;

#[cfg(not(any(feature = "udp", target_family = "wasm")))]
use self::diskless::Disk;
#[cfg(target_family = "wasm")]
use super::browser_cache::Disk;

pub(super) struct Cache {
    disk: Disk,
    memory: BTreeMap<Asset, Vec<u8>>,
    /// The files that the disk has failed to give back. It is not relied on for them again.
    lost: BTreeSet<Asset>,
}

impl Cache {
    pub(super) fn of_user() -> Self {
        #[cfg(feature = "udp")]
        return Self::on(Disk::inside(net_udp::Home::of_user().folder()));
        #[cfg(not(feature = "udp"))]
        Self::on(Disk)
    }

    pub(super) fn on(disk: Disk) -> Self {
        Self { disk, memory: BTreeMap::new(), lost: BTreeSet::new() }
    }

    pub(super) fn has(&self, asset: Asset) -> bool {
        self.memory.contains_key(&asset) || !self.lost.contains(&asset) && self.disk.has(asset)
    }

    pub(super) fn read(&mut self, asset: Asset) -> Option<Vec<u8>> {
        let bytes = self.memory.get(&asset).cloned().or_else(|| self.disk.read(asset));
        if bytes.is_none() {
            self.lost.insert(asset);
        }
        bytes
    }

    /// The file can be read afterwards even if this fails.
    pub(super) fn keep(&mut self, asset: Asset, bytes: Vec<u8>) -> io::Result<()> {
        let written = self.disk.write(asset, &bytes);
        if written.is_err() || self.lost.contains(&asset) {
            self.memory.insert(asset, bytes);
        }
        written
    }

    pub(super) fn manifest(&self, content: Hash) -> Option<Manifest> {
        self.disk.manifest(content)
    }

    /// Makes room for the files of `manifest`. In memory, only those of `earlier` stay beside them.
    pub(super) fn adopt(&mut self, manifest: &Manifest, earlier: &Manifest) -> io::Result<()> {
        let listed = BTreeSet::from_iter(manifest.files().values().chain(earlier.files().values()));
        self.memory.retain(|asset, _| listed.contains(asset));
        self.disk.adopt(manifest)
    }
}

/// A build with no transport has no player's folder.
#[cfg(not(any(feature = "udp", target_family = "wasm")))]
mod diskless {
    use super::{Asset, Hash, Manifest, io};

    pub(in crate::assets) struct Disk;

    impl Disk {
        pub(super) fn has(&self, _: Asset) -> bool {
            false
        }

        pub(super) fn read(&self, _: Asset) -> Option<Vec<u8>> {
            None
        }

        pub(super) fn write(&self, _: Asset, _: &[u8]) -> io::Result<()> {
            Err(io::ErrorKind::Unsupported.into())
        }

        pub(super) fn manifest(&self, _: Hash) -> Option<Manifest> {
            None
        }

        pub(super) fn adopt(&self, _: &Manifest) -> io::Result<()> {
            Ok(())
        }
    }
}
