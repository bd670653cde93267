//! Phase: empty dungeon copies are dropped. Also which zone a traveller gets.

use super::state::{DungeonCopy, Owner};
use super::{Realm, ZoneJob};
use crate::{Cause, Event, LandId, PartyId, PlayerId, RealmEvent, Zone, ZoneId, ZoneInput};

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
        let open = self.atlas.content().is_open(land);
        open.then(|| self.zones().find(|zone| zone.land() == land))?.map(Zone::id)
    }

    /// The copy of a dungeon for a player: their party's, or else one that a member has, which
    /// becomes the party's, or else a new one.
    pub(super) fn enter_copy(&mut self, player: PlayerId, land: LandId) -> Option<ZoneId> {
        let member = self.member(player).ok()?;
        let owner = member.party.map_or(Owner::Player(member.name), Owner::Party);
        let mates = self.party_of(player).iter().filter_map(|&mate| self.name(mate));
        let ours = (mates.map(Owner::Player).chain([owner]))
            .flat_map(|owner| self.directory.copies(owner))
            .filter_map(|zone| Some((zone, self.state.copies.get(zone)?)))
            .filter(|(_, copy)| copy.land == land);
        // Someone waiting inside counts for more than who made the copy.
        let found = ours
            .min_by_key(|&(zone, copy)| (copy.drops.is_some(), copy.owner != owner, zone))
            .map(|(zone, copy)| (zone, Some(copy.owner)));
        let (zone, last_owner) = found.or_else(|| {
            let zone = self.make_zone(land)?;
            self.events.push(RealmEvent { zone: Some(zone), event: Event::CopyMade { land } });
            Some((zone, None))
        })?;
        self.state.copies.insert(zone, DungeonCopy { land, owner, drops: None });
        self.directory.pass_copy(zone, last_owner, Some(owner));
        Some(zone)
    }

    /// The last member of a party keeps its copies.
    pub(super) fn bequeath_copies(&mut self, party: PartyId, heir: PlayerId) {
        let Some(name) = self.name(heir) else { return };
        let (party, heir) = (Owner::Party(party), Owner::Player(name));
        for zone in Vec::from_iter(self.directory.copies(party)) {
            self.state.copies.get_mut(zone).into_iter().for_each(|copy| copy.owner = heir);
            self.directory.pass_copy(zone, Some(party), Some(heir));
        }
    }

    /// Puts a player out of the copy that they are in, unless it is theirs or their party's.
    pub(super) fn expel_if_outsider(&mut self, player: PlayerId) {
        let Ok(member) = self.member(player) else { return };
        let is_theirs = |copy: &DungeonCopy| match copy.owner {
            Owner::Player(name) => name == member.name,
            Owner::Party(party) => Some(party) == member.party,
        };
        let is_outsider = self.state.copies.get(member.zone).is_some_and(|copy| !is_theirs(copy));
        if is_outsider && self.atlas.rules().copies_expel_outsiders() {
            self.post(member.zone, ZoneInput::Expel(player));
        }
    }

    pub(super) fn mark_empty_copies(&mut self) {
        let drops = self.tick() + self.atlas.content().world.copy_kept;
        for job in self.zones.iter().filter(|job| job.has_stepped() && job.is_empty_copy()) {
            if let Some(copy) = self.state.copies.get_mut(job.id()) {
                copy.drops.get_or_insert(drops);
            }
        }
    }

    pub(super) fn expire_copies(&mut self) {
        let now = self.tick();
        let due = self.state.copies.extract_if(|copy| copy.drops.is_some_and(|drops| drops <= now));
        if due.is_empty() {
            return;
        }
        for &(id, copy) in &due {
            self.directory.pass_copy(id, Some(copy.owner), None);
            self.state.mail.remove(id);
        }
        let is_due = |job: &mut ZoneJob| due.binary_search_by_key(&job.id(), |due| due.0).is_ok();
        for job in Vec::from_iter(self.zones.extract_if(.., is_due)) {
            let (id, zone) = (Some(job.id()), job.zone());
            self.book(id, Cause::Expired, |ledger| {
                zone.piles()
                    .for_each(|(pile, lying)| ledger.destroy_pile(pile, lying.goods.clone()));
            });
            self.events
                .push(RealmEvent { zone: id, event: Event::CopyDropped { land: zone.land() } });
        }
    }

    fn make_zone(&mut self, land: LandId) -> Option<ZoneId> {
        let id = ZoneId(self.state.header.last_zone.checked_add(1)?);
        self.zones.push(ZoneJob::new(Zone::new(id, self.atlas.island(land)?, self.tick())));
        self.state.header.last_zone = id.0;
        Some(id)
    }
}
