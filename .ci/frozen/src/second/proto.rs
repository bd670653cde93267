//! `net-proto`.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use net_proto::link::{HandshakeFilter, Verdict};
use net_proto::{
    Asset, AssetHash, AssetLibrary, Client, Downloads, Entropy, MOST_STANDBYS, Manifest, Server,
    ServerEvent,
};
use waystone_core::{Content, Hash};

use crate::released::{Plain, Serde};

released! {
    impl HandshakeFilter: Debug, Send, Sync;
    impl HandshakeFilter {
        fn new(entropy: &mut Entropy) -> HandshakeFilter;
        fn screen(&self, datagram: &[u8], from: SocketAddr, linked: bool, now: Duration) -> Verdict;
    }

    impl AssetLibrary: Debug, Send, Sync;
    impl AssetLibrary {
        generic fn new(
            content: &Content,
            files: impl IntoIterator<Item = (String, Vec<u8>)>,
        ) -> AssetLibrary;
        fn manifest(&self) -> &Manifest;
        fn bytes(&'a self, hash: AssetHash) -> Option<&'a [u8]>;
    }

    impl Asset: Plain, Copy, Ord, Serde;
    impl Asset {
        fn of(bytes: &[u8]) -> Asset;
        fn size(&self) -> usize;
        fn hash(&self) -> AssetHash;
    }

    impl AssetHash: Plain, Copy, Display, Ord, Serde;

    impl Downloads: Debug, Default, Send, Sync;
    impl Downloads {
        fn subscribe(&mut self);
        fn poll_manifest(&mut self) -> Option<&Manifest>;
        generic fn fetch(&mut self, assets: impl IntoIterator<Item = Asset>);
        fn poll_file(&mut self) -> Option<(Asset, Option<Vec<u8>>)>;
        fn bytes_left(&self) -> usize;
    }

    impl Manifest: Plain, Default, Serde;
    impl Manifest {
        fn content(&self) -> Hash;
        fn files(&self) -> &BTreeMap<String, Asset>;
    }

    impl Client {
        fn standbys(&self) -> &[String];
        fn want_every_tick(&mut self, is_wanted: bool);
        fn downloads(&mut self) -> &mut Downloads;
    }

    impl Server {
        fn set_standbys(&mut self, addresses: Vec<String>);
        fn publish_assets(&mut self);
        fn set_assets(&mut self, library: Arc<AssetLibrary>, entropy: Entropy);
        fn set_load_shedding(&mut self, level: u32);
    }

    enum ServerEvent { ChatDropped, .. }

    const MOST_STANDBYS: usize;
}
