//! The panels of play. Each reads a [`Turn`], and gives its commands to it.

mod bag;
mod chat;
mod death;
mod frames;
mod hotbar;
mod map;
mod news;
mod npc;
mod quests;
mod toasts;
mod trade;

use std::collections::VecDeque;

use egui_macroquad::egui::{Align2, Button, Context, Key, RichText};
use net_proto::Outcome;
use waystone_core::{Command, CommandKind, Event, Name};

use self::bag::{Bag, Counter};
use self::chat::Chat;
use self::death::Death;
use self::map::Map;
use self::npc::Dealer;
use self::quests::Quests;
use self::toasts::Toasts;
use self::trade::Trading;
use super::controls::Controls;
use super::turn::Turn;
use crate::gfx::Orbit;
use crate::ui::{self, Keyboard, theme};

const KEYS: &[(&str, &str)] = &[
    ("W A S D", "Walk; with Shift, run"),
    ("Drag, wheel", "Turn and zoom the camera"),
    ("Space, click", "Attack"),
    ("Click, Tab", "Target a monster; click again to run at it"),
    ("E, click", "Run at the target, pick up, or talk"),
    ("1 to 9, Q", "Use a skill; drink a potion"),
    ("B, M", "The bag; the map"),
    ("In the bag", "Drag to move or wear; with Shift, to split"),
    ("Right click", "Use, wear, sell or offer an item"),
    ("Enter", "Chat: /p to the party, /invite NAME, /leave"),
    ("Esc", "Close a window, drop the target, or open the menu"),
    ("F1, F12", "This list; save a screenshot"),
];

/// What may lie over the middle of the screen.
#[derive(Clone, Copy, PartialEq)]
enum Sheet {
    Map,
    Help,
    Menu,
}

#[derive(Default)]
pub(super) struct Hud {
    bag: Bag,
    chat: Chat,
    dealer: Dealer,
    quests: Quests,
    trading: Trading,
    death: Death,
    map: Map,
    toasts: Toasts,
    sheet: Option<Sheet>,
    /// Whom each invitation that awaits its outcome is for.
    invited: VecDeque<Name>,
    /// Whether the player has asked to leave the game.
    pub(super) is_leaving: bool,
}

impl Hud {
    pub(super) fn hear(&mut self, turn: &Turn<'_>, event: &Event) {
        if let Some((colour, text)) = news::tell(turn, event) {
            self.chat.add(colour, text);
        }
        if let Some(words) = news::headline(turn, event) {
            self.toasts.cheer(words);
        }
        self.dealer.hear(event);
        self.death.hear(turn, event);
    }

    /// Says why a command came to nothing, if it did.
    pub(super) fn conclude(&mut self, turn: &Turn<'_>, kind: CommandKind, outcome: Outcome) {
        let trouble = match outcome {
            Outcome::Done => None,
            Outcome::Refused(refusal) => Some(refusal.words(turn.content)),
            Outcome::Failed(failure) => Some(format!("That request failed: {failure}.")),
        };
        if kind == CommandKind::PartyInvite
            && let Some(name) = self.invited.pop_front()
            && trouble.is_none()
        {
            self.chat.add(theme::SHIELD, format!("You invite {name}."));
        }
        match kind {
            CommandKind::Respawn => self.death.answered(trouble),
            // The controls give these by themselves.
            CommandKind::Target => {}
            _ => trouble.into_iter().for_each(|words| self.toasts.warn(words)),
        }
    }

    /// Adds a line of the viewer's own to the chat.
    pub(super) fn remark(&mut self, text: String) {
        self.chat.add(news::ASIDE, text);
    }

    pub(super) fn enter(&mut self, turn: &Turn<'_>) {
        self.toasts.announce(turn.view.island.land().name.clone());
    }

    pub(super) fn press(&mut self, turn: &mut Turn<'_>, controls: &mut Controls, key: Key) {
        match key {
            Key::Enter => self.chat.open(),
            Key::B | Key::I => self.bag.is_open ^= true,
            Key::M => self.toggle(Sheet::Map),
            Key::F1 | Key::H => self.toggle(Sheet::Help),
            Key::Escape => self.back_out(turn, controls),
            Key::R if !turn.unit.is_alive() => self.death.ask(turn),
            _ if !turn.unit.is_alive() => {}
            Key::Tab => controls.next_target(turn),
            Key::E => controls.approach(turn, controls.at_hand(turn)),
            _ => hotbar::press(turn, key),
        }
    }

