//! The server's configuration.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::path::{Path, PathBuf};
use std::time::Duration;

use net_store::Store;
use waystone_core::Rules;

use crate::host::folder::{KEY_FILE, STORE_FILE};
use crate::{Error, WebConfig};

/// The server's configuration. Each field is the flag of the same name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// Where to listen: by default [`Self::LISTEN`], or where the server that is taken over did.
    pub listen: Option<SocketAddr>,
    /// The address that the list of worlds gives, if not the one it listens on.
    pub advertise: Option<String>,
    /// The data folder.
    pub data: PathBuf,
    /// The seed of a new world.
    pub seed: Option<u64>,
    /// A folder of content. Without one, a new world is the embedded game and an old one stays as
    /// it was.
    pub content: Option<PathBuf>,
    /// The name of a new world.
    pub world: Option<String>,
    /// How many bots of its own play.
    pub bots: u32,
    /// Lets guests in although it does not listen on loopback.
    pub guests: bool,
    /// Joins are refused at this many players.
    pub max_players: usize,
    /// Old segments are removed when the journal passes this size.
    pub retain_bytes: Option<u64>,
    /// Where to serve metrics and health.
    pub metrics: Option<SocketAddr>,
    /// A PostgreSQL URL, in place of SQLite in the data folder.
    pub store: Option<Secret>,
    /// The URL of a Consul agent.
    pub consul: Option<String>,
    /// Takes the world from the process that has it.
    pub take_over: bool,
    /// It stops cleanly after this long.
    pub lifetime: Option<Duration>,
    /// The rules to play by. A world under earlier ones adopts them, and one under later ones is
    /// refused.
    pub rules: Rules,
    /// Also keeps the journal's tail in the store. Confirmations wait for it.
    pub mirror: bool,
    /// Follows the world's mirror, and serves when its lease ends.
    pub standby: bool,
    /// How long the lease lasts from each renewal.
    pub lease: Duration,
    /// The file of the secret key, if not `server.key` in the data folder.
    pub key: Option<PathBuf>,
    /// Where to serve the viewer's page and its WebSocket, with the other `--web` flags.
    pub web: Option<WebConfig>,
}

impl Config {
    /// Where a server listens unless told otherwise.
    pub const LISTEN: SocketAddr = SocketAddr::V4(SocketAddrV4::new(Ipv4Addr::LOCALHOST, 7777));
    /// The default for [`Self::max_players`].
    pub const MAX_PLAYERS: usize = 3000;
    /// The default for [`Self::lease`].
    pub const LEASE: Duration = Duration::from_secs(15);

    /// The defaults, on this data folder.
    pub fn new(data: impl Into<PathBuf>) -> Self {
        Self {
            listen: None,
            advertise: None,
            data: data.into(),
            seed: None,
            content: None,
            world: None,
            bots: 0,
            guests: false,
            max_players: Self::MAX_PLAYERS,
            retain_bytes: None,
            metrics: None,
            store: None,
            consul: None,
            take_over: false,
            lifetime: None,
            rules: Rules::LATEST,
            mirror: false,
            standby: false,
            lease: Self::LEASE,
            key: None,
            web: None,
        }
    }

    /// Refuses flags that cannot work together.
    pub(crate) fn check(&self) -> Result<(), Error> {
        let is_dialable = self.dialable(self.listen.unwrap_or(Self::LISTEN)).is_some();
        Err(Error::Usage(match () {
            () if (self.mirror || self.standby) && self.store.is_none() => {
                "--mirror and --standby need --store: a mirror in the data folder is lost with it"
            }
            () if self.standby && !is_dialable => {
                "a standby needs an address that players can dial: give --advertise HOST:PORT"
            }
            () if !(1..=600).contains(&self.lease.as_secs()) => "a lease takes 1 to 600 seconds",
            () if self.would_serve(&self.data) || self.would_serve(&self.key_file()) => {
                "anyone could download the data folder or the key: move it out of --web-dir"
            }
            () => return Ok(()),
        }))
    }

    fn would_serve(&self, path: &Path) -> bool {
        let page = self.web.as_ref().and_then(|web| real_path(&web.dir));
        page.zip(real_path(path)).is_some_and(|(page, path)| path.starts_with(page))
    }

    /// Whether players need no password, on a server that listens on `address`.
    pub(crate) fn allows_guests(&self, address: SocketAddr) -> bool {
        self.guests || (address.ip().is_loopback() && self.web.iter().all(WebConfig::is_local))
    }

    /// The address to give players, for a server that listens on `address`.
    pub(crate) fn dialable(&self, address: SocketAddr) -> Option<String> {
        let own = || (!address.ip().is_unspecified()).then(|| address.to_string());
        self.advertise.clone().or_else(own)
    }

    pub(crate) fn key_file(&self) -> PathBuf {
        self.key.clone().unwrap_or_else(|| self.data.join(KEY_FILE))
    }

    pub(crate) fn open_store(&self) -> Result<Store, Error> {
        let mut store = match &self.store {
            Some(url) => Store::open(&url.0)?,
            None => Store::open_sqlite_checked(self.data.join(STORE_FILE))?,
        };
        store.limit_idle(self.lease);
        Ok(store)
    }
}

/// Where `path` leads, though its end may not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let resolve =
        |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolve)
}

/// Text that may hold a password. It never prints.
#[derive(Clone)]
pub struct Secret(pub String);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}
