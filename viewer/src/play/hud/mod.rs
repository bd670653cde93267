//! The panels of play. Each reads a [`PlayFrame`], and queues its commands there.

mod bag;
mod building;
mod chat;
mod classes;
mod crafting;
mod death;
mod duel;
mod hotbar;
mod keys;
mod map;
mod messages;
mod npc;
mod prompt;
mod quests;
mod toasts;
mod trade;
mod unit_frames;
mod workshop;

use std::collections::VecDeque;

use egui_macroquad::egui::{Context, Key, RichText};
use net_proto::Outcome;
use waystone_core::{Command, CommandKind, Event, Name};

use self::bag::{Bag, Counterparty};
use self::building::Building;
use self::chat::Chat;
use self::death::Death;
use self::map::Map;
use self::npc::NpcWindow;
use self::quests::Quests;
use self::toasts::Toasts;
use self::trade::TradeWindow;
use super::controls::{Controls, Workshop};
use super::frame::PlayFrame;
use super::placing::Placement;
use crate::gfx::Orbit;
use crate::ui::{self, Keyboard, theme};

/// What may lie over the middle of the screen.
#[derive(Clone, Copy, PartialEq)]
enum Modal {
    Map,
    Help,
    Menu,
    Classes,
}

#[derive(Default)]
pub(super) struct Hud {
    bag: Bag,
    building: Building,
    chat: Chat,
    npc_window: NpcWindow,
    quests: Quests,
    trade_window: TradeWindow,
    death: Death,
    map: Map,
    toasts: Toasts,
    modal: Option<Modal>,
    /// Whether the player had a class to choose in the last frame.
    could_choose: bool,
    /// Whom each invitation that awaits its outcome is for.
    invited: VecDeque<Name>,
    /// Whether the player has asked to leave the game.
    pub(super) is_leaving: bool,
}

impl Hud {
    pub(super) fn on_event(&mut self, frame: &PlayFrame<'_>, event: &Event) {
        if let Some((colour, text)) = messages::chat_line(frame, event) {
            self.chat.add(colour, text);
        }
        if let Some(words) = messages::toast(frame, event) {
            self.toasts.cheer(words);
        }
        if let Some(words) = messages::warning(frame, event) {
            self.toasts.warn(words);
        }
        self.npc_window.on_event(event);
        self.death.on_event(frame, event);
    }

    /// Shows why a command was refused or failed, if it was.
    pub(super) fn on_outcome(
        &mut self,
        frame: &PlayFrame<'_>,
        kind: CommandKind,
        outcome: Outcome,
    ) {
        let error = match outcome {
            Outcome::Done => None,
            Outcome::Refused(refusal) => Some(refusal.words(frame.content)),
            Outcome::Failed(failure) => Some(format!("That request failed: {failure}.")),
        };
        if kind == CommandKind::PartyInvite
            && let Some(name) = self.invited.pop_front()
            && error.is_none()
        {
            self.chat.add(theme::SHIELD, format!("You invite {name}."));
        }
        match kind {
            CommandKind::Respawn => self.death.answered(error),
            // The controls send these automatically, so a refusal is not shown.
            CommandKind::Target | CommandKind::TargetPlayer => {}
            _ => error.into_iter().for_each(|words| self.toasts.warn(words)),
        }
    }

    /// Adds a line of the viewer's own to the chat.
    pub(super) fn add_system_line(&mut self, text: String) {
        self.chat.add(messages::ASIDE, text);
    }

    /// Whether the player has just asked to watch their death again.
    pub(super) fn take_replay_request(&mut self) -> bool {
        std::mem::take(&mut self.death.wants_replay)
    }

    pub(super) fn enter(&mut self, frame: &PlayFrame<'_>) {
        self.toasts.announce(frame.view.island.land().name.clone());
    }

    pub(super) fn press(
        &mut self,
        frame: &mut PlayFrame<'_>,
        controls: &mut Controls,
        (key, keys): (Key, &Keyboard),
    ) {
        if let Some((workshop, ..)) = keys::workshops(frame.content).find(|it| it.2 == key) {
            return controls.toggle_workshop(workshop);
        }
        match key {
            Key::Enter => self.chat.open(),
            Key::B | Key::I => self.bag.is_open ^= true,
            Key::M => self.toggle(Modal::Map),
            Key::F1 | Key::H => self.toggle(Modal::Help),
            Key::Escape => self.back_out(frame, controls),
            Key::R if !frame.unit.is_alive() => self.death.ask(frame),
            _ if !frame.unit.is_alive() => {}
            Key::R => controls.placement.iter_mut().for_each(Placement::turn),
            Key::Tab => controls.next_target(frame),
            Key::E => controls.approach(frame, controls.interact_target(frame)),
            _ => hotbar::press(frame, controls, key, keys),
        }
    }

