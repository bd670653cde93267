//! The addresses at which a world may next be served.
//!
//! They travel in the lobby's messages, which every release reads: a `ListWorlds` after the welcome
//! asks for them, and each `Worlds` after the welcome holds them. The first released server ignores
//! that request.

use crate::WorldListing;
#[cfg(feature = "server")]
use crate::message::ToClient;

/// The most standbys that a client is told of.
pub const MOST_STANDBYS: usize = 8;
/// The longest DNS name, with its last dot, and a port.
const MOST_ADDRESS_BYTES: usize = 254 + ":65535".len();

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Standbys(Vec<String>);

impl Standbys {
    pub(crate) fn new(addresses: impl IntoIterator<Item = String>) -> Self {
        let usable = addresses.into_iter().filter(|address| address.len() <= MOST_ADDRESS_BYTES);
        Self(usable.take(MOST_STANDBYS).collect())
    }

    pub(crate) fn from_listings(listings: Vec<WorldListing>) -> Self {
        Self::new(listings.into_iter().map(|listing| listing.address))
    }

    pub(crate) fn addresses(&self) -> &[String] {
        &self.0
    }

    #[cfg(feature = "server")]
    pub(crate) fn message(&self) -> Vec<u8> {
        let listing = |address: &String| WorldListing {
            name: String::new(),
            address: address.clone(),
            key: None,
            players: 0,
            here: false,
        };
        waystone_core::codec::encode(&ToClient::Worlds(self.0.iter().map(listing).collect()))
    }
}
