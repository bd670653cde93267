//! Runs a replay's panels with no window.

use std::fs;
use std::path::PathBuf;

use clap::Parser;
use egui_macroquad::egui::{
    self, Context, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2,
};
use tempfile::TempDir;
use waystone_core::Scope;
use waystone_replay::{Journal, Recording, Scenario};

use crate::Options;
use crate::replay::ReplayScreen;
use crate::scene::Moment;
use crate::ui::theme;

pub(super) const DEATH: &str = include_str!("../../../tests/it/death.scenario");

pub(super) struct Harness {
    pub(super) screen: ReplayScreen,
    ctx: Context,
    /// What the last frame wrote, with each one's middle and colour.
    texts: Vec<(String, Pos2, egui::Color32)>,
    frames: u32,
}

/// A folder with the death of Ann in `a.replay`.
pub(super) fn recorded() -> (TempDir, PathBuf) {
    recording_of(DEATH)
}

/// A folder with that scenario in `a.replay`.
pub(super) fn recording_of(text: &str) -> (TempDir, PathBuf) {
    let mut scenario = Scenario::parse("a.scenario", text, None).unwrap();
    let mut recording = Recording::of(&scenario).unwrap();
    while scenario.step().unwrap() {
        recording.add(&scenario).unwrap();
    }
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a.replay");
    fs::write(&path, recording.finish().unwrap()).unwrap();
    (folder, path)
}

impl Harness {
    pub(super) fn open(path: &std::path::Path, flags: &str) -> Self {
        let options =
            Options::parse_from(["viewer", "replay"].into_iter().chain(flags.split_whitespace()));
        let (screen, ctx) =
            (ReplayScreen::of(Journal::at(path), path, &options).unwrap(), Context::default());
        theme::install(&ctx);
        let mut harness = Self { screen, ctx, texts: Vec::new(), frames: 0 };
        harness.act(Vec::new());
        harness
    }

    /// No time passes in the replay.
    fn frame(&mut self, events: Vec<egui::Event>) {
        self.frames += 1;
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
        let input =
            RawInput { screen_rect, time: Some(self.frames.into()), events, ..RawInput::default() };
        let screen = &mut self.screen;
        let output = self.ctx.run(input, |ctx| {
            screen.update(ctx, 0.0);
            let view =
                screen.spectator.zone(screen.playhead.world()).unwrap().view(None, Scope::Zone);
            screen.panels(ctx, &view, Moment::default());
            screen.notices(ctx);
            screen.keyboard.update_focus(ctx);
        });
        let text = |shape: Shape| {
            let Shape::Text(text) = &shape else { return None };
            let colour = text.galley.job.sections.first()?.format.color;
            Some((text.galley.text().into(), shape.visual_bounding_rect().center(), colour))
        };
        self.texts = output.shapes.into_iter().filter_map(|clipped| text(clipped.shape)).collect();
    }

    fn act(&mut self, events: Vec<egui::Event>) {
        self.frame(events);
        (0..3).for_each(|_| self.frame(Vec::new()));
    }

    pub(super) fn key(&mut self, key: Key) {
        let event = |pressed| egui::Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.act(vec![event(true), event(false)]);
    }

    pub(super) fn type_text(&mut self, text: &str) {
        self.act(vec![egui::Event::Text(text.into())]);
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.texts.iter().any(|text| text.0.contains(words))
    }

    /// Runs frames until these words are shown, since threads find them.
    #[track_caller]
    pub(super) fn awaits(&mut self, words: &str) {
        let began = std::time::Instant::now();
        while !self.shows(words) {
            assert!(began.elapsed().as_secs() < 60, "no {words:?} in {:?}", self.texts);
            self.frame(Vec::new());
        }
        self.act(Vec::new());
    }

    /// The place and the colour of the first text that is just `label`.
    #[track_caller]
    pub(super) fn find(&self, label: &str) -> (Pos2, egui::Color32) {
        let found = self.texts.iter().find(|text| text.0 == label).map(|text| (text.1, text.2));
        found.unwrap_or_else(|| panic!("no {label:?} in {:?}", self.texts))
    }

    /// Where the panel with this id is.
    #[track_caller]
    pub(super) fn panel(&self, id: &str) -> Rect {
        self.ctx.memory(|memory| memory.area_rect(egui::Id::new(id))).expect(id)
    }

    pub(super) fn hover(&mut self, at: Pos2) {
        self.act(vec![egui::Event::PointerMoved(at)]);
    }

    pub(super) fn click(&mut self, pos: Pos2, button: PointerButton) {
        self.hover(pos);
        let event = |pressed| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.act(vec![event(true), event(false)]);
    }

    #[track_caller]
    pub(super) fn press(&mut self, label: &str) {
        self.click(self.find(label).0, PointerButton::Primary);
    }
}
