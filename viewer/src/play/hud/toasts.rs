//! Toasts: short messages that appear over the world, and fade.

use egui_macroquad::egui::{Align2, Color32, Context, FontId, Id, LayerId, Order, pos2, vec2};

use crate::ui::{paint, theme};

const SECONDS: f32 = 3.5;

/// The latest refusal, title and good news, each with the seconds that it has left.
#[derive(Default)]
pub(super) struct Toasts {
    warning: (String, f32),
    title: (String, f32),
    cheer: (String, f32),
}

impl Toasts {
    pub(super) fn warn(&mut self, words: String) {
        self.warning = (words, SECONDS);
    }

    pub(super) fn announce(&mut self, words: String) {
        self.title = (words, SECONDS);
    }

    pub(super) fn cheer(&mut self, words: String) {
        self.cheer = (words, SECONDS);
    }

    pub(super) fn show(&mut self, ctx: &Context) {
        let (screen, passed) = (ctx.screen_rect(), ctx.input(|input| input.unstable_dt).min(0.2));
        for left in [&mut self.warning.1, &mut self.title.1, &mut self.cheer.1] {
            *left = (*left - passed).max(0.0);
        }
        if self.title.1 > 0.0 {
            let mut painter = ctx.layer_painter(LayerId::background());
            painter.set_opacity(self.title.1);
            let at = pos2(screen.center().x, 48.0);
            paint::text(&painter, at, Align2::CENTER_CENTER, &self.title.0, 42.0, theme::GOLD);
        }
        if self.cheer.1 > 0.0 {
            let mut painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("cheer")));
            painter.set_opacity(self.cheer.1 * 2.0);
            let words = painter.layout(
                self.cheer.0.clone(),
                FontId::proportional(20.0),
                theme::GOLD,
                700.0,
            );
            paint::label(&painter, pos2(screen.center().x, 108.0), Align2::CENTER_CENTER, words);
        }
        if self.warning.1 > 0.0 {
            let mut painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("warning")));
            painter.set_opacity(self.warning.1 * 2.0);
            let colour = Color32::from_rgb(255, 160, 146);
            let words =
                painter.layout(self.warning.0.clone(), FontId::proportional(16.0), colour, 400.0);
            let place = Align2::CENTER_BOTTOM
                .anchor_size(screen.center_bottom() - vec2(0.0, 128.0), words.size());
            painter.rect_filled(place.expand2(vec2(12.0, 6.0)), 6.0, theme::PANEL);
            paint::galley(&painter, place.min, words);
        }
    }
}
