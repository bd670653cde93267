//! What can be seen of a unit beyond [`Unit`](crate::Unit), which cannot grow.

use serde::{Deserialize, Serialize};
use waystone_kernel::tagged;

use super::{Dress, StatusBar};
use crate::content::{Appearance, Blocks, MonsterKind};
use crate::sides::Standing;
use crate::{
    Island, Length, Mobility, MonsterId, MonsterKindId, PartyId, PlayerClassId, PlayerId, Point,
    Tick, Unit, UnitId,
};

tagged! {
    /// What sets a unit apart from what content says of it. Most units have none of it. It is
    /// replicated whole with its unit, so a new field needs no network code.
    #[derive(Copy)]
    pub struct UnitDetails {
        /// A monster's kind and home, if it was spawned.
        1 => pub spawned: Option<(MonsterKindId, Point)>,
        /// How it moves, if not as content says.
        2 => pub mobility: Option<Mobility>,
        /// Whether it is a monster on its way home, which nothing can hurt.
        3 => pub evading: bool,
        /// The statuses that it was given.
        4 => pub statuses: StatusBar,
        /// What it cannot do, or have done to it.
        5 => pub blocks: Blocks,
        /// A player's class.
        6 => pub class: Option<PlayerClassId>,
        /// The duel that a player is in, or has asked for.
        7 => pub duel: Option<Duel>,
        /// A player's party, in a land where that decides whom they may harm.
        8 => pub party: Option<PartyId>,
        /// The player whom a player has picked.
        9 => pub picked: Option<PlayerId>,
        /// A monster's phase, once a rule has set one.
        10 => pub phase: Option<u32>,
        /// How a player has chosen to look.
        11 => pub appearance: Option<Appearance>,
        /// What a player wears.
        12 => pub dress: Dress,
    }
}

/// One player's side of a duel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are explained by their variants")]
pub enum Duel {
    /// They have challenged a player, who may answer until a tick.
    Asked { with: PlayerId, until: Tick },
    /// Both have agreed, and may harm each other from a tick on.
    Agreed { with: PlayerId, begins: Tick },
}

impl Duel {
    /// The other player.
    pub fn with(self) -> PlayerId {
        let (Self::Asked { with, .. } | Self::Agreed { with, .. }) = self;
        with
    }

    /// Whether both have agreed.
    pub fn is_agreed(self) -> bool {
        matches!(self, Self::Agreed { .. })
    }

    /// The other player, if the duel has begun by `now`.
    pub(crate) fn opponent(self, now: Tick) -> Option<PlayerId> {
        matches!(self, Self::Agreed { begins, .. } if begins <= now).then(|| self.with())
    }
}

impl UnitDetails {
    /// The home and kind of the monster that has these details.
    #[doc(hidden)]
    #[inline]
    pub fn monster<'a>(
        &self,
        island: &'a Island,
        id: MonsterId,
    ) -> Option<(Point, &'a MonsterKind)> {
        match &self.spawned {
            Some((kind, home)) => Some((*home, island.content().monsters.get(kind)?)),
            None => island.monster(id),
        }
    }

    /// How the unit that has these details moves.
    #[doc(hidden)]
    #[inline]
    pub fn mobility(&self, island: &Island, unit: UnitId) -> Mobility {
        self.mobility.unwrap_or_else(|| {
            let kind = unit.monster().and_then(|id| self.monster(island, id));
            let player = || island.content().player_rules(self.class).pace;
            Mobility::at(kind.map_or_else(player, |(_, kind)| kind.pace))
        })
    }

    /// The radius of the body of the unit that has these details.
    pub(crate) fn size(&self, island: &Island, unit: UnitId) -> Length {
        let kind = unit.monster().and_then(|id| self.monster(island, id));
        kind.map_or_else(|| island.content().player_rules(self.class).size, |(_, kind)| kind.size)
    }

    pub(crate) fn standing(&self, unit: &Unit, now: Tick) -> Standing {
        Standing {
            id: unit.id,
            is_in_play: unit.is_alive() && !self.evading,
            opponent: self.duel.and_then(|duel| duel.opponent(now)),
            party: self.party,
        }
    }
}
