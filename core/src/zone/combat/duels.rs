//! Duels. Phase: challenges lapse, and duellists who have parted stop.

use crate::permission::require;
use crate::zone::Step;
use crate::zone::units::PlayerRef;
use crate::{Duel, Event, Length, PlayerId, Refusal, Ticks, UnitId};

/// How long a challenge stands.
const ASKING: Ticks = Ticks::from_millis(30_000);
/// The time from agreeing to the first blow that counts.
const COUNTDOWN: Ticks = Ticks::from_millis(3_000);
/// How far apart duellists may get.
const RING: Length = Length::metres(40);

impl Step<'_> {
    pub(crate) fn ask_duel(&mut self, who: PlayerRef, with: PlayerId) -> Result<(), Refusal> {
        self.asker(who).may_duel(with)?;
        let player = who.id;
        if self.state.duels.get(player).is_some_and(|duel| duel.with() != with) {
            self.end_duel(player, None);
        }
        if self.state.duels.get(with).is_some_and(|duel| duel.with() == player) {
            let begins = self.now + COUNTDOWN;
            self.state.duels.insert(player, Duel::Agreed { with, begins });
            self.state.duels.insert(with, Duel::Agreed { with: player, begins });
            self.emit(Event::DuelAgreed { player, with, wait: COUNTDOWN });
        } else {
            self.state.duels.insert(player, Duel::Asked { with, until: self.now + ASKING });
            self.emit(Event::DuelAsked { player, with });
        }
        Ok(())
    }

    /// Yields a duel. Someone who is in none takes back their challenge, and turns all others down.
    pub(crate) fn cancel_duel(&mut self, player: PlayerId) -> Result<(), Refusal> {
        let theirs =
            self.state.duels.iter().filter(|&(id, duel)| id == player || duel.with() == player);
        let others = Vec::from_iter(theirs.map(|(id, _)| id));
        require(!others.is_empty(), Refusal::NotDuelling)?;
        let winner = self.state.duels.get(player).and_then(|duel| duel.opponent(self.now));
        self.end_duel(player, winner);
        others.into_iter().for_each(|id| self.end_duel(id, None));
        Ok(())
    }

    /// Whether there could be a player whom this one may harm.
    pub(super) fn may_have_rivals(&self, who: PlayerRef) -> bool {
        self.island.is_pvp() || self.state.duels.get(who.id).is_some()
    }

    pub(crate) fn review_duels(&mut self) {
        let place = |id: PlayerId| self.state.players.get(id).map(|player| player.body.position);
        let is_over = |&(id, duel): &(PlayerId, &Duel)| {
            matches!(*duel, Duel::Asked { until, .. } if until <= self.now)
                || !place(id)
                    .zip(place(duel.with()))
                    .is_some_and(|(one, other)| one.within(RING, other))
        };
        let over = Vec::from_iter(self.state.duels.iter().filter(is_over).map(|(id, _)| id));
        over.into_iter().for_each(|id| self.end_duel(id, None));
    }

    /// Ends a player's duel or challenge, if they have one. What duellists put on each other goes.
    pub(super) fn end_duel(&mut self, player: PlayerId, winner: Option<PlayerId>) {
        let Some(duel) = self.state.duels.remove(player) else { return };
        let with = duel.with();
        self.emit(Event::DuelEnded { player, with, winner });
        if duel.is_agreed() {
            self.state.duels.remove(with);
            for (holder, rival) in [(player, with), (with, player)] {
                let [holder, rival] = [holder, rival].map(UnitId::Player);
                // More harm in this tick would kill the loser, whom the duel no longer protects.
                self.cancel_impacts(rival, holder);
                if let Some(unit) = self.state.find(holder) {
                    self.end_statuses(unit, |_, by| by == rival);
                }
            }
        }
    }
}
