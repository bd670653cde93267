//! The timeline, and the buttons above it.

use std::collections::BTreeMap;
use std::time::SystemTime;

use egui_macroquad::egui::{
    self, Align2, Color32, ComboBox, FontId, Painter, Rect, RichText, Sense, Shape, Stroke, Ui,
    pos2, vec2,
};
use waystone_core::{TICKS_PER_SECOND, Tick};
use waystone_replay::{Line, When};

use super::marks::{Mark, Marks};
use super::playhead::{PlaybackMode, Playhead, SPEEDS};
use super::plot::{self, Plot};
use super::survey::Bins;
use crate::platform::IS_BROWSER;
use crate::ui::{self, icons, theme};

const LANE: f32 = 12.0;
const RULER: f32 = 17.0;
/// The width of a mark.
const COLUMN: f32 = 3.0;
/// How near the pointer must be to a mark or a bookmark.
const NEAR: f32 = 5.0;
const MOST_LINES: usize = 5;

/// The world's time at a tick, such as `4:05` or `1:02:03`.
pub(super) fn clock(tick: Tick) -> String {
    let seconds = tick.0 / u64::from(TICKS_PER_SECOND);
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A tick in full, with its date and time if it has one.
pub(super) fn moment(tick: Tick, time: Option<SystemTime>) -> String {
    let date = time.map(|time| format!(", {}", When::Time(time))).unwrap_or_default();
    format!("{}, tick {tick}{date}", clock(tick))
}

/// The playback buttons, and the playhead's time, tick and hash.
pub(super) fn transport(ui: &mut Ui, playhead: &mut Playhead) {
    if icons::button(ui, "previous", false).on_hover_text("Back one tick (Left)").clicked() {
        playhead.step(-1);
    }
    for (icon, mode, tip) in [
        ("reverse", PlaybackMode::Reverse, "Play backward (R)"),
        ("pause", PlaybackMode::Paused, "Pause (Space)"),
        ("play", PlaybackMode::Forward, "Play (Space)"),
    ] {
        if icons::button(ui, icon, playhead.mode == mode).on_hover_text(tip).clicked() {
            playhead.set(mode);
        }
    }
    if icons::button(ui, "next", false).on_hover_text("On one tick (Right)").clicked() {
        playhead.step(1);
    }
    let speed = |index: usize| format!("{}×", SPEEDS[index]);
    ComboBox::from_id_salt("speed").width(64.0).height(300.0).show_index(
        ui,
        &mut playhead.speed,
        SPEEDS.len(),
        speed,
    );
    let live = egui::Button::new("Live").selected(playhead.mode == PlaybackMode::Live);
    if !IS_BROWSER && ui.add(live).on_hover_text("Keep up with a running server (L)").clicked() {
        playhead.set(PlaybackMode::Live);
    }
    ui.add_space(8.0);
    ui.label(
        RichText::new(format!("{} / {}", clock(playhead.tick()), clock(playhead.span().1)))
            .size(17.0),
    );
    ui.add_space(8.0);
    ui.label(ui::dim("tick"));
    let (mut tick, journal) = (playhead.tick().0, &playhead.journal);
    let parse = |text: &str| Some(text.parse::<When>().ok()?.tick_from(journal).ok()?.0 as f64);
    let field = egui::DragValue::new(&mut tick).update_while_editing(false).custom_parser(parse);
    if ui.add(field).on_hover_text("Drag, or type a tick, 2:10 or 2027-01-31T18:04:00Z").changed() {
        playhead.pause_at(Tick(tick));
    }
    let world = playhead.world();
    ui.label(ui::dim(world.hash().to_string()).monospace()).on_hover_text("The hash of the world");
    world.time().into_iter().for_each(|time| _ = ui.label(When::Time(time).to_string()));
}

#[derive(Default)]
pub(super) struct Timeline {
    /// The first tick that the lanes show, and how many, when zoomed in.
    zoom: Option<(f64, f64)>,
    pub(super) plot: Option<Plot>,
}

/// Where ticks lie on the screen.
#[derive(Clone, Copy)]
struct Scale {
    lanes: Rect,
    start: f64,
    length: f64,
}

impl Scale {
    fn x(self, tick: Tick) -> f32 {
        self.lanes.left() + ((tick.0 as f64 - self.start) / self.length) as f32 * self.lanes.width()
    }

    /// The height of the middle of a lane.
    fn y(self, mark: Mark) -> f32 {
        self.lanes.top() + (mark as usize as f32 + 0.5) * LANE
    }

    fn between(self, from: Tick, to: Tick) -> Rect {
        Rect::from_x_y_ranges(self.x(from)..=self.x(to), self.lanes.y_range()).intersect(self.lanes)
    }

    fn ruler(self, painter: &Painter) {
        let Self { lanes, start, length } = self;
        let steps = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 21_600, 86_400]
            .map(|seconds| seconds * u64::from(TICKS_PER_SECOND));
        let step = steps
            .into_iter()
            .find(|&step| length / (step as f64) < 15.0)
            .unwrap_or(length as u64 / 8);
        for tick in ((start as u64).div_ceil(step)..=(start + length) as u64 / step)
            .map(|index| Tick(index * step))
        {
            let (x, top) = (self.x(tick), lanes.top() - RULER);
            painter.vline(x, top + 5.0..=lanes.bottom(), (1.0, theme::RAISED));
            if x < lanes.right() - 40.0 {
                painter.text(
                    pos2(x + 4.0, top + 1.0),
                    Align2::LEFT_TOP,
                    clock(tick),
                    FontId::proportional(11.0),
                    theme::DIM,
                );
            }
        }
    }

    fn marks(self, painter: &Painter, bins: &Bins<Marks>) {
        let mut columns = vec![[0_u32; 4]; (self.lanes.width() / COLUMN) as usize + 1];
        for (tick, marks) in bins.iter() {
            let column = ((self.x(tick) - self.lanes.left()) / COLUMN).floor() as isize as usize;
            let sums = columns.get_mut(column).into_iter().flatten();
            sums.zip(marks.counts).for_each(|(sum, count)| *sum += count);
        }
        for mark in Mark::ALL {
            let counts = columns.iter().map(|counts| counts[mark as usize]);
            let most = counts.clone().max().unwrap_or(0) as f32;
            for (index, count) in counts.enumerate().filter(|&(_, count)| count > 0) {
                let size = vec2(COLUMN - 1.0, (LANE - 2.0) * (0.35 + 0.65 * count as f32 / most));
                let centre = pos2(self.lanes.left() + (index as f32 + 0.5) * COLUMN, self.y(mark));
                painter.rect_filled(Rect::from_center_size(centre, size), 0.0, mark.colour());
            }
        }
    }

    /// An upright line, with a triangle on top of it.
    fn pin(self, painter: &Painter, tick: Tick, width: f32, colour: Color32) {
        let head = pos2(self.x(tick), self.lanes.top());
        painter.vline(head.x, self.lanes.y_range(), (width, colour));
        let corners = vec![head + vec2(-3.0, -4.0) * width, head + vec2(3.0, -4.0) * width, head];
        painter.add(Shape::convex_polygon(corners, colour, Stroke::NONE));
    }

    /// The marks of the lane under the pointer that are near it, nearest first, and how many more there are.
    fn marks_at(self, pointer: egui::Pos2, bins: &Bins<Marks>) -> (Vec<&Line>, u32) {
        let lane =
            Mark::ALL.into_iter().find(|&mark| (self.y(mark) - pointer.y).abs() <= LANE / 2.0);
        let away = |line: &Line| (self.x(line.tick) - pointer.x).abs();
        let found = bins.iter().filter_map(|(_, marks)| {
            Some((marks.firsts[lane? as usize].as_deref()?, marks.counts[lane? as usize]))
        });
        let (mut lines, counts): (Vec<_>, Vec<_>) =
            found.filter(|(line, _)| away(line) <= NEAR).unzip();
        lines.sort_by(|a, b| away(a).total_cmp(&away(b)));
        lines.truncate(MOST_LINES);
        let more = counts.iter().sum::<u32>() - lines.len() as u32;
        (lines, more)
    }
}

