//! Phase: players who have waited out a fight go offline. Also how anyone leaves a zone, and what
//! is saved of them.

use super::bind_point;
use crate::zone::state::{Activity, Player, State, UnitKey};
use crate::zone::units::{PlayerRef, UnitRef};
use crate::zone::{Outgoing, Step};
use crate::{Character, Content, Event, Intent, Island, PlayerId, Refusal, Tick, Ticks, UnitId};

impl Step<'_> {
    /// Lets a player go at once, unless they are in a fight.
    pub(crate) fn log_out(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let wait = self.content.world.logout_wait();
        if wait == Ticks(0) || !self.must_stay(player) {
            return self.leave(player);
        }
        if self.state.logouts.get(player).is_none() {
            self.hold(player, Intent::default())?;
            self.state.logouts.insert(player, self.now + wait);
            self.emit(Event::LogoutDelayed { player, wait });
        }
        Ok(())
    }

    pub(crate) fn finish_logouts(&mut self) {
        let is_due = |&(id, &ends): &(PlayerId, &Tick)| ends <= self.now || !self.must_stay(id);
        let due = Vec::from_iter(self.state.logouts.iter().filter(is_due).map(|(id, _)| id));
        due.into_iter().for_each(|id| _ = self.leave(id));
    }

    pub(crate) fn leave(&mut self, id: PlayerId) -> Result<(), Refusal> {
        let character = match self.state.find_player(id) {
            Some(who) => self.depart(who),
            None => *self.call_back(id)?,
        };
        self.out.outbox.push(Outgoing::Left(id, Box::new(as_saved(self.content, character))));
        Ok(())
    }

    /// Takes a player out of the zone.
    pub(crate) fn depart(&mut self, who: PlayerRef) -> Character {
        self.end_trade(who.id);
        self.cut_swing_short(who);
        self.stop_work(who.id);
        self.leave_regions(who);
        _ = self.cancel_duel(who.id);
        let character = self.state.character(self.island, who);
        // What they left behind could no longer tell their party from their enemies.
        let me = UnitId::Player(who.id);
        self.state.projectiles.extract_if(|shot| shot.seen.source == Some(me));
        self.state.areas.extract_if(|patch| patch.seen.source == Some(me));
        self.cleanse(UnitRef::Player(who));
        self.disown_adds(me);
        self.state.picks.remove(who.id);
        self.state.players.remove(who.id);
        self.state.sheets.remove(who.id);
        self.state.logouts.remove(who.id);
        self.state.lockouts.remove(who.id);
        self.state.mobility.remove(UnitKey(me));
        self.derived.stats.remove(who.index);
        self.players_moved();
        character
    }

    /// Takes out of the outbox someone who was sent to another land earlier in this tick. The realm
    /// does not know that they have gone, so their inputs still come here.
    pub(super) fn call_back(&mut self, id: PlayerId) -> Result<Box<Character>, Refusal> {
        let theirs = |request: &mut _| matches!(request, Outgoing::Travel(who, ..) if *who == id);
        match self.out.outbox.extract_if(.., theirs).next() {
            Some(Outgoing::Travel(_, character, _)) => Ok(character),
            _ => Err(Refusal::NotOnline),
        }
    }

    fn must_stay(&self, player: PlayerId) -> bool {
        let vitals = self.state.players.get(player).map(|player| player.vitals);
        let Some(vitals) = vitals.filter(|vitals| vitals.is_alive()) else { return false };
        // Where players fight each other, whoever was lately hurt is in a fight.
        let is_under_attack = self.island.is_pvp() && self.now < vitals.refills;
        self.rules.fights_delay_logouts()
            && (is_under_attack || self.state.is_in_a_fight(&self.derived.timers, player))
    }
}

impl State {
    /// A player as they stand, on a clock of their own.
    pub(in crate::zone) fn character(&self, island: &Island, who: PlayerRef) -> Character {
        let (Player { body, vitals, activity, .. }, now) = (self.player(who), self.header.tick);
        let mut sheet = self.sheet(who).clone();
        sheet.change_clock(island.content(), now, Tick(0));
        let respawn_wait = match *activity {
            Activity::Dead { since } if island.rules().the_dead_wait_offline() => {
                Some((since + island.content().player.respawn_wait).since(now))
            }
            _ => None,
        };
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
            respawn_wait,
            statuses: self.saved_statuses(who),
        }
    }
}

/// A character as they are saved on leaving: never in a dungeon, and with health. One
/// who is dead is saved as they will respawn, with what is left of the wait.
pub(crate) fn as_saved(content: &Content, mut character: Character) -> Character {
    let is_dead = character.health == 0;
    let bound = || bind_point(content, &character.sheet, character.land);
    if let Some(place) = content.outside(character.land).or_else(|| is_dead.then(bound)) {
        (character.land, character.position) = place;
    }
    if is_dead {
        let stats = character.sheet.stats(content);
        (character.health, character.shield) = (stats.max_health, stats.max_shield);
        character.shield_wait = Ticks(0);
    }
    character.respawn_wait.take_if(|wait| *wait == Ticks(0));
    character
}
