//! Watching a journal, and asking it why.

mod bookmarks;
mod branching;
mod clipper;
mod entities;
mod events;
mod inspector;
mod keys;
#[cfg(any(test, target_family = "wasm"))]
mod link;
mod marks;
mod minimap;
mod overlays;
mod panels;
mod playhead;
mod plot;
mod recap;
mod search;
mod spectator;
mod survey;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod trial;
mod why;

use std::collections::BTreeSet;
use std::path::Path;

use egui_macroquad::egui::{Context, CursorIcon};
use macroquad::math::{Vec2, Vec3};
use serde_json::{Map, Value, json};
use waystone_core::inventory::Serial;
use waystone_core::{Content, Event, Name, Scope, Tick, UnitId, View, ZoneId};
use waystone_replay::{Journal, Line};

use self::bookmarks::Bookmarks;
use self::branching::{BranchScreen, Fork};
use self::clipper::Clipper;
use self::entities::Entities;
use self::events::Events;
use self::inspector::Inspector;
use self::marks::Marks;
use self::minimap::Minimap;
use self::playhead::{PlaybackMode, Playhead};
use self::plot::{Plot, Watch};
use self::recap::{Death, Recap};
use self::spectator::Spectator;
use self::survey::Survey;
use self::timeline::Timeline;
use self::trial::Trial;
use self::why::Why;
use crate::gfx::{Orbit, hex};
use crate::land::Ground;
use crate::options::Overlay;
use crate::platform;
use crate::scene::{Scene, SceneObject};
use crate::settings::SettingsWindow;
use crate::sidecar::Sidecar;
use crate::ui::{self, Keyboard};
use crate::window::{Progress, Screen};
use crate::{Error, Options};

/// The replay screen.
pub(crate) struct ReplayScreen {
    playhead: Playhead,
    clipper: Clipper,
    marks: Survey<Marks>,
    timeline: Timeline,
    inspector: Inspector,
    spectator: Spectator,
    minimap: Minimap,
    tab: Tab,
    events: Events,
    entities: Entities,
    bookmarks: Bookmarks,
    window: Option<Window>,
    trial: Trial,
    /// It takes the whole screen while it lasts.
    branch: Option<BranchScreen>,
    /// Why a branch could not begin.
    refusal: Option<String>,
    keyboard: Keyboard,
    orbit: Orbit,
    overlays: BTreeSet<Overlay>,
    selected: Option<SceneObject>,
    shows_panels: bool,
    shows_help: bool,
    shows_settings: bool,
}

/// The list that is shown.
#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Events,
    Entities,
    Bookmarks,
}

/// What may be open in the list's place.
enum Window {
    Why(Why),
    Recap(Recap),
    Trial,
}

/// What a panel asks of the screen.
enum Action {
    Seek(Tick),
    /// Go to an event.
    Open(Box<Line>),
    /// Go to a tick, and follow and inspect a unit there.
    Visit(Tick, ZoneId, UnitId),
    Fly(Vec2),
    Inspect(Option<SceneObject>),
    History(Serial),
    Why(Watch),
    Plot(Watch),
    Recap(Death),
    CloseWindow,
    TakeControl(Name),
    /// Branch under this game, and whether to take control too.
    Try(Box<Content>, bool),
}

