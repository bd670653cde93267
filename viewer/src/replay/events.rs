//! The list of events.

use std::time::{Duration, Instant};

use egui_macroquad::egui::text::{LayoutJob, TextWrapping};
use egui_macroquad::egui::{self, Align2, Color32, FontId, ScrollArea, Sense, TextEdit, Ui, vec2};
use waystone_core::Tick;
use waystone_replay::{Journal, Line};

use super::mark_index::Mark;
use super::playhead::Playhead;
use super::search::{Kinds, Page, Query};
use super::timeline::clock;
use crate::ui::{self, theme};

const ROW: f32 = 20.0;
/// A page that follows the playhead begins this many ticks before it.
const LEAD: u64 = 100;
/// A search uses a whole core, so it restarts automatically no more often than this.
const PATIENCE: Duration = Duration::from_millis(1500);

pub(super) struct Events {
    journal: Journal,
    pub(super) query: Query,
    page: Page,
    last_read: Option<Instant>,
    /// The row that the list last scrolled to.
    current: Option<usize>,
}

impl Events {
    pub(super) fn new(journal: Journal, first: Tick) -> Self {
        let query = Query { text: String::new(), kinds: Kinds::Notable };
        Self {
            journal,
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
            self.page.read_to(&self.journal, last);
            if self.page.is_busy() {
                self.last_read = Some(Instant::now());
            }
        }
        !self.page.is_busy() && !is_outside
    }

    fn turn_to(&mut self, from: Tick) {
        (self.page, self.last_read, self.current) =
            (Page::new(self.query.clone(), from), None, None);
    }

    /// Returns the line that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, playhead: &Playhead) -> Option<Line> {
        let field =
            TextEdit::singleline(&mut self.query.text).char_limit(100).desired_width(f32::INFINITY);
        ui.add(
            field
                .hint_text(ui::dim("Search events, or #serial for an item"))
                .margin(vec2(6.0, 4.0)),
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
        let (lines, height) = (&self.page.lines, ui.available_height() - 26.0);
        let past = lines.partition_point(|line| line.tick <= playhead.tick());
        let mut area = ScrollArea::vertical().auto_shrink(false).max_height(height);
        let is_pointed_at = ui.rect_contains_pointer(ui.max_rect());
        if self.current.replace(past) != Some(past) && !is_pointed_at {
            let bottom = (lines.len() as f32 * ROW - height).max(0.0);
            area =
                area.vertical_scroll_offset((past as f32 * ROW - height * 0.6).clamp(0.0, bottom));
        }
        let mut clicked = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        area.show_rows(ui, ROW, lines.len(), |ui, rows| {
            for (index, line) in rows.map(|index| (index, &lines[index])) {
                let (place, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
                let painter = ui.painter();
                if response.hovered() || index + 1 == past {
                    painter.rect_filled(
                        place,
                        3.0,
                        if index + 1 == past {
                            ui.visuals().selection.bg_fill
                        } else {
                            theme::RAISED
                        },
                    );
                }
                let time = place.left_center() + vec2(44.0, 0.0);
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
                let mut words = LayoutJob::simple_singleline(
                    line.text.clone(),
                    FontId::proportional(13.0),
                    colour,
                );
                words.wrap = TextWrapping::truncate_at_width(place.width() - 64.0);
                painter.galley(time + vec2(18.0, -8.0), painter.layout_job(words), colour);
                ui::tip(&response, |ui| _ = ui.label(line.to_string()));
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
