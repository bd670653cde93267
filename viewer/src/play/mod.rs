//! Playing on a server: someone else's, or one that runs inside the viewer.

mod backdrop;
mod casting;
mod controls;
#[cfg(feature = "host")]
mod embedded;
mod errand;
mod form;
mod frame;
mod game;
mod hud;
mod ignoring;
mod killcam;
mod lobby;
mod local;
mod placing;
mod session;
#[cfg(test)]
mod tests;
mod transport;

use std::rc::Rc;
use std::time::Duration;

use egui_macroquad::egui::{Align2, Context, RichText, Spinner, Ui};
use net_proto::{Credentials, Notice, Proof, Status};
use serde_json::{Map, Value, json};
use waystone_core::{Intent, Scope, View};

use self::backdrop::Backdrop;
#[cfg(feature = "host")]
pub(crate) use self::embedded::EmbeddedScreen;
use self::frame::PlayFrame;
use self::game::Game;
use self::lobby::{Lobby, LobbyAction};
pub(crate) use self::local::LocalPlay;
use self::session::Session;
use self::transport::Address;
#[cfg(target_family = "wasm")]
pub(crate) use self::transport::own_server;
pub(crate) use self::transport::resolve;
use crate::gfx::Orbit;
use crate::platform::{self, Instant};
use crate::scene::Scene;
use crate::settings::Settings;
use crate::ui::{self, theme};
use crate::window::{Progress, Screen};
use crate::{Error, Options};

/// How often the lobby asks for the list of worlds.
const LISTING: Duration = Duration::from_secs(5);
/// The player is told when the server has been silent for this many seconds.
const SILENCE: f32 = 1.5;

/// The playing screen.
pub(crate) struct PlayScreen {
    session: Session,
    /// Whether the server runs inside the viewer, in which case everyone is a guest.
    is_embedded: bool,
    /// The guest credentials to log in with automatically, skipping the lobby.
    guest: Option<Credentials>,
    lobby: Lobby,
    listed: Option<Instant>,
    backdrop: Option<Backdrop>,
    game: Game,
    orbit: Orbit,
    /// The last view, which is kept while there is no newer one.
    view: Option<View>,
    /// Notices that cannot be handled until there is a view.
    pending_notices: Vec<Notice>,
}

impl PlayScreen {
    pub(crate) fn connect(address: Rc<dyn Address>, options: &Options) -> Result<Self, Error> {
        let guest = options
            .name
            .filter(|_| options.guest)
            .map(|name| Credentials { name, proof: Proof::Guest });
        Self::new(address, guest, options)
    }

    fn new(
        address: Rc<dyn Address>,
        guest: Option<Credentials>,
        options: &Options,
    ) -> Result<Self, Error> {
        let orbit = options.camera.unwrap_or_default();
        Ok(Self {
            session: Session::open(address, guest.clone())?,
            is_embedded: false,
            guest,
            lobby: Lobby::new(options.name),
            listed: None,
            backdrop: None,
            game: Game::new(orbit),
            orbit,
            view: None,
            pending_notices: Vec::new(),
        })
    }

    /// Leaves this server for the one at `address`, or stays and says why not.
    fn redial(&mut self, address: Result<Rc<dyn Address>, Error>) {
        match address.and_then(|address| Session::open(address, self.guest.clone())) {
            Ok(session) => (self.session, self.view, self.listed) = (session, None, None),
            Err(error) => self.lobby.error = Some(error.to_string()),
        }
    }

    /// Goes back to the lobby on a new connection, whose client knows no password and no token.
    fn log_out(&mut self, scene: &mut Scene) {
        match Session::open(Rc::clone(&self.session.address), None) {
            Ok(session) => {
                self.lobby.resume(self.guest.take());
                (self.session, self.view, self.listed) = (session, None, None);
                (self.game, self.pending_notices) = (Game::new(self.orbit), Vec::new());
                scene.clear_events();
            }
            Err(error) => self.game.hud.add_system_line(format!("Cannot log out: {error}.")),
        }
    }

    fn receive(&mut self, scene: &mut Scene) -> Status {
        let (notices, warnings) = self.session.poll(&scene.assets);
        notices.iter().for_each(|notice| self.lobby.on_notice(notice));
        warnings.into_iter().for_each(|warning| self.game.hud.add_system_line(warning));
        self.pending_notices.extend(notices);
        let status = self.session.client().status();
        match self.session.client().view(Scope::Cells) {
            Some(view) => self.view = Some(view),
            None if status == Status::Lobby => {
                self.pending_notices.clear();
                if self.view.take().is_some() {
                    self.game = Game::new(self.orbit);
                    scene.clear_events();
                }
            }
            None => {}
        }
        status
    }

