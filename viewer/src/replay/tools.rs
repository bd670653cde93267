//! The buttons above the timeline.

use super::ReplayScreen;
#[cfg(target_family = "wasm")]
use crate::platform::browser::page;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    Help,
    Clip,
    /// A browser has no folder of content to read.
    #[cfg(not(target_family = "wasm"))]
    TryContent,
    TakeControl,
    #[cfg(target_family = "wasm")]
    CopyLink,
    #[cfg(target_family = "wasm")]
    Open,
}

/// Each with its name and its tip, from right to left.
pub(super) const TOOLS: &[(Tool, &str, &str)] = &[
    (Tool::Help, "Help", "List the controls (F1)"),
    (Tool::Clip, "Clip", "Save a range as a replay of its own (I, O)"),
    #[cfg(not(target_family = "wasm"))]
    (Tool::TryContent, "Try content", "Play on from this tick under another game (C)"),
    #[cfg(target_family = "wasm")]
    (Tool::CopyLink, "Copy link", "Copy the address of this moment, as you see it"),
    (Tool::TakeControl, "Take control", "Play on from this tick as the inspected player (T)"),
    #[cfg(target_family = "wasm")]
    (Tool::Open, "Open…", "Open another replay, or drop one on the page"),
];

impl ReplayScreen {
    pub(super) fn use_tool(&mut self, tool: Tool) {
        match tool {
            Tool::Help => self.shows_help ^= true,
            Tool::Clip => self.clipper.toggle(&self.playhead),
            #[cfg(not(target_family = "wasm"))]
            Tool::TryContent => self.window = Some(super::Window::Trial),
            Tool::TakeControl => self.fork(None, self.player(), true),
            #[cfg(target_family = "wasm")]
            Tool::CopyLink => _ = page::call("copyLink", serde_json::json!([self.link()])),
            #[cfg(target_family = "wasm")]
            Tool::Open => _ = page::call("pickFile", serde_json::json!([])),
        }
    }
}
