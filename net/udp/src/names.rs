//! Looks up `HOST:PORT` addresses.

use std::collections::BTreeMap;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{io, thread};

/// The most addresses of each family that are tried for one name.
const MOST_A_FAMILY: usize = 4;
/// How old an answer may be before it is asked for again. A container's name moves with it.
const FRESH_FOR: Duration = Duration::from_secs(2);

/// The address that `host:port` stands for. IPv4 comes first, so that both ends pick the same.
pub fn resolve(address: &str) -> io::Result<SocketAddr> {
    Ok(resolve_all(address)?[0])
}

/// The addresses that `host:port` stands for: at least one, and up to four of IPv4 and then of
/// IPv6.
pub fn resolve_all(address: &str) -> io::Result<Vec<SocketAddr>> {
    let (v4, v6): (Vec<_>, Vec<_>) = address.to_socket_addrs()?.partition(SocketAddr::is_ipv4);
    let all = [v4, v6].into_iter().flat_map(|family| family.into_iter().take(MOST_A_FAMILY));
    let all = Some(Vec::from_iter(all)).filter(|all| !all.is_empty());
    all.ok_or_else(|| io::Error::other("it has no address"))
}

/// An IPv4 address that is written as IPv6, as plain IPv4.
pub(crate) fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}

/// A `HOST:PORT` that is looked up in the background. The clients of a process share it, so a
/// thousand bots make one query.
#[derive(Debug)]
pub(crate) struct Lookup {
    pub(crate) name: String,
    answer: Mutex<Answer>,
}

#[derive(Debug)]
struct Answer {
    addresses: Vec<SocketAddr>,
    /// None while a query is under way, and for an IP address, which needs none.
    stale_at: Option<Instant>,
}

impl Lookup {
    pub(crate) fn start(name: &str) -> Arc<Self> {
        static LOOKUPS: Mutex<BTreeMap<String, Weak<Lookup>>> = Mutex::new(BTreeMap::new());
        let mut lookups = lock(&LOOKUPS);
        lookups.retain(|_, lookup| lookup.strong_count() > 0);
        lookups.get(name).and_then(Weak::upgrade).unwrap_or_else(|| {
            let literal = name.parse().ok();
            let stale_at = literal.is_none().then(Instant::now);
            let answer = Mutex::new(Answer { addresses: Vec::from_iter(literal), stale_at });
            let lookup = Arc::new(Self { name: name.into(), answer });
            lookups.insert(name.into(), Arc::downgrade(&lookup));
            lookup.refresh();
            lookup
        })
    }

    /// The last answer, without waiting. If it is stale, a new query begins.
    pub(crate) fn addresses(self: &Arc<Self>) -> Vec<SocketAddr> {
        self.refresh();
        lock(&self.answer).addresses.iter().copied().map(canonical).collect()
    }

    fn refresh(self: &Arc<Self>) {
        if lock(&self.answer).stale_at.take_if(|at| *at <= Instant::now()).is_none() {
            return;
        }
        let lookup = Arc::clone(self);
        let query = move || lookup.finish(resolve_all(&lookup.name));
        if let Err(error) = thread::Builder::new().name("lookup".into()).spawn(query) {
            self.finish(Err(error));
        }
    }

    /// A failure keeps the last answer: the name server may have been lost with the host.
    fn finish(&self, found: io::Result<Vec<SocketAddr>>) {
        let mut answer = lock(&self.answer);
        answer.stale_at = Some(Instant::now() + FRESH_FOR);
        match found {
            Ok(addresses) => answer.addresses = addresses,
            Err(error) => tracing::debug!(name = ?self.name, %error, "cannot look up a standby"),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
