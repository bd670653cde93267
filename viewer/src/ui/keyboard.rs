//! The keys that are meant for the game, and not for a text field.

use std::collections::BTreeSet;

use egui_macroquad::egui::{Context, Event, Key, TextEdit};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::math::Vec2;

use crate::gfx::Orbit;

/// Call [`read`](Self::read) before a frame's panels, and [`update_focus`](Self::update_focus)
/// after them.
#[derive(Default)]
pub(crate) struct Keyboard {
    down: BTreeSet<Key>,
    /// The keys that went down in this frame, in order.
    pub(crate) pressed: Vec<Key>,
    pub(crate) shift: bool,
    pub(crate) ctrl: bool,
    is_typing: bool,
}

impl Keyboard {
    /// Takes this frame's keys, up to any that begins a line of chat. What follows that one is
    /// left for the text field, however slow the frame was.
    pub(crate) fn read(&mut self, ctx: &Context) {
        self.pressed.clear();
        if self.is_typing {
            return self.down.clear();
        }
        ctx.input_mut(|input| {
            (self.shift, self.ctrl) = (input.modifiers.shift, input.modifiers.ctrl);
            let opening = input.events.iter().position(|event| self.note(event));
            if let Some(index) = opening {
                let is_text = matches!(input.events[index], Event::Text(_));
                input.events.drain(..index + usize::from(!is_text));
            }
        });
    }

    /// Returns whether `event` begins a line of chat.
    fn note(&mut self, event: &Event) -> bool {
        match *event {
            Event::Text(ref text) if text == "/" => self.pressed.push(Key::Enter),
            Event::Key { key, pressed: false, .. } => _ = self.down.remove(&key),
            Event::Key { key, repeat, .. }
                if !repeat || matches!(key, Key::ArrowLeft | Key::ArrowRight) =>
            {
                self.down.insert(key);
                self.pressed.push(key);
            }
            _ => {}
        }
        self.pressed.last() == Some(&Key::Enter)
    }

    /// Notes whether a text field has focus. A button may not keep it, or Space would press it.
    pub(crate) fn update_focus(&mut self, ctx: &Context) {
        let focused = ctx.memory(|memory| memory.focused());
        self.is_typing = focused.is_some_and(|id| TextEdit::load_state(ctx, id).is_some());
        if let Some(id) = focused.filter(|_| !self.is_typing || self.pressed.contains(&Key::Tab)) {
            ctx.memory_mut(|memory| memory.surrender_focus(id));
            self.is_typing = false;
        }
    }

    /// Whether a key is down, or was tapped since the last frame.
    pub(crate) fn holds(&self, key: Key) -> bool {
        self.down.contains(&key) || self.pressed.contains(&key)
    }

    pub(crate) fn is_steering(&self) -> bool {
        self.way(&Orbit::default()).is_some()
    }

    /// The level direction that W, A, S and D ask for, as the camera faces.
    pub(crate) fn way(&self, orbit: &Orbit) -> Option<Vec2> {
        let axis = |more, less| f32::from(self.holds(more)) - f32::from(self.holds(less));
        orbit.level(axis(Key::W, Key::S), axis(Key::D, Key::A)).try_normalize()
    }
}

/// Which of the keys 1 to 9 this is, counted from 0.
pub(crate) fn digit(key: Key) -> Option<usize> {
    key.name().parse::<usize>().ok()?.checked_sub(1)
}

/// Tells egui what its backend leaves out: F1, the state of Shift, and keys that were let go while
/// another window had them.
pub(crate) fn add_missing_events(ctx: &Context) {
    const HELD: [(Key, KeyCode); 5] = [
        (Key::W, KeyCode::W),
        (Key::A, KeyCode::A),
        (Key::S, KeyCode::S),
        (Key::D, KeyCode::D),
        (Key::Space, KeyCode::Space),
    ];
    ctx.input_mut(|input| {
        input.modifiers.shift = [KeyCode::LeftShift, KeyCode::RightShift]
            .into_iter()
            .any(|key| is_key_down(key) || is_key_pressed(key));
        let modifiers = input.modifiers;
        let event = |key, pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        };
        if is_key_pressed(KeyCode::F1) {
            input.events.extend([event(Key::F1, true), event(Key::F1, false)]);
        }
        for (key, code) in HELD {
            if !is_key_down(code) && input.keys_down.remove(&key) {
                input.events.push(event(key, false));
            }
        }
    });
}