impl ReplayScreen {
    /// Its bookmarks are kept beside `path`.
    pub(crate) fn of(journal: Journal, path: &Path, options: &Options) -> Result<Self, Error> {
        // The survey for the timeline leaves them, and the playhead seeks by them.
        let journal = journal.with_waypoints();
        let mut playhead = Playhead::open(&journal)?;
        let (first, last) = playhead.span();
        match options.tick.map(|when| when.tick(&journal)).transpose()? {
            Some(tick) if !(first..=last).contains(&tick) => {
                return Err(Error::Refused(format!(
                    "{} has ticks {first} to {last}, and not {tick}",
                    options.path.as_deref().unwrap_or(path).display()
                )));
            }
            Some(tick) => playhead.seek(tick),
            None if options.live => playhead.set(PlaybackMode::Live),
            None => {}
        }
        if options.frames.is_none() && (options.tick.is_some() || options.screenshot.is_some()) {
            playhead.mode = PlaybackMode::Paused;
        }
        // The playhead meets any damage that hides the focus, and reports it.
        let (sidecar, mut focus) =
            (Sidecar::of(path), journal.focus().ok().flatten().unwrap_or_default());
        focus.player = focus.player.or(sidecar.as_ref().ok().and_then(|sidecar| sidecar.follow));
        let spectator = Spectator::new(playhead.world(), options, focus)?;
        let folder =
            options.content.as_ref().map(|dir| dir.display().to_string()).unwrap_or_default();
        Ok(Self {
            selected: spectator.unit(playhead.world()).map(SceneObject::Unit),
            clipper: Clipper::default(),
            marks: Survey::start(journal.clone(), first, Marks::of),
            timeline: Timeline::default(),
            inspector: Inspector::default(),
            minimap: Minimap::default(),
            tab: Tab::Events,
            events: Events::new(first),
            entities: Entities::default(),
            bookmarks: Bookmarks::new(path.into(), sidecar),
            window: None,
            trial: Trial { folder, error: None },
            branch: None,
            refusal: None,
            orbit: options.camera.unwrap_or(Orbit {
                pitch: 0.4,
                distance: 14.0,
                ..Orbit::default()
            }),
            overlays: options.overlays.iter().copied().collect(),
            keyboard: Keyboard::default(),
            shows_panels: true,
            shows_help: false,
            shows_settings: false,
            playhead,
            spectator,
        })
    }

    fn act(&mut self, action: Action) {
        let journal = self.playhead.journal.clone();
        self.refusal = None;
        match action {
            Action::Seek(tick) => self.playhead.pause_at(tick),
            Action::Open(line) => self.open_event(&line),
            Action::Visit(tick, zone, unit) => {
                self.playhead.pause_at(tick);
                self.spectator.follow(self.playhead.world(), Some(zone), unit);
                self.selected = Some(SceneObject::Unit(unit));
            }
            Action::Fly(place) => self.spectator.fly(place - self.spectator.focus),
            Action::Inspect(entity) => self.selected = entity,
            Action::History(serial) => {
                self.events.query.text = format!("#{serial}");
                self.show_tab(Tab::Events);
            }
            Action::Why(watch) => {
                self.playhead.mode = PlaybackMode::Paused;
                self.window = Some(Window::Why(Why::ask(journal, watch, self.playhead.tick())));
            }
            Action::Plot(watch) => {
                self.timeline.plot = Some(Plot::start(journal, self.playhead.span().0, watch))
            }
            Action::Recap(death) => self.window = Some(Window::Recap(Recap::of(journal, death))),
            Action::CloseWindow => self.window = None,
            Action::TakeControl(name) => self.fork(None, Some(name), true),
            Action::Try(game, is_piloted) => {
                self.fork(Some(*game), self.player(), is_piloted);
                self.trial.error = self.refusal.take();
            }
        }
    }

    fn open_event(&mut self, line: &Line) {
        let (roles, zone) = (line.event.roles(), line.zone.unwrap_or(self.spectator.zone_id));
        let player = roles.units().find(|unit| unit.player().is_some());
        match (&line.event, player.or(roles.units().next())) {
            (&Event::Died { unit: unit @ UnitId::Player(_), .. }, _) => {
                self.act(Action::Visit(line.tick, zone, unit));
                self.act(Action::Recap(Death { tick: line.tick, zone, unit }));
            }
            (_, Some(unit)) => self.act(Action::Visit(line.tick, zone, unit)),
            (_, None) => self.act(Action::Seek(line.tick)),
        }
    }

    /// The player who is inspected, or else followed.
    fn player(&self) -> Option<Name> {
        let inspected =
            self.selected.and_then(|entity| self.playhead.world().name(entity.unit()?.player()?));
        inspected.or(self.spectator.name())
    }

    /// Begins a branch at this tick.
    fn fork(&mut self, game: Option<Content>, player: Option<Name>, is_piloted: bool) {
        let (journal, tick) = (self.playhead.journal.clone(), self.playhead.tick());
        let place = (self.spectator.zone_id, self.spectator.focus);
        let opened = match player {
            None if is_piloted => Err("Inspect or follow a player first.".into()),
            _ => BranchScreen::open(Fork {
                journal,
                tick,
                game,
                player,
                place,
                is_piloted,
                orbit: self.orbit,
            }),
        };
        (self.playhead.mode, self.playhead.has_jumped) = (PlaybackMode::Paused, true);
        self.refusal = opened.map(|branch| self.branch = Some(branch)).err();
    }

