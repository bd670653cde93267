//! The list of events.

use std::time::Duration;

use egui_macroquad::egui::{self, Align2, Color32, FontId, Rect, ScrollArea, Sense, Ui, vec2};
use waystone_core::Tick;
use waystone_replay::Line;

use super::marks::Mark;
use super::playhead::Playhead;
use super::search::{Kinds, Page, Query};
use super::timeline::{clock, moment};
use crate::platform::Instant;
use crate::ui::{self, theme};

/// The room that a row keeps for its time and its dot, and for the scroll bar.
const MARGINS: [f32; 2] = [62.0, 10.0];
const PADDING: f32 = 4.0;
const FONT: FontId = FontId::proportional(13.0);
/// A page that follows the playhead begins this many ticks before it.
const LEAD: u64 = 100;
/// A search uses a whole core, so it restarts automatically no more often than this.
const PATIENCE: Duration = Duration::from_millis(1500);

pub(super) struct Events {
    pub(super) query: Query,
    page: Page,
    /// How far down the list each line ends, as far as they have been measured.
    bottoms: Vec<f32>,
    last_read: Option<Instant>,
    /// The row that the list last scrolled to.
    current: Option<usize>,
}

impl Events {
    pub(super) fn new(first: Tick) -> Self {
        let query = Query { text: String::new(), kinds: Kinds::Notable };
        Self {
            bottoms: Vec::new(),
            page: Page::new(query.clone(), first),
            query,
            last_read: None,
            current: None,
        }
    }

    /// Keeps the page in step. A search covers the whole journal; the plain list follows the
    /// playhead. Returns whether the page is settled.
    pub(super) fn update(&mut self, playhead: &Playhead) -> bool {
        self.page.poll();
        let ((first, last), now, page) = (playhead.span(), playhead.tick(), &self.page);
        let is_search = !self.query.text.trim().is_empty();
        let is_outside = !is_search && (now < page.from || now >= page.next() && page.is_full());
        let is_due = self.last_read.is_none_or(|last| last.elapsed() > PATIENCE);
        let is_changed = self.query != page.query;
        if is_changed || is_outside && is_due {
            let lead = if is_changed && last.since(first).0 < 20_000 { u64::MAX } else { LEAD };
            let near = Tick(now.0.saturating_sub(lead)).max(first);
            // A tick may hold more than a page, and then only starting later gets past it.
            let near = if near == page.from && !is_changed { now } else { near };
            self.turn_to(if is_search { first } else { near });
        }
        if self.last_read.is_none() || is_due && !self.page.is_busy() {
            self.page.read_to(&playhead.journal, last);
            if self.page.is_busy() {
                self.last_read = Some(Instant::now());
            }
        }
        !self.page.is_busy() && !is_outside
    }

    fn turn_to(&mut self, from: Tick) {
        self.bottoms.clear();
        (self.page, self.last_read, self.current) =
            (Page::new(self.query.clone(), from), None, None);
    }

    /// Returns the line that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, playhead: &Playhead) -> Option<Line> {
        ui::field(
            ui,
            &mut self.query.text,
            "Search: words, \"a phrase\", or #serial",
            f32::INFINITY,
        );
        if let Some(serial) = self.query.serial() {
            if ui::title(ui, &format!("History of item #{serial}")) {
                self.query.text.clear();
            }
            self.page.opening.get().into_iter().flatten().for_each(|line| _ = ui.small(line));
        } else {
            ui.horizontal(|ui| {
                (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (1.0, 5.0);
                let kinds = &mut self.query.kinds;
                ui.selectable_value(kinds, Kinds::Notable, "Notable");
                for mark in Mark::ALL {
                    ui.selectable_value(kinds, Kinds::Only(mark), mark.name());
                }
                ui.selectable_value(kinds, Kinds::All, "All");
            });
        }
        ui.separator();
        if self.page.lines.is_empty() {
            ui.label(ui::dim(if self.page.is_busy() { "Looking…" } else { "No such events." }));
        }
        let clicked = self.rows(ui, playhead);
        self.footer(ui, playhead);
        clicked
    }

