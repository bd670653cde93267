//! Moves datagrams between the WebSockets and the server's network thread.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::{Sink, SinkExt, Stream, StreamExt, future};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_tungstenite::WebSocketStream;
use tungstenite::protocol::Role;
use tungstenite::{Bytes, Message};

use super::throttle::Throttle;
use crate::socket_config;

/// The most datagrams that wait for one peer. More are lost, as they would be on UDP.
const MOST_QUEUED: usize = 256;
/// The most that wait for the network thread. Past it, no socket is read.
const MOST_RECEIVED: usize = 4096;
/// A peer that sends more is not read for the rest of that second. A browser sends about one a
/// frame while it downloads, and 10 to 20 a second in play.
const MOST_A_SECOND: u32 = 400;
/// A peer that sends nothing, is sent nothing or reads nothing for this long is closed.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) type Datagram = (SocketAddr, Bytes);

#[derive(Debug)]
pub(super) struct Relay {
    peers: Mutex<HashMap<SocketAddr, mpsc::Sender<Bytes>>>,
    received: mpsc::Sender<Datagram>,
    opened: AtomicU32,
}

impl Relay {
    pub(super) fn new() -> (Self, mpsc::Receiver<Datagram>) {
        let (received, receiver) = mpsc::channel(MOST_RECEIVED);
        (Self { peers: Mutex::default(), received, opened: AtomicU32::new(0) }, receiver)
    }

    /// Queues a datagram, or loses it. It never waits.
    pub(super) fn send(&self, to: SocketAddr, datagram: &[u8]) {
        if let Some(queue) = self.peers().get(&to) {
            _ = queue.try_send(Bytes::copy_from_slice(datagram));
        }
    }

    /// Carries one WebSocket's datagrams until it ends or breaks a limit.
    pub(super) async fn carry(&self, stream: impl AsyncRead + AsyncWrite + Unpin, client: IpAddr) {
        let (reader, writer) = tokio::io::split(stream);
        let stream = tokio::io::join(Throttle::new(reader), writer);
        let socket = WebSocketStream::from_raw_socket(stream, Role::Server, Some(socket_config()));
        let (sink, messages) = socket.await.split();
        let address = net_udp::tunnelled(client, self.opened.fetch_add(1, Ordering::Relaxed));
        let (queue, queued) = mpsc::channel(MOST_QUEUED);
        self.peers().insert(address, queue);
        future::select(pin!(self.read(messages, address)), pin!(write(sink, queued))).await;
        self.peers().remove(&address);
    }

    async fn read(
        &self,
        mut messages: impl Stream<Item = tungstenite::Result<Message>> + Unpin,
        from: SocketAddr,
    ) -> Option<()> {
        loop {
            let next_second = Instant::now() + Duration::from_secs(1);
            for _ in 0..MOST_A_SECOND {
                match timeout(PATIENCE, messages.next()).await.ok()??.ok()? {
                    Message::Binary(datagram) => self.received.send((from, datagram)).await.ok()?,
                    // tungstenite answers these by itself.
                    Message::Ping(_) | Message::Pong(_) | Message::Close(_) => {}
                    Message::Text(_) | Message::Frame(_) => return None,
                }
            }
            sleep_until(next_second).await;
        }
    }

