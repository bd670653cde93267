//! Changes to a zone from outside the game.

use super::Step;
use super::state::UnitKey;
use super::units::UnitRef;
use crate::permission::require;
use crate::{Edit, Entity, Mobility, Refusal, Removal, UnitId};

/// The most entities that may be placed in a zone.
const MOST_PLACED: u32 = 4_096;

impl Step<'_> {
    pub(super) fn edit(&mut self, edit: &Edit) -> Result<(), Refusal> {
        match *edit {
            Edit::Spawn(kind, home) => self.spawn(kind, home).map(drop),
            Edit::Despawn(id) => {
                let it = self.state.find_monster(id).ok_or(Refusal::NoSuchMonster)?;
                require(self.state.spawned.get(id).is_some(), Refusal::NotSpawned)?;
                self.dismiss_adds(UnitId::Monster(id));
                self.despawn(it);
                Ok(())
            }
            Edit::SetMobility(unit, mobility) => self.set_mobility(unit, mobility),
            Edit::Place(ref entity) => self.place(entity),
            Edit::Remove(id) => self.state.placed.remove(id).map(drop).ok_or(Refusal::NoSuchEntity),
            Edit::Demolish(id) => self.remove_structure(id, Removal::Demolished).map(drop),
            Edit::DemolishAll(owner) => self.demolish_all(owner),
        }
    }

    fn set_mobility(&mut self, id: UnitId, mobility: Option<Mobility>) -> Result<(), Refusal> {
        let unit = self.state.find(id).ok_or(Refusal::NoSuchUnit)?;
        require(mobility.as_ref().is_none_or(Mobility::is_possible), Refusal::BadSpeed)?;
        match mobility {
            Some(mobility) => self.state.mobility.insert(UnitKey(id), mobility),
            None => _ = self.state.mobility.remove(UnitKey(id)),
        }
        if let UnitRef::Monster(it) = unit {
            self.end_stroll(it);
        }
        Ok(())
    }

    fn place(&mut self, entity: &Entity) -> Result<(), Refusal> {
        require(entity.is_custom(), Refusal::BadEntity)?;
        let placed = &mut self.state.placed;
        let fits = placed.len() < MOST_PLACED as usize || placed.get(entity.id()).is_some();
        require(fits, Refusal::ZoneFull { most: MOST_PLACED })?;
        placed.insert(entity.id(), entity.clone());
        Ok(())
    }
}
