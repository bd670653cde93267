//! Phase: empty dungeon copies are dropped. Also which zone a traveller gets.

use super::state::{DungeonCopy, Owner};
use super::{Realm, Stage, ZoneJob};
use crate::{Cause, Event, LandId, PartyId, PlayerId, RealmEvent, Zone, ZoneId};

impl Realm {
    /// Gives each open land its one zone, if it has none.
    pub(super) fn open_lands(&mut self) {
        let open =
            self.atlas.islands().filter(|island| !island.is_dungeon()).map(|island| island.id());
        for land in open.filter(|&land| self.open_zone(land).is_none()).collect::<Vec<_>>() {
            self.make_zone(land);
        }
    }

    /// The one zone of an open land.
    pub(super) fn open_zone(&self, land: LandId) -> Option<ZoneId> {
        let mut open = self.zones.iter().filter(|job| !job.dungeon);
        Some(open.find(|job| job.zone.land() == land)?.zone.id())
    }

    /// The copy of a dungeon for a player: their party's, or else one that a member has, which
    /// becomes the party's, or else a new one.
    pub(super) fn enter_copy(&mut self, player: PlayerId, land: LandId) -> Option<ZoneId> {
        let member = self.member(player).ok()?;
        let owner = member.party.map_or(Owner::Player(member.name), Owner::Party);
        let mates: Vec<Owner> = self
            .party_of(player)
            .iter()
            .filter_map(|&mate| self.name(mate))
            .map(Owner::Player)
            .collect();
        let ours = self.state.copies.iter().filter(|(_, copy)| {
            copy.land == land && (copy.owner == owner || mates.contains(&copy.owner))
        });
        // Someone waiting inside counts for more than who made the copy.
        let found = ours
            .min_by_key(|(_, copy)| (copy.drops.is_some(), copy.owner != owner))
            .map(|(zone, _)| zone);
        let zone = found.or_else(|| {
            let zone = self.make_zone(land)?;
            self.events.push(RealmEvent { zone: Some(zone), event: Event::CopyMade { land } });
            Some(zone)
        })?;
        self.state.copies.insert(zone, DungeonCopy { land, owner, drops: None });
        Some(zone)
    }

    /// The last member of a party keeps its copies.
    pub(super) fn bequeath_copies(&mut self, party: PartyId, heir: PlayerId) {
        let Some(name) = self.name(heir) else { return };
        for index in 0..self.state.copies.len() {
            if self.state.copies.rows()[index].owner == Owner::Party(party) {
                self.state.copies.row_mut(index).owner = Owner::Player(name);
            }
        }
    }

    pub(super) fn mark_empty_copies(&mut self) {
        let drops = self.tick() + self.atlas.content().world.copy_kept;
        let emptied = |job: &&ZoneJob| {
            job.dungeon && job.stage == Stage::Stepped && job.zone.players().is_empty()
        };
        for job in self.zones.iter().filter(emptied) {
            if let Some(copy) = self.state.copies.get_mut(job.zone.id()) {
                copy.drops.get_or_insert(drops);
            }
        }
    }

    pub(super) fn expire_copies(&mut self) {
        let due = self
            .state
            .copies
            .iter()
            .filter(|(_, copy)| copy.drops.is_some_and(|drops| drops <= self.tick()));
        for id in due.map(|(id, _)| id).collect::<Vec<_>>() {
            self.state.copies.remove(id);
            self.state.mail.remove(id);
            let Some(index) = self.position(id) else { continue };
            let zone = self.zones.remove(index).zone;
            self.book(Some(id), Cause::Expired, |ledger| {
                zone.piles().for_each(|(pile, lying)| ledger.sweep(pile, lying.goods.clone()));
            });
            self.events.push(RealmEvent {
                zone: Some(id),
                event: Event::CopyDropped { land: zone.land() },
            });
        }
    }

    fn make_zone(&mut self, land: LandId) -> Option<ZoneId> {
        let id = ZoneId(self.state.header.last_zone.checked_add(1)?);
        self.zones.push(ZoneJob::new(Zone::new(id, self.atlas.island(land)?, self.tick())));
        self.state.header.last_zone = id.0;
        Some(id)
    }
}
