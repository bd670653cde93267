//! `net-store`.

use std::time::Duration;

use net_store::{CharacterStatus, Lease, Listing, Presence, Refusal, WorldRecord};

use crate::released::Plain;

released! {
    enum Refusal { BannedFor { wait: Duration }, IllegibleName, ConfusableName, .. }

    impl Lease {
        fn series(&self) -> u32;
    }

    type CharacterStatus = Presence;

    struct WorldRecord {
        name: String,
        seed: u64,
        journal_id: u64,
        epoch: u32,
        saved_tick: u64,
        remaining: Option<Duration>,
        listing: Listing,
        ..
    }
    impl WorldRecord: Plain;
}
