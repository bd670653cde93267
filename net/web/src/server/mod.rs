//! The listener: one thread that serves the page, and relays each WebSocket's datagrams.

mod admission;
mod origin;
mod page;
mod proxy;
mod relay;
mod routes;
mod throttle;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use net_udp::{LogLimiter, Transport};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, oneshot};

use self::admission::{Admission, Permit};
pub use self::origin::Origin;
use self::page::Page;
use self::relay::{Datagram, Relay};

/// How long a request's head may take to arrive, and a connection may wait for its next request.
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_HEAD_BYTES: usize = 16 << 10;
/// How long a connection that is not a WebSocket may last, however slowly it reads.
const HTTP_LIFETIME: Duration = Duration::from_secs(600);
/// Left to itself, the system would hold megabytes for each peer that does not read.
const SEND_BUFFER_BYTES: usize = 128 << 10;
/// The wait after a failed accept, which would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Where a server listens for browsers, and whom it trusts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListenerConfig {
    /// Where to listen.
    pub address: SocketAddr,
    /// The built page, by default `waystone-web`. Every file in it is served.
    pub dir: PathBuf,
    /// The sites whose pages may connect, besides the listener's own.
    pub origins: Vec<Origin>,
    /// The reverse proxies whose `X-Forwarded-For` is believed.
    pub proxies: Vec<IpAddr>,
    /// The most connections at once, by default 8,192. It is fewer if the system allows too few files.
    pub max_connections: usize,
}

impl ListenerConfig {
    /// The default for [`Self::dir`].
    #[doc(hidden)]
    pub const DIR: &str = "waystone-web";

    /// The defaults, at this address.
    pub fn new(address: SocketAddr) -> Self {
        let (origins, proxies) = (Vec::new(), Vec::new());
        Self { address, dir: Self::DIR.into(), origins, proxies, max_connections: 8192 }
    }

    /// Whether only this machine can reach it: it is on loopback, and has no proxy or other site.
    #[doc(hidden)]
    pub fn is_local(&self) -> bool {
        self.address.ip().is_loopback() && self.origins.is_empty() && self.proxies.is_empty()
    }
}

/// Serves the page, and is the [`Transport`] of the WebSockets that connect. It never blocks.
/// Dropping it closes them all, and frees the port.
#[derive(Debug)]
pub struct Listener {
    shared: Arc<Shared>,
    received: mpsc::Receiver<Datagram>,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

/// What every connection uses.
#[derive(Debug)]
struct Shared {
    config: ListenerConfig,
    admission: Admission,
    page: Page,
    relay: Relay,
    warnings: LogLimiter,
    is_open: AtomicBool,
}

impl Listener {
    /// Serves the page at once, and WebSockets once it is [open](Self::open).
    pub fn bind(mut config: ListenerConfig) -> io::Result<Self> {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_all().max_blocking_threads(4).thread_name("web").build()?;
        let listener = runtime.block_on(admission::listen(config.address))?;
        config.address = listener.local_addr()?;
        let (relay, received) = Relay::new();
        let shared = Arc::new(Shared {
            admission: Admission::new(config.max_connections),
            page: Page::new(config.dir.clone()),
            relay,
            warnings: LogLimiter::default(),
            is_open: AtomicBool::new(false),
            config,
        });
        runtime.spawn(accept(listener, Arc::clone(&shared)));
        let (stop, stopped) = oneshot::channel();
        let run = move || _ = runtime.block_on(stopped);
        let thread = thread::Builder::new().name("web".into()).spawn(run)?;
        Ok(Self { shared, received, stop: Some(stop), thread: Some(thread) })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.shared.config.address
    }

    /// Begins to take WebSockets. Until then they get 503, so that a proxy passes a standby by.
    pub fn open(&self) {
        self.shared.is_open.store(true, Ordering::Relaxed);
    }
}

impl Transport for Listener {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.shared.relay.send(to, datagram);
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        let (from, datagram) = self.received.try_recv().ok()?;
        buffer.get_mut(..datagram.len())?.copy_from_slice(&datagram);
        Some((datagram.len(), from))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

async fn accept(listener: TcpListener, shared: Arc<Shared>) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let peer = peer.ip().to_canonical();
                // A proxy's clients are counted one by one, when they ask for a WebSocket.
                let host = (!shared.config.proxies.contains(&peer)).then_some(peer);
                if let Some(permit) = shared.admission.admit(host) {
                    tokio::spawn(serve(stream, peer, permit, Arc::clone(&shared)));
                }
            }
            Err(error) => {
                tracing::debug!(%error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

async fn serve(stream: TcpStream, peer: IpAddr, permit: Permit, shared: Arc<Shared>) {
    _ = stream.set_nodelay(true);
    _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    let permit = Arc::new(permit);
    let service = service_fn(|request| routes::answer(request, peer, &permit, &shared));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIMEOUT)
        .max_buf_size(MOST_HEAD_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    _ = tokio::time::timeout(HTTP_LIFETIME, connection).await;
}
