//! A harness that runs the panels with no window, against a realm that steps once each frame. Zoë
//! is the local player, and Боб stands beside her.

use std::collections::VecDeque;

use egui_macroquad::egui::{
    self, Context, Id, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2,
};
use net_proto::{Notice, Outcome, Ticket};
use waystone_core::inventory::Place;
use waystone_core::{
    Atlas, Character, Command, Content, Event, Input, Intent, Me, PlayerId, Point, Realm, Rules,
    Scope, View,
};

use crate::gfx::Orbit;
use crate::play::frame::PlayFrame;
use crate::play::game::Game;
use crate::play::ignoring;
use crate::scene::SceneObject;
use crate::settings::Settings;
use crate::ui::{items, theme};

pub(super) const ZOE: PlayerId = PlayerId(1);
pub(super) const BOB: PlayerId = PlayerId(2);
const GAME: &str = r#"
    land = [{ id = "field", woods = 0 }]
    player = { gold = 30, respawn_wait_ms = 2000, kit = [{ item = "bone", count = 9 }, { item = "cap" }] }
    item = [{ id = "bone", name = "Bone", stack = 50, value = 2 }, { id = "cap", equip = { slot = "head" } }]
"#;

pub(super) struct Harness {
    realm: Realm,
    ctx: Context,
    game: Game,
    commands: VecDeque<Command>,
    notices: Vec<Notice>,
    /// Those that a scene would have been given.
    pub(super) staged: Vec<Notice>,
    /// What the last frame drew.
    shapes: Vec<Shape>,
    pub(super) events: Vec<Event>,
    pub(super) intent: Intent,
    pub(super) shift: bool,
    pub(super) ctrl: bool,
    /// The ground under the pointer, which a scene would find.
    pub(super) pointed: Option<Point>,
    /// If set, the next command ends in this and never reaches the realm.
    pub(super) failure: Option<Outcome>,
}

impl Harness {
    /// A small game, with `more` rows.
    pub(super) fn new(more: &str) -> Self {
        Self::playing(&format!("{GAME}{more}"), Rules::LATEST)
    }

    pub(super) fn playing(game: &str, rules: Rules) -> Self {
        Self::of(waystone_content::parse(game).unwrap_or_else(|report| panic!("{report}")), rules)
    }

    pub(super) fn of(game: Content, rules: Rules) -> Self {
        let mut realm = Realm::new(Atlas::under(rules, 1, game).unwrap());
        let join = |(id, name): (_, &str)| {
            Input::Join(id, Box::new(Character::new(name.parse().unwrap())))
        };
        realm.step(&[(ZOE, "Zoë"), (BOB, "Боб")].map(join));
        realm.step(&[]);
        let (ctx, game) = (Context::default(), Game::new(Orbit::default()));
        theme::install(&ctx);
        let (commands, notices, shapes, events, intent, shift, ctrl, pointed, failure) =
            Default::default();
        let mut harness = Self {
            realm,
            ctx,
            game,
            commands,
            notices,
            staged: Vec::new(),
            shapes,
            events,
            intent,
            shift,
            ctrl,
            pointed,
            failure,
        };
        harness.wait(2);
        harness
    }

    /// Shows a text field that has the focus, as the lobby does, and then one frame of a new game.
    pub(super) fn enter_from_the_lobby(&mut self) {
        _ = self.ctx.run(RawInput::default(), |ctx| {
            let field =
                |ui: &mut egui::Ui| ui.text_edit_singleline(&mut String::new()).request_focus();
            egui::CentralPanel::default().show(ctx, field);
        });
        self.game = Game::new(Orbit::default());
        self.run_frame(Vec::new());
    }

    pub(super) fn view(&self) -> View {
        self.realm.view(ZOE, Scope::Zone).unwrap()
    }

    pub(super) fn me(&self) -> Me {
        self.view().me.unwrap()
    }

    pub(super) fn here(&self) -> Point {
        self.view().my_unit().unwrap().body.position
    }

