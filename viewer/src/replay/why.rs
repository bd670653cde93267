//! The window that says why a value changed.

use egui_macroquad::egui::{RichText, ScrollArea, Ui};
use waystone_core::Tick;
use waystone_replay::{Answer, Change, Journal, Question, Subject};

use super::plot::Watch;
use super::task::Task;
use super::timeline::clock;
use super::{Action, Playhead};
use crate::ui::{self, theme};

const MOST_CHANGES: usize = 30;

pub(super) struct Why {
    watch: Watch,
    tick: Tick,
    answer: Task<Result<Answer, String>>,
}

impl Why {
    pub(super) fn ask(journal: Journal, watch: Watch, tick: Tick) -> Self {
        let (unit, zone) = match watch.subject {
            Subject::Monster(zone, id) => (format!("#{id}"), zone.to_string().parse().ok()),
            _ => (watch.unit.clone(), None),
        };
        let mut question = Question::new(unit, &watch.field, tick);
        (question.zone, question.limit) = (zone, MOST_CHANGES);
        let answer = Task::start(async move |checkpoint| {
            waystone_replay::why_pausing(&journal, &question, async |_| checkpoint.pass().await)
                .await
                .map_err(|error| error.problem.to_string())
        });
        Self { watch, tick, answer }
    }

    pub(super) fn show(&self, ui: &mut Ui, playhead: &Playhead) -> Option<Action> {
        let mut action = ui::title(ui, "Why").then_some(Action::CloseWindow);
        ui.label(format!("The {}, back from {}", self.watch.title(), clock(self.tick)));
        if self.watch.number(playhead.world()).is_some() && ui.button("Plot it").clicked() {
            action = Some(Action::Plot(self.watch.clone()));
        }
        ui.separator();
        match self.answer.result() {
            None => _ = ui.label(ui::dim("Looking…")),
            Some(Err(error)) => _ = ui.colored_label(theme::MONSTER, error),
            Some(Ok(answer)) => {
                ScrollArea::vertical()
                    .id_salt((self.watch.title(), self.tick.0))
                    .auto_shrink([false, true])
                    .show(ui, |ui| {
                        ui.spacing_mut().item_spacing.y = 2.0;
                        for change in &answer.changes {
                            if show_change(ui, change, change.tick == playhead.tick()) {
                                action = Some(Action::Seek(change.tick));
                            }
                        }
                        let since = if answer.has_earlier {
                            clock(answer.from)
                        } else {
                            "the journal begins".into()
                        };
                        let other = if answer.changes.is_empty() { "" } else { "other " };
                        ui.label(ui::dim(format!("No {other}change since {since}.")).small());
                    });
            }
        }
        action
    }
}

/// Returns whether it was clicked.
fn show_change(ui: &mut Ui, change: &Change, is_current: bool) -> bool {
    let heading = format!("{}  {}", clock(change.tick), change.text.replace(" -> ", " to "));
    let is_clicked =
        ui.selectable_label(is_current, RichText::new(heading).color(theme::GOLD)).clicked();
    let mut note =
        |words: String, colour| _ = ui.label(RichText::new(words).size(12.5).color(colour));
    let ago = |tick: Tick| match change.tick.since(tick).to_millis() {
        0 => String::new(),
        millis => format!(", {} s before", millis as f64 / 1e3),
    };
    change.events.iter().for_each(|line| note(line.local_text().into(), theme::TEXT));
    change
        .earlier
        .iter()
        .for_each(|line| note(format!("{}{}", line.local_text(), ago(line.tick)), theme::DIM));
    change
        .inputs
        .iter()
        .for_each(|input| note(format!("Input: {}{}", input.text, ago(input.tick)), theme::SHIELD));
    for rule in &change.rules {
        note(
            format!("Rule {} {}: {}", rule.rule, rule.verdict, rule.text),
            if rule.fired { theme::NPC } else { theme::DIM },
        );
    }
    ui.add_space(4.0);
    is_clicked
}
