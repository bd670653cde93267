//! A monster's threat table: whom it most wants to fight.

use std::cmp::Reverse;

use crate::zone::Step;
use crate::zone::state::{Fight, Mind};
use crate::zone::units::{MonsterRef, PlayerRef, UnitRef};
use crate::{Event, PlayerId, UnitId};

/// Each of a fight's lists holds this many players. One more takes the place of the least.
const MOST_REMEMBERED: usize = 256;

/// Adds to a player's entry in one of a fight's lists.
pub(in crate::zone) fn tally<T: Copy + Default + Ord>(
    list: &mut Vec<(PlayerId, T)>,
    player: PlayerId,
    add: impl FnOnce(T) -> T,
) {
    if let Some((_, total)) = list.iter_mut().find(|entry| entry.0 == player) {
        return *total = add(*total);
    }
    if list.len() >= MOST_REMEMBERED {
        let least = (0..list.len()).min_by_key(|&index| list[index].1);
        least.into_iter().for_each(|index| _ = list.remove(index));
    }
    list.push((player, add(T::default())));
}

fn entry<T: Copy + Default>(list: &[(PlayerId, T)], player: PlayerId) -> T {
    list.iter().find(|entry| entry.0 == player).map_or(T::default(), |entry| entry.1)
}

impl Fight {
    /// Everyone who has had a part in it, some more than once.
    pub(in crate::zone) fn players(&self) -> impl Iterator<Item = PlayerId> {
        let workers = self.damage.iter().chain(&self.healing).map(|entry| entry.0);
        workers.chain(self.threat.iter().map(|entry| entry.0))
    }

    /// The damage that a player has dealt, and the healing that they have given its attackers.
    pub(in crate::zone) fn work(&self, player: PlayerId) -> u64 {
        entry(&self.damage, player).saturating_add(entry(&self.healing, player))
    }

    /// Damage, half of healing, and what effects have added.
    fn threat_of(&self, player: PlayerId) -> i64 {
        let earned = entry(&self.damage, player).saturating_add(entry(&self.healing, player) / 2);
        entry(&self.threat, player).saturating_add_unsigned(earned).max(0)
    }

    /// Whether `rival` has a tenth more threat than `target`. The margin keeps it from dithering.
    pub(super) fn outranks(&self, rival: PlayerId, target: PlayerId) -> bool {
        i128::from(self.threat_of(rival)) * 10 > i128::from(self.threat_of(target)) * 11
    }

    /// Whoever has the most threat, of those that `locate` finds. A tie goes to the first.
    pub(super) fn foremost(
        &self,
        locate: impl Fn(PlayerId) -> Option<PlayerRef>,
    ) -> Option<PlayerRef> {
        self.players().filter_map(locate).min_by_key(|who| Reverse(self.threat_of(who.id)))
    }
}

impl Step<'_> {
    /// Changes a player's threat by so much, or with none, taunts.
    pub(crate) fn threaten(&mut self, source: UnitId, unit: UnitRef, change: Option<i32>) {
        let (Some(UnitRef::Player(who)), UnitRef::Monster(it)) = (self.state.find(source), unit)
        else {
            return;
        };
        if !matches!(self.state.mind(it), Mind::Chasing { .. }) {
            return;
        }
        let (player, fight) = (who.id, self.fight_mut(it));
        let own = fight.threat_of(player);
        let top = || fight.players().map(|id| fight.threat_of(id)).max().unwrap_or(0);
        let change_by = change.map_or_else(|| top() - own, |change| i64::from(change).max(-own));
        tally(&mut fight.threat, player, |total| total.saturating_add(change_by));
        let threat = fight.threat_of(player);
        self.emit(Event::Threatened { monster: it.id, player, threat });
        if change.is_none() {
            self.engage(it, player, true);
        }
    }

    /// Each monster that `healed` is fighting remembers who healed them.
    pub(crate) fn note_healing(&mut self, healer: PlayerId, healed: PlayerId, amount: u32) {
        for index in 0..self.state.fights.len() {
            let (id, fight) = (self.state.fights.keys()[index], &self.state.fights.rows()[index]);
            let is_target = |it: MonsterRef| self.state.quarry(it) == Some(healed);
            if fight.players().any(|id| id == healed)
                || self.state.find_monster(id).is_some_and(is_target)
            {
                let healing = &mut self.state.fights.row_mut(index).healing;
                tally(healing, healer, |total| total.saturating_add(amount.into()));
            }
        }
    }
}
