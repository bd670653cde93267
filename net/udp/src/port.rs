//! The network thread, joined to a tick loop by two bounded channels.

use std::io;
use std::net::UdpSocket;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TrySendError, bounded};
use net_proto::link::{LinkEvent, SecretKey};
use net_proto::{Entropy, LinkId, Parcel};

use crate::batch_sender::BatchSender;
use crate::tunnel::ServerTransport;
use crate::{Endpoint, Traffic, Transport};

/// How long the socket goes unread when there is nothing to send.
const POLL_EVERY: Duration = Duration::from_millis(4);
/// How long closing links have to deliver their last messages.
const LINGER: Duration = Duration::from_millis(250);
/// How long the socket may go unread while there is more to send.
const MOST_UNREAD: Duration = Duration::from_millis(20);
const MOST_BATCHES: usize = 64;
const MOST_REPORTS: usize = 256;

/// What the network thread tells the tick loop.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// When the poll began, since the port's origin.
    pub at: Duration,
    /// The links' events.
    pub events: Vec<(LinkId, LinkEvent)>,
    /// For each stamped batch that has gone out, the time from its stamp to its last datagram.
    pub sent_after: Vec<Duration>,
    /// The socket's totals.
    pub traffic: Traffic,
}

type Batch = (Vec<(LinkId, Parcel)>, Option<Instant>);

/// An [`Endpoint`] on threads of its own. Dropping it sends what is queued and frees the socket.
#[derive(Debug)]
pub struct Port {
    batches: Option<Sender<Batch>>,
    reports: Receiver<Report>,
    thread: Option<JoinHandle<()>>,
}

impl Port {
    /// Starts serving on a socket from [`bind`](crate::bind), and authenticates itself to clients
    /// with `key`. Its times count from `origin`.
    pub fn start(
        socket: UdpSocket,
        key: SecretKey,
        entropy: Entropy,
        origin: Instant,
    ) -> io::Result<Self> {
        Self::with_tunnel(socket, None, key, entropy, origin)
    }

    /// As [`Self::start`], with a second transport whose peers have
    /// [`tunnelled`](crate::tunnelled) addresses.
    #[doc(hidden)]
    pub fn with_tunnel(
        socket: UdpSocket,
        tunnel: Option<Box<dyn Transport + Send>>,
        key: SecretKey,
        entropy: Entropy,
        origin: Instant,
    ) -> io::Result<Self> {
        let transport = ServerTransport::new(BatchSender::start(socket)?, tunnel);
        let endpoint = Endpoint::new(transport, key, entropy);
        let ((batches, inbox), (outbox, reports)) = (bounded(MOST_BATCHES), bounded(MOST_REPORTS));
        let serve = move || serve(endpoint, origin, &inbox, &outbox);
        let thread = thread::Builder::new().name("network".into()).spawn(serve)?;
        Ok(Self { batches: Some(batches), reports, thread: Some(thread) })
    }

    /// Queues parcels, and waits if the thread is far behind. A `stamp` asks how long they took.
    ///
    /// # Panics
    /// If the network thread has panicked.
    pub fn send(&self, parcels: Vec<(LinkId, Parcel)>, stamp: Option<Instant>) {
        let sent = self.batches.as_ref().and_then(|batches| batches.send((parcels, stamp)).ok());
        sent.expect("the network thread runs until its port is dropped");
    }

    /// The reports that are waiting. It does not block.
    pub fn reports(&self) -> impl Iterator<Item = Report> {
        self.reports.try_iter().take(MOST_REPORTS)
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.batches = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

fn serve(
    mut endpoint: Endpoint<ServerTransport>,
    origin: Instant,
    inbox: &Receiver<Batch>,
    outbox: &Sender<Report>,
) {
    let (mut events, mut sent_after, mut blocked) = (Vec::new(), Vec::new(), false);
    let mut polled = Duration::ZERO;
    loop {
        let (parcels, stamp) = match inbox.recv_timeout(POLL_EVERY) {
            Ok(batch) => batch,
            Err(RecvTimeoutError::Timeout) => Batch::default(),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        let (at, sending) = (origin.elapsed(), !parcels.is_empty());
        parcels.into_iter().for_each(|(link, parcel)| endpoint.send(link, parcel));
        // A message that a link has acknowledged must not be dropped. So while the report queue
        // is full, nothing is received, and the operating system drops datagrams instead.
        if sending || blocked {
            endpoint.flush(at, &mut events);
        }
        endpoint.transport().udp.flush(stamp);
        // Sending goes first, while there is more of it and the socket's buffer can wait.
        let at = origin.elapsed();
        if !blocked && at >= polled + if inbox.is_empty() { POLL_EVERY / 2 } else { MOST_UNREAD } {
            endpoint.poll(at, &mut events);
            endpoint.transport().udp.flush(None);
            polled = at;
        }
        sent_after.extend(endpoint.transport().udp.timings());
        if events.is_empty() && sent_after.is_empty() {
            continue;
        }
        let offered = endpoint.traffic();
        let report =
            Report { at, events, sent_after, traffic: endpoint.transport().actual(offered) };
        (events, sent_after, blocked) = match outbox.try_send(report) {
            Err(TrySendError::Full(report)) => (report.events, report.sent_after, true),
            _ => (Vec::new(), Vec::new(), false),
        };
    }
    let deadline = Instant::now() + LINGER;
    while endpoint.links() > 0 && Instant::now() < deadline {
        thread::sleep(POLL_EVERY);
        endpoint.drain(origin.elapsed());
        endpoint.transport().udp.flush(None);
    }
}
