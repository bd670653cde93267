//! The keys that are meant for the game, and not for a text field.

use std::collections::BTreeSet;

use egui_macroquad::egui::{Context, Event, Key, Modifiers, TextEdit};
use macroquad::input::{KeyCode, is_key_down, is_key_pressed};
use macroquad::math::Vec2;

use crate::gfx::Orbit;
use crate::platform::IS_BROWSER;
use crate::settings::{Action, Bindings};

/// The keys that an action may have, each with macroquad's name for it. egui's backend passes on no
/// others but Enter and Esc.
#[rustfmt::skip]
const BINDABLE: &[(Key, KeyCode)] = {
    macro_rules! keys {
        ($($same:ident)*; $($key:ident $code:ident),*) => {
            &[$((Key::$same, KeyCode::$same),)* $((Key::$key, KeyCode::$code),)*]
        };
    }
    keys!(
        A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
        Space Tab Backspace Insert Delete Home End PageUp PageDown
        Comma Period Semicolon Minus Backslash;
        Num0 Key0, Num1 Key1, Num2 Key2, Num3 Key3, Num4 Key4,
        Num5 Key5, Num6 Key6, Num7 Key7, Num8 Key8, Num9 Key9,
        ArrowUp Up, ArrowDown Down, ArrowLeft Left, ArrowRight Right,
        OpenBracket LeftBracket, CloseBracket RightBracket, Backtick GraveAccent, Equals Equal
    )
};

/// The last row of each list of controls. F12 is the browser's.
pub(crate) const HELP_ROW: (&str, &str) =
    if IS_BROWSER { ("F1", "This list") } else { ("F1, F12", "This list; save a screenshot") };

pub(crate) fn is_bindable(key: Key) -> bool {
    BINDABLE.iter().any(|bindable| bindable.0 == key)
}

/// What to call a key, briefly enough for a slot of the hotbar.
pub(crate) fn label(key: Key) -> &'static str {
    match key {
        Key::ArrowUp | Key::ArrowDown | Key::ArrowLeft | Key::ArrowRight => key.name(),
        Key::Backspace => "Bksp",
        Key::PageUp => "PgUp",
        Key::PageDown => "PgDn",
        _ => key.symbol_or_name(),
    }
}

/// Call [`read`](Self::read) before a frame's panels, and [`update_focus`](Self::update_focus)
/// after them.
#[derive(Default)]
pub(crate) struct Keyboard {
    pub(crate) bindings: Bindings,
    down: BTreeSet<Key>,
    /// The keys that went down in this frame, in order.
    pub(crate) pressed: Vec<Key>,
    pub(crate) shift: bool,
    /// Whether a skill is to be cast at the pointer. It is Ctrl, or Alt in a browser, where Ctrl
    /// and the key that walks forward would close the tab.
    pub(crate) aims_freely: bool,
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
            let Modifiers { shift, ctrl, alt, .. } = input.modifiers;
            (self.shift, self.aims_freely) = (shift, if IS_BROWSER { alt } else { ctrl });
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

    /// Whether an action's key is down, or was tapped since the last frame.
    pub(crate) fn holds(&self, action: Action) -> bool {
        let key = self.bindings.key(action);
        key.is_some_and(|key| self.down.contains(&key) || self.pressed.contains(&key))
    }

    /// Takes this frame's first key, and leaves none for the game.
    pub(crate) fn capture(&mut self) -> Option<Key> {
        self.down.clear();
        self.pressed.drain(..).next()
    }

    pub(crate) fn is_steering(&self) -> bool {
        self.way(&Orbit::default()).is_some()
    }

    /// The level direction that the keys ask for, as the camera faces.
    pub(crate) fn way(&self, orbit: &Orbit) -> Option<Vec2> {
        let axis = |more, less| f32::from(self.holds(more)) - f32::from(self.holds(less));
        let (ahead, right) =
            (axis(Action::Forward, Action::Back), axis(Action::Right, Action::Left));
        orbit.level(ahead, right).try_normalize()
    }
}

/// Which of the keys 1 to 9 this is, counted from 0.
pub(crate) fn digit(key: Key) -> Option<usize> {
    key.name().parse::<usize>().ok()?.checked_sub(1)
}

/// Tells egui what its backend leaves out: F1, the state of Shift, and keys that were let go while
/// another window had them.
pub(crate) fn add_missing_events(ctx: &Context) {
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
        for &(key, code) in BINDABLE {
            if !is_key_down(code) && input.keys_down.remove(&key) {
                input.events.push(event(key, false));
            }
        }
    });
}
