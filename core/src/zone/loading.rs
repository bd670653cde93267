//! A zone as bytes, and the checks that untrusted ones must pass.

use super::{State, Zone};
use crate::codec::{self, CodecError};
use crate::content::StructureKind;
use crate::{Atlas, Island, Mobility, Rect, Structure, caps};

/// Why saved bytes do not make a zone or a realm.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They do not decode.
    #[error("the saved state does not decode: {0}")]
    Codec(#[from] CodecError),
    /// They were saved under another seed, other content or other rules.
    #[error("the state was saved under another seed, other content or other rules")]
    OtherWorld,
    /// They decode to something that no run could reach.
    #[error("the saved state is impossible: {0}")]
    Impossible(&'static str),
}

impl Zone {
    /// Its state as bytes, for [`Self::load`].
    pub fn save(&self) -> Vec<u8> {
        codec::encode(&self.state)
    }

    /// The zone that was saved as `bytes`, which need not be trusted.
    pub fn load(atlas: &Atlas, bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_state(atlas, codec::decode(bytes)?)
    }

    pub(crate) fn from_state(atlas: &Atlas, state: State) -> Result<Self, LoadError> {
        let island = atlas.island(state.header.land).ok_or(LoadError::OtherWorld)?;
        state.check(island)?;
        let mut zone = Self::around(island, state);
        zone.open().index_places();
        zone.open().index_monsters();
        zone.rehash();
        Ok(zone)
    }
}

impl State {
    fn check(&self, island: &Island) -> Result<(), LoadError> {
        let spawned = self.spawned.keys().iter().map(|id| id.0);
        let ids = (1..=island.monster_count()).chain(spawned);
        let kinds = &island.content().monsters;
        if !self.monsters.keys().iter().map(|id| id.0).eq(ids)
            || !self.spawned.rows().iter().all(|(kind, _)| kinds.contains_key(kind))
        {
            return Err(LoadError::OtherWorld);
        }
        let require = |holds: bool, fault| holds.then_some(()).ok_or(LoadError::Impossible(fault));
        require(
            self.players.keys() == self.sheets.keys(),
            "a zone's players and their sheets differ",
        )?;
        let last_spawned = self.spawned.keys().last().map_or(0, |id| id.0);
        require(last_spawned <= self.counters.last_monster, "a monster's id is yet to be given")?;
        require(self.mobility.rows().iter().all(Mobility::is_possible), "a unit is too fast")?;
        let is_within_caps = self.projectiles.len() <= caps::PROJECTILES
            && self.areas.len() <= caps::AREAS
            && self.statuses.rows().iter().all(|row| row.held.len() <= caps::STATUSES);
        require(is_within_caps, "a zone is past one of its caps")?;
        let mut units =
            self.statuses.keys().iter().chain(self.casts.keys()).chain(self.flights.keys());
        require(
            units.all(|key| self.find(key.0).is_some_and(|unit| self.vitals(unit).is_alive())),
            "a unit that is dead or gone has a status, a cast or a flight",
        )?;
        require(
            self.adds.keys().iter().all(|&id| self.spawned.get(id).is_some()),
            "an add was never spawned",
        )?;
        let is_sound = |it: &Structure| {
            let sides = Rect::GRID..=StructureKind::LARGEST;
            [it.rect.size().x, it.rect.size().z].iter().all(|side| sides.contains(side))
                && it
                    .kind(island.content())
                    .is_none_or(|kind| it.is_stowed || it.health <= kind.health)
        };
        let last_built = self.structures.keys().last().map_or(0, |id| id.0);
        require(
            self.structures.len() <= caps::STRUCTURES as usize
                && last_built <= self.counters.last_structure
                && self.structures.rows().iter().all(|built| is_sound(&built.seen)),
            "a structure is malformed",
        )?;
        require(
            self.props.keys().iter().all(|&id| island.prop(id).is_some()),
            "a prop is not in its land",
        )?;
        let mut placed = self.placed.iter();
        require(
            placed.all(|(id, entity)| entity.id() == id && entity.is_custom()),
            "an entity is malformed",
        )
    }
}
