//! A browser's speakers.

use std::sync::atomic::Ordering;

use serde_json::json;

use super::Output;
use crate::platform::browser::page;

/// Tops up the page's queue. It has none before the first click or key, or while it is hidden.
pub(super) fn feed(output: &Output) {
    let Ok((count, rate)) = serde_json::from_value(page::call("soundWanted", json!([]))) else {
        return output.is_live.store(false, Ordering::Relaxed);
    };
    let mut frames = vec![[0.0; 2]; count];
    output.render(&mut frames, rate);
    let samples = frames.as_flattened().iter().flat_map(|sample| sample.to_le_bytes());
    page::put("sound", "", &Vec::from_iter(samples));
}
