//! Argon2id, apart from the database so that it can run on a thread of its own.

use std::fmt;

use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Argon2, Params};
use unicode_normalization::UnicodeNormalization;

/// The shortest password, in characters.
const LEAST_CHARACTERS: usize = 8;
/// The longest password, in bytes of UTF-8.
const MOST_BYTES: usize = 128;

/// A password of an allowed length, normalised so that it matches however it was typed.
#[derive(Clone)]
pub struct Password(String);

/// Why some text cannot be a password.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PasswordError {
    /// Under 8 characters.
    #[error("a password needs at least {LEAST_CHARACTERS} characters")]
    Short,
    /// Over 128 bytes of UTF-8.
    #[error("a password may take at most {MOST_BYTES} bytes")]
    Long,
}

/// How much work a new hash takes. A hash records its own cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cost {
    /// 19 MiB and two passes.
    #[default]
    Standard,
    /// The least Argon2 allows. It protects nothing: for tests and simulators.
    Cheap,
}

/// A salted hash, in the PHC string format.
#[derive(Clone, PartialEq, Eq)]
pub struct Hash(pub(crate) String);

impl Password {
    /// Checks the length.
    pub fn new(text: &str) -> Result<Self, PasswordError> {
        if text.len() > MOST_BYTES {
            return Err(PasswordError::Long);
        }
        let text: String = text.nfc().collect();
        if text.chars().count() < LEAST_CHARACTERS {
            return Err(PasswordError::Short);
        }
        Ok(Self(text))
    }
}

/// Hashes a password with a salt, which must be fresh and random.
pub fn hash(password: &Password, salt: [u8; 16], cost: Cost) -> Hash {
    let (memory_kib, passes) = match cost {
        Cost::Standard => (19 * 1024, 2),
        Cost::Cheap => (Params::MIN_M_COST, 1),
    };
    let params = Params::new(memory_kib, passes, 1, None).expect("both costs are in range");
    let hash = Argon2::from(params).hash_password_with_salt(password.0.as_bytes(), &salt);
    Hash(hash.expect("the password's and the salt's lengths are in range").to_string())
}

/// Whether `hash` was made from `password`.
pub(crate) fn verify(password: &Password, hash: &Hash) -> bool {
    Argon2::default().verify_password(password.0.as_bytes(), hash.0.as_str()).is_ok()
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Hash(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_matches_however_its_accents_were_typed() {
        let hash = hash(&Password::new("café au lait").unwrap(), [1; 16], Cost::Standard);
        assert!(verify(&Password::new("cafe\u{301} au lait").unwrap(), &hash));
        assert!(!verify(&Password::new("cafe au lait").unwrap(), &hash));
    }
}
