//! What the keys do in a replay.

use clap::ValueEnum;
use egui_macroquad::egui::Key;

use super::playhead::{PlaybackMode, SPEEDS};
use super::{Action, ReplayScreen, Tab, Window};
use crate::options::Overlay;
use crate::platform::IS_BROWSER;
use crate::scene::SceneObject;
use crate::ui::keyboard;

pub(super) const KEYS: &[(&str, &str)] = &[
    ("Space", "Play or pause"),
    ("R", "Play backward"),
    ("Left, Right", "One tick back or on; with Shift, five seconds"),
    ("Up, Down", "Faster or slower"),
    ("Home, End", "The first or the last tick"),
    #[cfg(not(target_family = "wasm"))]
    ("L", "Keep up with a running server"),
    ("B, N", "Bookmark this tick; the next bookmark, or with Shift the last"),
    ("I, O, Enter", "Begin or end the range of a clip here; save it"),
    if IS_BROWSER {
        ("T", "Take control of the player")
    } else {
        ("T, C", "Take control of the player; try changed content")
    },
    ("Drag, wheel", "Turn and zoom the camera, or seek and zoom the timeline"),
    ("W A S D", "Fly free; with Shift, faster"),
    ("Click", "Inspect a thing, or ask why one of its values changed"),
    ("Right click", "Plot a value under the timeline"),
    ("F", "Follow the unit that is inspected"),
    ("1 to 5", "Overlays"),
    ("P", "Hide or show the panels"),
    ("V", "Volume and quality"),
    keyboard::HELP_ROW,
];

impl ReplayScreen {
    pub(super) fn keys(&mut self, passed: f32) {
        if let Some(way) = self.keyboard.way(&self.orbit) {
            let speed = (6.0 + self.orbit.distance) * if self.keyboard.shift { 3.0 } else { 1.0 };
            self.spectator.fly(way * passed * speed);
        }
        self.keyboard.pressed.clone().into_iter().for_each(|key| self.press(key));
    }

    fn press(&mut self, key: Key) {
        let (playhead, shift) = (&mut self.playhead, self.keyboard.shift);
        let stride = if shift { 100 } else { 1 };
        match key {
            Key::Space if playhead.mode == PlaybackMode::Paused => {
                playhead.set(PlaybackMode::Forward)
            }
            Key::Space => playhead.set(PlaybackMode::Paused),
            Key::R => playhead.set(PlaybackMode::Reverse),
            Key::L if !IS_BROWSER => playhead.set(PlaybackMode::Live),
            Key::ArrowLeft => playhead.step(-stride),
            Key::ArrowRight => playhead.step(stride),
            Key::ArrowUp => playhead.speed = (playhead.speed + 1).min(SPEEDS.len() - 1),
            Key::ArrowDown => playhead.speed = playhead.speed.saturating_sub(1),
            Key::Home => playhead.seek(playhead.span().0),
            Key::End => playhead.seek(playhead.span().1),
            Key::F => {
                let unit = self.selected.and_then(SceneObject::unit);
                unit.into_iter()
                    .for_each(|unit| self.spectator.follow(playhead.world(), None, unit));
            }
            Key::B => {
                self.bookmarks.add(playhead.tick());
                self.show_tab(Tab::Bookmarks);
            }
            Key::N => {
                let found = self.bookmarks.beside(playhead.tick(), !shift);
                found.into_iter().for_each(|tick| self.act(Action::Seek(tick)));
            }
            Key::I => self.clipper.begin_here(playhead),
            Key::O => self.clipper.end_here(playhead),
            Key::Enter => self.clipper.wants_to_save = self.clipper.is_open,
            Key::T => self.fork(None, self.player(), true),
            Key::C if !IS_BROWSER => self.window = Some(Window::Trial),
            Key::P => self.shows_panels ^= true,
            Key::F1 => (self.shows_help, self.shows_settings) = (!self.shows_help, false),
            Key::V => (self.shows_help, self.shows_settings) = (false, !self.shows_settings),
            Key::Escape if self.shows_settings => self.shows_settings = false,
            Key::Escape if self.shows_help => self.shows_help = false,
            Key::Escape if self.clipper.is_open => self.clipper.is_open = false,
            Key::Escape if self.window.is_some() => self.window = None,
            Key::Escape => self.selected = None,
            _ => {
                let overlay =
                    keyboard::digit(key).and_then(|index| Overlay::value_variants().get(index));
                overlay.into_iter().for_each(|&overlay| self.toggle(overlay));
            }
        }
    }
}
