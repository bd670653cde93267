//! What the page's JavaScript gives the viewer. `web/page/imports.js` is the other side.
//!
//! A call that answers with bytes leaves them in the page, and returns their length, or -1 for
//! none. `take` then copies them here.

#![expect(unsafe_code, reason = "a page is reached through imports and exports")]

use std::io;

use serde_json::Value;

mod import {
    // SAFETY: of these, only `take` and `fill_random` write to this program's memory.
    #[link(wasm_import_module = "waystone")]
    unsafe extern "C" {
        pub(super) unsafe fn take(into: *mut u8, length: usize);
        pub(super) unsafe fn fill_random(into: *mut u8, length: usize);
        pub(super) safe fn now() -> f64;
        pub(super) safe fn call(name: *const u8, _: usize, json: *const u8, _: usize) -> i32;
        pub(super) safe fn get(name: *const u8, _: usize, key: *const u8, _: usize) -> i32;
        pub(super) safe fn put(
            name: *const u8,
            _: usize,
            key: *const u8,
            _: usize,
            bytes: *const u8,
            _: usize,
        );
    }
}

fn take(length: i32) -> Option<Vec<u8>> {
    let mut bytes = vec![0; usize::try_from(length).ok()?];
    // SAFETY: the page writes no more than the length that it is given.
    unsafe { import::take(bytes.as_mut_ptr(), bytes.len()) };
    Some(bytes)
}

/// Milliseconds since the page began to load.
pub(crate) fn now() -> f64 {
    import::now()
}

/// Secret bytes from `crypto.getRandomValues`. The `getrandom` that egui brings in is predictable.
pub(crate) fn random_seed() -> [u8; 32] {
    let mut seed = [0; 32];
    // SAFETY: as in `take`.
    unsafe { import::fill_random(seed.as_mut_ptr(), seed.len()) };
    seed
}

/// Calls one of the page's `calls` with a list of arguments. It fails if that throws.
pub(crate) fn try_call(name: &str, arguments: Value) -> io::Result<Value> {
    let json = arguments.to_string();
    let answer = take(import::call(name.as_ptr(), name.len(), json.as_ptr(), json.len()));
    let answer: Result<Value, String> = serde_json::from_slice(&answer.unwrap_or_default())?;
    answer.map_err(io::Error::other)
}

/// As [`try_call`], for what a browser cannot refuse.
pub(crate) fn call(name: &str, arguments: Value) -> Value {
    try_call(name, arguments).unwrap_or_else(|error| panic!("the page's {name} failed: {error}"))
}

/// Takes bytes from one of the page's `sources`.
pub(crate) fn get(source: &str, key: &str) -> Option<Vec<u8>> {
    take(import::get(source.as_ptr(), source.len(), key.as_ptr(), key.len()))
}

/// Gives bytes to one of the page's `sinks`.
pub(crate) fn put(sink: &str, key: &str, bytes: &[u8]) {
    import::put(sink.as_ptr(), sink.len(), key.as_ptr(), key.len(), bytes.as_ptr(), bytes.len());
}

/// The page calls this between frames, and again for as long as it returns true.
// SAFETY: nothing else has this name.
#[unsafe(no_mangle)]
extern "C" fn waystone_work() -> bool {
    super::jobs::work()
}
