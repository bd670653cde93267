//! The client's side: it asks for pieces, and joins and checks them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use waystone_core::codec;

use super::window::Window;
use super::{Asset, Manifest, PIECE_BYTES};
use crate::message::{PieceRequest, ToServer};
use crate::revision::Revision;

/// A server that gives no manifest for this long is taken to have no files, until it does. The
/// first released server never does.
pub(super) const MANIFEST_PATIENCE: Duration = Duration::from_secs(5);

/// A client's downloads of models, icons and sounds. It asks for nothing until it is told to
/// [`subscribe`](Self::subscribe), keeps no file, and goes on where it was after a reconnect.
#[derive(Debug, Default)]
pub struct Downloads {
    is_subscribed: bool,
    manifest: Option<Manifest>,
    is_manifest_new: bool,
    /// The files to fetch, in order.
    wanted: VecDeque<Asset>,
    /// What has come of each file that is begun.
    begun: BTreeMap<Asset, Vec<u8>>,
    finished: BTreeMap<Asset, Option<Vec<u8>>>,
    link: Exchange,
}

/// What holds for only one link.
#[derive(Debug, Default)]
struct Exchange {
    stage: Stage,
    waiting_since: Option<Duration>,
    /// Each piece that is awaited: its file, unless that was dropped, and when it was asked for.
    in_flight: VecDeque<(Option<Asset>, Duration)>,
    /// The newest piece's.
    receipt: u32,
    window: Window,
}

/// How far the asking for the manifest has got.
#[derive(Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Unasked,
    Asked,
    Listed,
}

impl Downloads {
    /// Asks for the manifest, and for each change to it.
    pub fn subscribe(&mut self) {
        self.is_subscribed = true;
    }

    /// The server's manifest, if it has changed since the last call. It is empty if the server
    /// sends no files.
    pub fn poll_manifest(&mut self) -> Option<&Manifest> {
        self.manifest.as_ref().filter(|_| std::mem::take(&mut self.is_manifest_new))
    }

    /// Fetches these files of the manifest, in this order, in place of those that it was fetching.
    pub fn fetch(&mut self, assets: impl IntoIterator<Item = Asset>) {
        let listed = self.manifest.iter().flat_map(|manifest| manifest.files().values());
        let mut open = BTreeSet::from_iter(listed);
        self.finished.retain(|asset, _| open.remove(asset));
        self.wanted = assets.into_iter().filter(|asset| open.remove(asset)).collect();
        let wanted = BTreeSet::from_iter(&self.wanted);
        self.begun.retain(|asset, _| wanted.contains(asset));
        for (asset, _) in &mut self.link.in_flight {
            asset.take_if(|asset| !wanted.contains(asset));
        }
    }

    /// A file that has ended. It has no bytes if what the server sent was not that file.
    pub fn poll_file(&mut self) -> Option<(Asset, Option<Vec<u8>>)> {
        self.finished.pop_first()
    }

    /// How many bytes are still to come.
    pub fn bytes_left(&self) -> usize {
        let come: usize = self.begun.values().map(Vec::len).sum();
        self.wanted.iter().map(Asset::size).sum::<usize>() - come
    }

    pub(crate) fn on_link_ended(&mut self) {
        self.link = Exchange::default();
    }

    /// None if it was not asked for.
    pub(crate) fn on_manifest(&mut self, manifest: Manifest) -> Option<()> {
        matches!(self.link.stage, Stage::Asked | Stage::Listed).then(|| {
            self.link.stage = Stage::Listed;
            self.set_manifest(manifest);
        })
    }

    /// None if it was not asked for.
    pub(crate) fn on_piece(&mut self, receipt: u32, piece: &[u8], now: Duration) -> Option<()> {
        let (asset, asked) = self.link.in_flight.pop_front()?;
        self.link.receipt = receipt;
        // A short piece is quicker than the rest, even through a queue.
        if piece.len() == PIECE_BYTES {
            self.link.window.on_piece(now.saturating_sub(asked));
        }
        let Some(asset) = asset else { return Some(()) };
        let bytes = self.begun.entry(asset).or_default();
        if piece.len() != PIECE_BYTES.min(asset.size() - bytes.len()) {
            self.finish(asset);
        } else {
            bytes.extend(piece);
            if bytes.len() == asset.size() {
                self.finish(asset);
            }
        }
        Some(())
    }

    /// Appends the requests that are due, for a client that is in the world.
    pub(crate) fn poll(&mut self, server: Revision, now: Duration, messages: &mut Vec<Vec<u8>>) {
        if !self.is_subscribed {
            return;
        }
        if self.link.stage == Stage::Unasked && server.knows_files() {
            self.link.stage = Stage::Asked;
            messages.push(codec::encode(&ToServer::NeedManifest));
        }
        if self.link.stage != Stage::Listed {
            if now >= *self.link.waiting_since.get_or_insert(now) + MANIFEST_PATIENCE {
                self.set_manifest(Manifest::default());
            }
            return;
        }
        while self.link.in_flight.len() < self.link.window.size
            && let Some((asset, number)) = self.next_piece()
        {
            self.link.in_flight.push_back((Some(asset), now));
            let request = PieceRequest { hash: asset.hash(), number, receipt: self.link.receipt };
            messages.push(codec::encode(&ToServer::NeedPiece(request)));
        }
    }

    /// The first piece that has neither come nor been asked for.
    fn next_piece(&self) -> Option<(Asset, u32)> {
        self.wanted.iter().find_map(|&asset| {
            let come = self.begun.get(&asset).map_or(0, Vec::len) / PIECE_BYTES;
            let awaited = self.link.in_flight.iter().filter(|(of, _)| *of == Some(asset));
            let number = come + awaited.count();
            (number * PIECE_BYTES < asset.size()).then_some((asset, number as u32))
        })
    }

    fn set_manifest(&mut self, manifest: Manifest) {
        if self.manifest.as_ref() != Some(&manifest) {
            (self.manifest, self.is_manifest_new) = (Some(manifest), true);
            let wanted = std::mem::take(&mut self.wanted);
            self.fetch(wanted);
        }
    }

    fn finish(&mut self, asset: Asset) {
        self.wanted.retain(|wanted| *wanted != asset);
        for (of, _) in &mut self.link.in_flight {
            of.take_if(|of| *of == asset);
        }
        let bytes = self.begun.remove(&asset).filter(|bytes| Asset::of(bytes) == asset);
        self.finished.insert(asset, bytes);
    }
}
