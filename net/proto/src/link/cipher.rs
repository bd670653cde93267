//! Encrypts (seals) and decrypts (opens) datagrams, and rejects replays.

use snow::StatelessTransportState;

use super::datagram::{DATA_HEADER_BYTES, TAG_BYTES, buffer, data_header};
use crate::sequence::widen;

/// Nonces start just short of 2^32, so every link crosses every wrap in its first seconds.
const FIRST_NONCE: u64 = (1 << 32) - 64;

#[derive(Debug)]
pub(super) struct Cipher {
    keys: StatelessTransportState,
    next: u64,
    /// The latest nonce opened. Bit n of `seen` is the one n before it.
    latest: u64,
    seen: u128,
}

impl Cipher {
    pub(super) fn new(keys: StatelessTransportState) -> Self {
        Self { keys, next: FIRST_NONCE, latest: FIRST_NONCE, seen: 0 }
    }

    /// A whole datagram that holds `plain`.
    pub(super) fn seal(&mut self, plain: &[u8]) -> Vec<u8> {
        let mut datagram = buffer();
        datagram.extend(data_header(self.next as u32));
        datagram.resize(DATA_HEADER_BYTES + plain.len() + TAG_BYTES, 0);
        let sealed = &mut datagram[DATA_HEADER_BYTES..];
        self.keys.write_message(self.next, plain, sealed).expect("there is room for the tag");
        self.next += 1;
        datagram
    }

    /// The plaintext, unless the datagram is forged, replayed, or older than the replay window.
    pub(super) fn open<'a>(
        &mut self,
        nonce: u32,
        sealed: &[u8],
        plain: &'a mut [u8],
    ) -> Option<&'a [u8]> {
        let nonce = widen(nonce.into(), 24, self.latest);
        let bit = 1_u128.checked_shl(self.latest.saturating_sub(nonce) as u32)?;
        if nonce <= self.latest && self.seen & bit != 0 {
            return None;
        }
        let length = self.keys.read_message(nonce, sealed, plain).ok()?;
        self.seen =
            self.seen.checked_shl(nonce.saturating_sub(self.latest) as u32).unwrap_or(0) | bit;
        self.latest = self.latest.max(nonce);
        Some(&plain[..length])
    }
}
