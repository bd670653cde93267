//! Saves a range of the journal as a replay of its own.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use egui_macroquad::egui::{Align2, Context, DragValue, Grid, Ui};
use waystone_core::{Tick, ZoneId};
use waystone_replay::{Clipped, Focus, Journal, World, clip_pausing};

use super::playhead::Playhead;
use super::task::Task;
use super::timeline::clock;
use crate::platform::files::NewFile;
use crate::platform::{self, unused_path};
use crate::ui::{self, paint, theme};

/// A new range reaches this many ticks each way from the playhead.
const REACH: u64 = 200;

/// A range, the zone to keep alone, and where the clip is to open.
type Cut = (RangeInclusive<Tick>, Option<ZoneId>, Focus);
/// The message for the user, on success or on failure.
type Outcome = Result<String, String>;

#[derive(Default)]
pub(super) struct Clipper {
    pub(super) is_open: bool,
    /// Whether Enter has been pressed for it.
    pub(super) wants_to_save: bool,
    /// The first tick and the last. They are kept while its window is closed.
    pub(super) range: Option<(Tick, Tick)>,
    is_one_zone: bool,
    pub(super) file: String,
    /// The task that is writing, and the tick that it has reached.
    work: Option<(Task<Outcome>, Arc<AtomicU64>)>,
    outcome: Option<Outcome>,
}

impl Clipper {
    /// Opens the window if need be, and returns the range.
    fn open(&mut self, playhead: &Playhead) -> &mut (Tick, Tick) {
        let ((first, last), now) = (playhead.span(), playhead.tick().0);
        if !std::mem::replace(&mut self.is_open, true) {
            (self.file, self.outcome) = (unused_path("clip", "replay").display().to_string(), None);
        }
        let around =
            (Tick(now.saturating_sub(REACH)).max(first), Tick(now.saturating_add(REACH)).min(last));
        self.range.get_or_insert(around)
    }

    pub(super) fn toggle(&mut self, playhead: &Playhead) {
        if !std::mem::take(&mut self.is_open) {
            self.open(playhead);
        }
    }

    pub(super) fn begin_here(&mut self, playhead: &Playhead) {
        let range = self.open(playhead);
        *range = (playhead.tick(), range.1.max(playhead.tick()));
    }

    pub(super) fn end_here(&mut self, playhead: &Playhead) {
        let range = self.open(playhead);
        *range = (range.0.min(playhead.tick()), playhead.tick());
    }

    /// `corner` is how far it is from the bottom right. `zone` and `focus` are what is being watched.
    pub(super) fn show(
        &mut self,
        ctx: &Context,
        corner: [f32; 2],
        playhead: &Playhead,
        (zone, focus): (ZoneId, Focus),
    ) {
        if let Some((task, _)) = self.work.take_if(|(task, _)| task.is_over()) {
            self.outcome = task.result().cloned();
        }
        let Some((mut from, mut to)) = self.range.filter(|_| self.is_open) else { return };
        ui::window(ctx, "clip", Align2::RIGHT_BOTTOM, corner, |ui| {
            ui.set_width(300.0);
            let (is_closed, (first, last)) = (ui::title(ui, "Save a clip"), playhead.span());
            Grid::new("range").min_col_width(40.0).show(ui, |ui| {
                end(ui, ("From", "Here (I)"), &mut from, first..=last, playhead);
                to = to.max(from);
                end(ui, ("To", "Here (O)"), &mut to, first..=last, playhead);
            });
            (self.is_open, self.range) = (!is_closed, Some((from.min(to), to)));
            let why = "Leaves out the other zones, the chat and the loot tables";
            ui.checkbox(&mut self.is_one_zone, "This zone alone, with no secrets")
                .on_hover_text(why);
            ui.horizontal(|ui| {
                let is_entered = ui::field(ui, &mut self.file, "The file to save", 184.0)
                    | std::mem::take(&mut self.wants_to_save);
                if ui::action(ui, "Save", self.work.is_none()) || is_entered && self.work.is_none()
                {
                    self.start(
                        playhead.journal.clone(),
                        (from..=to, self.is_one_zone.then_some(zone), focus),
                    );
                }
            });
            match (&self.work, &self.outcome) {
                (Some((_, reached)), _) => {
                    let done = reached.load(Ordering::Relaxed).saturating_sub(from.0);
                    paint::bar(
                        ui,
                        16.0,
                        paint::share(done, to.since(from).0),
                        theme::EDGE,
                        "Saving…",
                    );
                }
                (_, Some(outcome)) => ui::outcome(ui, outcome),
                (None, None) => {}
            }
        });
    }

    fn start(&mut self, journal: Journal, cut: Cut) {
        let (path, reached) = (PathBuf::from(&self.file), Arc::default());
        let progress = Arc::clone(&reached);
        let task = Task::start(async move |_| save(&journal, cut, &path, &progress).await);
        self.work = Some((task, reached));
    }

    /// Waits for any clip that is being written.
    pub(super) fn finish(&mut self) {
        if let Some((task, _)) = self.work.take() {
            task.finish();
        }
    }
}

/// The row for one end of the range.
fn end(
    ui: &mut Ui,
    (name, here): (&str, &str),
    tick: &mut Tick,
    span: RangeInclusive<Tick>,
    playhead: &Playhead,
) {
    ui.label(ui::dim(name));
    ui.add(
        DragValue::new(&mut tick.0)
            .range(span.start().0..=span.end().0)
            .update_while_editing(false),
    );
    ui.label(clock(*tick));
    if ui.button(here).clicked() {
        *tick = playhead.tick();
    }
    ui.end_row();
}

/// It never replaces a file, and leaves none behind if it fails.
async fn save(
    journal: &Journal,
    (ticks, zone, focus): Cut,
    path: &Path,
    reached: &AtomicU64,
) -> Outcome {
    let mut file = NewFile::create(path)
        .map_err(|error| format!("Cannot make {}: {error}", path.display()))?;
    let watch = async |world: &World| {
        reached.store(world.tick().0, Ordering::Relaxed);
        platform::pause().await;
    };
    let clipped = clip_pausing(focus, journal, ticks, zone, &mut file, watch).await;
    let Clipped { first_tick, last_tick, .. } = clipped.map_err(|error| error.to_string())?;
    file.save();
    Ok(format!("Saved ticks {first_tick} to {last_tick} in {}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::super::tests::{hashes, sample};
    use super::*;

    fn save(journal: &Journal, cut: Cut, path: &Path, reached: &AtomicU64) -> Outcome {
        waystone_replay::at_once(super::save(journal, cut, path, reached))
    }

    #[test]
    fn a_clip_verifies_alone_and_replaces_no_file() {
        let (folder, reached) = (tempfile::tempdir().unwrap(), &AtomicU64::new(0));
        let (path, other) = (&folder.path().join("a.replay"), &folder.path().join("b.replay"));
        save(&sample(), (Tick(700)..=Tick(900), None, Focus::default()), path, reached).unwrap();
        let refusal = save(&sample(), (Tick(0)..=Tick(9), None, Focus::default()), path, reached)
            .unwrap_err();
        assert!(refusal.contains("a.replay"), "{refusal}");
        assert_eq!(
            waystone_replay::verify(&Journal::at(path), |_| {}).unwrap().hash,
            hashes()[900]
        );
        save(&sample(), (Tick(0)..=Tick(9), Some(ZoneId(99)), Focus::default()), other, reached)
            .unwrap_err();
        assert!(!other.exists());
    }
}
