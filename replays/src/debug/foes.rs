//! Follows whom one player is fighting.

use std::collections::BTreeMap;

use waystone_core::{Event, Name, RealmEvent, Tick, Ticks, UnitId};

use super::{UnitKey, unit_key};
use crate::ReplayWorld;

pub(crate) struct Foes {
    player: Name,
    until: BTreeMap<UnitKey, Tick>,
}

impl Foes {
    /// A foe who neither dies nor gets home is forgotten this long after the last blow.
    pub(crate) const MEMORY: Ticks = Ticks::from_millis(30_000);

    pub(crate) fn of(player: Name) -> Self {
        Self { player, until: BTreeMap::new() }
    }

    /// Takes in the next event, and says whether it is about a foe.
    pub(crate) fn follow(&mut self, world: &ReplayWorld, happened: &RealmEvent) -> bool {
        let (roles, key) = (happened.event.roles(), |unit| unit_key(happened.zone, unit));
        let is_ours =
            |unit: &UnitId| unit.player().and_then(|id| world.name(id)) == Some(self.player);
        self.until.retain(|_, until| world.tick() <= *until);
        if matches!(happened.event, Event::Hit { .. } | Event::Engaged { .. })
            && roles.units().any(|unit| is_ours(&unit))
        {
            let foes = roles.units().filter(|unit| !is_ours(unit));
            self.until.extend(foes.map(|foe| (key(foe), world.tick() + Self::MEMORY)));
        }
        let is_of_a_foe = roles.units().any(|unit| self.until.contains_key(&key(unit)));
        match happened.event {
            Event::Died { unit, .. } => _ = self.until.remove(&key(unit)),
            Event::CameHome { monster } => _ = self.until.remove(&key(UnitId::Monster(monster))),
            _ => {}
        }
        is_of_a_foe
    }
}
