//! Text fields that Tab moves between.
//!
//! egui moves the focus once a frame, before any typing. A password manager types faster than
//! that, so keys wait here for the field that they were meant for.

use std::collections::VecDeque;

use egui_macroquad::egui::{Event, Id, Key, TextEdit, Ui, vec2};

use crate::ui;

pub(super) struct Field<'a> {
    pub(super) text: &'a mut String,
    pub(super) hint: &'static str,
    pub(super) is_secret: bool,
}

#[derive(Default)]
pub(super) struct Form {
    /// The index of the field that has keyboard focus.
    pub(super) focus: usize,
    waiting: VecDeque<Event>,
}

fn is_press(event: &Event, wanted: Key) -> bool {
    matches!(*event, Event::Key { key, pressed: true, .. } if key == wanted)
}

impl Form {
    /// Returns whether Enter was pressed.
    pub(super) fn show(&mut self, ui: &mut Ui, fields: &mut [Field<'_>]) -> bool {
        let is_entered = ui.input_mut(|input| {
            self.route_keys(&mut input.events, input.modifiers.shift, fields.len())
        });
        self.focus = self.focus.min(fields.len() - 1);
        let focus = Id::new(fields[self.focus].hint);
        if !ui.memory(|memory| memory.has_focus(focus))
            && !ui.input(|input| input.pointer.any_down())
        {
            ui.memory_mut(|memory| memory.request_focus(focus));
        }
        for (index, Field { text, hint, is_secret }) in fields.iter_mut().enumerate() {
            let field =
                TextEdit::singleline(*text).id(Id::new(*hint)).password(*is_secret).char_limit(200);
            let field =
                field.hint_text(ui::dim(*hint)).desired_width(f32::INFINITY).return_key(None);
            let mut shown = field.margin(vec2(8.0, 6.0)).show(ui);
            let response = shown.response;
            if *is_secret {
                // Or Ctrl-Z would bring back a password that was cleared.
                shown.state.clear_undoer();
                shown.state.store(ui.ctx(), response.id);
            }
            if response.is_pointer_button_down_on() || response.clicked() {
                self.focus = index;
            }
        }
        is_entered
    }

    /// Leaves in `events` the keys that are for one field. Returns whether they end with Enter.
    fn route_keys(&mut self, events: &mut Vec<Event>, is_backward: bool, count: usize) -> bool {
        let has_tab = events.iter().any(|event| is_press(event, Key::Tab));
        self.waiting.extend(
            events.extract_if(.., |event| matches!(event, Event::Key { .. } | Event::Text(_))),
        );
        if has_tab {
            // In this frame egui is moving the focus by itself.
            return false;
        }
        while self.waiting.pop_front_if(|event| is_press(event, Key::Tab)).is_some() {
            self.focus = (self.focus + if is_backward { count - 1 } else { 1 }) % count;
        }
        events.extend(std::iter::from_fn(|| {
            self.waiting.pop_front_if(|event| !is_press(event, Key::Tab))
        }));
        events.iter().any(|event| is_press(event, Key::Enter))
    }
}