impl Timeline {
    /// Draws the lanes, with the range of a `clip` shaded, and seeks where they are pressed. Returns the
    /// event whose mark was clicked.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        playhead: &mut Playhead,
        bins: &Bins<Marks>,
        (clip, bookmarks): (Option<(Tick, Tick)>, &BTreeMap<u64, String>),
    ) -> Option<Box<Line>> {
        let height = RULER + 4.0 * LANE + self.plot.as_ref().map_or(0.0, |_| plot::HEIGHT);
        let (whole, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let track = whole.with_min_x(whole.left() + 52.0);
        let response = ui.interact(track, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let along =
            pointer.map(|at| f64::from((at.x - track.left()) / track.width()).clamp(0.0, 1.0));
        let scroll = ui.input(|input| input.smooth_scroll_delta.y);
        let (start, length) =
            self.stretch(playhead, along.filter(|_| scroll != 0.0).map(|along| (along, scroll)));
        let lanes =
            track.with_min_y(track.top() + RULER).with_max_y(track.top() + RULER + 4.0 * LANE);
        let scale = Scale { lanes, start, length };
        let pointed = along.map(|along| Tick((start + along * length).round() as u64));
        if let Some(tick) =
            pointed.filter(|_| response.is_pointer_button_down_on() || response.clicked())
        {
            playhead.seek(tick);
        }

        for mark in Mark::ALL {
            let (at, font) = (pos2(whole.left(), scale.y(mark)), FontId::proportional(11.5));
            ui.painter().text(at, Align2::LEFT_CENTER, mark.name(), font, mark.colour());
        }
        let painter = &ui.painter_at(track.expand2(vec2(6.0, 1.0)));
        painter.rect_filled(lanes, 3.0, theme::WELL);
        painter.rect_filled(
            scale.between(playhead.span().0, playhead.tick()),
            3.0,
            Color32::from_rgb(26, 32, 46),
        );
        if !bins.is_complete {
            painter.rect_filled(
                scale.between(bins.reached, playhead.span().1),
                0.0,
                Color32::from_gray(44),
            );
        }
        scale.ruler(painter);
        scale.marks(painter, bins);
        if let Some((from, to)) = clip {
            let (fill, edge) = (theme::EXPERIENCE.gamma_multiply(0.22), (1.0, theme::EXPERIENCE));
            painter.rect(scale.between(from, to), 0.0, fill, edge, egui::StrokeKind::Outside);
        }
        bookmarks.keys().for_each(|&tick| scale.pin(painter, Tick(tick), 1.5, theme::CAST));
        scale.pin(painter, playhead.tick(), 2.0, Color32::WHITE);
        self.show_plot(ui, track.with_min_y(lanes.bottom() + 3.0), scale, playhead);

        let (tick, pointer) = pointed.zip(pointer)?;
        painter.vline(scale.x(tick), lanes.top()..=track.bottom(), (1.0, theme::DIM));
        let ((lines, more), is_clicked) = (scale.marks_at(pointer, bins), response.clicked());
        let notes =
            bookmarks.iter().filter(|(tick, _)| (scale.x(Tick(**tick)) - pointer.x).abs() <= NEAR);
        if !response.is_pointer_button_down_on() {
            egui::show_tooltip_at_pointer(ui.ctx(), ui.layer_id(), response.id, |ui| {
                ui.set_max_width(360.0);
                ui.label(ui::dim(moment(tick, None)));
                notes.for_each(|(_, note)| {
                    _ = ui.colored_label(theme::CAST, format!("Bookmark  {note}"))
                });
                for line in &lines {
                    let colour = Mark::of(&line.event).map_or(theme::TEXT, Mark::colour);
                    ui.colored_label(colour, format!("{}  {}", clock(line.tick), line.text));
                }
                if more > 0 {
                    ui.label(ui::dim(format!("and {more} more; the wheel zooms in")));
                }
            });
        }
        lines.first().filter(|_| is_clicked).map(|&line| line.clone().into())
    }

    fn show_plot(&mut self, ui: &mut Ui, place: Rect, scale: Scale, playhead: &Playhead) {
        let Some(plot) = &self.plot else { return };
        plot.paint(ui.painter(), place, |tick| scale.x(tick), playhead.world());
        ui.painter_at(place).vline(
            scale.x(playhead.tick()),
            place.y_range(),
            (1.0, Color32::WHITE),
        );
        let corner = Rect::from_min_size(place.right_top() - vec2(28.0, 0.0), vec2(28.0, 24.0));
        let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(corner));
        self.plot.take_if(|_| {
            icons::button(&mut corner, "close", false).on_hover_text("Remove the plot").clicked()
        });
    }

    /// The first tick shown and how many are, after any scroll at a share of the way along.
    fn stretch(&mut self, playhead: &Playhead, scroll: Option<(f64, f32)>) -> (f64, f64) {
        let (first, last) = (playhead.span().0.0 as f64, playhead.span().1.0 as f64);
        let (all, now) = ((last - first).max(1.0), playhead.tick().0 as f64);
        let (mut start, mut length) = self.zoom.unwrap_or((first, all));
        if let Some((along, scroll)) = scroll {
            let wanted = (length * f64::from(-scroll * 0.006).exp()).max(100.0);
            (start, length) = (start + along * (length - wanted), wanted);
        } else if playhead.mode != PlaybackMode::Paused && !(start..=start + length).contains(&now)
        {
            start = now - length / 2.0;
        }
        self.zoom = (length < all).then(|| (start.min(last - length).max(first), length));
        self.zoom.unwrap_or((first, all))
    }
}
