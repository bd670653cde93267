//! A realm as bytes. They hold the state alone; what makes its atlas is kept elsewhere.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::state::State;
use super::{Realm, ZoneJob};
use crate::{Atlas, Hash, LoadError, Rules, Zone, ZoneId, codec, zone};

#[derive(Serialize, Deserialize)]
struct Saved<R, Z> {
    rules: Rules,
    seed: u64,
    content: Hash,
    realm: R,
    zones: BTreeMap<ZoneId, Z>,
}

impl Serialize for Realm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let zones = self.zones().map(|zone| (zone.id(), zone)).collect();
        Saved {
            rules: self.atlas.rules(),
            seed: self.atlas.seed(),
            content: self.atlas.content_hash(),
            realm: &self.state,
            zones,
        }
        .serialize(serializer)
    }
}

impl Realm {
    /// Its state as bytes, for [`Self::load`].
    pub fn save(&self) -> Vec<u8> {
        codec::encode(self)
    }

    /// The realm that was saved as `bytes`, which need not be trusted.
    pub fn load(atlas: Arc<Atlas>, bytes: &[u8]) -> Result<Self, LoadError> {
        let saved: Saved<State, zone::State> = codec::decode(bytes)?;
        let world = (atlas.rules(), atlas.seed(), atlas.content_hash());
        if (saved.rules, saved.seed, saved.content) != world {
            return Err(LoadError::OtherWorld);
        }
        let mut zones = Vec::new();
        for (id, state) in saved.zones {
            let zone = Zone::from_state(&atlas, state)?;
            if zone.id() != id || id.0 > saved.realm.header.last_zone {
                return Err(LoadError::Impossible("a zone has the wrong id"));
            }
            zones.push(ZoneJob::new(zone));
        }
        let mut realm = Self::around(atlas, saved.realm, zones);
        realm.rehash();
        Ok(realm)
    }
}
