//! A desktop's window.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui_macroquad::egui::Context;
use macroquad::miniquad::conf::Conf;
use serde_json::Value;

use crate::Error;

/// Where there is no vertical sync to wait for, frames are held to this.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

/// Opens a window, and returns when `frames` does.
pub(crate) fn run_window(
    conf: Conf,
    frames: impl Future<Output = Result<(), Error>> + 'static,
) -> Result<(), Error> {
    // Miniquad panics when it cannot open a window. That is reported as an error, not as a crash.
    let (is_open, usual, thread) =
        (Arc::new(AtomicBool::new(false)), panic::take_hook(), std::thread::current().id());
    let opened = Arc::clone(&is_open);
    panic::set_hook(Box::new(move |panic| {
        if opened.load(Ordering::Relaxed) || std::thread::current().id() != thread {
            usual(panic);
        }
    }));
    let outcome = Rc::new(Cell::new(Ok(())));
    let (opened, result) = (Arc::clone(&is_open), Rc::clone(&outcome));
    let frames = async move {
        opened.store(true, Ordering::Relaxed);
        result.set(frames.await);
    };
    match panic::catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
        Ok(()) => outcome.replace(Ok(())),
        Err(panic) if is_open.load(Ordering::Relaxed) => panic::resume_unwind(panic),
        Err(panic) => {
            let words = panic
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(panic.downcast_ref().copied());
            Err(Error::NoWindow(
                match (words.unwrap_or("no reason given"), std::env::var("DISPLAY")) {
                    (words, Ok(display)) if words.contains("XOpenDisplay") => {
                        format!("display {display:?} does not answer")
                    }
                    (words, Err(_)) if words.contains("XOpenDisplay") => {
                        "DISPLAY is not set".into()
                    }
                    (words, _) => words.into(),
                },
            ))
        }
    }
}

/// It is a guess, because the number of samples must be chosen before there is a context to ask.
pub(crate) fn is_software_rendered() -> bool {
    let devices = ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"];
    let has_gpu = devices.iter().any(|device| Path::new(device).exists());
    cfg!(target_os = "linux") && (!has_gpu || std::env::var_os("LIBGL_ALWAYS_SOFTWARE").is_some())
}

pub(crate) fn wait_for_frame(last: Instant) {
    std::thread::sleep(SHORTEST_FRAME.saturating_sub(last.elapsed()));
}

/// Whether nobody can see this frame. A desktop does not say.
pub(crate) fn is_hidden() -> bool {
    false
}

/// Only a page has anywhere to say what this frame shows.
pub(crate) fn describe(_facts: impl FnOnce() -> Value) {}

pub(crate) fn end_frame(_: &Context) {}
