//! The engine on real threads, sockets and files.
//!
//! | Thread | Waits for |
//! |---|---|
//! | tick | the next tick, and nothing else while the disk keeps up |
//! | network | datagrams to open and seal |
//! | send | the socket |
//! | disk | the journal |
//! | store | the database |
//! | passwords | Argon2 |
//! | bots | the built-in bots, if there are any |

mod bots;
mod cores;
pub(crate) mod folder;
mod operator;
mod start;
mod takeover;
mod tick_loop;
mod timing;
mod workers;

use std::net::SocketAddr;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Sender, bounded};
use net_proto::link::PublicKey;

pub use self::timing::Summary;
use crate::{Config, Error};

/// A server that is serving. Dropping it stops it cleanly.
#[derive(Debug)]
pub struct Running {
    address: SocketAddr,
    metrics_address: Option<SocketAddr>,
    key: PublicKey,
    stopper: Stopper,
    thread: Option<JoinHandle<Result<Summary, Error>>>,
}

/// Stops a server cleanly, from any thread.
#[derive(Clone, Debug)]
pub struct Stopper(Sender<()>);

impl Stopper {
    /// Asks it to stop, and returns at once.
    pub fn stop(&self) {
        _ = self.0.try_send(());
    }
}

impl Running {
    /// Recovers or starts the world, and returns once players can connect.
    pub fn start(config: Config) -> Result<Self, Error> {
        let (stop, stopped) = bounded(1);
        let tick_loop = start::start(config, stopped)?;
        let (address, key) = (tick_loop.address, tick_loop.key);
        let metrics_address =
            tick_loop.metrics_listener.as_ref().map(|listener| listener.address());
        let thread = Some(spawn("tick", move || tick_loop.run())?);
        Ok(Self { address, metrics_address, key, stopper: Stopper(stop), thread })
    }

    /// Where it listens for players.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Where it serves metrics.
    pub fn metrics_address(&self) -> Option<SocketAddr> {
        self.metrics_address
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
