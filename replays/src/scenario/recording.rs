//! Records a scenario in memory, whether it is of a realm or of one zone.

use waystone_core::{Realm, Zone, ZoneInput};

use super::Scenario;
use crate::{Recorder, Result};

/// The replay of a [`Scenario`], as far as it has been played.
pub struct Recording(Subject);

enum Subject {
    Realm(Recorder<Vec<u8>>),
    Zone(Recorder<Vec<u8>, ZoneInput>),
}

fn only_zone(realm: &Realm) -> &Zone {
    realm.zones().next().expect("a shell has a zone")
}

impl Recording {
    /// Starts where `scenario` is.
    pub fn of(scenario: &Scenario) -> Result<Self> {
        Self::start(scenario.realm(), scenario.runner.lone.is_some())
    }

    pub(super) fn start(realm: &Realm, is_lone: bool) -> Result<Self> {
        Ok(Self(match is_lone {
            true => Subject::Zone(Recorder::of_zone(
                Vec::new(),
                realm.atlas().seed(),
                only_zone(realm),
            )?),
            false => Subject::Realm(Recorder::new(Vec::new(), realm)?),
        }))
    }

    /// Records the step that `scenario` has just taken.
    pub fn add(&mut self, scenario: &Scenario) -> Result<()> {
        let realm = scenario.realm();
        match &mut self.0 {
            Subject::Realm(recorder) => recorder.record(realm, scenario.inputs()),
            Subject::Zone(recorder) => {
                let zone = only_zone(realm);
                recorder.record(zone, realm.zone_inputs(zone.id()).unwrap_or_default())
            }
        }
    }

    /// The bytes of the replay.
    pub fn finish(self) -> Result<Vec<u8>> {
        match self.0 {
            Subject::Realm(recorder) => recorder.finish(),
            Subject::Zone(recorder) => recorder.finish(),
        }
    }
}
