//! Shows the last seconds before a death again. It keeps the views that were drawn, so it needs no
//! journal, and shows nothing that the player was not sent.

use std::collections::VecDeque;

use egui_macroquad::egui::{Align2, Context, RichText};
use waystone_core::{Action, Event, Tick, Ticks, View};

use super::frame::PlayFrame;
use crate::scene::{Scene, TICK_SECONDS};
use crate::ui::{self, theme};

const KEPT: Ticks = Ticks::from_millis(9_000);
/// How much of that is after the death.
const FALL: Ticks = Ticks::from_millis(1_500);
/// How many of the blows are listed.
const BLOWS: usize = 4;

#[derive(Default)]
pub(super) struct Killcam {
    /// A view for each tick that was drawn, with the events that came with it.
    frames: VecDeque<(View, Vec<Event>)>,
    /// Whether the last of those is of the present.
    is_keeping: bool,
    showing: Option<Showing>,
    /// Whether the scene has effects of another time.
    has_cut: bool,
}

struct Showing {
    /// By egui's clock.
    began: f64,
    /// How far it has got, in ticks from the first frame.
    ticks: f32,
    /// How many frames' events the scene has been given.
    given: usize,
}

impl Killcam {
    /// Call in each frame, before its events.
    pub(super) fn keep(&mut self, frame: &PlayFrame<'_>) {
        let (view, action) = (frame.view, frame.unit.condition.action);
        let is_over = matches!(action, Action::Dead { since } if view.tick.since(since) > FALL);
        let last = self.frames.back().map(|(last, _)| (last.zone, last.tick));
        let is_new_life = !self.is_keeping && frame.unit.is_alive();
        if is_new_life || last.is_some_and(|(zone, tick)| zone != view.zone || tick > view.tick) {
            self.stop();
            self.frames.clear();
        }
        self.is_keeping = !is_over;
        if self.is_keeping && self.frames.back().is_none_or(|(last, _)| last.tick != view.tick) {
            self.frames.push_back((view.clone(), Vec::new()));
            let stale = self.frames.partition_point(|(old, _)| view.tick.since(old.tick) > KEPT);
            self.frames.drain(..if self.showing.is_some() { 0 } else { stale });
        }
    }

    pub(super) fn keep_event(&mut self, event: &Event) {
        if let Some((_, events)) = self.frames.back_mut().filter(|_| self.is_keeping) {
            events.push(event.clone());
        }
    }

    pub(super) fn begin(&mut self, ctx: &Context) {
        let began = ctx.input(|input| input.time);
        (self.showing, self.has_cut) = (Some(Showing { began, ticks: 0.0, given: 0 }), true);
    }

    fn stop(&mut self) {
        self.has_cut |= self.showing.take().is_some();
    }

    /// The tick that is shown, and the position of its frame.
    fn cursor(&self) -> Option<(Tick, usize)> {
        let tick = self.frames.front()?.0.tick + Ticks(self.showing.as_ref()?.ticks as u32);
        let is_left = tick <= self.frames.back()?.0.tick;
        is_left.then(|| (tick, self.frames.partition_point(|(view, _)| view.tick <= tick) - 1))
    }

    /// Moves `scene` to the past and returns its view, if that is being shown.
    pub(super) fn advance(&mut self, scene: &mut Scene) -> Option<&View> {
        if std::mem::take(&mut self.has_cut) {
            scene.clear_events();
        }
        let ((tick, index), showing) = self.cursor().zip(self.showing.as_mut())?;
        let view = &self.frames[index].0;
        scene.advance(view, view.tick, if view.tick == tick { showing.ticks.fract() } else { 1.0 });
        let fresh = self.frames.range(std::mem::replace(&mut showing.given, index + 1)..index + 1);
        fresh.flat_map(|(_, events)| events).for_each(|event| scene.show(event, view, 0));
        Some(view)
    }

    /// Lets time pass, and shows its banner. Returns whether the past is still being shown.
    pub(super) fn show(&mut self, ctx: &Context, is_dismissed: bool) -> bool {
        let Some(showing) = &mut self.showing else { return false };
        showing.ticks = (ctx.input(|input| input.time) - showing.began) as f32 / TICK_SECONDS;
        let Some((_, index)) = self.cursor().filter(|_| !is_dismissed) else {
            self.stop();
            // The key that ended it is not for the game.
            return true;
        };
        let blows = self
            .frames
            .range(..=index)
            .flat_map(|(view, events)| events.iter().filter_map(|it| blow(view, it)));
        let blows = Vec::from_iter(blows);
        let is_skipped = ui::window(ctx, "killcam", Align2::CENTER_TOP, [0.0, 16.0], |ui| {
            ui.set_width(300.0);
            let rows = ui.vertical_centered(|ui| {
                ui.label(RichText::new("Your last moments").size(20.0).color(theme::GOLD));
                let is_skipped = ui::choice(ui, "Back (Esc)");
                blows[blows.len().saturating_sub(BLOWS)..]
                    .iter()
                    .for_each(|words| _ = ui.label(words));
                is_skipped
            });
            rows.inner
        });
        if is_skipped {
            self.stop();
        }
        true
    }
}

/// The words for `event`, if it is a blow at the player.
fn blow(view: &View, event: &Event) -> Option<String> {
    let Event::Hit { instigator, target, damage, health, .. } = *event else { return None };
    let name = view.unit(instigator).map_or("Something unseen", |unit| view.name(unit));
    (view.my_unit()?.id == target)
        .then(|| format!("{name} hits you for {damage}, leaving {health}"))
}
