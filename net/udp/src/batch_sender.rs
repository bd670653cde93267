//! Sends datagrams in batches, on threads of its own. The system calls are the dearest part of a
//! tick, so they run in parallel with the rest, and on any core that the rest leaves free.

use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::batch_receiver::BatchReceiver;
use crate::server_socket::ServerSocket;
use crate::{LogLimiter, Traffic, Transport};

const BATCH_DATAGRAMS: usize = 128;
const MOST_BATCHES: usize = 256;
const MOST_SPARE: usize = 16;
/// More than this outrun the one thread that seals.
const MOST_THREADS: usize = 4;

#[derive(Debug, Default)]
struct DatagramBatch {
    bytes: Vec<u8>,
    /// From which local address each goes, to where, and its place in `bytes`.
    datagrams: Vec<(Option<IpAddr>, SocketAddr, Range<usize>)>,
}

/// Each batch holds the stopwatch of its tick, which stops when the last of them has been sent.
#[derive(Debug)]
struct Stopwatch {
    began: OnceLock<Instant>,
    timed: Sender<Duration>,
}

impl Stopwatch {
    fn new(timed: Sender<Duration>) -> Arc<Self> {
        Arc::new(Self { began: OnceLock::new(), timed })
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        self.began.get().into_iter().for_each(|began| _ = self.timed.try_send(began.elapsed()));
    }
}

/// A socket whose sends are gathered into batches. Dropping it sends those that were flushed.
#[derive(Debug)]
pub(crate) struct BatchSender {
    receiver: BatchReceiver,
    sending: Arc<Sending>,
    batch: DatagramBatch,
    batches: Option<Sender<(DatagramBatch, Arc<Stopwatch>)>>,
    /// Batches that have been sent, for their allocations.
    spare: Receiver<DatagramBatch>,
    stopwatch: Arc<Stopwatch>,
    timings: Receiver<Duration>,
    threads: Vec<JoinHandle<()>>,
}

impl BatchSender {
    pub(crate) fn start(socket: UdpSocket) -> io::Result<Self> {
        let ((batches, inbox), (spent, spare)) = (bounded(MOST_BATCHES), bounded(MOST_SPARE));
        let (timed, timings) = bounded(2 * MOST_BATCHES);
        let socket = Arc::new(ServerSocket::new(socket)?);
        let receiver = BatchReceiver::new(Arc::clone(&socket));
        let (sent_bytes, dropped, warnings) = Default::default();
        let sending = Arc::new(Sending { socket, sent_bytes, dropped, warnings });
        let spawn = |_| {
            let (sending, inbox, spent) = (Arc::clone(&sending), inbox.clone(), spent.clone());
            thread::Builder::new().name("send".into()).spawn(move || sending.run(&inbox, &spent))
        };
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = (0..cores.min(MOST_THREADS)).map(spawn).collect::<io::Result<_>>()?;
        let (batch, batches, stopwatch) =
            (DatagramBatch::default(), Some(batches), Stopwatch::new(timed));
        Ok(Self { receiver, sending, batch, batches, spare, stopwatch, timings, threads })
    }

    /// Hands the current batch to the threads, and blocks if their queue is full. A `stamp` asks for
    /// a [timing](Self::timings).
    pub(crate) fn flush(&mut self, stamp: Option<Instant>) {
        if let Some(batches) = self.batches.as_ref().filter(|_| !self.batch.datagrams.is_empty()) {
            let batch =
                std::mem::replace(&mut self.batch, self.spare.try_recv().unwrap_or_default());
            _ = batches.send((batch, Arc::clone(&self.stopwatch)));
        }
        if let Some(stamp) = stamp {
            _ = self.stopwatch.began.set(stamp);
            self.stopwatch = Stopwatch::new(self.stopwatch.timed.clone());
        }
    }

    /// The time from each stamp to the sending of the last datagram before it.
    pub(crate) fn timings(&self) -> impl Iterator<Item = Duration> {
        self.timings.try_iter()
    }

