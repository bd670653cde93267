//! Phase: players move. Also how they arrive, leave, heal and come back to life.

use super::state::{Activity, Player, Seat, State, Vitals};
use super::{Outgoing, Step};
use crate::{
    Angle, Body, Character, Event, Intent, Island, LandId, Motion, PartyId, PlayerId, Point,
    Refusal, Sheet, Tick, Ticks,
};

impl Step<'_> {
    pub(super) fn move_players(&mut self) {
        let (pace, terrain) = (self.content.player.pace, self.island.terrain());
        for index in 0..self.state.players.len() {
            if self.state.players.rows()[index].body.motion != Motion::Still {
                self.state.players.row_mut(index).body.advance(self.now, pace, terrain);
            }
        }
    }

    pub(super) fn hold(&mut self, id: PlayerId, intent: Intent) -> Result<(), Refusal> {
        match self.state.players.get_mut(id) {
            Some(player) if player.is_alive() => {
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
        if self.state.seat(id).is_some() {
            return Err(Refusal::BadPlayerId);
        }
        // Their clock stopped at the end of the last tick.
        let then = Tick(self.now.0.saturating_sub(1));
        let mut sheet = character.sheet.clone();
        sheet.change_clock(Tick(0), then);
        let stats = sheet.stats(self.content);
        let vitals = match character.health {
            0 => Vitals::full(stats.max_health, stats.max_shield),
            health => Vitals {
                health: health.min(stats.max_health),
                shield: character.shield,
                refills: then + character.shield_wait,
            },
        };
        let at = self.footing(character.position);
        let mut body = Body { position: at, yaw: character.yaw, motion: Motion::Still };
        body.follow(intent);
        let player = Player {
            body,
            intent,
            vitals,
            activity: Activity::Idle,
            target: None,
            party,
            asked_by: None,
        };
        self.stats.insert(self.state.players.keys().partition_point(|&other| other < id), stats);
        self.state.players.insert(id, player);
        self.state.sheets.insert(id, sheet);
        self.emit(Event::Arrived { player: id, land: self.island.id(), at });
        Ok(())
    }

    pub(super) fn leave(&mut self, id: PlayerId) -> Result<(), Refusal> {
        let character = match self.state.seat(id) {
            Some(seat) => Box::new(as_saved(self.island, self.depart(seat))),
            None => self.call_back(id)?,
        };
        self.out.outbox.push(Outgoing::Left(id, character));
        Ok(())
    }

    /// Takes out of the outbox someone who respawned toward another land earlier in this tick. The
    /// realm does not know that they have gone, so their inputs still come here.
    fn call_back(&mut self, id: PlayerId) -> Result<Box<Character>, Refusal> {
        let theirs = |request: &mut _| matches!(request, Outgoing::Travel(who, ..) if *who == id);
        match self.out.outbox.extract_if(.., theirs).next() {
            Some(Outgoing::Travel(_, character, _)) => Ok(character),
            _ => Err(Refusal::NotOnline),
        }
    }

    /// Takes a player out of the zone.
    pub(super) fn depart(&mut self, seat: Seat) -> Character {
        self.end_trade(seat.id);
        let character = self.state.character(seat);
        self.state.players.remove(seat.id);
        self.state.sheets.remove(seat.id);
        self.stats.remove(seat.index);
        character
    }

    pub(super) fn respawn(&mut self, seat: Seat) -> Result<(), Refusal> {
        let Activity::Dead { since } = self.state.player(seat).activity else {
            return Err(Refusal::NotDead);
        };
        ready((since + self.content.player.respawn_wait).since(self.now))?;
        let (land, at) = bind_point(self.island, self.state.sheet(seat));
        let here = land == self.island.id();
        let at = if here { self.footing(at) } else { at };
        let (player, stats) = (self.state.player_mut(seat), self.stats[seat.index]);
        player.body = Body { position: at, ..Body::default() };
        player.vitals = Vitals::full(stats.max_health, stats.max_shield);
        player.activity = Activity::Idle;
        self.emit(Event::Respawned { player: seat.id, land, at });
        if !here {
            let character = Character { land, ..self.depart(seat) };
            self.out.outbox.push(Outgoing::Travel(seat.id, Box::new(character), Intent::default()));
        }
        Ok(())
    }

    /// How much health a player lacks, if any.
    pub(super) fn wounds(&self, seat: Seat) -> Result<u32, Refusal> {
        let player = self.state.player(seat);
        Some(self.stats[seat.index].max_health.saturating_sub(player.vitals.health))
            .filter(|&lost| lost > 0)
            .ok_or(Refusal::Unhurt)
    }

    pub(super) fn heal(&mut self, seat: Seat, most: u32) {
        if let Ok(wounds) = self.wounds(seat) {
            let amount = wounds.min(most);
            self.state.player_mut(seat).vitals.health += amount;
            self.emit(Event::Healed { player: seat.id, amount });
        }
    }

    /// Works out a player's stats again, after a change to their sheet. It heals nothing.
    pub(super) fn refit(&mut self, seat: Seat) {
        let stats = self.state.sheet(seat).stats(self.content);
        let player = self.state.player_mut(seat);
        player.vitals.health = player.vitals.health.min(stats.max_health);
        if stats.max_shield < self.stats[seat.index].max_shield {
            player.vitals.shield = player.vitals.shield.min(stats.max_shield);
        }
        self.stats[seat.index] = stats;
    }

    /// Fits every player to new content.
    pub(super) fn refit_players(&mut self) {
        for index in 0..self.state.players.len() {
            let seat = self.state.seat_at(index);
            self.refit(seat);
            let position = self.footing(self.state.player(seat).body.position);
            self.state.player_mut(seat).body.position = position;
        }
    }

    /// `place`, unless it has come from other ground and is no place to stand on this one.
    fn footing(&self, place: Point) -> Point {
        if self.island.terrain().reachable(place) { place } else { Point::MIDDLE }
    }
}

impl State {
    /// A player as they stand, on a clock of their own.
    pub(super) fn character(&self, seat: Seat) -> Character {
        let (Player { body, vitals, .. }, now) = (self.player(seat), self.header.tick);
        let mut sheet = self.sheet(seat).clone();
        sheet.change_clock(now, Tick(0));
        Character {
            sheet,
            land: self.header.land,
            position: body.position,
            yaw: body.yaw,
            health: vitals.health,
            shield: vitals.shield,
            shield_wait: vitals.refills.since(now),
            // The realm keeps this one.
            chat_wait: Ticks(0),
        }
    }
}

/// Refuses while there is still a wait.
pub(super) fn ready(wait: Ticks) -> Result<(), Refusal> {
    if wait == Ticks(0) { Ok(()) } else { Err(Refusal::TooSoon(wait)) }
}

/// A character on `island` as they are saved on leaving: never in a dungeon, and never dead.
pub(crate) fn as_saved(island: &Island, mut character: Character) -> Character {
    let content = island.content();
    let dead = character.health == 0;
    if let Some(gate) = content.way_out(island.id()).filter(|_| island.is_dungeon()) {
        character.land = gate.land;
        character.position = gate.at + Angle::SOUTH.step(content.world.gate_exit);
    } else if dead {
        (character.land, character.position) = bind_point(island, &character.sheet);
    }
    if dead {
        let stats = character.sheet.stats(content);
        (character.health, character.shield) = (stats.max_health, stats.max_shield);
        character.shield_wait = Ticks(0);
    }
    character
}

fn bind_point(island: &Island, sheet: &Sheet) -> (LandId, Point) {
    sheet
        .bind
        .filter(|&(land, _)| island.content().is_open(land))
        .unwrap_or((island.id(), Point::MIDDLE))
}
