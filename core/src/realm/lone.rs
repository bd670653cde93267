//! A realm that is only a shell round one zone, so that tools made for realms work on a zone's replay.

use std::sync::Arc;

use super::directory::Directory;
use super::state::{Member, State};
use super::{Realm, ZoneJob};
use crate::{Atlas, RealmEvent, Tick, Zone, ZoneInput};

impl Realm {
    /// A shell round `zone`, with that zone's clock and hash. It may only be read, and
    /// [stepped alone](Self::step_alone). The zone takes the content of `atlas`, or there is no shell
    /// if that lacks its land.
    #[doc(hidden)]
    pub fn holding(atlas: Arc<Atlas>, zone: Zone) -> Option<Self> {
        let (island, mut job) = (atlas.island(zone.land())?, ZoneJob::new(zone));
        if !Arc::ptr_eq(island, job.zone().island()) {
            job.rebind(island);
        }
        let mut realm = Self::around(atlas, State::default(), vec![job]);
        realm.mirror_zone();
        Some(realm)
    }

    /// Steps the zone of a [shell](Self::holding). What it asks of the realm goes unanswered.
    #[doc(hidden)]
    pub fn step_alone(&mut self, inputs: &[ZoneInput]) -> &[RealmEvent] {
        let job = &mut self.zones[0];
        job.force(inputs);
        let zone = Some(job.id());
        self.events = job.take_output().0.map(|event| RealmEvent { zone, event }).collect();
        self.mirror_zone();
        &self.events
    }

    fn mirror_zone(&mut self) {
        let zone = self.zones[0].zone();
        (self.state.header.tick, self.hash) = (zone.tick(), zone.hash());
        if self.state.roster.keys() == zone.players() {
            return;
        }
        let member = |&id| {
            let (name, zone) = (zone.sheet(id)?.name, zone.id());
            let (party, invited_by, chat_rested) = (None, None, Tick(0));
            Some((id, Member { name, zone, party, invited_by, chat_rested, commands: 0 }))
        };
        self.state.roster = zone.players().iter().filter_map(member).collect();
        self.directory = Directory::of(&self.state);
    }
}