    fn peers(&self) -> MutexGuard<'_, HashMap<SocketAddr, mpsc::Sender<Bytes>>> {
        self.peers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

async fn write(
    mut sink: impl Sink<Message> + Unpin,
    mut queued: mpsc::Receiver<Bytes>,
) -> Option<()> {
    loop {
        let datagram = timeout(PATIENCE, queued.recv()).await.ok()??;
        timeout(PATIENCE, sink.feed(Message::Binary(datagram))).await.ok()?.ok()?;
        if queued.is_empty() {
            timeout(PATIENCE, sink.flush()).await.ok()?.ok()?;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tokio::io::{AsyncWriteExt, DuplexStream};

    use super::super::throttle::MOST_BYTES_A_SECOND;
    use super::*;

    const CLIENT: IpAddr = IpAddr::V4(std::net::Ipv4Addr::LOCALHOST);

    fn in_virtual_time(test: impl Future<Output = ()>) {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime.enable_time().start_paused(true).build().unwrap().block_on(test);
    }

    async fn connect(relay: &Arc<Relay>) -> WebSocketStream<DuplexStream> {
        let ((ours, theirs), relay) = (tokio::io::duplex(16 << 10), Arc::clone(relay));
        tokio::spawn(async move { relay.carry(theirs, CLIENT).await });
        WebSocketStream::from_raw_socket(ours, Role::Client, None).await
    }

    fn relay() -> (Arc<Relay>, mpsc::Receiver<Datagram>) {
        let (relay, received) = Relay::new();
        (Arc::new(relay), received)
    }

    #[test]
    fn a_peer_that_floods_is_read_at_the_limit_and_loses_nothing() {
        in_virtual_time(async {
            let ((relay, mut received), began) = (relay(), Instant::now());
            let mut peer = connect(&relay).await;
            for _ in 0..=3 * MOST_A_SECOND {
                peer.send(Message::binary(vec![1])).await.unwrap();
            }
            let mut each_second = [0; 4];
            for _ in 0..=3 * MOST_A_SECOND {
                received.recv().await.unwrap();
                each_second[began.elapsed().as_secs() as usize] += 1;
            }
            assert_eq!(each_second, [400, 400, 400, 1]);
        });
    }

    #[test]
    fn a_message_of_endless_empty_frames_is_read_slowly() {
        in_virtual_time(async {
            let ((relay, mut received), began) = (relay(), Instant::now());
            let mut peer = connect(&relay).await.into_inner();
            let empty_frame = |first_byte: u8| [first_byte, 0x80, 0, 0, 0, 0];
            let between = empty_frame(0x00).repeat(MOST_BYTES_A_SECOND * 7 / 2 / 6);
            let message = [&empty_frame(0x02), &between[..], &empty_frame(0x80)].concat();
            peer.write_all(&message).await.unwrap();
            received.recv().await.unwrap();
            assert_eq!(began.elapsed().as_secs(), 3);
        });
    }

    #[test]
    fn a_silent_peer_is_closed() {
        in_virtual_time(async {
            let ((relay, _received), began) = (relay(), Instant::now());
            assert!(connect(&relay).await.next().await.unwrap().is_err());
            assert_eq!((began.elapsed(), relay.peers().len()), (PATIENCE, 0));
        });
    }

    #[test]
    fn a_peer_that_does_not_read_holds_up_nobody_and_is_closed() {
        in_virtual_time(async {
            let (relay, mut received) = relay();
            let (mut deaf, mut sound) = (connect(&relay).await, connect(&relay).await);
            let mut closed_at = None;
            for second in 0..20_u8 {
                let is_open = deaf.send(Message::binary(vec![0])).await.is_ok();
                sound.send(Message::binary(vec![1])).await.unwrap();
                closed_at = closed_at.or((!is_open).then_some(second));
                tokio::time::sleep(Duration::from_secs(1)).await;
                while let Ok((from, datagram)) = received.try_recv() {
                    let copies = if datagram[0] == 0 { 10_000 } else { 1 };
                    (0..copies).for_each(|_| relay.send(from, &[second; 1000]));
                }
                let queued = |queue: &mpsc::Sender<Bytes>| queue.max_capacity() - queue.capacity();
                assert!(relay.peers().values().map(queued).sum::<usize>() <= MOST_QUEUED + 1);
                assert_eq!(sound.next().await.unwrap().unwrap().into_data(), [second; 1000][..]);
            }
            assert!(matches!(closed_at, Some(11 | 12)), "{closed_at:?}");
            assert_eq!(relay.peers().len(), 1);
        });
    }
}
