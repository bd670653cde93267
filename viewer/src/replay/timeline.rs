//! The timeline, and the buttons above it.

use egui_macroquad::egui::{
    self, Align2, Color32, ComboBox, FontId, Rect, RichText, Sense, Shape, Stroke, Ui, pos2, vec2,
};
use waystone_core::{TICKS_PER_SECOND, Tick};

use super::mark_index::{Bins, Mark};
use super::playhead::{PlaybackMode, Playhead, SPEEDS};
use crate::ui::{self, icons, theme};

const LANE: f32 = 12.0;
const RULER: f32 = 17.0;
/// The width of a mark.
const COLUMN: f32 = 3.0;

/// The world's time at a tick, such as `4:05` or `1:02:03`.
pub(super) fn clock(tick: Tick) -> String {
    let seconds = tick.0 / u64::from(TICKS_PER_SECOND);
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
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
    if ui.add(live).on_hover_text("Keep up with a running server (L)").clicked() {
        playhead.set(PlaybackMode::Live);
    }
    ui.add_space(8.0);
    ui.label(
        RichText::new(format!("{} / {}", clock(playhead.tick()), clock(playhead.span().1)))
            .size(17.0),
    );
    ui.add_space(8.0);
    ui.label(ui::dim("tick"));
    let mut tick = playhead.tick().0;
    if ui
        .add(egui::DragValue::new(&mut tick).update_while_editing(false))
        .on_hover_text("Drag, or click to type a tick")
        .changed()
    {
        playhead.mode = PlaybackMode::Paused;
        playhead.seek(Tick(tick));
    }
    ui.label(ui::dim("hash"));
    ui.label(ui::dim(playhead.world().hash().to_string()).monospace());
}

/// The stretch of the journal that the lanes show.
#[derive(Default)]
pub(super) struct Timeline {
    /// Its first tick and its length, when zoomed in.
    zoom: Option<(f64, f64)>,
}

impl Timeline {
    /// Draws the lanes with the range of a `clip` shaded, and seeks where they are pressed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        playhead: &mut Playhead,
        bins: &Bins,
        clip: Option<(Tick, Tick)>,
    ) {
        let (whole, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), RULER + 4.0 * LANE), Sense::hover());
        let track = whole.with_min_x(whole.left() + 52.0);
        let response = ui.interact(track, ui.id().with("track"), Sense::CLICK | Sense::DRAG);
        let pointer = response.interact_pointer_pos().or(response.hover_pos());
        let along =
            pointer.map(|at| f64::from((at.x - track.left()) / track.width()).clamp(0.0, 1.0));
        let scroll = ui.input(|input| input.smooth_scroll_delta.y);
        let (start, length) =
            self.stretch(playhead, along.filter(|_| scroll != 0.0).map(|along| (along, scroll)));
        let x =
            |tick: Tick| track.left() + ((tick.0 as f64 - start) / length) as f32 * track.width();
        let pointed = along.map(|along| Tick((start + along * length).round() as u64));
        if let Some(tick) =
            pointed.filter(|_| response.is_pointer_button_down_on() || response.clicked())
        {
            playhead.seek(tick);
        }

        let lanes = track.with_min_y(track.top() + RULER);
        let lane = |mark: Mark| lanes.top() + (mark as usize as f32 + 0.5) * LANE;
        for mark in Mark::ALL {
            ui.painter().text(
                pos2(whole.left(), lane(mark)),
                Align2::LEFT_CENTER,
                mark.name(),
                FontId::proportional(11.5),
                mark.colour(),
            );
        }
        let painter = ui.painter_at(track.expand2(vec2(6.0, 1.0)));
        painter.rect_filled(lanes, 3.0, theme::WELL);
        let between = |from: Tick, to: Tick| {
            Rect::from_x_y_ranges(x(from)..=x(to), lanes.y_range()).intersect(lanes)
        };
        painter.rect_filled(
            between(playhead.span().0, playhead.tick()),
            3.0,
            Color32::from_rgb(26, 32, 46),
        );
        if !bins.is_complete {
            painter.rect_filled(
                between(bins.reached, playhead.span().1),
                0.0,
                Color32::from_gray(44),
            );
        }
        let steps = [1, 5, 10, 30, 60, 300, 600, 1800, 3600, 21_600, 86_400]
            .map(|seconds| seconds * u64::from(TICKS_PER_SECOND));
        let step = steps
            .into_iter()
            .find(|&step| length / (step as f64) < 15.0)
            .unwrap_or(length as u64 / 8);
        for tick in ((start as u64).div_ceil(step)..=(start + length) as u64 / step)
            .map(|index| Tick(index * step))
        {
            painter.vline(x(tick), track.top() + 5.0..=track.bottom(), (1.0, theme::RAISED));
            if x(tick) < track.right() - 40.0 {
                painter.text(
                    pos2(x(tick) + 4.0, track.top() + 1.0),
                    Align2::LEFT_TOP,
                    clock(tick),
                    FontId::proportional(11.0),
                    theme::DIM,
                );
            }
        }

        let mut columns = vec![[0_u32; 4]; (track.width() / COLUMN) as usize + 1];
        let column = |x: f32| ((x - track.left()) / COLUMN).floor() as isize as usize;
        for (tick, counts) in bins.iter() {
            let sums = columns.get_mut(column(x(tick))).into_iter().flatten();
            sums.zip(counts).for_each(|(sum, count)| *sum += count);
        }
        for mark in Mark::ALL {
            let counts = columns.iter().map(|counts| counts[mark as usize]);
            let most = counts.clone().max().unwrap_or(0) as f32;
            for (index, count) in counts.enumerate().filter(|&(_, count)| count > 0) {
                let size = vec2(COLUMN - 1.0, (LANE - 2.0) * (0.35 + 0.65 * count as f32 / most));
                let centre = pos2(track.left() + (index as f32 + 0.5) * COLUMN, lane(mark));
                painter.rect_filled(Rect::from_center_size(centre, size), 0.0, mark.colour());
            }
        }
        if let Some((from, to)) = clip {
            painter.rect(
                between(from, to),
                0.0,
                theme::EXPERIENCE.gamma_multiply(0.22),
                (1.0, theme::EXPERIENCE),
                egui::StrokeKind::Outside,
            );
        }
        let head = pos2(x(playhead.tick()), lanes.top());
        painter.vline(head.x, lanes.y_range(), (2.0, Color32::WHITE));
        painter.add(Shape::convex_polygon(
            vec![head + vec2(-6.0, -8.0), head + vec2(6.0, -8.0), head],
            Color32::WHITE,
            Stroke::NONE,
        ));

        let Some(tick) = pointed else { return };
        painter.vline(x(tick), lanes.y_range(), (1.0, theme::DIM));
        response.on_hover_ui_at_pointer(|ui| {
            ui.label(format!("{}, tick {tick}", clock(tick)));
            let counts = columns.get(column(x(tick))).copied().unwrap_or_default();
            for (mark, count) in Mark::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
                ui.colored_label(mark.colour(), format!("{}: {count}", mark.name()));
            }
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
