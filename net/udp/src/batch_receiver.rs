//! Receives datagrams in batches, each with the local address that it was sent to.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr};
use std::ops::Range;
use std::sync::Arc;

use quinn_udp::{BATCH_SIZE, RecvMeta};

use crate::server_socket::ServerSocket;
use crate::transport::NOBODY;

/// The system may join one sender's datagrams into a message of up to this size.
const MESSAGE_BYTES: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct BatchReceiver {
    socket: Arc<ServerSocket>,
    bytes: Vec<u8>,
    /// Each datagram's place in `bytes`, its sender, and the address that it came to.
    waiting: VecDeque<(Range<usize>, SocketAddr, Option<IpAddr>)>,
}

impl BatchReceiver {
    pub(crate) fn new(socket: Arc<ServerSocket>) -> Self {
        Self { socket, bytes: vec![0; BATCH_SIZE * MESSAGE_BYTES], waiting: VecDeque::new() }
    }

    /// As [`Transport::receive_at`](crate::Transport::receive_at).
    pub(crate) fn receive(
        &mut self,
        buffer: &mut [u8],
    ) -> Option<(usize, SocketAddr, Option<IpAddr>)> {
        if self.waiting.is_empty()
            && self.fill().is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        {
            return None;
        }
        let (range, from, local) = self.waiting.pop_front().unwrap_or((0..0, NOBODY, None));
        let length = range.len().min(buffer.len());
        buffer[..length].copy_from_slice(&self.bytes[range][..length]);
        Some((length, from, local))
    }

    fn fill(&mut self) -> io::Result<()> {
        let mut slices = Vec::from_iter(self.bytes.chunks_mut(MESSAGE_BYTES).map(IoSliceMut::new));
        let mut messages = [RecvMeta::default(); BATCH_SIZE];
        let count = self.socket.receive(&mut slices, &mut messages)?;
        for (index, message) in messages[..count].iter().enumerate() {
            let (start, stride) = (index * MESSAGE_BYTES, message.stride.max(1));
            let end = start + message.len;
            let local = message.dst_ip.filter(|_| self.socket.is_wildcard);
            let datagram = |at: usize| (at..end.min(at + stride), message.addr, local);
            self.waiting.extend((start..end).step_by(stride).map(datagram));
        }
        Ok(())
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use quinn_udp::{Transmit, UdpSocketState};

    use super::*;
    use crate::bind;

    #[test]
    fn datagrams_that_the_system_joined_come_apart_and_a_long_one_is_cut() {
        let [ours, theirs] = [(); 2].map(|()| bind("127.0.0.1:0".parse().unwrap()).unwrap());
        let destination = ours.local_addr().unwrap();
        let mut receiver = BatchReceiver::new(Arc::new(ServerSocket::new(ours).unwrap()));
        let (contents, segment_size) = (&[1, 1, 2, 2, 3][..], Some(2));
        let joined = Transmit { destination, ecn: None, contents, segment_size, src_ip: None };
        UdpSocketState::new((&theirs).into()).unwrap().try_send((&theirs).into(), &joined).unwrap();
        theirs.send_to(&[4; 2000], destination).unwrap();
        let mut buffer = [0; 3];
        let next = || receiver.receive(&mut buffer).map(|(length, ..)| buffer[..length].to_vec());
        let received = Vec::from_iter(std::iter::repeat_with(next).flatten().take(4));
        assert_eq!(received, [&[1, 1][..], &[2, 2], &[3], &[4, 4, 4]]);
    }
}
