//! The screen before the world: the list of worlds, and logging in.

use egui_macroquad::egui::{Align2, Button, Context, RichText, ScrollArea, Ui, vec2};
use net_proto::{Credentials, Notice, Password, Proof, WorldListing};
use waystone_core::{Name, clean_text};

use super::form::{Field, Form};
use crate::ui::{self, theme};

const WIDTH: f32 = 320.0;

/// What the user asked for in the lobby.
pub(super) enum LobbyAction {
    LogIn(Credentials),
    SwitchWorld(WorldListing),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum LoginMode {
    #[default]
    LogIn,
    Register,
    Guest,
}

#[derive(Default)]
pub(super) struct Lobby {
    worlds: Vec<WorldListing>,
    /// Whether the server is the viewer's own, where a name is all that is asked for.
    pub(super) is_own_world: bool,
    mode: LoginMode,
    form: Form,
    name: String,
    password: String,
    repeated: String,
    /// Why the last try did not work.
    pub(super) error: Option<String>,
}

impl Lobby {
    pub(super) fn new(name: Option<Name>) -> Self {
        Self { name: name.map(|name| name.to_string()).unwrap_or_default(), ..Self::default() }
    }

    /// Gets ready for the next login, after a logout. `guest` is whoever had skipped the lobby.
    pub(super) fn resume(&mut self, guest: Option<Credentials>) {
        if let Some(guest) = guest {
            (self.mode, self.name) = (LoginMode::Guest, guest.name.to_string());
        } else if self.mode == LoginMode::Register {
            self.mode = LoginMode::LogIn;
        }
        self.form = Form::default();
    }

    pub(super) fn on_notice(&mut self, notice: &Notice) {
        match notice {
            Notice::Worlds(worlds) => self.worlds.clone_from(worlds),
            Notice::Denied(denial) => {
                (self.password, self.repeated) = Default::default();
                self.error = Some(clean_text(&denial.reason, 400));
                self.form.focus = self.form.focus.min(1);
            }
            Notice::Entered(_) => (self.password, self.repeated, self.error) = Default::default(),
            _ => {}
        }
    }

    /// While it `is_waiting` for the server's answer, the form can be read and not sent.
    pub(super) fn show(&mut self, ctx: &Context, is_waiting: bool) -> Option<LobbyAction> {
        card(ctx, |ui| {
            let mut switch_world = None;
            if self.is_own_world {
                self.mode = LoginMode::Guest;
                ui.label("Your name, or a new one for a new character:");
            } else {
                switch_world = self.worlds(ui).map(LobbyAction::SwitchWorld);
                ui.add_space(8.0);
                self.modes(ui);
            }
            let is_entered = self.fields(ui);
            ui.add_space(4.0);
            let verb = match self.mode {
                _ if is_waiting => "Logging in…",
                _ if self.is_own_world => "Play",
                LoginMode::LogIn => "Play",
                LoginMode::Register => "Make the account, and play",
                LoginMode::Guest => "Play with no account",
            };
            let is_clicked =
                ui.vertical_centered_justified(|ui| ui::action(ui, verb, !is_waiting)).inner;
            let is_sent = is_clicked || !is_waiting && is_entered;
            let credentials = is_sent.then(|| self.credentials());
            if let Some(credentials) = &credentials {
                self.error = credentials.as_ref().err().cloned();
            }
            self.error.iter().for_each(|error| _ = ui.colored_label(theme::MONSTER, error));
            switch_world.or(credentials.and_then(Result::ok).map(LobbyAction::LogIn))
        })
    }

    fn modes(&mut self, ui: &mut Ui) {
        ui.columns_const(|columns: &mut [Ui; 3]| {
            let modes = [
                (LoginMode::LogIn, "Log in"),
                (LoginMode::Register, "Register"),
                (LoginMode::Guest, "Guest"),
            ];
            for (ui, (mode, name)) in columns.iter_mut().zip(modes) {
                let tab = |ui: &mut Ui| {
                    ui.add(Button::new(name).selected(self.mode == mode).min_size(vec2(0.0, 26.0)))
                };
                if ui.vertical_centered_justified(tab).inner.clicked() {
                    (self.mode, self.error, self.form.focus) = (mode, None, 0);
                }
            }
        });
    }

    /// Returns the other world that was clicked.
    fn worlds(&self, ui: &mut Ui) -> Option<WorldListing> {
        let mut picked = None;
        ui.label(ui::dim("Worlds"));
        ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            for world in self.worlds.iter().take(200) {
                let row = Button::new(RichText::new(clean_text(&world.name, 64)).size(15.0));
                let row = row
                    .shortcut_text(
                        RichText::new(format!("{} playing", world.players)).color(theme::TEXT),
                    )
                    .truncate();
                let row =
                    ui.add(row.selected(world.here).min_size(vec2(ui.available_width(), 28.0)));
                if row.on_hover_text(clean_text(&world.address, 100)).clicked() && !world.here {
                    picked = Some(world.clone());
                }
            }
        });
        picked
    }

    /// Returns whether Enter was pressed.
    fn fields(&mut self, ui: &mut Ui) -> bool {
        let mut fields = [
            Field { text: &mut self.name, hint: "Name", is_secret: false },
            Field { text: &mut self.password, hint: "Password", is_secret: true },
            Field { text: &mut self.repeated, hint: "The password again", is_secret: true },
        ];
        let count = match self.mode {
            LoginMode::Guest => 1,
            LoginMode::LogIn => 2,
            LoginMode::Register => 3,
        };
        self.form.show(ui, &mut fields[..count])
    }

    fn credentials(&self) -> Result<Credentials, String> {
        let name =
            self.name.trim().parse().map_err(|why| format!("That name will not do: {why}."))?;
        let password = Password(self.password.clone());
        let proof = match self.mode {
            LoginMode::Guest => Proof::Guest,
            _ if self.password.is_empty() => {
                return Err("Type a password, or play as a guest.".into());
            }
            LoginMode::LogIn => Proof::Password(password),
            LoginMode::Register if self.password != self.repeated => {
                return Err("The two passwords differ.".into());
            }
            LoginMode::Register => Proof::Register(password),
        };
        Ok(Credentials { name, proof })
    }
}

/// A panel under the game's name.
pub(super) fn card<T>(ctx: &Context, fill: impl FnOnce(&mut Ui) -> T) -> T {
    ui::bare(ctx, "card", Align2::LEFT_TOP, [90.0, 100.0], |ui| {
        let card = theme::window().inner_margin(22).show(ui, |ui| {
            ui.set_width(WIDTH);
            ui.set_max_height(520.0);
            ui.label(RichText::new("Waystone").size(44.0).color(theme::GOLD));
            ui.add_space(6.0);
            fill(ui)
        });
        card.inner
    })
}
