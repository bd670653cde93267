//! The tools that work on a journal.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use waystone_content::Report;
use waystone_core::bot::Profile;
use waystone_core::inventory::{Goods, Serial};
use waystone_core::{
    Atlas, Content, Event, Hash, Input, Island, ItemId, Name, PlayerId, Realm, RealmEvent, Tick,
    UnitId, Zone, ZoneId, ZoneJob,
};
use waystone_replay::{
    Account, Audit, Clipped, Comparison, Difference, Error, Finding, FindingKind, History, Journal,
    Line, Narrator, Rerun, Result, Scenario, Simulation, Story, Tally, Verified, World, audit,
    clip, compare, diff_realms, diff_zones, item_history, rerun,
};

use crate::released::Plain;

released! {
    struct History { serial: Serial, opening: Vec<String>, lines: Vec<Line>, .. }
    impl History: Plain;
    impl History {
        fn of(serial: Serial) -> History;
        fn follow(&mut self, world: &World);
        fn is_empty(&self) -> bool;
    }

    generic fn item_history(
        journal: &Journal,
        serial: Serial,
        watch: impl FnMut(&World),
    ) -> Result<History>;

    struct Audit {
        extent: Verified,
        gold: Account,
        items: BTreeMap<ItemId, Account>,
        findings: Vec<Finding>,
        ..
    }
    impl Audit: Clone, Debug, Send, Sync;
    impl Audit {
        fn balanced(&self) -> bool;
        fn all_items(&self) -> Account;
    }

    struct Account {
        opening: u128,
        made: u128,
        brought: u128,
        destroyed: u128,
        taken: u128,
        held: u128,
        ..
    }
    impl Account: Plain, Copy, Default, Serialize;

    struct Finding { tick: Tick, kind: FindingKind, text: String, .. }
    impl Finding: Plain, Serialize, Display;

    enum FindingKind { Unbooked, HeldTwice, ChangedOffline, Diverged, .. }
    impl FindingKind: Plain, Copy, Ord, Serialize;

    generic fn audit(journal: &Journal, watch: impl FnMut(&World)) -> Result<Audit>;

    struct Clipped { first_tick: Tick, last_tick: Tick, hash: Hash, .. }
    impl Clipped: Plain, Copy;

    generic fn clip(
        journal: &Journal,
        ticks: RangeInclusive<Tick>,
        zone: Option<ZoneId>,
        out: impl Write,
        watch: impl FnMut(&World),
    ) -> Result<Clipped>;

    struct Comparison {
        ticks: RangeInclusive<Tick>,
        differences: Vec<Difference>,
        inputs: [Vec<String>; 2],
        divergences: Vec<Error>,
        ..
    }
    impl Comparison: Debug, Send, Sync;

    generic fn compare(
        left: &Journal,
        right: &Journal,
        watch: impl FnMut(&World),
    ) -> Result<Comparison>;

    struct Difference { entity: String, field: String, left: String, right: String, .. }
    impl Difference: Plain, Serialize, Display;

    fn diff_zones(left: &Zone, right: &Zone) -> Vec<Difference>;
    fn diff_realms(left: &Realm, right: &Realm) -> Vec<Difference>;

    struct Rerun { parts_at: Option<Tick>, recorded: Tally, rerun: Tally, .. }
    impl Rerun: Plain, Default, Serialize;

    struct Tally {
        kills: u64,
        kills_of: BTreeMap<String, u64>,
        deaths: u64,
        damage_dealt: u64,
        damage_taken: u64,
        experience: u64,
        loot_gold: u64,
        loot: BTreeMap<ItemId, u64>,
        refused: u64,
        ..
    }
    impl Tally: Plain, Default, Serialize;

    generic fn rerun(
        journal: &Journal,
        content: Content,
        watch: impl FnMut(&World),
    ) -> Result<Rerun>;

    impl Scenario: Send;
    impl Scenario {
        fn load(path: &Path, game: Option<Content>) -> std::result::Result<Scenario, Report>;
        generic fn parse(
            name: &str,
            text: impl Into<Vec<u8>>,
            game: Option<Content>,
        ) -> std::result::Result<Scenario, Report>;
        fn last_tick(&self) -> Tick;
        fn realm(&self) -> &Realm;
        fn inputs(&self) -> &[Input];
        fn step(&mut self) -> std::result::Result<bool, Report>;
    }

    impl Simulation: Send, Sync;
    impl Simulation {
        fn new(atlas: Arc<Atlas>, profile: Profile, bots: u32) -> Simulation;
        fn realm(&self) -> &Realm;
        fn inputs(&self) -> &[Input];
        fn step(&mut self);
        generic fn step_with(&mut self, run: impl FnOnce(&mut [ZoneJob]));
    }

    struct Line {
        tick: Tick,
        zone: Option<ZoneId>,
        event: Event,
        players: Vec<Name>,
        text: String,
        ..
    }
    impl Line: Plain, Display;
    impl Line {
        fn new(world: &World, happened: &RealmEvent) -> Line;
        fn serial(event: &Event) -> Option<Serial>;
    }

    impl Story: Send, Iterator<Item = std::result::Result<Line, Error>>;
    impl Story {
        fn open(journal: &Journal, from: Tick, to: Tick) -> Result<Story>;
        generic fn only(self, wanted: impl Fn(&Event) -> bool + Send + 'static) -> Story;
        fn tick(&self) -> Tick;
        generic fn next_tick(&mut self) -> Option<impl Iterator<Item = Result<Line>>>;
    }

    struct Narrator<'a> {
        content: &'a Content,
        island: Option<&'a Island>,
        name: &'a dyn Fn(PlayerId) -> Option<Name>,
        ..
    }
    impl Narrator<'a> {
        fn new(content: &'a Content) -> Narrator<'a>;
        fn tell(&self, event: &Event) -> String;
        fn goods(&self, goods: &Goods) -> String;
        fn unit(&self, unit: UnitId) -> String;
    }
}
