//! Protocol 1 is frozen. If one of these tests fails, fix the code and not the test: released
//! programs depend on these bytes.

mod ends;
mod messages;
mod records;
mod second_session;
mod session;
mod views;

use serde::Serialize;
use serde::de::DeserializeOwned;
use waystone_core::codec::{decode, encode};

/// Checks that `value` is these bytes, end to end, and that they read back.
#[track_caller]
fn check<T: Serialize + DeserializeOwned>(value: T, pieces: &[&[u8]]) {
    let bytes = pieces.concat();
    assert_eq!(encode(&value), bytes);
    assert_eq!(encode(&decode::<T>(&bytes).unwrap()), bytes);
}
