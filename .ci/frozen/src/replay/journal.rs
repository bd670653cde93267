//! Reading and writing a journal.

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::{error, io};

use serde::Serialize;
use waystone_core::{
    Atlas, Hash, Input, Name, PlayerId, Realm, RealmEvent, Rules, Scope, Tick, View, Zone, ZoneId,
    ZoneInput,
};
use waystone_replay::{
    Difference, Ending, Error, FORMAT, Info, Journal, Playback, Problem, Recorder, Replay, Result,
    Verified, Volume, World, Writer, info, keyframe_due, recover, verify,
};

use crate::released::Plain;

released! {
    impl Journal: Clone, Send, Sync;
    impl Journal {
        generic fn at(path: impl AsRef<Path>) -> Journal;
        fn on(volume: Arc<dyn Volume>) -> Journal;
        generic fn in_memory(bytes: impl Into<Arc<[u8]>>) -> Journal;
        fn span(&self) -> Result<RangeInclusive<Tick>>;
        fn path(&self) -> &Path;
    }

    impl Playback: Send;
    impl Playback {
        fn open(journal: &Journal) -> Result<Playback>;
        fn first_tick(&self) -> Tick;
        fn last_tick(&self) -> Tick;
        fn tick(&self) -> Tick;
        fn world(&self) -> &World;
        fn fault(&self) -> Option<&Error>;
        fn refresh(&mut self) -> Result<bool>;
        fn step(&mut self) -> Result<bool>;
        fn seek(&mut self, tick: Tick) -> Result<()>;
    }

    impl Replay: Send;
    impl Replay {
        fn open(journal: &Journal) -> Result<Replay>;
        fn near(journal: &Journal, tick: Tick) -> Result<Replay>;
        fn at(journal: &Journal, tick: Tick) -> Result<Replay>;
        fn world(&self) -> &World;
        fn realm(&self) -> Result<&Realm>;
        fn step(&mut self) -> Result<bool>;
        fn ending(&self) -> Ending;
    }

    struct Ending { complete: bool, file: String, offset: u64, torn_bytes: u64, .. }
    impl Ending: Plain;

    struct Verified { first_tick: Tick, last_tick: Tick, hash: Hash, ending: Ending, .. }
    impl Verified: Plain;

    generic fn verify(journal: &Journal, watch: impl FnMut(&World)) -> Result<Verified>;

    struct Info {
        format: u16,
        rules: Rules,
        seed: u64,
        content: Hash,
        zone: Option<ZoneId>,
        players: BTreeSet<Name>,
        players_peak: usize,
        extent: Verified,
        divergence: Option<Error>,
        ..
    }
    impl Info: Debug, Send, Sync;

    generic fn info(journal: &Journal, watch: impl FnMut(&World)) -> Result<Info>;

    impl Writer: Send, Sync;
    impl Writer {
        const SEGMENT_BYTES: u64;
        fn create(volume: Arc<dyn Volume>, realm: &Realm) -> Result<Writer>;
        fn rotate_at(&mut self, bytes: u64);
        fn append(&mut self, tick: Tick, inputs: &[Input], hash: Hash) -> Result<()>;
        fn keyframe(&mut self, realm: &Realm) -> Result<()>;
        fn sync(&mut self) -> Result<Tick>;
        fn durable(&self) -> Tick;
        fn prune(&mut self, most_bytes: u64, needed: Tick) -> Result<u64>;
        fn finish(self) -> Result<()>;
    }

    generic fn recover(
        volume: Arc<dyn Volume>,
        from: Tick,
        on_step: impl FnMut(&Realm),
    ) -> Result<Option<(Realm, Writer)>>;

    const FORMAT: u16;

    fn keyframe_due(tick: Tick) -> bool;

    struct Error { file: Option<String>, problem: Problem, .. }
    impl Error: Send, Sync, error::Error, From<Problem>, From<io::Error>;
    impl Error {
        generic fn in_file(self, path: impl AsRef<Path>) -> Error;
    }

    enum Problem {
        Io(io::Error),
        Empty,
        Foreign,
        NoSegments,
        Unfinished,
        NewerFormat(u16),
        NewerRules(u32),
        NewerRecord { offset: u64, what: String },
        Damaged { offset: u64, reason: String },
        Gap { ends: Tick, resumes: Tick },
        Diverged { tick: Tick },
        BadKeyframe { tick: Tick, differences: Vec<Difference> },
        Panicked { tick: Tick, message: String },
        NoSuchTick { tick: Tick, first: Tick, last: Tick },
        OutOfOrder { given: Tick, expected: Tick },
        Poisoned,
        Refused(String),
        ..
    }
    impl Problem: Send, Sync, error::Error, From<io::Error>;
    impl Problem {
        fn tick(&self) -> Option<Tick>;
        fn is_divergence(&self) -> bool;
    }

    impl World: Clone, Debug, Send, Sync, Serialize;
    impl World {
        fn tick(&self) -> Tick;
        fn hash(&self) -> Hash;
        fn atlas(&self) -> &Arc<Atlas>;
        fn events(&self) -> &[RealmEvent];
        fn realm(&self) -> Option<&Realm>;
        fn inputs(&self) -> &[Input];
        fn zone_inputs(&self, id: ZoneId) -> Option<&[ZoneInput]>;
        generic fn zones(&self) -> impl Iterator<Item = &Zone> + Send;
        fn zone(&self, id: ZoneId) -> Option<&Zone>;
        fn players(&self) -> &[PlayerId];
        fn name(&self, player: PlayerId) -> Option<Name>;
        fn view(&self, player: PlayerId, scope: Scope) -> Option<View>;
        fn diff(&self, other: &World) -> Vec<Difference>;
    }
}

/// A user's writer, which has no other trait.
type Out<'a> = &'a mut dyn Write;

released! {
    type Result<u8> = std::result::Result<u8, Error>;
    type Result<u8, String> = std::result::Result<u8, String>;
    type Recorder<Vec<u8>> = Recorder<Vec<u8>, Input>;

    impl Out<'a>: Write;
    impl Recorder<Vec<u8>>: Send, Sync;
    impl Recorder<Out<'a>> {
        fn new(out: Out<'a>, realm: &Realm) -> Result<Recorder<Out<'a>>>;
        fn record(&mut self, realm: &Realm, inputs: &[Input]) -> Result<()>;
        fn append(&mut self, tick: Tick, inputs: &[Input], hash: Option<Hash>) -> Result<()>;
        fn keyframe(&mut self, realm: &Realm) -> Result<()>;
        fn flush(&mut self) -> Result<()>;
        fn finish(self) -> Result<Out<'a>>;
    }

    impl Recorder<Vec<u8>, ZoneInput>: Send, Sync;
    impl Recorder<Out<'a>, ZoneInput> {
        fn of_zone(out: Out<'a>, seed: u64, zone: &Zone) -> Result<Recorder<Out<'a>, ZoneInput>>;
        fn record(&mut self, zone: &Zone, inputs: &[ZoneInput]) -> Result<()>;
        fn append(&mut self, tick: Tick, inputs: &[ZoneInput], hash: Option<Hash>) -> Result<()>;
        fn keyframe(&mut self, zone: &Zone) -> Result<()>;
        fn flush(&mut self) -> Result<()>;
        fn finish(self) -> Result<Out<'a>>;
    }
}
