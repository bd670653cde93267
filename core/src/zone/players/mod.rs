//! A player's life in a zone: arriving, holding keys down, levels, and coming back to life.

mod leaving;

pub(crate) use self::leaving::as_saved;
use crate::zone::state::{Activity, Player, Vitals};
use crate::zone::units::PlayerRef;
use crate::zone::{Outgoing, Step};
use crate::{
    Body, Character, Content, Event, Intent, LandId, Motion, PartyId, PlayerId, Point, Refusal,
    Sheet, Tick, UnitStats,
};

impl Step<'_> {
    pub(super) fn hold(&mut self, id: PlayerId, intent: Intent) -> Result<(), Refusal> {
        self.state.logouts.remove(id);
        match self.state.players.get_mut(id) {
            Some(player) if player.vitals.is_alive() => {
                player.intent = intent;
                player.body.follow(intent);
            }
            Some(_) => {}
            None => {
                let character = self.call_back(id)?;
                self.out.outbox.push(Outgoing::Travel(id, character, intent));
            }
        }
        Ok(())
    }

    pub(super) fn arrive(
        &mut self,
        id: PlayerId,
        character: &Character,
        intent: Intent,
        party: Option<PartyId>,
    ) -> Result<(), Refusal> {
        if self.state.find_player(id).is_some() {
            return Err(Refusal::BadPlayerId);
        }
        // Their clock stopped at the end of the last tick.
        let then = Tick(self.now.0.saturating_sub(1));
        let mut sheet = character.sheet.clone();
        sheet.change_clock(self.content, Tick(0), then);
        let stats = sheet.stats(self.content);
        let respawn_wait = character.respawn_wait.filter(|_| self.rules.the_dead_wait_offline());
        let (vitals, activity, intent) = match (respawn_wait, character.health) {
            (Some(wait), _) => {
                let waited = self.content.player.respawn_wait.0.saturating_sub(wait.0);
                let since = Tick(then.0.saturating_sub(waited.into()));
                (Vitals::default(), Activity::Dead { since }, Intent::default())
            }
            (None, 0) => (Vitals::full(stats.max_health, stats.max_shield), Activity::Idle, intent),
            (None, health) => {
                let (health, refills) =
                    (health.min(stats.max_health), then + character.shield_wait);
                (Vitals { health, shield: character.shield, refills }, Activity::Idle, intent)
            }
        };
        let at = self.footing(character.position);
        let mut body = Body { position: at, yaw: character.yaw, motion: Motion::Still };
        body.follow(intent);
        let player = Player { body, intent, vitals, activity, target: None, party, asked_by: None };
        let index = self.state.players.keys().partition_point(|&other| other < id);
        self.derived.stats.insert(index, stats);
        self.state.players.insert(id, player);
        self.state.sheets.insert(id, sheet);
        if vitals.is_alive() {
            self.restore_statuses(PlayerRef { id, index }, &character.statuses, then);
        }
        self.players_moved();
        self.emit(Event::Arrived { player: id, land: self.island.id(), at });
        Ok(())
    }

    pub(super) fn respawn(&mut self, who: PlayerRef) -> Result<(), Refusal> {
        self.asker(who).may_respawn()?;
        let (land, at) = bind_point(self.content, self.state.sheet(who), self.island.id());
        let here = land == self.island.id();
        let at = if here { self.footing(at) } else { at };
        let (player, stats) = (self.state.player_mut(who), self.derived.stats[who.index]);
        player.body = Body { position: at, ..Body::default() };
        player.vitals = Vitals::full(stats.max_health, stats.max_shield);
        player.activity = Activity::Idle;
        self.players_moved();
        self.emit(Event::Respawned { player: who.id, land, at });
        if !here {
            let character = Character { land, ..self.depart(who) };
            self.out.outbox.push(Outgoing::Travel(who.id, Box::new(character), Intent::default()));
        }
        Ok(())
    }

    pub(super) fn gain(&mut self, who: PlayerRef, experience: u32) {
        if experience == 0 {
            return;
        }
        let sheet = self.state.sheet_mut(who);
        sheet.experience = sheet.experience.saturating_add(experience.into());
        self.emit(Event::Gained { player: who.id, experience });
        let before = self.derived.stats[who.index].level;
        self.refit(who);
        let UnitStats { level, max_health, .. } = self.derived.stats[who.index];
        if level > before {
            if self.is_alive(who) {
                self.state.player_mut(who).vitals.health = max_health;
            }
            self.emit(Event::Levelled { player: who.id, level });
        }
    }

    /// Works out a player's stats again, after a change to their sheet. It heals nothing.
    pub(super) fn refit(&mut self, who: PlayerRef) {
        let stats = self.state.sheet(who).stats(self.content);
        let vitals = &mut self.state.player_mut(who).vitals;
        vitals.health = vitals.health.min(stats.max_health);
        if stats.max_shield < self.derived.stats[who.index].max_shield {
            vitals.shield = vitals.shield.min(stats.max_shield);
        }
        self.derived.stats[who.index] = stats;
    }

    /// Fits every player to new content.
    pub(super) fn refit_players(&mut self) {
        for index in 0..self.state.players.len() {
            let who = self.state.player_at(index);
            self.refit(who);
            let position = self.footing(self.state.player(who).body.position);
            self.state.player_mut(who).body.position = position;
        }
    }
}

/// Where someone respawns who died in `land`.
fn bind_point(content: &Content, sheet: &Sheet, land: LandId) -> (LandId, Point) {
    sheet
        .bind
        .filter(|&(bound, _)| content.is_open(bound))
        .unwrap_or((land, content.start_of(land)))
}
