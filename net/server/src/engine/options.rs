//! Which world to start, and how.

use std::sync::Arc;
use std::time::Duration;

use net_proto::TICK;
use net_proto::link::PublicKey;
use waystone_content::Report;
use waystone_core::{Atlas, Content, Rules, Tick};

use crate::{Config, Error};

/// Which world to start, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BootOptions {
    /// Its name in the store.
    pub world: String,
    /// A random number that stays with the journal, in every copy of it.
    pub journal_id: u64,
    /// A number that tells this data folder from a copy, if the store is not copied with it.
    pub folder: Option<u64>,
    /// Where players can dial it. With none, it is not listed.
    pub address: Option<String>,
    /// The key that it proves to them.
    pub key: PublicKey,
    /// The seed, if the world is new. Otherwise it keeps its own.
    pub seed: Option<u64>,
    /// The server's own content, or its faults. Without any, a new world is the embedded game.
    pub content: Option<Result<Arc<Content>, Report>>,
    /// Lands that are already generated. They are reused if the rules, seed and content match.
    pub atlas: Option<Arc<Atlas>>,
    /// The first tick of a world that the store has never seen.
    pub first_tick: Tick,
    /// Takes the world from a folder whose lease has not ended.
    pub force: bool,
    /// The rules to play by from the first new tick on.
    pub rules: Rules,
    /// How long the world stays listed, and closed to other data folders, after each renewal.
    pub lease: Duration,
    /// Keeps a mirror, and starts the world if it has none.
    pub mirror: bool,
    /// Follows the mirror while another folder has the lease, and keeps it from then on.
    pub standby: bool,
    /// The journal's oldest segments are removed while it is larger than this.
    pub retain_bytes: Option<u64>,
    /// The size at which a segment is closed, if not the usual.
    pub segment_bytes: Option<u64>,
}

impl BootOptions {
    /// The defaults for this world name, journal id and key.
    pub fn new(world: impl Into<String>, journal_id: u64, key: PublicKey) -> Self {
        Self {
            world: world.into(),
            journal_id,
            folder: None,
            address: None,
            key,
            seed: None,
            content: None,
            atlas: None,
            first_tick: Tick(0),
            force: false,
            rules: Rules::LATEST,
            lease: Config::LEASE,
            mirror: false,
            standby: false,
            retain_bytes: None,
            segment_bytes: None,
        }
    }

    pub(super) fn lease_ticks(&self) -> u64 {
        self.lease.div_duration_f64(TICK) as u64
    }

    pub(super) fn keeps_mirror(&self) -> bool {
        self.mirror || self.standby
    }

    pub(super) fn atlas(&self, seed: u64, content: Arc<Content>) -> Result<Arc<Atlas>, Error> {
        let fits = |atlas: &Arc<Atlas>| atlas.is_of(self.rules, seed, &content);
        Ok(self
            .atlas
            .clone()
            .filter(fits)
            .map_or_else(|| Atlas::under(self.rules, seed, content), Ok)?)
    }
}
