//! What the servers did as they ran, in ticks that a crash later took too.

use std::collections::{BTreeMap, BTreeSet};

use waystone_core::content::Part;
use waystone_core::{Audience, Event, Realm, Zone, codec};

use crate::Checked;
use crate::sightings::Change;

#[derive(Default)]
pub(crate) struct Witness {
    /// How often each event that a player may be told of happened, by its bytes.
    happened: BTreeMap<Vec<u8>, u64>,
    pub(crate) parts: BTreeSet<Part>,
    /// The changes to structures that some server has had on disk, and in its mirror.
    pub(crate) durable: BTreeSet<Change>,
}

impl Witness {
    /// Notes the tick that `realm` has just taken.
    pub(crate) fn follow(&mut self, realm: &Realm) {
        self.parts.extend(realm.zones().flat_map(Zone::parts_used));
        let events = realm.events().iter().map(|happened| &happened.event);
        for event in events.filter(|event| event.audience() != Audience::Nobody) {
            *self.happened.entry(codec::encode(event)).or_default() += 1;
        }
    }

    /// Checks that one client was shown no event more often than it happened, and counts them.
    pub(crate) fn check_shown<'a>(&self, shown: impl Iterator<Item = &'a Event>) -> Checked<u64> {
        let mut counts = BTreeMap::<Vec<u8>, u64>::new();
        for event in shown {
            let key = codec::encode(event);
            let happened = self.happened.get(&key).copied().unwrap_or(0);
            let times = counts.entry(key).or_default();
            *times += 1;
            if *times > happened {
                return Err(format!("was shown {times} of {event:?}, and there were {happened}"));
            }
        }
        Ok(counts.values().sum())
    }
}
