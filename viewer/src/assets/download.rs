//! Fetches from one server the files that the player lacks.

use std::io;
use std::sync::{Arc, Weak};

use net_proto::{Client, Manifest};
use waystone_core::Island;

use super::{Assets, Files, Served};

/// While it lives, [`Assets`] gives this server's files.
pub(crate) struct Downloader {
    assets: Assets,
    /// The land whose content was last looked at.
    island: Weak<Island>,
    has_warned: bool,
}

impl Downloader {
    pub(crate) fn new(assets: &Assets) -> Self {
        assets.0.borrow_mut().change_server(Some(Served::default()));
        Self { assets: assets.clone(), island: Weak::new(), has_warned: false }
    }

    /// Keeps what has come, and asks for what is missing. Returns a warning for the player.
    pub(crate) fn poll(&mut self, client: &mut Client) -> Option<String> {
        let mut names_files = false;
        if let Some(island) = client.island().filter(|it| Arc::as_ptr(it) != self.island.as_ptr()) {
            self.island = Arc::downgrade(island);
            names_files = !island.content().assets().is_empty();
        }
        let (files, downloads) = (&mut *self.assets.0.borrow_mut(), client.downloads());
        let mut failure = None;
        if let Some(manifest) = downloads.poll_manifest() {
            failure = files.on_manifest(manifest).err();
        }
        let server = files.server.as_mut()?;
        if names_files {
            server.is_asked = true;
            downloads.subscribe();
        }
        while let Some((asset, bytes)) = downloads.poll_file() {
            server.missing.remove(&asset);
            match bytes {
                Some(bytes) => failure = failure.or(files.cache.keep(asset, bytes).err()),
                None => _ = server.false_files.insert(asset),
            }
        }
        if std::mem::take(&mut server.is_missing_changed) {
            // What is waited for goes first, and then the smallest.
            let mut order = Vec::from_iter(&server.missing);
            order.sort_by_key(|&(asset, &is_awaited)| (!is_awaited, asset.size()));
            downloads.fetch(order.into_iter().map(|(&asset, _)| asset));
        }
        server.bytes_left = downloads.bytes_left();
        let error = failure.filter(|_| !std::mem::replace(&mut self.has_warned, true))?;
        Some(format!("The game's files cannot be cached, so each visit downloads them: {error}."))
    }
}

impl Drop for Downloader {
    fn drop(&mut self) {
        self.assets.0.borrow_mut().change_server(None);
    }
}

impl Files {
    /// Another server may have other files by the same names.
    fn change_server(&mut self, server: Option<Served>) {
        (self.server, self.earlier) = (server, Manifest::default());
        self.outdate();
    }

    pub(super) fn on_manifest(&mut self, manifest: &Manifest) -> io::Result<()> {
        // A standby may lack the files, and a reload's manifest comes a moment before its content.
        let last = self.server.as_mut().and_then(|server| server.manifest.take());
        if let Some(last) = last.filter(|last| !last.files().is_empty()) {
            self.earlier = last;
        }
        self.outdate_if_changed(manifest);
        let sent = manifest.files().iter().filter(|(name, _)| self.in_folder(name).is_none());
        let sent = Vec::from_iter(sent.map(|(_, &asset)| asset));
        let adopted =
            if sent.is_empty() { Ok(()) } else { self.cache.adopt(manifest, &self.earlier) };
        let missing = sent.into_iter().filter(|&asset| !self.cache.has(asset));
        self.server = Some(Served {
            is_asked: true,
            manifest: Some(manifest.clone()),
            missing: missing.map(|asset| (asset, false)).collect(),
            is_missing_changed: true,
            ..Served::default()
        });
        adopted
    }
}
