//! The engine on real threads, sockets and files.
//!
//! | Thread | Waits for |
//! |---|---|
//! | tick | the next tick, and nothing else while the disk keeps up |
//! | network | datagrams to open and seal |
//! | send | the socket |
//! | web | browsers, with `--web` |
//! | disk | the journal |
//! | mirror | the database, if there is a mirror |
//! | store | the database |
//! | passwords | Argon2 |
//! | assets | the game's models, icons and sounds, once |
//! | bots | the built-in bots, if there are any |
//! | reload, restore | the files or the replay that one such command needs |

mod assets;
mod bots;
mod cores;
pub(crate) mod folder;
mod operator;
mod start;
mod stop;
mod takeover;
mod tick_loop;
mod timing;
mod waiting;
mod workers;

use std::fmt;
use std::net::SocketAddr;
use std::thread::{self, JoinHandle};

use net_ops::MetricsListener;
use net_proto::link::PublicKey;

use self::start::Prepared;
use self::stop::StopSignal;
pub use self::stop::Stopper;
pub use self::timing::Summary;
use crate::{Config, Error};

/// A server that is serving. Dropping it stops it cleanly.
#[derive(Debug)]
pub struct Running {
    address: SocketAddr,
    metrics_address: Option<SocketAddr>,
    web_address: Option<SocketAddr>,
    key: PublicKey,
    stopper: Stopper,
    thread: Option<JoinHandle<Result<Summary, Error>>>,
}

/// A server that has its data folder and its ports, and not yet its world. A standby is one for as
/// long as it stands by.
pub struct Starting {
    prepared: Prepared,
    stopper: Stopper,
    stop: StopSignal,
}

impl Starting {
    /// Locks the data folder and binds the ports.
    pub fn new(config: Config) -> Result<Self, Error> {
        let (stopper, stop) = StopSignal::new();
        Ok(Self { prepared: Prepared::new(config)?, stopper, stop })
    }

    /// A handle that stops it from another thread, now or once it is running.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.prepared.metrics_listener.as_ref().map(MetricsListener::address)
    }

    /// Where it serves the viewer's page.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.prepared.web.as_ref().map(net_web::Listener::address)
    }

    /// Returns once players can connect, or with None if it is stopped first. A standby calls
    /// `on_standby` when it has a warm copy of the world.
    pub fn wait(self, on_standby: impl FnOnce()) -> Result<Option<Running>, Error> {
        let (metrics_address, web_address) = (self.metrics_address(), self.web_address());
        let Self { prepared, stopper, stop } = self;
        let Some(tick_loop) = prepared.wait_for_world(stop, on_standby)? else { return Ok(None) };
        let (address, key) = (tick_loop.address, tick_loop.key);
        let thread = Some(spawn("tick", move || takeover::serve_until_succeeded(tick_loop))?);
        Ok(Some(Running { address, metrics_address, web_address, key, stopper, thread }))
    }
}

impl fmt::Debug for Starting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Starting").finish_non_exhaustive()
    }
}

impl Running {
    /// Recovers or starts the world, and returns once players can connect.
    pub fn start(config: Config) -> Result<Self, Error> {
        Starting::new(config)?.wait(|| {})?.ok_or(Error::StoodBy)
    }

    /// Where it listens for players.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
    }

    /// Where it serves the viewer's page.
    pub fn web_address(&self) -> Option<SocketAddr> {
        self.web_address
    }

    /// The public key that clients authenticate it by.
    pub fn key(&self) -> PublicKey {
        self.key
    }

    /// A handle that stops it from another thread.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Whether it has ended, so that [`Self::wait`] would return at once.
    pub fn has_stopped(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Logs every player out, saves them, and closes the journal.
    pub fn stop(self) -> Result<Summary, Error> {
        self.stopper.stop();
        self.wait()
    }

    /// Waits until it is stopped, hands over or fails.
    pub fn wait(mut self) -> Result<Summary, Error> {
        let outcome = self.thread.take().and_then(|thread| thread.join().ok());
        outcome.ok_or(Error::Thread("tick"))?
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stopper.stop();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>, Error> {
    let thread = thread::Builder::new().name(name.into()).spawn(work);
    thread.map_err(Error::io(format!("start the {name} thread")))
}