    fn rows(&mut self, ui: &mut Ui, playhead: &Playhead) -> Option<Line> {
        let (lines, bottoms, height) =
            (&self.page.lines, &mut self.bottoms, ui.available_height() - 26.0);
        let width = ui.available_width() - MARGINS[0] - MARGINS[1];
        for line in &lines[bottoms.len()..] {
            let words = ui.painter().layout(line.text.clone(), FONT, theme::TEXT, width);
            bottoms.push(bottoms.last().unwrap_or(&0.0) + words.size().y + PADDING);
        }
        let top = |index: usize| index.checked_sub(1).map_or(0.0, |index| bottoms[index]);
        let past = lines.partition_point(|line| line.tick <= playhead.tick());
        let mut area = ScrollArea::vertical().auto_shrink(false).max_height(height);
        let is_pointed_at = ui.rect_contains_pointer(ui.max_rect());
        if self.current.replace(past) != Some(past) && !is_pointed_at {
            let end = (top(lines.len()) - height).max(0.0);
            area = area.vertical_scroll_offset((top(past) - height * 0.6).clamp(0.0, end));
        }
        let mut clicked = None;
        area.show_viewport(ui, |ui, shown| {
            ui.set_height(top(lines.len()));
            let first = bottoms.partition_point(|&bottom| bottom < shown.top());
            for index in (first..lines.len()).take_while(|&index| top(index) <= shown.bottom()) {
                let (line, origin) = (&lines[index], ui.max_rect().min + vec2(0.0, top(index)));
                let place = Rect::from_min_size(
                    origin,
                    vec2(ui.max_rect().width(), bottoms[index] - top(index)),
                );
                let (response, painter) =
                    (ui.interact(place, ui.id().with(index), Sense::CLICK), ui.painter());
                ui::row_fill(ui, &response, index + 1 == past);
                let time = origin + vec2(44.0, 10.0);
                painter.text(
                    time,
                    Align2::RIGHT_CENTER,
                    clock(line.tick),
                    FontId::proportional(12.0),
                    theme::DIM,
                );
                let dot = Mark::of(&line.event).map_or(Color32::from_gray(90), Mark::colour);
                painter.circle_filled(time + vec2(9.0, 0.0), 3.0, dot);
                let colour = if index < past { theme::TEXT } else { theme::DIM };
                let words = painter.layout(line.text.clone(), FONT, colour, width);
                painter.galley(origin + vec2(MARGINS[0], PADDING / 2.0), words, colour);
                ui::tip(&response, |ui| _ = ui.label(moment(line.tick, line.time)));
                if response.clicked() {
                    clicked = Some(line.clone());
                }
            }
        });
        clicked
    }

    fn footer(&mut self, ui: &mut Ui, playhead: &Playhead) {
        let (page, mut turn) = (&self.page, None);
        ui.add_space(5.0);
        ui.horizontal(|ui| {
            if let Some(fault) = &page.fault {
                ui.add(
                    egui::Label::new(egui::RichText::new(fault).color(theme::MONSTER)).truncate(),
                );
                return;
            }
            let (count, to) = (page.lines.len(), clock(page.next().min(playhead.span().1)));
            let more = if page.is_busy() { "…" } else { "" };
            ui.label(ui::dim(format!("{count} from {} to {to}{more}", clock(page.from))).small());
            if !page.query.text.trim().is_empty() {
                if page.from > playhead.span().0 && ui.small_button("First").clicked() {
                    turn = Some(playhead.span().0);
                }
                if page.is_full() && !page.is_busy() && ui.small_button("More").clicked() {
                    turn = Some(page.next());
                }
            }
        });
        turn.into_iter().for_each(|from| self.turn_to(from));
    }
}
