//! A TCP listener for short requests, which slow clients cannot tie up.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// At this limit, a new connection closes the oldest.
const MOST_CONNECTIONS: usize = 32;
/// The time allowed for a whole request to arrive, and for each write of its answer.
pub(crate) const IO_TIMEOUT: Duration = Duration::from_secs(5);

/// Serves each connection on a thread of its own. Dropping it frees the port.
#[derive(Debug)]
pub(crate) struct Acceptor {
    pub(crate) address: SocketAddr,
    stopping: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Acceptor {
    pub(crate) fn bind(
        address: SocketAddr,
        name: &'static str,
        serve: impl Fn(&TcpStream) -> io::Result<()> + Clone + Send + 'static,
    ) -> io::Result<Self> {
        let listener = TcpListener::bind(address).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot serve {name} on {address}: {error}"))
        })?;
        let address = listener.local_addr()?;
        let stopping = Arc::new(AtomicBool::new(false));
        let stopped = stopping.clone();
        let thread = thread::Builder::new().name(name.into()).spawn(move || {
            let mut open = VecDeque::<Weak<TcpStream>>::new();
            for stream in listener.incoming().take_while(|_| !stopped.load(Ordering::SeqCst)) {
                let Ok(stream) = stream.map(Arc::new) else {
                    // Out of descriptors, most likely: don't spin.
                    thread::sleep(Duration::from_millis(20));
                    continue;
                };
                open.retain(|stream| stream.strong_count() > 0);
                if open.len() == MOST_CONNECTIONS
                    && let Some(oldest) = open.pop_front().and_then(|oldest| oldest.upgrade())
                {
                    let _ = oldest.shutdown(Shutdown::Both);
                }
                open.push_back(Arc::downgrade(&stream));
                let serve = serve.clone();
                // Whatever fails from here on costs only this client its connection.
                let _ = thread::Builder::new().name(name.into()).spawn(move || {
                    stream.set_write_timeout(Some(IO_TIMEOUT)).and_then(|()| serve(&stream))
                });
            }
        })?;
        Ok(Self { address, stopping, thread: Some(thread) })
    }
}

impl Drop for Acceptor {
    fn drop(&mut self) {
        self.stopping.store(true, Ordering::SeqCst);
        // Only a connection wakes a blocked `accept`.
        let mut own = self.address;
        if own.ip().is_unspecified() {
            own.set_ip(if own.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        if TcpStream::connect_timeout(&own, Duration::from_secs(1)).is_ok()
            && let Some(thread) = self.thread.take()
        {
            let _ = thread.join();
        }
    }
}

/// A reader with one overall deadline, however slowly the bytes arrive.
pub(crate) struct Deadline<'a> {
    stream: &'a TcpStream,
    start: Instant,
    limit: Duration,
}

impl<'a> Deadline<'a> {
    pub(crate) fn new(stream: &'a TcpStream, limit: Duration) -> Self {
        Self { stream, start: Instant::now(), limit }
    }
}

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.limit.saturating_sub(self.start.elapsed());
        if left.is_zero() {
            return Err(io::ErrorKind::TimedOut.into());
        }
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer).map_err(|error| match error.kind() {
            // How Unix reports the timeout.
            io::ErrorKind::WouldBlock => io::ErrorKind::TimedOut.into(),
            _ => error,
        })
    }
}
