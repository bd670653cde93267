//! The page's canvas.

use egui_macroquad::egui::Context;
use macroquad::miniquad::conf::{Conf, WebGLVersion};
use serde_json::{Value, json};

use super::{Instant, page};
use crate::Error;

/// Starts `frames`, and returns at once. The page is told how they end.
pub(crate) fn run_window(
    mut conf: Conf,
    frames: impl Future<Output = Result<(), Error>> + 'static,
) -> Result<(), Error> {
    // WebGL 1 has no 32-bit indices.
    conf.platform.webgl_version = WebGLVersion::WebGL2;
    // miniquad would make a context that ignores `sample_count`, and is seen through.
    page::try_call("createContext", json!([conf.sample_count > 1]))
        .map_err(|error| Error::Refused(error.to_string()))?;
    macroquad::Window::from_config(conf, async move { end(frames.await) });
    // miniquad has just put a hook of its own in place of ours.
    report_panics();
    Ok(())
}

pub(super) fn end(outcome: Result<(), Error>) {
    page::call("end", json!([outcome.err().map(|error| error.to_string())]));
}

/// Without a hook, a panic reaches the page as "unreachable".
pub(super) fn report_panics() {
    std::panic::set_hook(Box::new(|panic| _ = page::try_call("panic", json!([panic.to_string()]))));
}

pub(crate) fn is_software_rendered() -> bool {
    page::call("isSoftwareRendered", json!([])) == true
}

/// The browser paces frames.
pub(crate) fn wait_for_frame(_last: Instant) {}

/// A hidden tab still gets a few frames a second, to keep its link alive.
pub(crate) fn is_hidden() -> bool {
    page::call("isHidden", json!([])) == true
}

/// Says what this frame shows, as `data-` attributes of the page's body.
pub(crate) fn describe(facts: impl FnOnce() -> Value) {
    page::call("describe", json!([facts()]));
}

pub(crate) fn end_frame(ctx: &Context) {
    page::call("setTyping", json!([ctx.output(|output| output.ime.is_some())]));
}
