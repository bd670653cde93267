//! Unguessable bytes, without asking the operating system.

use std::fmt;

use blake2::{Blake2s256, Digest};

/// A stream of secrets from one seed. A real program seeds it from the operating system, and the
/// simulator from its own seed.
pub struct Entropy([u8; 32]);

impl Entropy {
    /// The stream for `seed`.
    pub fn new(seed: [u8; 32]) -> Self {
        Self(seed)
    }

    /// The next secret. The state is hashed forward, so a leak of it reveals no earlier secret.
    pub fn draw(&mut self) -> [u8; 32] {
        let secret = keyed_hash(&self.0, b"draw");
        self.0 = keyed_hash(&self.0, b"next");
        secret
    }
}

impl fmt::Debug for Entropy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Entropy(..)")
    }
}

/// BLAKE2 has no length extension, so hashing the key first makes a sound MAC.
pub(crate) fn keyed_hash(key: &[u8; 32], data: &[u8]) -> [u8; 32] {
    Blake2s256::new().chain_update(key).chain_update(data).finalize().into()
}
