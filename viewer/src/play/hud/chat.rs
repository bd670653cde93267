//! The chat: what has been said and has happened, and the line being typed.

use std::collections::VecDeque;

use egui_macroquad::egui::{
    Align2, Area, Color32, Context, FontId, Id, Key, LayerId, ScrollArea, TextEdit, Ui, vec2,
};
use waystone_core::{CHAT_BYTES, Event, Name, clean_text};

use super::PlayFrame;
use super::messages::ASIDE;
use super::slash::{self, Order};
use crate::settings::Settings;
use crate::ui::{self, paint, theme};

const WIDTH: f32 = 372.0;
const HEIGHT: f32 = 150.0;
const MOST_LINES: usize = 200;
/// How many seconds a line stays on the screen while the chat is closed.
const LINGERS: f32 = 25.0;

struct Line {
    colour: Color32,
    text: String,
    /// When it was first shown.
    born: Option<f64>,
}

#[derive(Default)]
pub(super) struct Chat {
    lines: VecDeque<Line>,
    draft: String,
    state: State,
    /// Who last whispered to the player.
    whisperer: Option<Name>,
    /// Who that was when the draft was begun. A later whisper must not draw the answer to itself.
    addressee: Option<Name>,
}

#[derive(Default, PartialEq)]
enum State {
    #[default]
    Closed,
    Opening,
    Open,
}

impl Chat {
    pub(super) fn add(&mut self, colour: Color32, text: String) {
        self.lines.push_back(Line { colour, text: clean_text(&text, 600), born: None });
        self.lines.drain(..self.lines.len().saturating_sub(MOST_LINES));
    }

    pub(super) fn on_event(&mut self, frame: &PlayFrame<'_>, event: &Event) {
        if let Event::Whispered { name, to, .. } = *event
            && to == frame.me.id
        {
            self.whisperer = Some(name);
        }
    }

    pub(super) fn open(&mut self) {
        self.state = State::Opening;
    }

    pub(super) fn show(&mut self, ctx: &Context, frame: &mut PlayFrame<'_>) {
        let corner = ctx.screen_rect().left_bottom() + vec2(10.0, -10.0);
        let is_open = self.state != State::Closed;
        // It exists while closed too, because egui gives a new area no keys in its first frame.
        let area = Area::new(Id::new("chat")).fixed_pos(corner - vec2(0.0, HEIGHT + 50.0));
        area.fade_in(false).interactable(is_open).show(ctx, |ui| {
            if is_open {
                theme::panel().show(ui, |ui| {
                    ui.set_width(WIDTH);
                    self.history(ui);
                    self.field(ui, frame);
                });
            }
        });
        let (now, mut bottom) = (ctx.input(|input| input.time), corner + vec2(6.0, -4.0));
        let mut painter = ctx.layer_painter(LayerId::background());
        for line in self.lines.iter_mut().rev() {
            let age = (now - *line.born.get_or_insert(now)) as f32;
            if !is_open && age < LINGERS && corner.y - bottom.y < HEIGHT {
                let words = painter.layout(
                    line.text.clone(),
                    FontId::proportional(14.0),
                    line.colour,
                    WIDTH,
                );

                painter.set_opacity(LINGERS - age);
                bottom.y = paint::label(&painter, bottom, Align2::LEFT_BOTTOM, words).top() - 3.0;
            }
        }
    }

    fn history(&self, ui: &mut Ui) {
        let area = ScrollArea::vertical().auto_shrink(false).stick_to_bottom(true).animated(false);
        area.min_scrolled_height(HEIGHT).max_height(HEIGHT).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for line in &self.lines {
                ui.colored_label(line.colour, &line.text);
            }
        });
    }

    fn field(&mut self, ui: &mut Ui, frame: &mut PlayFrame<'_>) {
        let id = Id::new("line");
        if std::mem::replace(&mut self.state, State::Open) == State::Opening {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if self.draft.is_empty() {
            self.addressee = self.whisperer;
        }
        let field = TextEdit::singleline(&mut self.draft).id(id).char_limit(CHAT_BYTES);
        let field = field.hint_text(ui::dim("Say to everyone, or type /help"));
        let field = field.desired_width(f32::INFINITY).margin(vec2(6.0, 4.0)).lock_focus(true);
        let has_focus = ui.add(field).has_focus();
        self.draft.truncate(self.draft.floor_char_boundary(CHAT_BYTES));
        if has_focus {
            return;
        }
        self.state = State::Closed;
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.draft.clear();
        } else if ui.input(|input| input.key_pressed(Key::Enter)) {
            let line = std::mem::take(&mut self.draft);
            match self.obey(ui.ctx(), frame, line.trim()) {
                Ok(answers) => answers.into_iter().for_each(|words| self.add(ASIDE, words)),
                Err(words) => self.add(theme::MONSTER, words),
            }
        }
    }

    /// Does what `line` asks. Returns the viewer's own answer, if it has one.
    fn obey(
        &self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        line: &str,
    ) -> Result<Vec<String>, String> {
        let me = frame.unit.identity.name;
        Ok(match slash::parse(line, self.addressee)? {
            None => Vec::new(),
            Some(Order::Send(command)) => {
                frame.queue(command);
                Vec::new()
            }
            Some(Order::Ignore(name)) => {
                vec![Settings::edit(ctx, |it| slash::ignore(it, name, me))?]
            }
            Some(Order::Unignore(name)) => {
                vec![Settings::edit(ctx, |it| slash::unignore(it, name))?]
            }
            Some(Order::ListIgnored) => slash::list_ignored(&Settings::of(ctx)),
            Some(Order::Help) => slash::HELP.iter().map(|&line| line.into()).collect(),
        })
    }
}
