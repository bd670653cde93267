//! Finding the units near a place, without reading those that are not.

use crate::zone::Step;
use crate::zone::units::{MonsterRef, PlayerRef, UnitRef};
use crate::{Length, Point};

impl Step<'_> {
    /// At least the living units within `range`, in the order of their ids.
    pub(crate) fn units_within(&mut self, centre: Point, range: Length) -> Vec<UnitRef> {
        let mut monsters = Vec::from_iter(self.monsters_within(centre, range).map(|(it, _)| it));
        monsters.sort_unstable_by_key(|it| it.index);
        monsters.dedup();
        let players = self.players_within(centre, range).into_iter().map(UnitRef::Player);
        players.chain(monsters.into_iter().map(UnitRef::Monster)).collect()
    }

    /// The players within `range`, in the order of their ids.
    pub(crate) fn players_within(&mut self, centre: Point, range: Length) -> Vec<PlayerRef> {
        let (players, grid) = (self.state.players.rows(), &mut self.out.player_grid);
        if !std::mem::replace(&mut self.out.players_are_indexed, true) {
            grid.fill(players.iter().map(|player| player.body.position));
        }
        let is_near = |&index: &usize| centre.within(range, players[index].body.position);
        let near = grid.near(centre, range).filter(is_near);
        let mut near = Vec::from_iter(near.map(|index| self.state.player_at(index)));
        near.sort_unstable_by_key(|who| who.index);
        near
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
