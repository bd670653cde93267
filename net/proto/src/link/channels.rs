//! An open link: the reliable and the unreliable channel, sharing datagrams where they fit.

use std::collections::VecDeque;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use waystone_core::codec;

use super::cipher::Cipher;
use super::datagram::{DATA_HEADER_BYTES, MOST_DATAGRAM_BYTES, TAG_BYTES, buffer};
use super::reliable::{ACK_DELAY, Ack, Chunk, Receiver, Sender};
use super::{LinkEnd, LinkEvent, MOST_MESSAGE_BYTES, MOST_UNRELIABLE_BYTES};

/// What a frame's chunks and unreliable message may take together.
const FRAME_ROOM: usize = MOST_DATAGRAM_BYTES - DATA_HEADER_BYTES - TAG_BYTES - 16;
const KEEP_ALIVE: Duration = Duration::from_millis(250);
/// A link ends after this long with nothing heard.
const IDLE_TIMEOUT: Duration = Duration::from_secs(5);
/// It also ends if the other end is heard, but acknowledges nothing for this long.
const ACK_TIMEOUT: Duration = Duration::from_secs(15);
/// How long a closing link waits for its last messages to be acknowledged.
const LINGER: Duration = Duration::from_secs(1);
/// The goodbye is not acknowledged, so it is sent this many times.
const GOODBYES: u8 = 3;

/// The start of what is sealed in a datagram. The rest, if any, is one unreliable message.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Frame {
    ack: Option<Ack>,
    chunks: Vec<Chunk>,
    goodbye: bool,
}

/// Allows `burst` events at once, and then one each `interval`.
#[derive(Debug)]
struct RateLimiter {
    interval: Duration,
    burst: u32,
    /// When the whole burst is available again.
    refilled_at: Duration,
}

impl RateLimiter {
    fn ready_at(&self) -> Duration {
        self.refilled_at.saturating_sub(self.interval * (self.burst - 1))
    }

    fn spend(&mut self, now: Duration) {
        self.refilled_at = self.refilled_at.max(now) + self.interval;
    }
}

#[derive(Debug)]
pub(super) struct Channels {
    cipher: Cipher,
    sender: Sender,
    receiver: Receiver,
    /// The queued unreliable message. A newer one replaces it, since each supersedes the last.
    unreliable: Vec<u8>,
    ack_due: Option<Duration>,
    keep_alive_due: Duration,
    pub(super) last_received: Duration,
    /// Paces the chunks of a large message, to about 550 KB a second.
    chunks_out: RateLimiter,
    /// Bounds the work that one peer can cause.
    datagrams_in: RateLimiter,
    /// When it stops waiting, and how many goodbyes are left.
    closing: Option<(Duration, u8)>,
}

fn check_length(unreliable: &[u8]) {
    assert!(unreliable.len() <= MOST_UNRELIABLE_BYTES, "an unreliable message must fit a datagram");
}

impl Channels {
    pub(super) fn new(cipher: Cipher, most_message_bytes: usize, now: Duration) -> Self {
        Self {
            cipher,
            sender: Sender::new(),
            receiver: Receiver::new(most_message_bytes),
            unreliable: Vec::new(),
            ack_due: None,
            keep_alive_due: now,
            last_received: now,
            chunks_out: RateLimiter {
                interval: Duration::from_millis(2),
                burst: 16,
                refilled_at: now,
            },
            datagrams_in: RateLimiter {
                interval: Duration::from_micros(1500),
                burst: 256,
                refilled_at: now,
            },
            closing: None,
        }
    }

    pub(super) fn send_reliable(&mut self, message: &[u8]) -> Result<(), LinkEnd> {
        if self.sender.backlog() + message.len() > MOST_MESSAGE_BYTES {
            return Err(LinkEnd::Backlog);
        }
        self.sender.push(message);
        Ok(())
    }

    pub(super) fn send_unreliable(&mut self, message: &[u8]) {
        check_length(message);
        message.clone_into(&mut self.unreliable);
    }

    pub(super) fn close(&mut self, now: Duration) {
        self.closing.get_or_insert((now + LINGER, GOODBYES));
    }

