//! Who is paid for a kill, and with what.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::content::Goal;
use crate::zone::mind::tally;
use crate::zone::state::Fight;
use crate::zone::units::{MonsterRef, PlayerRef};
use crate::zone::{Outgoing, Step};
use crate::{Event, MonsterId, PartyId, PlayerId, Point, Ratio, Tick, Ticks, UnitId};

/// A group took real part in a kill if it dealt this fraction of what the first group did.
const REAL_PART: u64 = 10;

/// A party, or a player who is in none.
struct Group {
    party: Option<PartyId>,
    damage: u64,
    /// Those who dealt damage, most first, then the party's living members who are near.
    members: Vec<PlayerRef>,
}

impl Step<'_> {
    pub(super) fn note_damage(&mut self, it: MonsterRef, player: PlayerId, amount: u32) {
        if self.rules.credit_follows_damage() || self.state.home(self.island, it).1.credit.is_some()
        {
            tally(&mut self.fight_mut(it).damage, player, |dealt| {
                dealt.saturating_add(amount.into())
            });
        }
    }

    pub(super) fn pay_for_kill(&mut self, it: MonsterRef, killer: UnitId, at: Point) {
        let fight = self.state.fights.remove(it.id).unwrap_or_default();
        let kind = self.state.home(self.island, it).1;
        let earners = kind.credit.map(|share| self.earners(&fight, share)).unwrap_or_default();
        let paid = match earners.is_empty() {
            true => self.pay_by_share(it, fight.damage, killer, at),
            false => self.pay_in_full(it, earners, at),
        };
        let respawns = it.index < self.state.residents();
        if !paid.is_empty()
            && respawns
            && self.rules.dungeons_lock_out()
            && self.island.is_dungeon()
        {
            self.out.outbox.push(Outgoing::Paid {
                monster: it.id,
                players: paid,
                wait: kind.respawn,
            });
        }
    }

    /// The players here whose work came to this share of all the damage, in the order of their ids.
    fn earners(&self, fight: &Fight, share: Ratio) -> Vec<PlayerRef> {
        let total: u128 = fight.damage.iter().map(|&(_, dealt)| u128::from(dealt)).sum();
        let has_earned = |&id: &PlayerId| {
            let work = u128::from(fight.work(id));
            work > 0 && work * u128::from(Ratio::ONE.0) >= total * u128::from(share.0)
        };
        let earners = BTreeSet::from_iter(fight.players().filter(has_earned));
        earners.into_iter().filter_map(|id| self.state.find_player(id)).collect()
    }

    /// Each gets all the experience, and a roll of the loot. It returns who was paid.
    fn pay_in_full(
        &mut self,
        it: MonsterRef,
        mut earners: Vec<PlayerRef>,
        at: Point,
    ) -> Vec<PlayerId> {
        earners.retain(|&who| !self.is_locked_out(who, it));
        let kind = self.state.kind_id(self.island, it);
        for &who in &earners {
            self.gain(who, self.state.home(self.island, it).1.experience);
            self.count_toward(who, Goal::Kill(kind));
            self.out.outbox.push(Outgoing::Loot { kind, player: who.id, at });
        }
        earners.iter().map(|who| who.id).collect()
    }

    /// Experience goes by damage, and the loot to whoever dealt most. It returns who was paid.
    fn pay_by_share(
        &mut self,
        it: MonsterRef,
        mut dealers: Vec<(PlayerId, u64)>,
        killer: UnitId,
        at: Point,
    ) -> Vec<PlayerId> {
        if dealers.is_empty() {
            // Rules 1 note no damage, and the last blow takes everything.
            dealers.extend(killer.player().map(|killer| (killer, 1)));
        }
        dealers.sort_by_key(|&(_, dealt)| Reverse(dealt));
        let mut groups = self.groups(&dealers, at);
        let most = groups.first().map_or(0, |group| group.damage);
        for group in &mut groups {
            group.members.retain(|&who| !self.is_locked_out(who, it));
        }
        groups.retain(|group| !group.members.is_empty());

        let (kind_id, (_, kind)) =
            (self.state.kind_id(self.island, it), self.state.home(self.island, it));
        let total = dealers.iter().map(|&(_, dealt)| u128::from(dealt)).sum();
        self.share_experience(&groups, kind.experience, total);
        let took_part = groups.iter().filter(|group| group.damage >= most.div_ceil(REAL_PART));
        took_part
            .flat_map(|group| &group.members)
            .for_each(|&who| self.count_toward(who, Goal::Kill(kind_id)));

        let paid = Vec::from_iter(groups.iter().flat_map(|group| &group.members).map(|who| who.id));
        let dealt_most = dealers.iter().map(|dealer| dealer.0).find(|id| paid.contains(id));
        let looter = dealt_most.or(paid.first().copied());
        self.out.outbox.extend(looter.map(|player| Outgoing::Loot { kind: kind_id, player, at }));
        paid
    }

    /// Hears from the realm which monsters have paid a player who has just arrived.
    pub(crate) fn lock_out(&mut self, player: PlayerId, waits: &[(MonsterId, Ticks)]) {
        // The realm counted from the end of the last tick.
        let then = Tick(self.now.0.saturating_sub(1));
        if self.state.find_player(player).is_some() {
            let ends = waits.iter().map(|&(monster, wait)| (monster, then + wait));
            self.state.lockouts.insert(player, ends.collect());
        }
    }

    /// The groups of the `dealers` who are still here, the one that dealt most first.
    fn groups(&mut self, dealers: &[(PlayerId, u64)], at: Point) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for &(id, damage) in dealers {
            let Some(who) = self.state.find_player(id) else { continue };
            let party = self.state.player(who).party;
            match groups.iter_mut().find(|group| party.is_some() && group.party == party) {
                Some(group) => {
                    group.damage = group.damage.saturating_add(damage);
                    group.members.push(who);
                }
                None => groups.push(Group { party, damage, members: vec![who] }),
            }
        }
        if groups.iter().any(|group| group.party.is_some()) {
            for mate in self.players_within(at, self.content.world.party_reach) {
                let party = self.state.player(mate).party.filter(|_| self.is_alive(mate));
                let group = groups.iter_mut().find(|group| party.is_some() && group.party == party);
                if let Some(group) = group.filter(|group| !group.members.contains(&mate)) {
                    group.members.push(mate);
                }
            }
        }
        groups.sort_by_key(|group| Reverse(group.damage));
        groups
    }

    /// If the monster cannot pay this player yet, it also tells them so.
    fn is_locked_out(&mut self, who: PlayerRef, it: MonsterRef) -> bool {
        let ends = self.state.lockouts.get(who.id).and_then(|ends| ends.get(&it.id));
        let wait = ends.map_or(Ticks(0), |ends| ends.since(self.now));
        if wait > Ticks(0) {
            self.emit(Event::LockedOut { player: who.id, monster: it.id, wait });
        }
        wait > Ticks(0)
    }

    /// Each group gets its share of the `total` damage, and splits that evenly. The first group,
    /// and the first of each group, get what does not divide.
    fn share_experience(&mut self, groups: &[Group], experience: u32, total: u128) {
        let earned = |groups: &[Group]| {
            let damage: u128 = groups.iter().map(|group| u128::from(group.damage)).sum();
            (u128::from(experience) * damage / total.max(1)) as u32
        };
        let others: u32 = groups.chunks(1).skip(1).map(earned).sum();
        for (place, group) in groups.iter().enumerate() {
            let whole =
                if place == 0 { earned(groups) - others } else { earned(&groups[place..=place]) };
            let count = group.members.len() as u32;
            for (place, &who) in group.members.iter().enumerate() {
                self.gain(who, whole / count + if place == 0 { whole % count } else { 0 });
            }
        }
    }
}
