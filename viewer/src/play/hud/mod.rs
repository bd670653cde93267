//! The panels of play. Each reads a [`PlayFrame`], and queues its commands there.

mod bag;
mod building;
mod character;
mod chat;
mod crafting;
mod death;
mod duel;
mod hotbar;
mod keys;
mod map;
mod menu;
mod messages;
mod npc;
mod prompt;
mod quests;
mod rewards;
mod slash;
mod toasts;
mod trade;
mod unit_frames;
mod workshop;

use std::collections::VecDeque;

use egui_macroquad::egui::{Context, Key};
use net_proto::Outcome;
use waystone_core::{Command, CommandKind, Event, Name};

use self::bag::{Bag, Counterparty};
use self::building::Building;
use self::chat::Chat;
use self::death::Death;
use self::map::Map;
use self::npc::NpcWindow;
use self::quests::Quests;
use self::rewards::Rewards;
use self::toasts::Toasts;
use self::trade::TradeWindow;
use super::controls::{Controls, Workshop};
use super::frame::PlayFrame;
use super::placing::Placement;
use crate::gfx::Orbit;
use crate::settings::{Action, Caveats, SettingsWindow};
use crate::sound::{Cue, Signal, Thing};
use crate::ui::{self, Keyboard, theme};

/// What may lie over the middle of the screen.
#[derive(Clone, Copy, PartialEq)]
enum Modal {
    Map,
    Help,
    Menu,
    Settings,
    Character,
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
    rewards: Rewards,
    settings: SettingsWindow,
    modal: Option<Modal>,
    /// Whether the player had a class to choose in the last frame.
    could_choose: bool,
    /// Whom each invitation that awaits its outcome is for.
    invited: VecDeque<Name>,
    /// Whether the player has asked to leave the game.
    pub(super) is_leaving: bool,
    /// Whether there is a lobby to go back to, and whether the player has asked to.
    pub(super) can_log_out: bool,
    pub(super) is_logging_out: bool,
    /// The sounds that the panels have yet to make.
    pub(super) cues: Vec<Cue>,
    /// Which windows were open in the last frame.
    was_open: [bool; 4],
    /// What the player was last told about the settings' file.
    told: Option<String>,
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
        self.chat.on_event(frame, event);
        self.rewards.on_event(frame, event);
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
            CommandKind::Move if error.is_none() => self.cues.push(Cue::Thing(Thing::Rustle)),
            _ => error.into_iter().for_each(|words| {
                self.toasts.warn(words);
                self.cues.push(Cue::Signal(Signal::Refusal));
            }),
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
        let action = keys.bindings.action(key);
        if let Some((workshop, ..)) = keys::workshops(frame.content).find(|it| Some(it.2) == action)
        {
            return controls.toggle_workshop(workshop);
        }
        match (action, key) {
            (_, Key::Enter) => self.chat.open(),
            (_, Key::Escape) => self.back_out(frame, controls),
            (None, Key::F1 | Key::H) => self.toggle(Modal::Help),
            (Some(Action::Bag), _) | (None, Key::I) => self.bag.is_open ^= true,
            (Some(Action::Map), _) => self.toggle(Modal::Map),
            (Some(Action::Respawn), _) if !frame.unit.is_alive() => self.death.ask(frame),
            _ if !frame.unit.is_alive() => {}
            (Some(Action::Respawn), _) => controls.placement.iter_mut().for_each(Placement::turn),
            (Some(Action::NextTarget), _) => controls.next_target(frame),
            (Some(Action::Interact), _) => {
                controls.approach(frame, controls.interact_target(frame))
            }
            (Some(action), _) => hotbar::press(frame, controls, action, keys),
            (None, _) => {}
        }
    }

    /// Gives this frame's keys to the settings' window, if it is waiting for one.
    pub(super) fn rebind(&mut self, ctx: &Context, keys: &mut Keyboard) {
        if self.modal != Some(Modal::Settings) {
            self.settings = SettingsWindow::default();
        } else if self.settings.wants_key() {
            keys.capture().into_iter().for_each(|key| self.settings.take_key(ctx, key));
        }
    }

    /// Whether those panels are open, which have the screen to themselves.
    pub(super) fn is_making_a_character(&self) -> bool {
        self.modal == Some(Modal::Character)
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
        } else if controls.selected.is_some()
            || controls.errand.is_some()
            || controls.goal.is_some()
        {
            controls.goal = None;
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
        let can_choose = character::can_choose(frame);
        if !std::mem::replace(&mut self.could_choose, can_choose) && can_choose {
            self.modal = Some(Modal::Character);
        }
        if self.is_making_a_character() {
            self.modal = self.modal.filter(|_| character::show(ctx, frame));
            return self.note_changes(ctx, controls);
        }
        if self.modal.is_none() {
            self.death.show(ctx, frame, &keys.bindings);
        }
        unit_frames::show(ctx, frame, controls, &mut self.quests);
        hotbar::show(ctx, frame, controls, keys);
        if self.map.corner(ctx, frame, orbit, link) {
            self.toggle(Modal::Map);
        }
        self.chat.show(ctx, frame);
        self.buttons(ctx, frame, controls, &keys.bindings);
        if can_choose && self.modal.is_none() && character::reminder(ctx) {
            self.modal = Some(Modal::Character);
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
        self.rewards.show(ctx, frame);
        self.toasts.show(ctx);
        let is_open = match self.modal {
            Some(Modal::Map) => self.map.whole(ctx, frame, orbit),
            Some(Modal::Help) => ui::help(ctx, &keys::list(frame.content, &keys.bindings)),
            Some(Modal::Settings) => self.settings.show(ctx, true),
            Some(Modal::Menu) => self.menu(ctx, frame),
            Some(Modal::Character) => true,
            None => false,
        };
        self.modal = self.modal.filter(|_| is_open);
        self.note_changes(ctx, controls);
        for command in &frame.commands {
            if let Command::PartyInvite(name) = command {
                self.invited.push_back(*name);
            }
        }
    }

    /// Sounds a window that has opened or closed, and tells of new trouble with the settings' file.
    fn note_changes(&mut self, ctx: &Context, controls: &Controls) {
        let (npc, workshop) = (controls.open_npc.is_some(), controls.workshop.is_some());
        let is_open = [self.modal.is_some(), self.bag.is_open, npc, workshop];
        if std::mem::replace(&mut self.was_open, is_open) != is_open {
            self.cues.push(Cue::Signal(Signal::Page));
        }
        let trouble = Caveats::of(ctx).file;
        if std::mem::replace(&mut self.told, trouble.clone()) != trouble {
            trouble.into_iter().for_each(|words| self.chat.add(theme::MONSTER, words));
        }
    }
}
