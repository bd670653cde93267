//! Carries the mixer's samples to a sound device, if there is one. Nothing else in `sound` names a
//! device or a thread.

#[cfg(target_os = "linux")]
pub(super) mod alsa;
#[cfg(any(windows, target_os = "macos"))]
mod cpal;
#[cfg(target_family = "wasm")]
mod web_audio;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[cfg(target_os = "linux")]
use self::alsa::play;
#[cfg(any(windows, target_os = "macos"))]
use self::cpal::play;
use super::mixer::Mixer;

/// The mixer, as the game and a device share it.
#[derive(Default)]
pub(super) struct Output {
    mixer: Mutex<Mixer>,
    /// Whether anything is taking its samples.
    is_live: AtomicBool,
}

impl Output {
    /// Looks for a device, without waiting for it. The device plays until the output is dropped.
    pub(super) fn open(self: &Arc<Self>) {
        #[cfg(any(target_os = "linux", windows, target_os = "macos"))]
        {
            let output = Arc::downgrade(self);
            // With no thread there is no sound, as with no device.
            _ = std::thread::Builder::new().name("sound".into()).spawn(move || serve(&output));
        }
    }

    /// Call it each frame. A browser has no thread to ask for samples, so it is given some now.
    pub(super) fn feed(&self) {
        #[cfg(target_family = "wasm")]
        web_audio::feed(self);
    }

    pub(super) fn mixer(&self) -> MutexGuard<'_, Mixer> {
        self.mixer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_live(&self) -> bool {
        self.is_live.load(Ordering::Relaxed)
    }

    /// The next samples, for whatever plays them.
    #[cfg_attr(
        not(any(target_os = "linux", windows, target_os = "macos", target_family = "wasm")),
        expect(dead_code, reason = "this system has no output")
    )]
    pub(super) fn render(&self, frames: &mut [[f32; 2]], rate: u32) {
        self.is_live.store(true, Ordering::Relaxed);
        self.mixer().render(frames, rate);
    }
}

/// If there was a device and it goes, as headphones do, this waits for another.
#[cfg(any(target_os = "linux", windows, target_os = "macos"))]
fn serve(output: &std::sync::Weak<Output>) {
    let mut had_device = false;
    loop {
        play(output);
        let Some(output) = output.upgrade() else { return };
        had_device |= output.is_live.swap(false, Ordering::Relaxed);
        if !had_device {
            return;
        }
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
}
