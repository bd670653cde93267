//! The one binary encoding, and the one hash. No other module in the workspace names `bincode`.
//!
//! Integers are variable-length and little-endian; an enum is its variant's position, then its
//! fields. So variants are only ever added at the end. Never decode a recursive type or a list of
//! zero-sized values: bincode would overflow the stack on one and spin on the other.

use std::fmt;

use bincode::config::{legacy, standard};
use bincode::de::{BorrowDecode, BorrowDecoder};
use bincode::enc::write::Writer;
use bincode::error::{DecodeError, EncodeError};
use bincode::serde::BorrowCompat;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

const ENCODES: &str = "our types have known lengths and no failing `Serialize`";

/// Why bytes could not be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CodecError {
    /// They end too soon, or claim more than they could hold.
    #[error("the data ends in the middle of a value")]
    Short,
    /// Some were left over.
    #[error("{0} bytes follow the end of the value")]
    Trailing(usize),
    /// They hold this field, variant or rules number, which was added after this build.
    #[error("only a newer Waystone knows {0}")]
    Newer(String),
    /// They spell no value of the type.
    #[error("{0}")]
    Malformed(String),
}

/// serde carries only words from a `Deserialize`, so these mark a [`CodecError::Newer`].
const NEWER: &str = "only a newer Waystone knows ";

/// The error for a `Deserialize` that meets `what`, which this build does not know. It comes out
/// of [`decode`] as [`CodecError::Newer`].
#[doc(hidden)]
pub fn newer<E: serde::de::Error>(what: fmt::Arguments<'_>) -> E {
    E::custom(format_args!("{NEWER}{what}"))
}

impl CodecError {
    fn from_words(reason: String) -> Self {
        if let Some(what) = reason.strip_prefix(NEWER) {
            return Self::Newer(what.into());
        }
        // A derived enum says "invalid value: integer `9`, expected variant index 0 <= i < 9".
        match reason.split('`').nth(1).filter(|_| reason.contains("expected variant index")) {
            Some(index) => Self::Newer(format!("variant {index} of an enum")),
            None => Self::Malformed(reason),
        }
    }
}

/// The bytes of `value`.
pub fn encode<T: Serialize + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

/// Appends the bytes of `value`.
pub fn encode_into<T: Serialize + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    bincode::serde::encode_into_std_write(value, bytes, standard()).expect(ENCODES);
}

/// The value that is exactly these bytes. They need not be trusted.
pub fn decode<T: DeserializeOwned>(mut bytes: &[u8]) -> Result<T, CodecError> {
    let value = decode_front(&mut bytes)?;
    if bytes.is_empty() { Ok(value) } else { Err(CodecError::Trailing(bytes.len())) }
}

/// Takes one value off the front of `bytes`. They need not be trusted.
pub fn decode_front<T: DeserializeOwned>(bytes: &mut &[u8]) -> Result<T, CodecError> {
    // bincode allocates a string by its claimed length, unless that passes its limit. It counts
    // decoded widths, which are at most 16 times the bytes read.
    let (config, budget) =
        (standard().with_limit::<{ usize::MAX }>(), bytes.len().saturating_mul(16));
    let decoded = bincode::borrow_decode_from_slice_with_context(bytes, config, budget);
    let (Budgeted(value), used) = decoded.map_err(|error| match error {
        DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded => CodecError::Short,
        DecodeError::OtherString(reason) => CodecError::from_words(reason),
        other => CodecError::Malformed(other.to_string()),
    })?;
    *bytes = &bytes[used..];
    Ok(value)
}

/// A value that is decoded under a limit known only at run time. bincode's is a constant, so all
/// of it but the budget is spent first.
struct Budgeted<T>(T);

impl<'de, T: DeserializeOwned> BorrowDecode<'de, usize> for Budgeted<T> {
    fn borrow_decode<D: BorrowDecoder<'de, Context = usize>>(
        decoder: &mut D,
    ) -> Result<Self, DecodeError> {
        let budget = *decoder.context();
        decoder.claim_bytes_read(usize::MAX - budget)?;
        BorrowCompat::borrow_decode(decoder).map(|BorrowCompat(value)| Self(value))
    }
}

/// A fingerprint of some state. It prints as 16 hex digits.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct Hash(pub u64);

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Hash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(self)
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

/// XXH3 of `value` with fixed-width integers, which covers every field that would be stored. It is
/// the same on every machine. It is not cryptographic.
#[inline]
pub fn digest<T: Serialize + ?Sized>(value: &T) -> u64 {
    let mut small = Small { bytes: [0; 256], used: 0 };
    if bincode::serde::encode_into_writer(value, &mut small, legacy()).is_ok() {
        return xxh3_64(&small.bytes[..small.used]);
    }
    // Room for a full bag, so that it seldom grows.
    let mut bytes = Vec::with_capacity(4096);
    bincode::serde::encode_into_std_write(value, &mut bytes, legacy()).expect(ENCODES);
    xxh3_64(&bytes)
}

/// Room on the stack for the rows that change every tick.
struct Small {
    bytes: [u8; 256],
    used: usize,
}

impl Writer for Small {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        let end = self.used + bytes.len();
        self.bytes
            .get_mut(self.used..end)
            .ok_or(EncodeError::UnexpectedEnd)?
            .copy_from_slice(bytes);
        self.used = end;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_are_exactly_these() {
        let value = (250_u32, 251_u32, -2_i32, Some("hé"), 1_u64 << 32);
        let bytes = [250, 251, 251, 0, 3, 1, 3, b'h', 0xc3, 0xa9, 253, 0, 0, 0, 0, 1, 0, 0, 0];
        assert_eq!(encode(&value), bytes);
    }

    #[test]
    fn a_digest_is_xxh3_of_fixed_width_bytes_whatever_their_number() {
        assert_eq!(digest(&(1_u16, 2_u32)), xxh3_64(&[1, 0, 2, 0, 0, 0]));
        let long = [&300_u64.to_le_bytes()[..], &[7; 300]].concat();
        assert_eq!(digest(&vec![7_u8; 300]), xxh3_64(&long));
    }

    #[test]
    fn a_variant_from_the_future_is_named_as_such() {
        #[derive(Debug, PartialEq, Deserialize)]
        enum Coin {
            Heads,
            Tails,
        }
        assert_eq!(decode(&[1]), Ok(Coin::Tails));
        let error = decode::<Coin>(&[200]).unwrap_err();
        assert_eq!(error.to_string(), "only a newer Waystone knows variant 200 of an enum");
    }

    #[test]
    fn a_value_decodes_however_wide_it_is_in_memory() {
        let count = (1 << 24) + 1;
        let bytes = [encode(&count), vec![0; count]].concat();
        assert_eq!(decode::<Vec<u128>>(&bytes).map(|all| all.len()), Ok(count));
    }

    #[test]
    fn trailing_bytes_and_huge_lengths_are_refused() {
        assert_eq!(decode::<u8>(&[1]), Ok(1));
        assert_eq!(decode::<u8>(&[1, 2]), Err(CodecError::Trailing(1)));
        let huge = [253, 0, 0, 0, 0, 0, 0, 0, 1];
        assert_eq!(decode::<String>(&huge), Err(CodecError::Short));
        assert_eq!(decode::<Vec<u64>>(&huge), Err(CodecError::Short));
    }
}
