//! Ticks that the user has marked. They are kept beside the journal.

use std::collections::BTreeMap;
use std::path::PathBuf;

use egui_macroquad::egui::{ScrollArea, TextEdit, Ui};
use waystone_core::Tick;

use super::timeline::clock;
use crate::sidecar::Sidecar;
use crate::ui::{self, icons, theme};

pub(super) struct Bookmarks {
    journal: PathBuf,
    /// A note for each tick.
    pub(super) notes: BTreeMap<u64, String>,
    /// Why they could not be read, or kept.
    error: Option<String>,
}

impl Bookmarks {
    pub(super) fn new(journal: PathBuf, sidecar: Result<Sidecar, String>) -> Self {
        let error = sidecar.as_ref().err().cloned();
        Self { journal, notes: sidecar.unwrap_or_default().bookmarks, error }
    }

    pub(super) fn add(&mut self, tick: Tick) {
        self.edit(|notes| _ = notes.entry(tick.0).or_default());
    }

    /// The nearest after `tick`, or before it.
    pub(super) fn beside(&self, tick: Tick, is_after: bool) -> Option<Tick> {
        let found = if is_after {
            self.notes.range(tick.next().0..).next()
        } else {
            self.notes.range(..tick.0).next_back()
        };
        found.map(|(&tick, _)| Tick(tick))
    }

    /// If they cannot be written, they still last until the window is closed.
    fn edit(&mut self, change: impl Fn(&mut BTreeMap<u64, String>)) {
        change(&mut self.notes);
        self.error = Sidecar::edit(&self.journal, |sidecar| change(&mut sidecar.bookmarks)).err();
    }

    /// Returns the tick that was clicked.
    pub(super) fn show(&mut self, ui: &mut Ui, now: Tick) -> Option<Tick> {
        if ui.button("Mark this tick (B)").clicked() {
            self.add(now);
        }
        self.error.iter().for_each(|error| _ = ui.colored_label(theme::MONSTER, error));
        let mut clicked = None;
        ScrollArea::vertical().id_salt("bookmarks").auto_shrink(false).show(ui, |ui| {
            for (tick, mut note) in self.notes.clone() {
                ui.horizontal(|ui| {
                    if icons::button(ui, "close", false).on_hover_text("Remove").clicked() {
                        self.edit(|notes| _ = notes.remove(&tick));
                    }
                    if ui
                        .selectable_label(tick == now.0, clock(Tick(tick)))
                        .on_hover_text(format!("Tick {tick}"))
                        .clicked()
                    {
                        clicked = Some(Tick(tick));
                    }
                    let field =
                        TextEdit::singleline(&mut note).id_salt(tick).hint_text(ui::dim("A note"));
                    if ui.add(field.char_limit(200).desired_width(f32::INFINITY)).changed() {
                        self.edit(|notes| _ = notes.insert(tick, note.clone()));
                    }
                });
            }
        });
        clicked
    }
}
