//! Plays on from a tick in a branch: under the user's control, under changed content, or both.

use std::io::Write;
use std::path::Path;

use egui_macroquad::egui::{Align2, Context, Key, RichText, Ui};
use macroquad::math::{Vec2, Vec3};
use waystone_core::{Content, Name, RealmEvent, Scope, Tick, UnitId, View, ZoneId};
use waystone_replay::{Branch, Journal, Playback};

use super::timeline::clock;
use crate::gfx::Orbit;
use crate::land::Ground;
use crate::platform::files::NewFile;
use crate::platform::unused_path;
use crate::play::LocalPlay;
use crate::scene::{Scene, TICK_SECONDS};
use crate::ui::{self, theme};

/// All that a branch begins with, so that it can begin again.
#[derive(Clone)]
pub(super) struct Fork {
    pub(super) journal: Journal,
    pub(super) tick: Tick,
    pub(super) game: Option<Content>,
    /// Whom the camera is on, or else its zone and place.
    pub(super) player: Option<Name>,
    pub(super) place: (ZoneId, Vec2),
    /// Whether the user plays as that player.
    pub(super) is_piloted: bool,
    pub(super) orbit: Orbit,
}

pub(super) struct BranchScreen {
    fork: Fork,
    branch: Branch,
    /// The recording, at the same tick while it lasts. Everyone else does as they did in it.
    recording: Playback,
    pilot: Option<LocalPlay>,
    /// What an onlooker has not been shown yet.
    new_events: Vec<RealmEvent>,
    is_paused: bool,
    /// Whether the pilot was acting in the last frame.
    was_acting: bool,
    /// How far the frame is from the previous tick to this one.
    fraction: f32,
    shows_ghosts: bool,
    file: String,
    outcome: Option<Result<String, String>>,
}

impl BranchScreen {
    pub(super) fn open(fork: Fork) -> Result<Self, String> {
        let begin = || {
            let mut recording = Playback::open(&fork.journal)?;
            recording.seek(fork.tick)?;
            Branch::new(recording.world(), fork.game.clone()).map(|branch| (branch, recording))
        };
        let (branch, recording) = begin().map_err(|error| error.to_string())?;
        let pilot = fork.player.filter(|_| fork.is_piloted).map(|name| {
            let id = branch
                .realm()
                .player_named(name)
                .filter(|&id| branch.realm().view(id, Scope::Cells).is_some());
            id.map(|id| LocalPlay::new(id, fork.orbit))
                .ok_or(format!("{name} is not in a zone at this tick."))
        });
        Ok(Self {
            is_paused: pilot.is_some(),
            pilot: pilot.transpose()?,
            fork,
            branch,
            recording,
            new_events: Vec::new(),
            was_acting: false,
            fraction: 1.0,
            shows_ghosts: true,
            file: unused_path("branch", "scenario").display().to_string(),
            outcome: None,
        })
    }

    /// Returns false once the user goes back to the replay.
    pub(super) fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> bool {
        self.advance(passed);
        let view = match &mut self.pilot {
            Some(pilot) => pilot.frame(ctx, scene, self.branch.realm(), self.fraction).cloned(),
            None => self.look_on(ctx, scene),
        };
        let (world, now) = (self.recording.world(), self.branch.realm().tick());
        if let Some(view) = view.filter(|_| self.shows_ghosts && world.tick() == now)
            && let Some(zone) = world.zone(view.zone)
        {
            scene.add_ghosts(&view, &zone.view(None, Scope::Zone), now, self.fraction);
        }
        let is_acting = self.pilot.as_ref().is_some_and(LocalPlay::is_acting);
        self.is_paused &= std::mem::replace(&mut self.was_acting, is_acting) || !is_acting;
        let is_pressed = |key| {
            self.pilot.is_none()
                && !ctx.wants_keyboard_input()
                && ctx.input(|it| it.key_pressed(key))
        };
        let (toggles, escapes) = (is_pressed(Key::Space), is_pressed(Key::Escape));
        self.is_paused ^= toggles;
        let stays =
            ui::window(ctx, "branch", Align2::RIGHT_TOP, [-8.0, 240.0], |ui| self.controls(ui));
        stays && !escapes && !self.pilot.as_ref().is_some_and(LocalPlay::is_leaving)
    }

