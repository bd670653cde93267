//! Sends datagrams in batches, on a thread of its own. The system calls take about as long as
//! encoding and encrypting the datagrams, so they run in parallel with that work.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::Transport;

const BATCH_DATAGRAMS: usize = 128;
const MOST_BATCHES: usize = 256;

#[derive(Debug, Default)]
struct DatagramBatch {
    bytes: Vec<u8>,
    datagrams: Vec<(SocketAddr, Range<usize>)>,
    stamp: Option<Instant>,
}

/// A socket whose sends are gathered into batches. Dropping it sends those that were flushed.
#[derive(Debug)]
pub(crate) struct BatchSender {
    socket: UdpSocket,
    batch: DatagramBatch,
    batches: Option<Sender<DatagramBatch>>,
    timings: Receiver<Duration>,
    thread: Option<JoinHandle<()>>,
}

impl BatchSender {
    pub(crate) fn start(socket: UdpSocket) -> io::Result<Self> {
        let ((batches, inbox), (timed, timings)) =
            (bounded(MOST_BATCHES), bounded(2 * MOST_BATCHES));
        let sending_socket = socket.try_clone()?;
        let thread = thread::Builder::new().name("send".into()).spawn(move || {
            for batch in inbox {
                send_all(&sending_socket, &batch);
                batch.stamp.into_iter().for_each(|stamp| _ = timed.try_send(stamp.elapsed()));
            }
        })?;
        let (batch, batches, thread) = (DatagramBatch::default(), Some(batches), Some(thread));
        Ok(Self { socket, batch, batches, timings, thread })
    }

    /// Hands the current batch to the thread, and blocks if its queue is full. A `stamp` asks for a
    /// [timing](Self::timings).
    pub(crate) fn flush(&mut self, stamp: Option<Instant>) {
        if let Some(batches) = &self.batches
            && (stamp.is_some() || !self.batch.datagrams.is_empty())
        {
            _ = batches.send(DatagramBatch { stamp, ..std::mem::take(&mut self.batch) });
        }
    }

    /// The time from each stamp to the sending of the last datagram before it.
    pub(crate) fn timings(&self) -> impl Iterator<Item = Duration> {
        self.timings.try_iter()
    }
}

impl Transport for BatchSender {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        let DatagramBatch { bytes, datagrams, .. } = &mut self.batch;
        datagrams.push((to, bytes.len()..bytes.len() + datagram.len()));
        bytes.extend_from_slice(datagram);
        if datagrams.len() == BATCH_DATAGRAMS {
            self.flush(None);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.socket.receive(buffer)
    }
}

impl Drop for BatchSender {
    fn drop(&mut self) {
        self.batches = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A datagram that the system refuses is lost, and the rest go on.
#[cfg(target_os = "linux")]
fn send_all(socket: &UdpSocket, DatagramBatch { bytes, datagrams, .. }: &DatagramBatch) {
    use rustix::net::{MMsgHdr, SendAncillaryBuffer, SendFlags, SocketAddrAny, sendmmsg};

    let mut parts = Vec::from_iter(datagrams.iter().map(|(to, range)| {
        let datagram = [io::IoSlice::new(&bytes[range.clone()])];
        (SocketAddrAny::from(*to), datagram, SendAncillaryBuffer::default())
    }));
    let mut messages = Vec::from_iter(
        parts.iter_mut().map(|(to, datagram, extra)| MMsgHdr::new_with_addr(to, datagram, extra)),
    );
    let mut done = 0;
    while done < messages.len() {
        done += sendmmsg(socket, &mut messages[done..], SendFlags::empty()).unwrap_or(0).max(1);
    }
}

#[cfg(not(target_os = "linux"))]
fn send_all(socket: &UdpSocket, DatagramBatch { bytes, datagrams, .. }: &DatagramBatch) {
    datagrams.iter().for_each(|(to, range)| _ = socket.send_to(&bytes[range.clone()], to));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_that_the_system_refuses_holds_back_no_other() {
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
    }
}
