//! The server's keys, and the Noise handshake that proves them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use snow::params::{CipherChoice, DHChoice, HashChoice};
#[cfg(target_family = "wasm")]
use snow::resolvers::DefaultResolver as CipherResolver;
// Several times as fast as the default one, on datagrams this small.
#[cfg(not(target_family = "wasm"))]
use snow::resolvers::RingResolver as CipherResolver;
use snow::resolvers::{CryptoResolver, DefaultResolver};
use snow::types::{Cipher, Dh, Hash, Random};
use snow::{Builder, HandshakeState};

use crate::Entropy;

/// The client is anonymous, and the server sends its key, encrypted, in its one reply.
const PATTERN: &str = "Noise_NX_25519_ChaChaPoly_BLAKE2s";
const SUPPORTED: &str = "the pattern is fixed, and its primitives are compiled in";

/// A server's private key, which the handshake proves that it holds. Any 32 unguessable bytes will
/// do.
#[derive(Clone, Serialize, Deserialize)]
pub struct SecretKey(pub [u8; 32]);

/// A server's public key, which clients pin. It prints as 64 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PublicKey(pub [u8; 32]);

impl SecretKey {
    /// The key that clients see.
    pub fn public(&self) -> PublicKey {
        let mut pair = DefaultResolver.resolve_dh(&DHChoice::Curve25519).expect(SUPPORTED);
        pair.set(&self.0);
        PublicKey(pair.pubkey().try_into().expect(SUPPORTED))
    }
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SecretKey(..)")
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl FromStr for PublicKey {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let byte = |index: usize| u8::from_str_radix(text.get(2 * index..2 * index + 2)?, 16).ok();
        let bytes: Option<Vec<u8>> = (0..text.len().div_ceil(2)).map(byte).collect();
        bytes.and_then(|bytes| bytes.try_into().ok()).map(Self).ok_or("a key is 64 hex digits")
    }
}

/// The handshake for a server if there is a `key`, and otherwise for a client.
pub(super) fn handshake(key: Option<&SecretKey>, seed: [u8; 32]) -> HandshakeState {
    let builder = Builder::with_resolver(PATTERN.parse().expect(SUPPORTED), Box::new(Seeded(seed)));
    let prologue = [&b"Waystone"[..], &super::PROTOCOL.to_le_bytes()].concat();
    let built = builder.prologue(&prologue).and_then(|builder| match key {
        Some(key) => builder.local_private_key(&key.0)?.build_responder(),
        None => builder.build_initiator(),
    });
    built.expect(SUPPORTED)
}

/// Snow's own primitives, with randomness from our seed.
struct Seeded([u8; 32]);

impl CryptoResolver for Seeded {
    fn resolve_rng(&self) -> Option<Box<dyn Random>> {
        Some(Box::new(Stream(Entropy::new(self.0))))
    }

    fn resolve_dh(&self, choice: &DHChoice) -> Option<Box<dyn Dh>> {
        DefaultResolver.resolve_dh(choice)
    }

    fn resolve_hash(&self, choice: &HashChoice) -> Option<Box<dyn Hash>> {
        DefaultResolver.resolve_hash(choice)
    }

    fn resolve_cipher(&self, choice: &CipherChoice) -> Option<Box<dyn Cipher>> {
        CipherResolver.resolve_cipher(choice)
    }
}

struct Stream(Entropy);

impl Random for Stream {
    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), snow::Error> {
        bytes.chunks_mut(32).for_each(|chunk| chunk.copy_from_slice(&self.0.draw()[..chunk.len()]));
        Ok(())
    }
}
