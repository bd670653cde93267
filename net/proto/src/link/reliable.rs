//! The reliable ordered channel: messages become a stream of bytes, cut into numbered chunks that
//! are sent until they are acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::LinkEnd;
use crate::sequence::widen;

/// Numbers start just short of 2^32, so every link crosses every wrap in its first messages.
const FIRST_CHUNK: u64 = (1 << 32) - 4;
/// How many chunks may be in flight. [`Ack::beyond`] has a bit for each.
const WINDOW: usize = 64;
/// Leaves room in a datagram for a frame's other fields.
pub(super) const CHUNK_BYTES: usize = 1100;
/// How long the other end may hold an acknowledgement in the hope of sharing a datagram.
pub(super) const ACK_DELAY: Duration = Duration::from_millis(60);
const FIRST_RESEND: Duration = Duration::from_millis(400);
const SLOWEST_RESEND: Duration = Duration::from_secs(1);
/// This many chunks in a row that were sent twice mean that the timer is too short for the route.
const RESENT_IN_A_ROW: u32 = 8;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Chunk {
    number: [u8; 2],
    #[serde(with = "crate::bytes")]
    bytes: Vec<u8>,
}

/// Every chunk before `next` has arrived, and so has `next + n` for each bit n of `beyond`.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Ack {
    next: [u8; 2],
    beyond: u64,
}

impl Chunk {
    /// The most that a chunk adds to a frame, beside its bytes.
    pub(super) const OVERHEAD: usize = 5;

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + Self::OVERHEAD
    }
}

#[derive(Debug)]
struct SentChunk {
    bytes: Vec<u8>,
    first_sent: Duration,
    /// None once it is acknowledged.
    resend: Option<Duration>,
    tries: u32,
}

#[derive(Debug)]
pub(super) struct Sender {
    waiting: VecDeque<u8>,
    in_flight: VecDeque<SentChunk>,
    /// The number of the first chunk in flight.
    first: u64,
    /// The smoothed round trip, and its mean deviation (RFC 6298).
    round_trip: Option<(Duration, Duration)>,
    /// How many chunks have been acknowledged since one gave a sample of that.
    unsampled: u32,
}

impl Sender {
    pub(super) fn new() -> Self {
        Self {
            waiting: VecDeque::new(),
            in_flight: VecDeque::new(),
            first: FIRST_CHUNK,
            round_trip: None,
            unsampled: 0,
        }
    }

    pub(super) fn push(&mut self, message: &[u8]) {
        self.waiting.extend((message.len() as u32).to_le_bytes());
        self.waiting.extend(message);
    }

    pub(super) fn backlog(&self) -> usize {
        self.waiting.len()
    }