    /// Handles a datagram, and returns whether it was accepted: authentic, new and within the rate.
    pub(super) fn receive(
        &mut self,
        nonce: u32,
        sealed: &[u8],
        now: Duration,
        events: &mut VecDeque<LinkEvent>,
    ) -> Result<bool, LinkEnd> {
        let mut plain = [0; MOST_DATAGRAM_BYTES];
        let allowed = self.datagrams_in.ready_at() <= now;
        let Some(mut plain) =
            allowed.then(|| self.cipher.open(nonce, sealed, &mut plain)).flatten()
        else {
            return Ok(false);
        };
        self.datagrams_in.spend(now);
        self.last_received = now;
        let frame: Frame = codec::decode_front(&mut plain).map_err(|_| LinkEnd::Violation)?;
        if let Some(ack) = &frame.ack {
            self.sender.acknowledge(ack, now);
        }
        for chunk in frame.chunks {
            // The sender of a large message is waiting on its window.
            let wait = if chunk.size() > super::reliable::CHUNK_BYTES {
                Duration::ZERO
            } else {
                ACK_DELAY
            };
            self.ack_due = Some(self.ack_due.unwrap_or(Duration::MAX).min(now + wait));
            self.receiver
                .accept(chunk, |message| events.push_back(LinkEvent::Reliable(message)))?;
        }
        if !plain.is_empty() {
            events.push_back(LinkEvent::Unreliable(plain.to_vec()));
        }
        if frame.goodbye { Err(LinkEnd::Goodbye) } else { Ok(true) }
    }

    /// When [`Self::transmit`] next has something to do.
    pub(super) fn next_wake(&self) -> Duration {
        if !self.unreliable.is_empty() || self.closing.is_some() {
            return Duration::ZERO;
        }
        let chunk = self.sender.next_due().map(|due| due.max(self.chunks_out.ready_at()));
        [chunk, self.ack_due].into_iter().flatten().fold(self.keep_alive_due, Duration::min)
    }

    /// The next datagram to send now, if there is one. A `fresh` unreliable message goes in it, in
    /// place of any that is queued.
    pub(super) fn transmit(
        &mut self,
        fresh: &[u8],
        now: Duration,
    ) -> Result<Option<Vec<u8>>, LinkEnd> {
        check_length(fresh);
        let unreliable = if fresh.is_empty() { &self.unreliable } else { fresh };
        if now >= self.last_received + IDLE_TIMEOUT
            || self.sender.waiting_since().is_some_and(|since| now >= since + ACK_TIMEOUT)
        {
            return Err(LinkEnd::Silence);
        }
        let mut frame = Frame::default();
        let mut room = FRAME_ROOM - unreliable.len();
        if self.chunks_out.ready_at() <= now {
            while let Some(chunk) = self.sender.next_chunk(room, now) {
                room -= chunk.size();
                frame.chunks.push(chunk);
            }
        }
        if !frame.chunks.is_empty() {
            self.chunks_out.spend(now);
        }
        match &mut self.closing {
            Some((_, 0)) => return Err(LinkEnd::Closed),
            Some((deadline, left)) if self.sender.is_idle() || now >= *deadline => {
                (frame.goodbye, *left) = (true, *left - 1)
            }
            _ => {}
        }
        let is_due = now >= self.keep_alive_due || self.ack_due.is_some_and(|due| due <= now);
        if room == FRAME_ROOM && !frame.goodbye && !is_due {
            return Ok(None);
        }
        frame.ack = self.ack_due.take().map(|_| self.receiver.ack());
        self.keep_alive_due = now + KEEP_ALIVE;
        let mut plain = buffer();
        codec::encode_into(&frame, &mut plain);
        plain.extend_from_slice(unreliable);
        self.unreliable.clear();
        Ok(Some(self.cipher.seal(&plain)))
    }

    /// Seals any bytes as if they were a frame.
    #[cfg(any(test, fuzzing))]
    pub(super) fn seal_raw(&mut self, plain: &[u8]) -> Vec<u8> {
        self.cipher.seal(&plain[..plain.len().min(FRAME_ROOM)])
    }
}
