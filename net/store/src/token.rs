use std::fmt;

use sha2::{Digest, Sha256};

/// A secret that lets a client come back without its password. Only its hash is stored.
#[derive(Clone, PartialEq, Eq)]
pub struct Token([u8; 32]);

impl Token {
    /// From bytes that a client sent, or fresh ones from the system's random source.
    pub fn new(bytes: [u8; 32]) -> Self {
        Self(bytes)
    }

    /// The secret itself, to send to its owner.
    pub fn expose(&self) -> &[u8; 32] {
        &self.0
    }

    /// A token is too random to guess, so a fast, unsalted hash will do.
    pub(crate) fn hash(&self) -> Vec<u8> {
        Sha256::digest(self.0).to_vec()
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}