    fn toggle(&mut self, sheet: Sheet) {
        self.sheet = (self.sheet != Some(sheet)).then_some(sheet);
    }

    /// Closes whatever is on top.
    fn back_out(&mut self, turn: &mut Turn<'_>, controls: &mut Controls) {
        if self.sheet.take().is_some() || self.bag.cancel() {
            return;
        }
        if turn.me.dealings.trade.is_some() {
            turn.give(Command::TradeCancel);
        } else if self.bag.is_open || controls.visiting.is_some() {
            (self.bag.is_open, controls.visiting) = (false, None);
        } else if controls.chosen.is_some() {
            controls.choose(turn, None);
        } else {
            self.sheet = Some(Sheet::Menu);
        }
    }

    /// Shows every panel. `link` is a few words on the connection.
    pub(super) fn show(
        &mut self,
        ctx: &Context,
        turn: &mut Turn<'_>,
        controls: &mut Controls,
        (keys, orbit, link): (&Keyboard, &Orbit, &str),
    ) {
        if self.sheet.is_none() {
            self.death.show(ctx, turn);
        }
        frames::show(ctx, turn, controls, &mut self.quests);
        hotbar::show(ctx, turn, controls, keys);
        if self.map.corner(ctx, turn, orbit, link) {
            self.toggle(Sheet::Map);
        }
        self.chat.show(ctx, turn);
        self.buttons(ctx);
        let counter = match &turn.me.dealings.trade {
            Some(trade) => {
                controls.visiting = None;
                self.trading.show(ctx, turn, trade);
                Some(Counter::Trade(trade))
            }
            None => {
                self.trading = Trading::default();
                let merchant =
                    self.dealer.show(ctx, turn, &mut controls.visiting, &mut self.quests);
                merchant.map(Counter::Merchant)
            }
        };
        self.bag.show(ctx, turn, counter);
        self.toasts.show(ctx);
        let is_open = match self.sheet {
            Some(Sheet::Map) => self.map.whole(ctx, turn, orbit),
            Some(Sheet::Help) => ui::help(ctx, KEYS),
            Some(Sheet::Menu) => self.menu(ctx),
            None => false,
        };
        self.sheet = self.sheet.filter(|_| is_open);
        for command in &turn.commands {
            if let Command::PartyInvite(name) = command {
                self.invited.push_back(*name);
            }
        }
    }

    fn buttons(&mut self, ctx: &Context) {
        ui::bare(ctx, "buttons", Align2::RIGHT_BOTTOM, [-10.0, -10.0], |ui| {
            ui.horizontal(|ui| {
                let mut button = |name: &str, key: &str| {
                    let button = Button::new(name).shortcut_text(ui::dim(key).small());
                    ui.add(button.fill(theme::PANEL).min_size([0.0, 28.0].into())).clicked()
                };
                self.bag.is_open ^= button("Bag", "B");
                for (name, key, sheet) in [
                    ("Map", "M", Sheet::Map),
                    ("Help", "F1", Sheet::Help),
                    ("Menu", "Esc", Sheet::Menu),
                ] {
                    if button(name, key) {
                        self.toggle(sheet);
                    }
                }
            });
        });
    }

    /// Returns whether a sheet is still open.
    fn menu(&mut self, ctx: &Context) -> bool {
        ui::dialog(ctx, "menu", |ui| {
            ui.set_width(200.0);
            let rows = ui.vertical_centered_justified(|ui| {
                ui.label(RichText::new("Waystone").heading().color(theme::GOLD));
                ui.add_space(6.0);
                let resumes = ui::action(ui, "Back to the game", true);
                if ui::choice(ui, "Controls") {
                    self.sheet = Some(Sheet::Help);
                }
                self.is_leaving |= ui::choice(ui, "Quit");
                !resumes
            });
            rows.inner
        })
    }
}
