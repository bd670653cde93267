//! Players and monsters are stored apart. This reads and writes either as one unit.

use super::Step;
use super::state::{Mind, Player, State, Vitals};
use crate::content::MonsterKind;
use crate::{Body, Island, MonsterId, MonsterKindId, PlayerId, Point, Sheet, UnitId, UnitStats};

/// A player who is in the zone, and their position in `players`, `sheets` and the stats. It holds
/// until someone arrives or departs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct PlayerRef {
    pub(super) id: PlayerId,
    pub(super) index: usize,
}

/// A monster, and its position in `monsters` and the timers. It holds until one is removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct MonsterRef {
    pub(super) id: MonsterId,
    pub(super) index: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitRef {
    Player(PlayerRef),
    Monster(MonsterRef),
}

impl UnitRef {
    #[inline]
    pub(super) fn id(self) -> UnitId {
        match self {
            Self::Player(who) => UnitId::Player(who.id),
            Self::Monster(it) => UnitId::Monster(it.id),
        }
    }
}

impl State {
    #[inline]
    pub(super) fn find(&self, id: UnitId) -> Option<UnitRef> {
        match id {
            UnitId::Player(id) => self.find_player(id).map(UnitRef::Player),
            UnitId::Monster(id) => self.find_monster(id).map(UnitRef::Monster),
        }
    }

    pub(super) fn find_player(&self, id: PlayerId) -> Option<PlayerRef> {
        Some(PlayerRef { id, index: self.players.position(id)? })
    }

    #[inline]
    pub(super) fn find_monster(&self, id: MonsterId) -> Option<MonsterRef> {
        let index = match id.0.checked_sub(1)? as usize {
            index if index < self.residents() => index,
            _ => self.residents() + self.spawned.position(id)?,
        };
        Some(MonsterRef { id, index })
    }

    pub(super) fn player_at(&self, index: usize) -> PlayerRef {
        PlayerRef { id: self.players.keys()[index], index }
    }

    #[inline]
    pub(super) fn monster_at(&self, index: usize) -> MonsterRef {
        let spawned = index.checked_sub(self.residents());
        let id = spawned.map_or(MonsterId(index as u32 + 1), |index| self.spawned.keys()[index]);
        MonsterRef { id, index }
    }

    /// How many of the monsters are content's. They are never removed, so their ids need no search.
    #[inline]
    pub(super) fn residents(&self) -> usize {
        self.monsters.len() - self.spawned.len()
    }

    pub(super) fn player(&self, who: PlayerRef) -> &Player {
        &self.players.rows()[who.index]
    }

    pub(super) fn player_mut(&mut self, who: PlayerRef) -> &mut Player {
        self.players.row_mut(who.index)
    }

    pub(super) fn sheet(&self, who: PlayerRef) -> &Sheet {
        &self.sheets.rows()[who.index]
    }

    pub(super) fn sheet_mut(&mut self, who: PlayerRef) -> &mut Sheet {
        self.sheets.row_mut(who.index)
    }

    #[inline]
    pub(super) fn mind(&self, it: MonsterRef) -> Mind {
        self.monsters.rows()[it.index].mind
    }

    #[inline]
    pub(super) fn is_wandering(&self, unit: UnitRef) -> bool {
        matches!(unit, UnitRef::Monster(it) if matches!(self.mind(it), Mind::Wandering { .. }))
    }

    /// Whom a monster is chasing.
    #[inline]
    pub(super) fn quarry(&self, it: MonsterRef) -> Option<PlayerId> {
        if let Mind::Chasing { player, .. } = self.mind(it) { Some(player) } else { None }
    }

    /// A monster's home and kind.
    #[inline]
    pub(super) fn home<'a>(&self, island: &'a Island, it: MonsterRef) -> (Point, &'a MonsterKind) {
        match it.index.checked_sub(self.residents()) {
            None => island.homes.get(it.index),
            Some(index) => self.spawned_home(island, index),
        }
    }

    /// Out of line, since [`Self::home`] is on every hot path.
    #[inline(never)]
    fn spawned_home<'a>(&self, island: &'a Island, index: usize) -> (Point, &'a MonsterKind) {
        let (kind, home) = &self.spawned.rows()[index];
        (*home, &island.content().monsters[kind])
    }

    pub(super) fn kind_id(&self, island: &Island, it: MonsterRef) -> MonsterKindId {
        self.spawned.get(it.id).map_or_else(|| island.homes.kind_id(it.index), |row| row.0)
    }

    #[inline]
    pub(super) fn body(&self, unit: UnitRef) -> &Body {
        match unit {
            UnitRef::Player(who) => &self.player(who).body,
            UnitRef::Monster(it) => &self.monsters.rows()[it.index].body,
        }
    }

    #[inline]
    pub(super) fn body_mut(&mut self, unit: UnitRef) -> &mut Body {
        match unit {
            UnitRef::Player(who) => &mut self.player_mut(who).body,
            UnitRef::Monster(it) => &mut self.monsters.row_mut(it.index).body,
        }
    }

    #[inline]
    pub(super) fn vitals(&self, unit: UnitRef) -> &Vitals {
        match unit {
            UnitRef::Player(who) => &self.player(who).vitals,
            UnitRef::Monster(it) => &self.monsters.rows()[it.index].vitals,
        }
    }

    pub(super) fn vitals_mut(&mut self, unit: UnitRef) -> &mut Vitals {
        match unit {
            UnitRef::Player(who) => &mut self.player_mut(who).vitals,
            UnitRef::Monster(it) => &mut self.monsters.row_mut(it.index).vitals,
        }
    }

    #[inline]
    pub(super) fn position(&self, unit: UnitRef) -> Point {
        self.body(unit).position_at(self.header.tick)
    }
}

impl Step<'_> {
    // Inlined, a caller reads only the field that it wants.
    #[inline(always)]
    pub(super) fn stats(&self, unit: UnitRef) -> UnitStats {
        match unit {
            UnitRef::Player(who) => self.derived.stats[who.index],
            UnitRef::Monster(it) => UnitStats::of_monster(self.state.home(self.island, it).1),
        }
    }
}
