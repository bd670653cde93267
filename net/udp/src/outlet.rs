//! The thread that hands datagrams to the system. That takes about as long as making and sealing
//! them, so it runs beside those.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::ops::Range;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::Transport;

const BURST_DATAGRAMS: usize = 128;
const MOST_BURSTS: usize = 256;

#[derive(Debug, Default)]
struct Burst {
    bytes: Vec<u8>,
    datagrams: Vec<(SocketAddr, Range<usize>)>,
    stamp: Option<Instant>,
}

/// A socket whose sends are gathered into bursts. Dropping it sends those that were flushed.
#[derive(Debug)]
pub(crate) struct Outlet {
    socket: UdpSocket,
    burst: Burst,
    bursts: Option<Sender<Burst>>,
    timings: Receiver<Duration>,
    thread: Option<JoinHandle<()>>,
}

impl Outlet {
    pub(crate) fn start(socket: UdpSocket) -> io::Result<Self> {
        let ((bursts, inbox), (timed, timings)) = (bounded(MOST_BURSTS), bounded(2 * MOST_BURSTS));
        let twin = socket.try_clone()?;
        let thread = thread::Builder::new().name("send".into()).spawn(move || {
            for burst in inbox {
                send_all(&twin, &burst);
                burst.stamp.into_iter().for_each(|stamp| _ = timed.try_send(stamp.elapsed()));
            }
        })?;
        let (burst, bursts, thread) = (Burst::default(), Some(bursts), Some(thread));
        Ok(Self { socket, burst, bursts, timings, thread })
    }

    /// Lets go of what is gathered, and waits if the thread is far behind. A `stamp` asks for a
    /// [timing](Self::timings).
    pub(crate) fn flush(&mut self, stamp: Option<Instant>) {
        if let Some(bursts) = &self.bursts
            && (stamp.is_some() || !self.burst.datagrams.is_empty())
        {
            _ = bursts.send(Burst { stamp, ..std::mem::take(&mut self.burst) });
        }
    }

    /// The time from each stamp to the sending of the last datagram before it.
    pub(crate) fn timings(&self) -> impl Iterator<Item = Duration> {
        self.timings.try_iter()
    }
}

impl Transport for Outlet {
    fn send(&mut self, to: SocketAddr, datagram: &[u8]) {
        let Burst { bytes, datagrams, .. } = &mut self.burst;
        datagrams.push((to, bytes.len()..bytes.len() + datagram.len()));
        bytes.extend_from_slice(datagram);
        if datagrams.len() == BURST_DATAGRAMS {
            self.flush(None);
        }
    }

    fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, SocketAddr)> {
        self.socket.receive(buffer)
    }
}

impl Drop for Outlet {
    fn drop(&mut self) {
        self.bursts = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A datagram that the system refuses is lost, and the rest go on.
#[cfg(target_os = "linux")]
fn send_all(socket: &UdpSocket, Burst { bytes, datagrams, .. }: &Burst) {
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
fn send_all(socket: &UdpSocket, Burst { bytes, datagrams, .. }: &Burst) {
    datagrams.iter().for_each(|(to, range)| _ = socket.send_to(&bytes[range.clone()], to));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_datagram_that_the_system_refuses_holds_back_no_other() {
        let [ours, theirs] = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
        let (mut outlet, to) = (Outlet::start(ours).unwrap(), theirs.local_addr().unwrap());
        for datagram in [&[1][..], &[0; 70_000], &[2, 2]] {
            outlet.send(to, datagram);
        }
        outlet.flush(Some(Instant::now()));
        outlet.timings.recv().unwrap();
        theirs.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        assert_eq!([(); 2].map(|()| theirs.recv(&mut [0; 8]).unwrap()), [1, 2]);
    }
}
