//! Recorded runs for other tests to read.

use std::sync::Arc;

use waystone_core::bot::Profile;
use waystone_core::{Atlas, Character, Hash, Input, PlayerId, Realm};
use waystone_replay::{Journal, Recorder, Simulation};

/// A game small enough to load thousands of times.
pub(crate) const SMALL_GAME: &str = r#"
    land = [{ id = "field", radius = 40 }]
    monster = [{ id = "rat", health = 10 }]
    spawn = [{ monster = "rat", at = [0, 20] }]
"#;

pub(crate) fn small_world() -> Arc<Atlas> {
    Atlas::new(7, waystone_content::parse(SMALL_GAME).unwrap()).unwrap()
}

/// The first release's game, for a scenario that has none of its own. That game never changes, so
/// tests of the engine can count on its every roll.
pub(crate) fn first_game_for(scenario: &str) -> Option<waystone_core::Content> {
    let has_its_own = scenario.lines().any(|line| line.trim() == "game");
    (!has_its_own).then(|| waystone_content::default_game_under(waystone_core::Rules::FIRST))
}

pub(crate) fn default_world() -> Arc<Atlas> {
    Atlas::new(7, waystone_content::default_game()).unwrap()
}

/// A replay, and what was true as it was written.
pub(crate) struct Run {
    pub(crate) bytes: Vec<u8>,
    /// The hash at each tick, from 0.
    pub(crate) hashes: Vec<Hash>,
    /// How many events each tick had.
    pub(crate) events: Vec<usize>,
}

/// Bots play for `ticks`, and a record is closed every `record_ticks`.
pub(crate) fn run(atlas: Arc<Atlas>, bots: u32, ticks: u64, record_ticks: u64) -> Run {
    let mut simulation = Simulation::new(atlas, Profile::Play, bots);
    let mut recorder = Recorder::new(Vec::new(), simulation.realm()).unwrap();
    let (mut hashes, mut events) = (vec![simulation.realm().hash()], vec![0]);
    for tick in 1..=ticks {
        simulation.step();
        recorder.record(simulation.realm(), simulation.inputs()).unwrap();
        if tick.is_multiple_of(record_ticks) {
            recorder.flush().unwrap();
        }
        hashes.push(simulation.realm().hash());
        events.push(simulation.realm().events().len());
    }
    Run { bytes: recorder.finish().unwrap(), hashes, events }
}

/// Where each record starts and ends, and its tick, read as the manual says to.
pub(crate) fn records(bytes: &[u8]) -> Vec<(usize, usize, u64)> {
    let mut records = Vec::new();
    let mut start = 32;
    while start < bytes.len() {
        let packed = u32::from_le_bytes(bytes[start + 3..][..4].try_into().unwrap());
        let tick = u64::from_le_bytes(bytes[start + 11..][..8].try_into().unwrap());
        let end = start + 23 + packed as usize + 9;
        records.push((start, end, tick));
        start = end;
    }
    records
}

/// The bodies of all the records, end to end.
pub(crate) fn bodies(bytes: &[u8]) -> Vec<u8> {
    let body = |(start, end, _)| zstd::decode_all(&bytes[start + 23..end - 9]).unwrap();
    records(bytes).into_iter().flat_map(body).collect()
}

pub(crate) fn join(id: u32, name: &str) -> Input {
    Input::Join(PlayerId(id), Box::new(Character::new(name.parse().unwrap())))
}

/// A realm that records whatever it is given.
pub(crate) struct RecordedRealm {
    pub(crate) realm: Realm,
    recorder: Recorder<Vec<u8>>,
}

impl RecordedRealm {
    pub(crate) fn new(atlas: Arc<Atlas>) -> Self {
        let realm = Realm::new(atlas);
        Self { recorder: Recorder::new(Vec::new(), &realm).unwrap(), realm }
    }

    pub(crate) fn step(&mut self, inputs: &[Input]) {
        self.realm.step(inputs);
        self.recorder.record(&self.realm, inputs).unwrap();
    }

    /// Goes on from a keyframe of another realm, as a faulty machine or a forger would.
    pub(crate) fn swap(&mut self, realm: Realm) {
        self.recorder.keyframe(&realm).unwrap();
        self.realm = realm;
    }

    pub(crate) fn journal(self) -> Journal {
        Journal::in_memory(self.recorder.finish().unwrap())
    }
}