    pub(super) fn held(&self, place: Place) -> Option<(String, u32)> {
        self.me().sheet.bag.get(place).map(|stack| (stack.item.to_string(), stack.count))
    }

    pub(super) fn was_refused(&self) -> bool {
        self.events.iter().any(|event| matches!(event, Event::Refused { .. }))
    }

    fn run_frame(&mut self, events: Vec<egui::Event>) {
        let Some(mut view) = self.realm.view(ZOE, Scope::Zone) else {
            // She is between lands.
            self.step(Vec::new());
            return;
        };
        ignoring::hide_requests(&mut view, &Settings::of(&self.ctx));
        let mut frame = PlayFrame::new(&view).unwrap();
        frame.pointed = self.pointed;
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0))),
            time: Some(self.realm.tick().0 as f64 / 20.0),
            modifiers: Modifiers { shift: self.shift, ctrl: self.ctrl, ..Modifiers::NONE },
            events,
            ..RawInput::default()
        };
        let mut notices = std::mem::take(&mut self.notices);
        self.game.on_notices(&self.ctx, &mut frame, &mut notices);
        self.staged.extend(notices);
        let output = self.ctx.run(input, |ctx| self.intent = self.game.play(ctx, &mut frame, ""));
        self.shapes = output.shapes.into_iter().map(|clipped| clipped.shape).collect();
        self.commands.extend(frame.commands);

        let command = self.commands.pop_front();
        let failure = self.failure.take_if(|_| command.is_some());
        let sent = command
            .clone()
            .filter(|_| failure.is_none())
            .map(|command| Input::Command(ZOE, command));
        let refusal =
            self.step(Vec::from_iter(sent.into_iter().chain([Input::Intent(ZOE, self.intent)])));
        let outcome = failure.or(refusal).unwrap_or(Outcome::Done);
        self.notices
            .extend(command.map(|command| Notice::Outcome(Ticket(0), command.kind(), outcome)));
    }

    /// Returns any refusal.
    fn step(&mut self, inputs: Vec<Input>) -> Option<Outcome> {
        let events =
            Vec::from_iter(self.realm.step(&inputs).iter().map(|happened| happened.event.clone()));
        self.notices.extend(events.iter().cloned().map(Notice::Event));
        self.events.extend_from_slice(&events);
        events.into_iter().find_map(|event| match event {
            Event::Refused { reason, .. } => Some(Outcome::Refused(reason)),
            _ => None,
        })
    }

    pub(super) fn wait(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.run_frame(Vec::new()));
    }

    /// Runs frames until something is so, for at most a minute of the realm's time.
    #[track_caller]
    pub(super) fn until(&mut self, is_so: impl Fn(&Self) -> bool) {
        for _ in 0..1200 {
            if is_so(self) {
                return;
            }
            self.wait(1);
        }
        panic!("it never came to be, after {:?}", self.events);
    }

    fn act(&mut self, events: Vec<egui::Event>) {
        self.run_frame(events);
        self.wait(3);
    }

    /// Gives the realm an input that does not come from the panels.
    pub(super) fn give(&mut self, input: Input) {
        assert_eq!(self.step(vec![input]), None);
        self.wait(3);
    }

    pub(super) fn bob(&mut self, command: Command) {
        self.give(Input::Command(BOB, command));
    }

    pub(super) fn hold(&mut self, key: Key) {
        self.act(vec![key_event(key, true)]);
    }

    /// Taps all of `keys` within one frame.
    pub(super) fn type_keys(&mut self, keys: &[Key]) {
        let tap = |&key: &Key| {
            let text = if key == Key::Space { " ".into() } else { key.name().to_lowercase() };
            let text = (text.len() == 1).then_some(egui::Event::Text(text));
            [Some(key_event(key, true)), text, Some(key_event(key, false))]
        };
        self.act(keys.iter().flat_map(tap).flatten().collect());
    }

    /// As [`Self::type_line`], without the Enter.
    pub(super) fn begin_line(&mut self, line: &str) {
        self.act(letters(line).collect());
    }

    /// Types a line of chat that begins with a slash, and Enter, within one frame.
    pub(super) fn type_line(&mut self, line: &str) {
        let enter = [true, false].map(|pressed| key_event(Key::Enter, pressed));
        self.act(letters(line).chain(enter).collect());
    }

    fn button(&mut self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.run_frame(vec![egui::Event::PointerMoved(pos)]);
        self.run_frame(vec![egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        }]);
    }

    pub(super) fn hover(&mut self, at: Pos2) {
        self.act(vec![egui::Event::PointerMoved(at)]);
    }

    pub(super) fn click(&mut self, at: Pos2, button: PointerButton) {
        [true, false].into_iter().for_each(|pressed| self.button(at, button, pressed));
        self.wait(3);
    }

    /// Clicks on what a scene would find under the pointer, or on the ground.
    pub(super) fn click_world(&mut self, entity: Option<SceneObject>) {
        let view = self.view();
        let mut frame = PlayFrame::new(&view).unwrap();
        assert!(entity.is_none_or(|it| frame.is_clickable(it)));
        self.game.click(&mut frame, (entity, None), PointerButton::Primary);
        self.commands.extend(frame.commands);
        self.wait(3);
    }

    pub(super) fn right_click_ground(&mut self, at: Point) {
        let view = self.view();
        let mut frame = PlayFrame::new(&view).unwrap();
        self.game.click(&mut frame, (None, Some(at)), PointerButton::Secondary);
        self.wait(3);
    }

    pub(super) fn drag(&mut self, from: Pos2, to: Pos2) {
        self.button(from, PointerButton::Primary, true);
        self.button(to, PointerButton::Primary, false);
        self.wait(3);
    }

    fn texts(&self) -> impl Iterator<Item = (&str, Pos2)> {
        self.shapes.iter().filter_map(|shape| match shape {
            Shape::Text(text) => Some((text.galley.text(), shape.visual_bounding_rect().center())),
            _ => None,
        })
    }

    pub(super) fn shows(&self, words: &str) -> bool {
        self.texts().any(|(text, _)| text.contains(words))
    }

    /// How many times just these words are on the screen.
    pub(super) fn count(&self, words: &str) -> usize {
        self.texts().filter(|&(text, _)| text == words).count()
    }

    /// Clicks the button with this label.
    pub(super) fn press(&mut self, label: &str) {
        let found = self.texts().find(|&(text, _)| text == label).map(|(_, at)| at);
        self.click(
            found.unwrap_or_else(|| panic!("no {label:?} in {:?}", Vec::from_iter(self.texts()))),
            PointerButton::Primary,
        );
    }

    /// Clicks the topmost button with this label.
    pub(super) fn press_last(&mut self, label: &str) {
        let (_, at) = self.texts().filter(|&(text, _)| text == label).last().unwrap();
        self.click(at, PointerButton::Primary);
    }

    /// The middle of each slot of a panel.
    pub(super) fn slots(&self, panel: &str) -> Vec<Pos2> {
        let panel =
            self.ctx.memory(|memory| memory.area_rect(Id::new(panel))).unwrap_or(Rect::NOTHING);
        let slots = self.shapes.iter().filter_map(|shape| match shape {
            Shape::Rect(slot) if slot.fill == items::SLOT_FILL => Some(slot.rect.center()),
            _ => None,
        });
        slots.filter(|&at| panel.contains(at)).collect()
    }

    pub(super) fn slot(&self, place: Place) -> Pos2 {
        self.slots("bag")[match place {
            Place::Worn(slot) => slot as usize,
            Place::Bag(slot) => {
                self.view().island.content().worn_slots().count() + usize::from(slot)
            }
        }]
    }
}

/// An event for each letter, as a keyboard gives them.
fn letters(line: &str) -> impl Iterator<Item = egui::Event> {
    line.chars().map(|letter| egui::Event::Text(letter.into()))
}

pub(super) fn key_event(key: Key, pressed: bool) -> egui::Event {
    egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}
