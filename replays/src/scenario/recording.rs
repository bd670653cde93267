//! A scenario's replay.

use waystone_core::{Realm, Zone, ZoneInput};

use super::Scenario;
use crate::{Recorder, Result};

/// Records a [`Scenario`] in memory as it is played, whether it is of a realm or of one zone.
///
/// ```
/// use waystone_replay::{Journal, Recording, Scenario, verify};
///
/// let mut scenario = Scenario::parse("walk", "player alice\n1s alice walk east\nend 2s", None)?;
/// let mut recording = Recording::of(&scenario)?;
/// while scenario.step()? {
///     recording.add(&scenario)?;
/// }
/// let verified = verify(&Journal::in_memory(recording.finish()?), |_| {})?;
/// assert_eq!(verified.hash, scenario.realm().hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recording(Subject);

enum Subject {
    Realm(Recorder<Vec<u8>>),
    Zone(Recorder<Vec<u8>, ZoneInput>),
}

fn only_zone(realm: &Realm) -> &Zone {
    realm.zones().next().expect("a shell has a zone")
}

impl Recording {
    /// Starts at the tick that `scenario` has reached.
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
