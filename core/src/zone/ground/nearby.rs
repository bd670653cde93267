//! Finding the units near a place, without reading those that are not.

use crate::zone::Step;
use crate::zone::units::{MonsterRef, PlayerRef, UnitRef};
use crate::{Length, Point};

/// Players are sorted again each tick, which costs more than looking through so many.
const FEW_PLAYERS: usize = 32;

impl Step<'_> {
    /// At least the living monsters within `range`, once each, in the order of their ids.
    pub(crate) fn monsters_in_order(&self, centre: Point, range: Length) -> Vec<MonsterRef> {
        let mut monsters = Vec::from_iter(self.monsters_within(centre, range).map(|(it, _)| it));
        monsters.sort_unstable_by_key(|it| it.index);
        monsters.dedup();
        monsters
    }

    /// The players within `range`, in the order of their ids.
    pub(crate) fn players_within(&mut self, centre: Point, range: Length) -> Vec<PlayerRef> {
        self.index_players();
        let mut near = Vec::from_iter(self.indexed_players_within(centre, range));
        near.sort_unstable_by_key(|who| who.index);
        near
    }

    #[inline]
    pub(crate) fn is_any_player_within(&mut self, centre: Point, range: Length) -> bool {
        let players = self.state.players.rows();
        if players.len() <= FEW_PLAYERS {
            return players.iter().any(|player| centre.within(range, player.body.position));
        }
        self.index_players();
        self.indexed_players_within(centre, range).next().is_some()
    }

    #[inline]
    fn index_players(&mut self) {
        if !std::mem::replace(&mut self.out.players_are_indexed, true) {
            match self.state.players.rows() {
                few if few.len() <= FEW_PLAYERS => self.out.player_grid.list(few.len()),
                all => self.out.player_grid.fill(all.iter().map(|it| it.body.position)),
            }
        }
    }

    #[inline]
    fn indexed_players_within(
        &self,
        centre: Point,
        range: Length,
    ) -> impl Iterator<Item = PlayerRef> {
        let players = self.state.players.rows();
        let is_near = move |&index: &usize| centre.within(range, players[index].body.position);
        self.out
            .player_grid
            .near(centre, range)
            .filter(is_near)
            .map(|index| self.state.player_at(index))
    }

    /// Call when any player has moved, arrived or departed.
    pub(crate) fn players_moved(&mut self) {
        self.out.players_are_indexed = false;
    }

    /// At least the living monsters within `range`, some of them twice, and where each is. One that
    /// is not wandering near its home is awake, so those two lists hold them all.
    #[inline]
    pub(crate) fn monsters_within(
        &self,
        centre: Point,
        range: Length,
    ) -> impl Iterator<Item = (MonsterRef, Point)> {
        let awake = self.out.awake.iter().map(|&index| self.state.monster_at(index));
        (self.homes_near(centre, range).chain(awake))
            .map(|it| (it, self.state.position(UnitRef::Monster(it))))
            .filter(move |&(_, at)| centre.within(range, at))
    }

    /// At least every monster whose leash comes within `range` of `place`.
    #[inline]
    pub(crate) fn homes_near(
        &self,
        place: Point,
        range: Length,
    ) -> impl Iterator<Item = MonsterRef> {
        let spawned = self.derived.spawned.iter().flat_map(move |index| index.near(place, range));
        let spawned = spawned.map(|index| self.state.residents() + index);
        let all = self.island.homes.index.near(place, range).chain(spawned);
        all.map(|index| self.state.monster_at(index))
    }
}
