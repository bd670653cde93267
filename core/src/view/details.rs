//! What can be seen of a unit beyond [`Unit`](crate::Unit), which cannot grow.

use waystone_kernel::tagged;

use crate::content::MonsterKind;
use crate::{Island, Mobility, MonsterId, MonsterKindId, Point, UnitId};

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
    }
}

impl UnitDetails {
    /// The home and kind of the monster that has these details.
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
    #[inline]
    pub fn mobility(&self, island: &Island, unit: UnitId) -> Mobility {
        let kind = unit.monster().and_then(|id| self.monster(island, id)).map(|(_, kind)| kind);
        Mobility::of(self.mobility.as_ref(), kind, island.content())
    }
}
