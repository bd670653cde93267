//! `waystone-replay`.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::Path;
use std::str::FromStr;
use std::time::SystemTime;

use waystone_content::Report;
use waystone_core::{Content, Name, PlayerId, Rules, Tick, Zone};
use waystone_replay::{
    Audit, Info, Journal, Line, Narrator, Playback, Problem, Recording, ReplayWorld, Scenario,
    Story, Unmet, Verified, When, World, Writer, verify_in_parallel,
};

use crate::released::Plain;

released! {
    struct Audit { interventions: Vec<Line>, .. }

    enum Problem { Pruned, .. }

    struct Info { times: Option<(SystemTime, SystemTime)>, .. }

    impl Playback {
        fn is_complete(&self) -> bool;
    }

    generic fn verify_in_parallel(
        journal: &Journal,
        threads: NonZeroUsize,
        progress: impl Fn(u64) + Sync,
    ) -> waystone_replay::Result<Verified>;

    impl Recording: Send, Sync;
    impl Recording {
        fn of(scenario: &Scenario) -> waystone_replay::Result<Recording>;
        fn add(&mut self, scenario: &Scenario) -> waystone_replay::Result<()>;
        fn finish(self) -> waystone_replay::Result<Vec<u8>>;
    }

    impl Scenario {
        fn load_under(rules: Rules, path: &Path, game: Option<Content>) -> Result<Scenario, Report>;
        fn unmet(&self) -> &[Unmet];
        fn check_invariants(&self) -> Result<(), String>;
    }

    struct Unmet {
        tick: Tick,
        line: usize,
        expected: String,
        found: String,
        player: Option<Name>,
        ..
    }
    impl Unmet: Plain;

    struct Line { time: Option<SystemTime>, .. }

    impl Story {
        fn about(self, player: Name, with_foes: bool) -> waystone_replay::Result<Story>;
    }

    enum When { Tick(Tick), Time(SystemTime), .. }
    impl When: Plain, Copy, Display, FromStr;
    impl When {
        fn tick(self, journal: &Journal) -> waystone_replay::Result<Tick>;
        fn tick_from(self, journal: &Journal) -> waystone_replay::Result<Tick>;
        fn tick_until(self, journal: &Journal) -> waystone_replay::Result<Tick>;
    }

    struct Narrator<'a> { zone: Option<&'a Zone>, .. }

    impl ReplayWorld {
        fn time(&self) -> Option<SystemTime>;
        fn player_named(&self, name: Name) -> Option<PlayerId>;
        fn zone_of(&'a self, player: PlayerId) -> Option<&'a Zone>;
    }
    type ReplayWorld = World;

    impl Writer {
        fn clock(&mut self, time: SystemTime) -> waystone_replay::Result<()>;
    }
}
