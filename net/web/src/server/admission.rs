//! How many connections there may be, in all and from one host.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};

use net_udp::HostCounts;
use tokio::net::{TcpListener, TcpSocket};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// Files that connections may never use up, since the journal and the store need them.
const RESERVED_FILES: u64 = 256;
/// After a restart, every browser connects at once.
const BACKLOG: u32 = 1024;

type Hosts = Arc<Mutex<HostCounts>>;

#[derive(Debug)]
pub(super) struct Admission {
    connections: Arc<Semaphore>,
    hosts: Hosts,
}

/// A connection's place. Dropping it gives the place back.
#[derive(Debug)]
pub(super) struct Permit {
    _connection: OwnedSemaphorePermit,
    _host: Option<HostPermit>,
}

/// A place among one host's connections.
#[derive(Debug)]
pub(super) struct HostPermit {
    address: IpAddr,
    hosts: Hosts,
}

pub(super) async fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // A successor binds the port at once. On Windows this would let anyone else do so too.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

impl Admission {
    pub(super) fn new(wanted: usize) -> Self {
        // A connection may have a file of the page open, too.
        let files = 2 * wanted as u64 + RESERVED_FILES;
        let allowed = rlimit::increase_nofile_limit(files).unwrap_or(files);
        let most = wanted.min((allowed.saturating_sub(RESERVED_FILES) / 2) as usize);
        if most < wanted {
            tracing::warn!("only {most} web connections fit: raise `ulimit -n` to {files}");
        }
        Self { connections: Arc::new(Semaphore::new(most)), hosts: Hosts::default() }
    }

    /// A place for a connection, which counts against `host` if there is one.
    pub(super) fn admit(&self, host: Option<IpAddr>) -> Option<Permit> {
        let _connection = Arc::clone(&self.connections).try_acquire_owned().ok()?;
        let _host = match host {
            Some(host) => Some(self.admit_host(host)?),
            None => None,
        };
        Some(Permit { _connection, _host })
    }

    pub(super) fn admit_host(&self, address: IpAddr) -> Option<HostPermit> {
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        hosts.has_room(address).then(|| {
            hosts.add(address);
            HostPermit { address, hosts: Arc::clone(&self.hosts) }
        })
    }
}

impl Drop for HostPermit {
    fn drop(&mut self) {
        self.hosts.lock().unwrap_or_else(PoisonError::into_inner).remove(self.address);
    }
}
