//! The server's side: it shares a budget of pieces between clients, in turn.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use waystone_core::codec;

use super::{AssetLibrary, MOST_IN_FLIGHT};
use crate::message::{PieceRequest, ToClient};
use crate::{Entropy, LinkId, Parcel};

/// The most pieces that a tick sends: about 4 MB a second.
pub(super) const PIECES_PER_TICK: usize = 50;
/// The most of those for one client: about 400 KB a second, which is under a link's own pace.
const PIECES_PER_CLIENT: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Uploads {
    /// The files, and where receipts come from.
    source: Option<(Arc<AssetLibrary>, Entropy)>,
    /// Each link that has asked for the manifest.
    subscribers: BTreeMap<LinkId, Subscriber>,
    /// Those that have requests, in the order of their turns.
    turns: VecDeque<LinkId>,
}

#[derive(Debug, Default)]
struct Subscriber {
    requests: VecDeque<PieceRequest>,
    /// The receipts of the pieces that it has not yet shown it has. Without them, a client that
    /// asked and did not read could fill its link's queue with the server's memory.
    receipts: VecDeque<u32>,
}

impl Uploads {
    pub(crate) fn library(&self) -> Option<&Arc<AssetLibrary>> {
        self.source.as_ref().map(|(library, _)| library)
    }

    /// Returns the parcels that tell clients of a change.
    pub(crate) fn set_library(
        &mut self,
        library: Arc<AssetLibrary>,
        entropy: Entropy,
    ) -> Vec<(LinkId, Parcel)> {
        let is_new = self.library().is_none_or(|old| old.manifest() != library.manifest());
        let told = self.subscribers.keys().filter(|_| is_new);
        let parcels = told.map(|&link| (link, Parcel::of(vec![library.message.clone()]))).collect();
        self.source = Some((library, entropy));
        parcels
    }

    /// Returns the manifest's message, the first time that `link` asks and if there is one yet.
    pub(crate) fn subscribe(&mut self, link: LinkId) -> Option<Vec<u8>> {
        if self.subscribers.contains_key(&link) {
            return None;
        }
        self.subscribers.insert(link, Subscriber::default());
        Some(self.library()?.message.clone())
    }

    pub(crate) fn forget(&mut self, link: LinkId) {
        if self.subscribers.remove(&link).is_some() {
            self.turns.retain(|&turn| turn != link);
        }
    }

    /// None if the request is not allowed.
    pub(crate) fn request(&mut self, link: LinkId, request: PieceRequest) -> Option<()> {
        let Subscriber { requests, receipts } = self.subscribers.get_mut(&link)?;
        if let Some(newest) = receipts.iter().position(|&given| given == request.receipt) {
            receipts.drain(..=newest);
        }
        if requests.len() + receipts.len() >= MOST_IN_FLIGHT {
            return None;
        }
        if requests.is_empty() {
            self.turns.push_back(link);
        }
        requests.push_back(request);
        Some(())
    }

    /// This tick's pieces. An overloaded server sends fewer.
    pub(crate) fn serve(&mut self, shedding: usize) -> Vec<(LinkId, Parcel)> {
        let (Some((library, entropy)), budget) = (&mut self.source, PIECES_PER_TICK / shedding)
        else {
            return Vec::new();
        };
        let served = self.turns.len().min(budget);
        let share = (budget / served.max(1)).min(PIECES_PER_CLIENT);
        let mut parcels = Vec::new();
        for link in Vec::from_iter(self.turns.drain(..served)) {
            let Some(Subscriber { requests, receipts }) = self.subscribers.get_mut(&link) else {
                continue;
            };
            let answer = |PieceRequest { hash, number, .. }| {
                let [a, b, c, d, ..] = entropy.draw();
                let receipt = u32::from_le_bytes([a, b, c, d]);
                receipts.push_back(receipt);
                let bytes = library.piece(hash, number).to_vec();
                codec::encode(&ToClient::Piece { receipt, bytes })
            };
            let pieces = requests.drain(..share.min(requests.len())).map(answer);
            parcels.push((link, Parcel::of(pieces.collect())));
            if !requests.is_empty() {
                self.turns.push_back(link);
            }
        }
        parcels
    }
}