    fn in_world(&mut self, ctx: &Context, scene: &mut Scene, status: &Status) -> Option<()> {
        ignoring::hide_requests(self.view.as_mut()?, &Settings::of(ctx));
        let mut frame = PlayFrame::new(self.view.as_ref()?)?;
        let mut notices = std::mem::take(&mut self.pending_notices);
        self.game.hud.can_log_out = true;
        self.game.on_notices(ctx, &mut frame, &mut notices);
        self.game.compose(ctx, scene, &mut frame, self.session.moment(), &notices);
        let ping =
            self.session.client().round_trip().map(|time| format!("{} ms ping", time.as_millis()));

        let link = scene.assets.progress().or(ping).unwrap_or_default();
        let intent = self.game.play(ctx, &mut frame, &link);
        self.session.send(
            if *status == Status::Playing { intent } else { Intent::default() },
            frame.commands,
        );

        let words = match status {
            Status::Playing if self.session.silence() > SILENCE => "The server is not answering…",
            Status::Playing | Status::Ended(_) => return Some(()),
            _ => "The connection was lost. Reconnecting…",
        };
        ui::dialog(ctx, "waiting", |ui| waiting(ui, words));
        Some(())
    }

    fn outside(&mut self, ctx: &Context, scene: &mut Scene, status: &Status, passed: f32) {
        if !self.is_embedded || self.guest.is_none() {
            self.backdrop.get_or_insert_with(Backdrop::new).compose(ctx, scene, passed);
        }
        let is_asked = self.guest.is_none() || self.lobby.error.is_some();
        match status {
            Status::Lobby | Status::LoggingIn if is_asked => {
                if self.listed.is_none_or(|listed| listed.elapsed() > LISTING) {
                    self.listed = Some(Instant::now());
                    self.session.client().list_worlds();
                }
                match self.lobby.show(ctx, *status == Status::LoggingIn) {
                    Some(LobbyAction::LogIn(credentials)) => {
                        self.guest = None;
                        self.session.client().log_in(credentials);
                    }
                    Some(LobbyAction::SwitchWorld(world)) => {
                        self.redial(resolve(&world.address, world.key))
                    }
                    None => {}
                }
            }
            Status::Ended(_) => {}
            Status::Connecting if !self.is_embedded => {
                lobby::card(ctx, |ui| {
                    waiting(ui, &format!("Connecting to {}…", self.session.address.text()))
                });
            }
            _ => ui::window(ctx, "entering", Align2::CENTER_CENTER, [0.0; 2], |ui| {
                waiting(ui, "Entering the world…")
            }),
        }
    }

    /// Says why the connection is over.
    fn ended(&mut self, ctx: &Context, why: &str) {
        ui::dialog(ctx, "ended", |ui| {
            ui.set_width(380.0);
            ui.label(RichText::new("Not connected").heading().color(theme::MONSTER));
            ui.label(format!("{}: {why}.", self.session.address.text()));
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let is_asked = ui::action(ui, "Connect again", true);
                let forgets =
                    self.session.offers_to_forget_key() && ui::choice(ui, "Trust the new key");
                if forgets {
                    self.session.address.forget_key();
                }
                if is_asked || forgets {
                    self.game = Game::new(self.orbit);
                    self.redial(Ok(self.session.address.clone()));
                }
                self.game.hud.is_leaving |= ui::choice(ui, "Quit");
            });
        });
    }
}

fn waiting(ui: &mut Ui, words: &str) {
    ui.horizontal(|ui| {
        ui.add(Spinner::new().color(theme::GOLD));
        ui.label(RichText::new(words).size(16.0));
    });
}

impl Screen for PlayScreen {
    fn frame(&mut self, ctx: &Context, scene: &mut Scene, passed: f32) -> Progress {
        if std::mem::take(&mut self.game.hud.is_logging_out) {
            self.log_out(scene);
        }
        let status = self.receive(scene);
        let is_in_world = self.in_world(ctx, scene, &status).is_some();
        if !is_in_world {
            self.outside(ctx, scene, &status, passed);
        }
        let ending = self.session.ending();
        ending.iter().for_each(|why| self.ended(ctx, why));
        platform::describe(|| match (&status, &self.view) {
            (Status::Playing, Some(view)) => {
                let (tick, land) = (self.session.moment().0, view.island.id());
                json!({ "state": "playing", "tick": tick.to_string(), "land": land })
            }
            (Status::Lobby, _) => json!({ "state": "lobby" }),
            (Status::Ended(_), _) => json!({ "state": "disconnected" }),
            _ => json!({ "state": "connecting" }),
        });
        let is_listed = status == Status::Lobby
            && self.listed.is_some_and(|listed| listed.elapsed() > LISTING / 10);
        if self.game.hud.is_leaving {
            Progress::Over
        } else if is_in_world && scene.assets.progress().is_none() || is_listed || ending.is_some()
        {
            Progress::Ready
        } else {
            Progress::Loading
        }
    }

    fn finish(self) -> Result<Map<String, Value>, Error> {
        match self.session.ending() {
            Some(why) => Err(Error::connect(self.session.address.text(), why)),
            None => Ok(Map::new()),
        }
    }
}
