//! Playing in a realm that is in this process, with no server between.

use std::collections::VecDeque;

use egui_macroquad::egui::Context;
use net_proto::{Notice, Outcome, Ticket};
use waystone_core::{
    Audience, Command, CommandKind, Event, Input, Intent, PlayerId, Realm, RealmEvent, Request,
    Scope, View,
};

use super::frame::PlayFrame;
use super::game::Game;
use crate::gfx::Orbit;
use crate::scene::Scene;

pub(crate) struct LocalPlay {
    pub(crate) player: PlayerId,
    game: Game,
    /// The last view, which is kept while the player is between lands.
    view: Option<View>,
    intent: Intent,
    /// Whether attack has been down since the last tick, however briefly.
    has_attacked: bool,
    has_begun: bool,
    commands: VecDeque<Command>,
    /// The command of the tick that is under way.
    sent: Option<CommandKind>,
    notices: Vec<Notice>,
}

impl LocalPlay {
    pub(crate) fn new(player: PlayerId, orbit: Orbit) -> Self {
        let (view, intent, has_attacked, has_begun, commands, sent, notices) = Default::default();
        Self {
            player,
            game: Game::new(orbit),
            view,
            intent,
            has_attacked,
            has_begun,
            commands,
            sent,
            notices,
        }
    }

    /// Draws the game `fraction` of the way to the realm's tick, takes the controls, and returns the view.
    pub(crate) fn frame(
        &mut self,
        ctx: &Context,
        scene: &mut Scene,
        realm: &Realm,
        fraction: f32,
    ) -> Option<&View> {
        self.view = realm.view(self.player, Scope::Cells).or(self.view.take());
        let (mut frame, mut notices) =
            (PlayFrame::new(self.view.as_ref()?)?, std::mem::take(&mut self.notices));
        self.game.on_notices(ctx, &mut frame, &mut notices);
        self.game.compose(ctx, scene, &mut frame, (realm.tick(), fraction), &notices);
        self.intent = self.game.play(ctx, &mut frame, "");
        self.has_attacked |= self.intent.attack;
        self.commands.extend(frame.commands);
        self.view.as_ref()
    }

    /// Whether the player is asking for anything.
    pub(crate) fn is_acting(&self) -> bool {
        self.intent != Intent::default() || !self.commands.is_empty()
    }

    pub(crate) fn is_leaving(&self) -> bool {
        self.game.hud.is_leaving
    }

    /// What the player gives in the coming tick. Call [`Self::hear`] after it.
    pub(crate) fn inputs(&mut self, realm: &Realm) -> Vec<Input> {
        let intent = Intent {
            attack: std::mem::take(&mut self.has_attacked) || self.intent.attack,
            ..self.intent
        };
        let held = realm.zone_of(self.player).and_then(|zone| zone.intent(self.player));
        // The first is always sent, since it calls off a logout that they had asked for.
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let intent = held
            .filter(|&held| is_first || held != intent)
            .map(|_| Input::Intent(self.player, intent));
        let command = self.commands.pop_front();
        self.sent = command.as_ref().map(Command::kind);
        intent
            .into_iter()
            .chain(command.map(|command| Input::Command(self.player, command)))
            .collect()
    }

    /// Takes in what a server would tell the player of the last step.
    pub(crate) fn hear(&mut self, realm: &Realm) {
        let (me, mut outcome) = (self.player, Outcome::Done);
        for RealmEvent { zone, event } in realm.events() {
            let is_for_me = match (event, event.audience()) {
                (&Event::Refused { player, request, reason }, _) => {
                    if player == Some(me) && matches!(request, Request::Command(_)) {
                        outcome = Outcome::Refused(reason);
                    }
                    false
                }
                (_, Audience::Player(player)) => player == me,
                (_, Audience::Pair(one, other)) => [one, other].contains(&me),
                (_, Audience::PartyOf(player)) => realm.party_of(player).contains(&me),
                (_, Audience::Near(unit)) => self
                    .view
                    .as_ref()
                    .is_some_and(|view| Some(view.zone) == *zone && view.unit(unit).is_some()),
                (_, audience) => audience == Audience::Everyone,
            };
            self.notices.extend(is_for_me.then(|| Notice::Event(event.clone())));
        }
        self.notices.extend(self.sent.take().map(|kind| Notice::Outcome(Ticket(0), kind, outcome)));
    }
}
