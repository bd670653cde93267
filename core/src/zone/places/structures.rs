//! Structures are built, damaged, taken down, and fitted to new content.

use serde::{Deserialize, Serialize};

use crate::content::{Barrier, ItemCount, share_of};
use crate::permission::{may_stand, require};
use crate::zone::units::{PlayerRef, UnitRef};
use crate::zone::{Outgoing, Step};
use crate::{
    Angle, Cause, Event, Length, Name, Point, Ratio, Rect, Refusal, Removal, Structure,
    StructureId, StructureKindId, Terrain, UnitId, caps,
};

/// A structure, and what it cost.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Built {
    pub(in crate::zone) seen: Structure,
    paid: Vec<ItemCount>,
}

impl Step<'_> {
    pub(super) fn build(
        &mut self,
        who: PlayerRef,
        id: StructureKindId,
        at: Point,
        yaw: Angle,
    ) -> Result<(), Refusal> {
        let (kind, rect) = self.asker(who).may_build(id, at, yaw)?;
        let next = self.state.counters.last_structure.checked_add(1);
        let next = next.filter(|_| self.state.structures.len() < caps::STRUCTURES as usize);
        let structure = StructureId(next.ok_or(Refusal::ZoneFull { most: caps::STRUCTURES })?);
        for row in &kind.takes {
            self.hand_in(who, row.item, row.count, Cause::Built)?;
        }
        let (owner, health, blocks) = (self.state.sheet(who).name, kind.health, kind.blocks);
        let seen = Structure { kind: id, owner, rect, yaw, health, blocks, is_stowed: false };
        self.state.counters.last_structure = structure.0;
        self.state.structures.insert(structure, Built { seen, paid: kind.takes.clone() });
        self.index_structures();
        self.block(rect, blocks);
        self.emit(Event::Built { player: who.id, structure, kind: id, at: rect.centre() });
        Ok(())
    }

    pub(crate) fn dismantle(&mut self, who: PlayerRef, id: StructureId) -> Result<(), Refusal> {
        self.asker(who).may_dismantle(id)?;
        let Built { seen, mut paid } = self.remove_structure(id, Removal::Dismantled)?;
        if let Some(kind) = seen.kind(self.content).filter(|_| !seen.is_stowed) {
            let whole = u64::from(kind.refund.0) * u64::from(seen.health) / u64::from(kind.health);
            paid.iter_mut().for_each(|row| row.count = share_of(row.count, Ratio(whole as u32)));
        }
        let at = self.state.player(who).body.position;
        self.out.outbox.push(Outgoing::Refund { items: paid, player: who.id, at });
        Ok(())
    }

    pub(crate) fn remove_structure(
        &mut self,
        id: StructureId,
        why: Removal,
    ) -> Result<Built, Refusal> {
        let built = self.state.structures.remove(id).ok_or(Refusal::NoSuchStructure)?;
        let Structure { kind, owner, rect, .. } = built.seen;
        self.index_structures();
        self.unblock(rect);
        self.emit(Event::StructureRemoved { structure: id, kind, owner, why });
        Ok(built)
    }

    pub(crate) fn demolish_all(&mut self, owner: Name) -> Result<(), Refusal> {
        let theirs = self.state.structures.extract_if(|built| built.seen.owner == owner);
        require(!theirs.is_empty(), Refusal::NoSuchStructure)?;
        for (structure, built) in theirs {
            let (kind, why) = (built.seen.kind, Removal::Demolished);
            self.emit(Event::StructureRemoved { structure, kind, owner, why });
        }
        self.index_places();
        Ok(())
    }

    /// The standing structures that touch `rect`.
    pub(crate) fn structures_in(&self, rect: Rect) -> Vec<(StructureId, Structure)> {
        let table = &self.state.structures;
        let near = self.derived.structures_near(rect).into_iter();
        let near = near.map(|index| (table.keys()[index], table.rows()[index].seen));
        near.filter(|(_, it)| !it.is_stowed && it.rect.overlaps(&rect)).collect()
    }

    /// The structure that is the first solid thing on a line, and where the line meets it.
    pub(crate) fn structure_across(&self, from: Point, to: Point) -> Option<(StructureId, Point)> {
        self.derived.structures.as_ref()?;
        let end = self.terrain().solids.cut(from, to, Barrier::FEET);
        let met = self.structures_in(Rect::from(end).grown(Length::millimetres(20)));
        met.iter().find(|(_, it)| it.blocks != Barrier::NONE).map(|&(id, _)| (id, end))
    }

    /// Monsters damage any structure. Players damage others', where they may fight or its kind says.
    pub(crate) fn may_damage(&self, source: UnitId, id: StructureId) -> bool {
        let Some(Built { seen, .. }) = self.state.structures.get(id) else { return false };
        let is_fair_game =
            self.island.is_pvp() || seen.kind(self.content).is_some_and(|it| it.raidable);
        match self.state.find(source) {
            Some(UnitRef::Player(who)) => is_fair_game && self.state.sheet(who).name != seen.owner,
            _ => source.monster().is_some(),
        }
    }

    pub(crate) fn damage_structure(
        &mut self,
        instigator: UnitId,
        structure: StructureId,
        damage: u32,
    ) {
        let Some(Built { seen, .. }) = self.state.structures.get_mut(structure) else { return };
        seen.health = seen.health.saturating_sub(damage);
        let Structure { kind, health, .. } = *seen;
        self.emit(Event::StructureHit { instigator, structure, kind, damage, health });
        if health == 0 {
            _ = self.remove_structure(structure, Removal::Destroyed);
        }
    }

    /// Stows each structure that could not be built where it is, and stands up each that now could.
    /// The oldest have first claim.
    pub(crate) fn refit_structures(&mut self) {
        self.derived.terrain =
            self.island.ground(|id| self.state.props.get(id).copied(), [].iter());
        for index in 0..self.state.structures.len() {
            let (id, seen) =
                (self.state.structures.keys()[index], self.state.structures.rows()[index].seen);
            let fitting = seen.kind(self.content).filter(|kind| {
                let is_empty = || {
                    !self.state.is_occupied(Terrain::berth(seen.rect))
                        && self.structures_in(seen.rect).is_empty()
                };
                (!seen.is_stowed || is_empty())
                    && may_stand(self.island, self.terrain(), kind, seen.rect).is_ok()
            });
            let new = match fitting {
                Some(kind) => {
                    Structure { health: seen.health.min(kind.health), is_stowed: false, ..seen }
                }
                None => Structure { is_stowed: true, ..seen },
            };
            self.state.structures.row_mut(index).seen = new;
            self.block(new.rect, new.stops());
            if new.is_stowed != seen.is_stowed {
                let Structure { kind, owner, is_stowed, .. } = new;
                self.emit(Event::StructureStowed { structure: id, kind, owner, is_stowed });
            }
        }
    }
}
