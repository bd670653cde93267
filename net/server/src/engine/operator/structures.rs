//! What a player has built, and orders to remove it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use net_store::name_key;
use waystone_core::{Edit, Event, Input, LandId, Name, Removal, Structure, StructureId, ZoneId};

use super::{OrderError, Report, Stage};
use crate::engine::ServerWorld;

/// Names a structure in a world. It is written `LAND/NUMBER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId {
    /// Its land, which has only one zone.
    pub land: LandId,
    /// Its id there.
    pub number: StructureId,
}

/// A structure, and where in the world it is.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Which.
    pub id: SiteId,
    /// What.
    pub structure: Structure,
    zone: ZoneId,
}

impl fmt::Display for SiteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.land, self.number.0)
    }
}

impl FromStr for SiteId {
    type Err = String;

    fn from_str(typed: &str) -> Result<Self, String> {
        let id = typed.split_once('/').and_then(|(land, number)| {
            Some(Self { land: land.parse().ok()?, number: StructureId(number.parse().ok()?) })
        });
        id.ok_or(format!("{typed:?} is not a structure: give one as `show` lists it, like vale/7"))
    }
}

impl ServerWorld {
    /// The structures of a name, in any spelling that the store takes for the same.
    pub fn sites_of(&self, name: Name) -> Vec<Site> {
        let key = |name: Name| name_key(name.0.as_str()).ok();
        let (wanted, mut is_theirs, mut sites) = (key(name), BTreeMap::new(), Vec::new());
        for zone in self.realm.zones() {
            for (number, &structure) in zone.structures() {
                let owner = structure.owner;
                if *is_theirs.entry(owner).or_insert_with(|| key(owner) == wanted) {
                    let id = SiteId { land: zone.land(), number };
                    sites.push(Site { id, structure, zone: zone.id() });
                }
            }
        }
        sites
    }

    /// Adds to this tick's inputs those that remove one of a player's structures, or all.
    pub(super) fn add_demolition(
        &self,
        name: Name,
        which: Option<SiteId>,
        inputs: &mut Vec<Input>,
    ) -> Stage {
        let mut sites = self.sites_of(name);
        sites.retain(|site| which.is_none_or(|id| id == site.id));
        let owners = BTreeSet::from_iter(sites.iter().map(|it| (it.zone, it.structure.owner)));
        let edits = owners.into_iter().map(|(zone, owner)| {
            let edit = which.map_or(Edit::DemolishAll(owner), |id| Edit::Demolish(id.number));
            Input::Edit(zone, Box::new(edit))
        });
        inputs.extend(edits);
        Stage::Demolishing(sites)
    }

    /// Which of `sites` the tick just stepped removed. Their owner or a blow may have come first.
    pub(super) fn demolition_outcome(
        &self,
        name: Name,
        sites: &[Site],
    ) -> Result<Stage, OrderError> {
        let removed = self.realm.events().iter().filter_map(|it| match it.event {
            Event::StructureRemoved { structure, why: Removal::Demolished, .. } => {
                Some((it.zone?, structure))
            }
            _ => None,
        });
        let removed = BTreeSet::from_iter(removed);
        let gone = sites.iter().filter(|site| removed.contains(&(site.zone, site.id.number)));
        let (gone, tick) = (Vec::from_iter(gone.copied()), self.realm.tick());
        let owner = gone.first().ok_or(OrderError::NotBuilt(name))?.structure.owner;
        Ok(Stage::Journalled(tick, Report::Demolished(owner, tick, gone)))
    }
}