    fn advance(&mut self, passed: f32) {
        self.fraction += if self.is_paused { 0.0 } else { passed / TICK_SECONDS };
        while self.fraction > 1.0 && !self.is_paused {
            let is_recorded = self.recording.tick() == self.branch.realm().tick()
                && self.recording.step().unwrap_or(false);
            if !is_recorded && self.pilot.is_none() {
                self.is_paused = true;
                break;
            }
            let given =
                self.pilot.as_mut().map(|pilot| (pilot.player, pilot.inputs(self.branch.realm())));
            self.branch.step(
                is_recorded.then(|| self.recording.world()),
                given.as_ref().map(|(id, it)| (*id, &it[..])),
            );
            match &mut self.pilot {
                Some(pilot) => pilot.hear(self.branch.realm()),
                None => self.new_events.extend_from_slice(self.branch.realm().events()),
            }
            self.fraction -= 1.0;
            if self.branch.is_full() {
                (self.is_paused, self.outcome) =
                    (true, Some(Err("This is longer than a scenario may be.".into())));
            }
        }
        self.fraction = self.fraction.min(1.0);
    }

    /// Composes the scene for an onlooker.
    fn look_on(&mut self, ctx: &Context, scene: &mut Scene) -> Option<View> {
        let (realm, Fork { player, place: (zone, focus), orbit, .. }) =
            (self.branch.realm(), &mut self.fork);
        let player = player.and_then(|name| realm.player_named(name));
        *zone = player.and_then(|id| realm.zone_of(id)).map_or(*zone, |it| it.id());
        let view = realm.zone(*zone).or(realm.zones().next())?.view(None, Scope::Zone);
        scene.advance(&view, realm.tick(), self.fraction);
        for happened in
            self.new_events.drain(..).filter(|it| it.zone.is_none_or(|id| id == view.zone))
        {
            scene.show(&happened.event, &view, 0);
        }
        *focus = player
            .and_then(|id| scene.place(UnitId::Player(id)))
            .map_or(*focus, |(place, _)| place);
        ui::world(ctx, orbit, 260.0);
        scene.compose(
            &view,
            orbit,
            Ground(&view.island).surface(*focus) + Vec3::Y,
            ctx.screen_rect(),
        );
        scene.annotate(ctx, &view, None);
        Some(view)
    }

    /// Returns false if the user goes back.
    fn controls(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(210.0);
        let played = self.branch.realm().tick().since(self.fork.tick).to_millis() as f64 / 1e3;
        ui.label(
            RichText::new(format!("Branch from {}, +{played:.1} s", clock(self.fork.tick)))
                .color(theme::GOLD),
        );
        let mut stays = true;
        ui.horizontal(|ui| {
            self.is_paused ^= ui.button(if self.is_paused { "Go on" } else { "Pause" }).clicked();
            if ui.button("Again").on_hover_text("Start this branch over").clicked() {
                match Self::open(self.fork.clone()) {
                    Ok(fresh) => *self = fresh,
                    Err(error) => self.outcome = Some(Err(error)),
                }
            }
            stays = !ui
                .button("Back")
                .on_hover_text("Drop this branch, and go back to the replay")
                .clicked();
        });
        ui.checkbox(&mut self.shows_ghosts, "The recording, as ghosts");
        let is_entered = ui::field(ui, &mut self.file, "The file to save", 198.0);
        let can_save = played > 0.0 && !self.branch.is_full();
        if ui::action(ui, "Save as a scenario", can_save) || is_entered && can_save {
            (self.is_paused, self.outcome) = (true, Some(self.save()));
        }
        if self.is_paused && self.pilot.is_some() {
            ui.label(ui::dim("Paused until you move or act."));
        }
        self.outcome.iter().for_each(|outcome| ui::outcome(ui, outcome));
        stays
    }

    /// It never replaces a file. The scenario expects the player to end as they are now.
    fn save(&mut self) -> Result<String, String> {
        let (realm, path) = (self.branch.realm(), Path::new(&self.file));
        let fate = self.fork.player.and_then(|name| {
            let id = realm.player_named(name)?;
            let unit = realm.zone_of(id)?.unit(UnitId::Player(id))?;
            Some(format!("{name} {}", if unit.is_alive() { "alive" } else { "dead" }))
        });
        let text = self.branch.scenario(fate.as_slice());
        let failed = |error| format!("Cannot write {}: {error}", path.display());
        let mut file = NewFile::create(path).map_err(failed)?;
        file.write_all(text.as_bytes()).map_err(failed)?;
        file.save();
        let secrets = if self.branch.holds_secrets() {
            " It holds the chat, and what predicts loot."
        } else {
            ""
        };
        let words = format!("Saved {}.{secrets}", path.display());
        self.file = unused_path("branch", "scenario").display().to_string();
        Ok(words)
    }
}