    pub(super) fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.in_flight.is_empty()
    }

    /// When the oldest chunk that is still not acknowledged was first sent.
    pub(super) fn waiting_since(&self) -> Option<Duration> {
        self.in_flight.front().map(|sent| sent.first_sent)
    }

    /// When there is next a chunk to send.
    pub(super) fn next_due(&self) -> Option<Duration> {
        let fresh =
            (!self.waiting.is_empty() && self.in_flight.len() < WINDOW).then_some(Duration::ZERO);
        fresh.or_else(|| self.in_flight.iter().filter_map(|sent| sent.resend).min())
    }

    /// The oldest chunk that is due again, or else a new one, if it takes no more than `room`.
    pub(super) fn next_chunk(&mut self, room: usize, now: Duration) -> Option<Chunk> {
        let room = room.checked_sub(Chunk::OVERHEAD)?;
        let due =
            self.in_flight.iter().position(|sent| sent.resend.is_some_and(|resend| resend <= now));
        let index = due.or_else(|| {
            let length = self.waiting.len().min(CHUNK_BYTES);
            (length > 0 && length <= room && self.in_flight.len() < WINDOW).then(|| {
                let (front, back) = self.waiting.as_slices();
                let front = &front[..length.min(front.len())];
                let bytes = [front, &back[..length - front.len()]].concat();
                self.waiting.drain(..length);
                self.in_flight.push_back(SentChunk {
                    bytes,
                    first_sent: now,
                    resend: None,
                    tries: 0,
                });
                self.in_flight.len() - 1
            })
        })?;
        if self.waiting.is_empty() {
            self.waiting.shrink_to(CHUNK_BYTES);
        }
        let wait = self
            .round_trip
            .map_or(FIRST_RESEND, |(mean, deviation)| mean + (4 * deviation).max(ACK_DELAY));
        let sent = Some(&mut self.in_flight[index]).filter(|sent| sent.bytes.len() <= room)?;
        sent.resend = Some(now + (wait + wait / 4 * sent.tries).min(SLOWEST_RESEND));
        sent.tries += 1;
        Some(Chunk {
            number: ((self.first + index as u64) as u16).to_le_bytes(),
            bytes: sent.bytes.clone(),
        })
    }

    pub(super) fn acknowledge(&mut self, ack: &Ack, now: Duration) {
        let next = widen(u16::from_le_bytes(ack.next).into(), 16, self.first);
        let arrived = |number: u64| {
            number.checked_sub(next).is_none_or(|bit| bit < 64 && ack.beyond >> bit & 1 == 1)
        };
        for (sent, number) in self.in_flight.iter_mut().zip(self.first..) {
            if !arrived(number) || sent.resend.take().is_none() {
                continue;
            }
            // One that was sent twice gives no sample, since either copy may be the one that arrived.
            // But once the round trip has outgrown the timer, there is no other kind.
            self.unsampled += 1;
            if sent.tries == 1 || self.unsampled >= RESENT_IN_A_ROW {
                let took = now.saturating_sub(sent.first_sent);
                // It may have sat out an outage.
                let most = self.round_trip.filter(|_| sent.tries > 1);
                let sample = most.map_or(took, |(mean, _)| took.min(2 * (mean + ACK_DELAY)));
                self.unsampled = 0;
                self.round_trip =
                    Some(self.round_trip.map_or((sample, sample / 2), |(mean, deviation)| {
                        ((7 * mean + sample) / 8, (3 * deviation + mean.abs_diff(sample)) / 4)
                    }));
            }
        }
        while self.in_flight.front().is_some_and(|sent| sent.resend.is_none()) {
            self.in_flight.pop_front();
            self.first += 1;
        }
    }
}

#[derive(Debug)]
pub(super) struct Receiver {
    next: u64,
    early: BTreeMap<u64, Vec<u8>>,
    stream: Vec<u8>,
    most_message_bytes: usize,
}

impl Receiver {
    pub(super) fn new(most_message_bytes: usize) -> Self {
        Self { next: FIRST_CHUNK, early: BTreeMap::new(), stream: Vec::new(), most_message_bytes }
    }

    pub(super) fn ack(&self) -> Ack {
        let beyond = self.early.keys().fold(0, |bits, number| bits | 1 << (number - self.next));
        Ack { next: (self.next as u16).to_le_bytes(), beyond }
    }

    /// Stores a chunk, and delivers each message that it completes.
    pub(super) fn accept(
        &mut self,
        chunk: Chunk,
        mut deliver: impl FnMut(Vec<u8>),
    ) -> Result<(), LinkEnd> {
        let number = widen(u16::from_le_bytes(chunk.number).into(), 16, self.next);
        if (self.next..self.next + WINDOW as u64).contains(&number) {
            self.early.insert(number, chunk.bytes);
        }
        while let Some(bytes) = self.early.remove(&self.next) {
            self.stream.extend(bytes);
            self.next += 1;
        }
        let mut rest = &self.stream[..];
        while let Some((length, after)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            if length > self.most_message_bytes {
                return Err(LinkEnd::Violation);
            }
            let Some((message, after)) = after.split_at_checked(length) else { break };
            deliver(message.to_vec());
            rest = after;
        }
        if rest.len() < self.stream.len() {
            self.stream = rest.to_vec();
        }
        Ok(())
    }
}