    fn toggle(&mut self, modal: Modal) {
        self.modal = (self.modal != Some(modal)).then_some(modal);
    }

    /// Closes whatever is on top.
    fn back_out(&mut self, frame: &mut PlayFrame<'_>, controls: &mut Controls) {
        if self.modal.take().is_some() || self.bag.cancel() || controls.placement.take().is_some() {
            return;
        }
        if frame.me.dealings.trade.is_some() {
            frame.queue(Command::TradeCancel);
        } else if self.bag.is_open || controls.open_npc.is_some() || controls.workshop.is_some() {
            self.bag.is_open = false;
            controls.open_workshop(None);
        } else if controls.selected.is_some() || controls.errand.is_some() {
            controls.choose(frame, None);
        } else {
            self.modal = Some(Modal::Menu);
        }
    }

    /// Shows every panel. `link` is the connection's status, such as its ping.
    pub(super) fn show(
        &mut self,
        ctx: &Context,
        frame: &mut PlayFrame<'_>,
        controls: &mut Controls,
        (keys, orbit, link): (&Keyboard, &Orbit, &str),
    ) {
        let can_choose = classes::can_choose(frame);
        if !std::mem::replace(&mut self.could_choose, can_choose) && can_choose {
            self.modal = Some(Modal::Classes);
        }
        if self.modal.is_none() {
            self.death.show(ctx, frame);
        }
        unit_frames::show(ctx, frame, controls, &mut self.quests);
        hotbar::show(ctx, frame, controls, keys);
        if self.map.corner(ctx, frame, orbit, link) {
            self.toggle(Modal::Map);
        }
        self.chat.show(ctx, frame);
        self.buttons(ctx, frame, controls);
        if can_choose && self.modal.is_none() && classes::reminder(ctx) {
            self.modal = Some(Modal::Classes);
        }
        let counterparty = match &frame.me.dealings.trade {
            Some(trade) => {
                controls.open_workshop(None);
                self.trade_window.show(ctx, frame, trade);
                Some(Counterparty::Trade(trade))
            }
            None => {
                self.trade_window = TradeWindow::default();
                let merchant =
                    self.npc_window.show(ctx, frame, &mut controls.open_npc, &mut self.quests);
                merchant.map(Counterparty::Merchant)
            }
        };
        match controls.workshop {
            Some(Workshop::Crafting) => crafting::show(ctx, frame, controls),
            Some(Workshop::Building) => self.building.list(ctx, frame, controls),
            None => {}
        }
        self.building.picked(ctx, frame, controls);
        controls.placement.iter().for_each(|it| building::placement(ctx, frame, it));
        self.bag.show(ctx, frame, counterparty);
        self.toasts.show(ctx);
        let is_open = match self.modal {
            Some(Modal::Map) => self.map.whole(ctx, frame, orbit),
            Some(Modal::Help) => ui::help(ctx, &keys::list(frame.content)),
            Some(Modal::Menu) => self.menu(ctx),
            Some(Modal::Classes) => can_choose && classes::show(ctx, frame),
            None => false,
        };
        self.modal = self.modal.filter(|_| is_open);
        for command in &frame.commands {
            if let Command::PartyInvite(name) = command {
                self.invited.push_back(*name);
            }
        }
    }

    /// Returns whether a modal is still open.
    fn menu(&mut self, ctx: &Context) -> bool {
        ui::dialog(ctx, "menu", |ui| {
            ui.set_width(200.0);
            let rows = ui.vertical_centered_justified(|ui| {
                ui.label(RichText::new("Waystone").heading().color(theme::GOLD));
                ui.add_space(6.0);
                let resumes = ui::action(ui, "Back to the game", true);
                if ui::choice(ui, "Controls") {
                    self.modal = Some(Modal::Help);
                }
                self.is_leaving |= ui::choice(ui, "Quit");
                !resumes
            });
            rows.inner
        })
    }
}