    fn show_tab(&mut self, tab: Tab) {
        (self.tab, self.window) = (tab, None);
    }

    fn toggle(&mut self, overlay: Overlay) {
        if !self.overlays.remove(&overlay) {
            self.overlays.insert(overlay);
        }
    }

    /// Takes the keys, and lets time pass. Returns whether all that is being looked for has been found.
    fn update(&mut self, ctx: &Context, passed: f32) -> bool {
        self.keyboard.read(ctx);
        self.refusal.take_if(|_| !self.keyboard.pressed.is_empty());
        self.keys(passed);
        self.playhead.advance(passed);
        self.events.update(&self.playhead) && self.marks.bins().is_complete
    }

    /// Composes the scene, and returns the view that it shows.
    fn compose(&mut self, ctx: &Context, scene: &mut Scene) -> Option<View> {
        let new_events = std::mem::take(&mut self.playhead.new_events);
        if std::mem::take(&mut self.playhead.has_jumped) {
            scene.clear_events();
        }
        if !self.playhead.is_audible() {
            scene.sound.hush();
        }
        let world = self.playhead.world();
        let zone = self.spectator.zone(world)?;
        let view = zone.view(None, Scope::Zone);
        scene.advance(&view, world.tick(), self.playhead.fraction);
        for (tick, happened) in
            new_events.iter().filter(|(_, happened)| happened.zone.is_none_or(|id| id == zone.id()))
        {
            scene.show(&happened.event, &view, world.tick().since(*tick).0.into());
        }
        if let Some((place, _)) = self.spectator.unit(world).and_then(|unit| scene.place(unit)) {
            self.spectator.focus = place;
        }

        let pointer = ui::world(ctx, &mut self.orbit, 260.0);
        let focus = Ground(&view.island).surface(self.spectator.focus) + Vec3::Y;
        scene.compose(&view, &self.orbit, focus, ctx.screen_rect());
        let pointed = pointer.hover_pos().and_then(|at| scene.pick(&view, at, |_| true));
        if pointed.is_some() {
            ctx.set_cursor_icon(CursorIcon::PointingHand);
        }
        if pointer.clicked() {
            self.selected = pointed;
        }
        for overlay in &self.overlays {
            overlay.draw(scene, &view, zone, (self.spectator.focus, self.orbit.distance));
        }
        self.selected.into_iter().for_each(|entity| scene.highlight(&view, entity, hex(0xffffff)));
        let fixture = pointed.filter(|it| it.fixture(&view).is_some());
        scene.annotate(ctx, &view, fixture.or(self.selected));
        Some(view)
    }
}

impl Screen for ReplayScreen {
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress {
        if let Some(branch) = &mut self.branch {
            if !branch.frame(ctx, scene, passed) {
                (self.branch, self.keyboard, self.playhead.has_jumped) =
                    (None, Keyboard::default(), true);
            }
            platform::describe(|| json!({ "state": "branch" }));
            return Progress::Ready;
        }
        let is_settled = self.update(ctx, passed);
        if let Some(view) = self.compose(ctx, scene).filter(|_| self.shows_panels) {
            self.panels(ctx, &view, scene.own_moment());
        }
        self.notices(ctx);
        self.shows_help = self.shows_help && ui::help(ctx, keys::KEYS);
        self.shows_settings = self.shows_settings && SettingsWindow::default().show(ctx, false);
        self.keyboard.update_focus(ctx);
        if self.branch.is_some() {
            scene.clear_events();
        }
        platform::describe(|| {
            let (tick, hash) = (self.playhead.tick(), self.playhead.world().hash());
            json!({ "state": "replay", "tick": tick.to_string(), "hash": hash.to_string() })
        });
        if is_settled { Progress::Ready } else { Progress::Loading }
    }

    fn finish(mut self) -> Result<Map<String, Value>, Error> {
        self.clipper.finish();
        let warnings = self.playhead.fault().into_iter().chain(self.playhead.cut_short());
        warnings.for_each(|words| platform::warn(&words));
        let world = self.playhead.world();
        Ok(Map::from_iter([
            ("tick".into(), world.tick().0.into()),
            ("hash".into(), world.hash().to_string().into()),
        ]))
    }
}