    /// Corrects an endpoint's counts, which take each datagram that it `offered` as sent.
    pub(crate) fn actual(&self, offered: Traffic) -> Traffic {
        let sent = self.sending.sent_bytes.load(Ordering::Relaxed);
        let dropped = offered.dropped + self.sending.dropped.load(Ordering::Relaxed);
        Traffic { sent, dropped, ..offered }
    }
}

impl Transport for BatchSender {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        self.send_from(None, to, datagram);
    }

    fn send_from(&mut self, local: Option<IpAddr>, to: SocketAddr, datagram: &[u8]) {
        let DatagramBatch { bytes, datagrams } = &mut self.batch;
        datagrams.push((local, to, bytes.len()..bytes.len() + datagram.len()));
        bytes.extend_from_slice(datagram);
        if datagrams.len() == BATCH_DATAGRAMS {
            self.flush(None);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.receive_at(buffer).map(|(length, from, _)| (length, from))
    }

    fn receive_at(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr, Option<IpAddr>)> {
        self.receiver.receive(buffer)
    }
}

impl Drop for BatchSender {
    fn drop(&mut self) {
        self.batches = None;
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}

/// What the sending threads share.
#[derive(Debug)]
struct Sending {
    socket: Arc<ServerSocket>,
    /// What the system did with the datagrams that it was given.
    sent_bytes: AtomicU64,
    dropped: AtomicU64,
    warnings: LogLimiter,
}

impl Sending {
    fn run(
        &self,
        inbox: &Receiver<(DatagramBatch, Arc<Stopwatch>)>,
        spent: &Sender<DatagramBatch>,
    ) {
        for (mut batch, _stopwatch) in inbox {
            self.send(&mut batch);
            batch.bytes.clear();
            batch.datagrams.clear();
            _ = spent.try_send(batch);
        }
    }

    /// A datagram that the system refuses is lost, and the rest go on.
    fn send(&self, DatagramBatch { bytes, datagrams }: &mut DatagramBatch) {
        // One system call has one local address.
        datagrams.sort_by_key(|&(local, ..)| local);
        for run in datagrams.chunk_by(|one, next| one.0 == next.0) {
            let all = Vec::from_iter(run.iter().map(|(_, to, range)| (*to, &bytes[range.clone()])));
            let mut rest = &all[..];
            while !rest.is_empty() {
                let result = self.socket.send(run[0].0, rest);
                let sent = result.inspect_err(|error| self.count_drop(error)).unwrap_or(0);
                let length = rest[..sent].iter().map(|(_, bytes)| bytes.len() as u64).sum();
                self.sent_bytes.fetch_add(length, Ordering::Relaxed);
                rest = &rest[sent.max(1)..];
            }
        }
    }

    fn count_drop(&self, error: &io::Error) {
        let dropped = self.dropped.fetch_add(1, Ordering::Relaxed) + 1;
        if !self.warnings.allows() {
            return;
        }
        if error.kind() == io::ErrorKind::WouldBlock {
            tracing::warn!(
                dropped,
                "the send buffer is full, so datagrams are being dropped; \
                 on Linux, raise the sysctl net.core.wmem_max to 8388608 and restart"
            );
        } else {
            tracing::warn!(dropped, %error, "the system will not send some datagrams");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_that_the_system_refuses_is_counted_and_holds_back_no_other() {
        let [ours, theirs] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        let (mut batch_sender, to) =
            (BatchSender::start(ours).unwrap(), theirs.local_addr().unwrap());
        for datagram in [&[1][..], &[0; 70_000], &[2, 2]] {
            batch_sender.send(to, datagram);
        }
        batch_sender.flush(Some(Instant::now()));
        batch_sender.timings.recv().unwrap();
        theirs.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        assert_eq!([(); 2].map(|()| theirs.recv(&mut [0; 8]).unwrap()), [1, 2]);
        let traffic =
            batch_sender.actual(Traffic { sent: 70_003, dropped: 4, ..Traffic::default() });
        assert_eq!((traffic.sent, traffic.dropped), (3, 5));
    }
}
