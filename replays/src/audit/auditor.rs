//! Tracks who holds what from the events, tick by tick, and checks that against the world.

use std::collections::BTreeMap;

use waystone_core::inventory::{Goods, Serial};
use waystone_core::{Cause, Event, Holder, ItemId, Name, RealmEvent, Sheet, Tick};

use super::books::{Asset, Books, Counts, Owner};
use super::{Account, Audit, Finding, FindingKind};
use crate::text::printable;
use crate::{Error, Line, ReplayWorld, Verified};

/// How often everything held is counted. A discrepancy persists until the next count, so counting
/// more often would only date it better.
const COUNT_TICKS: u64 = 200;
const MOST_OF_A_KIND: usize = 100;

pub(super) struct Auditor {
    tick: Tick,
    books: Books,
    /// How many items in the books have each serial.
    serials: Counts<Serial>,
    /// When each offline character logged out, and with what goods.
    offline_goods: BTreeMap<Name, (Tick, Counts<Asset>)>,
    /// The offline character who holds each serial.
    offline_serials: BTreeMap<Serial, Name>,
    /// By item, or none for gold.
    accounts: BTreeMap<Option<ItemId>, Account>,
    findings: BTreeMap<FindingKind, Vec<Finding>>,
    interventions: Vec<Line>,
}

impl Auditor {
    pub(super) fn open(world: &ReplayWorld) -> Self {
        let mut auditor = Self {
            tick: world.tick(),
            books: Counts::of([]),
            serials: Counts::of([]),
            offline_goods: BTreeMap::new(),
            offline_serials: BTreeMap::new(),
            accounts: BTreeMap::new(),
            findings: BTreeMap::new(),
            interventions: Vec::new(),
        };
        for ((owner, asset), count) in Books::counted(world).0 {
            auditor.account(&asset).opening += count.unsigned_abs();
            auditor.post(world, owner, asset, count);
        }
        auditor
    }

    /// Takes the world after a step, or a keyframe that has replaced it.
    pub(super) fn follow(&mut self, world: &ReplayWorld) {
        let stepped = std::mem::replace(&mut self.tick, world.tick()) != world.tick();
        for (index, happened) in world.events().iter().enumerate().filter(|_| stepped) {
            self.enter(world, happened, &world.events()[index + 1..]);
        }
        if !stepped || self.tick.0.is_multiple_of(COUNT_TICKS) {
            self.count(world);
        }
    }

    pub(super) fn close(
        mut self,
        world: &ReplayWorld,
        extent: Verified,
        divergence: Option<Error>,
    ) -> Audit {
        self.count(world);
        for ((_, asset), count) in Books::counted(world).0 {
            self.account(&asset).held += count.unsigned_abs();
        }
        let diverged = divergence.map(|Error { problem, .. }| Finding {
            tick: problem.tick().unwrap_or(self.tick),
            kind: FindingKind::Diverged,
            text: problem.to_string(),
        });
        let mut findings =
            Vec::from_iter(diverged.into_iter().chain(self.findings.into_values().flatten()));
        findings.sort_by_key(|finding| finding.tick);
        let gold = self.accounts.remove(&None).unwrap_or_default();
        let items = self.accounts.into_iter().filter_map(|(item, sums)| Some((item?, sums)));
        Audit { extent, gold, items: items.collect(), findings, interventions: self.interventions }
    }

    fn enter(&mut self, world: &ReplayWorld, happened: &RealmEvent, later: &[RealmEvent]) {
        let owner = |holder: &Holder| Owner::new(*holder, happened.zone);
        match &happened.event {
            Event::Made { holder, goods, cause } => {
                let (asset, count) = Asset::of(goods);
                let Account { made, brought, .. } = self.account(&asset);
                *if *cause == Cause::Login { brought } else { made } += count.unsigned_abs();
                self.check_not_held_offline(world, owner(holder), &asset, *cause);
                self.post(world, owner(holder), asset, count);
            }
            Event::Destroyed { holder, goods, cause } => {
                let (asset, count) = Asset::of(goods);
                let Account { destroyed, taken, .. } = self.account(&asset);
                *if *cause == Cause::Logout { taken } else { destroyed } += count.unsigned_abs();
                self.post(world, owner(holder), asset, -count);
            }
            Event::Passed { from, to, goods } => {
                let (asset, count) = Asset::of(goods);
                self.post(world, owner(from), asset.clone(), -count);
                self.post(world, owner(to), asset, count);
            }
            Event::Joined { name, .. } => {
                let brought = later.iter().map_while(|happened| match &happened.event {
                    Event::Made { goods, cause: Cause::Login, .. } => Some(goods),
                    _ => None,
                });
                self.check_login(world, *name, brought);
            }
            Event::Left { character, .. } => self.record_logout(&character.sheet),
            Event::Intervened { .. } => self.interventions.push(Line::new(world, happened)),
            _ => {}
        }
    }

    fn post(&mut self, world: &ReplayWorld, owner: Owner, asset: Asset, by: i128) {
        let (serial, key) = (asset.serial(), (owner, asset));
        let short = self.books.add(key.clone(), by).min(0);
        if short < 0 {
            // Write the shortfall off, so that each later count does not report it again.
            self.books.add(key.clone(), -short);
            let (who, what) = (owner_words(world, owner), asset_words(world, &key.1, short));
            self.find(
                FindingKind::Unbooked,
                format!("{who} gives up {what} that no event gave them"),
            );
        }
        if let Some(serial) = serial
            && self.serials.add(serial, by - short) > 1
            && by > 0
            && self.has_room(FindingKind::HeldTwice)
        {
            let holders = self.books.0.keys().filter(|(_, asset)| asset.serial() == Some(serial));
            let holders = Vec::from_iter(holders.map(|&(owner, _)| owner_words(world, owner)));
            let (what, who) = (asset_words(world, &key.1, 1), holders.join(" and "));
            self.find(FindingKind::HeldTwice, format!("{what} is held twice, by {who}"));
        }
    }

    /// Compares the books with what is really held, and then corrects them.
    fn count(&mut self, world: &ReplayWorld) {
        for ((owner, asset), gap) in Books::counted(world).minus(&self.books) {
            let (who, what) = (owner_words(world, owner), asset_words(world, &asset, gap));
            let text = match gap {
                1.. => format!("{who} holds {what} that no event gave them"),
                _ => format!("{who} lacks {what} that no event took"),
            };
            self.find(FindingKind::Unbooked, text);
            self.post(world, owner, asset, gap);
        }
    }

    fn record_logout(&mut self, sheet: &Sheet) {
        let offline_goods = Counts::of(sheet.goods().map(|goods| Asset::of(&goods)));
        self.offline_serials
            .extend(offline_goods.0.keys().filter_map(|asset| Some((asset.serial()?, sheet.name))));
        self.offline_goods.insert(sheet.name, (self.tick, offline_goods));
    }

    fn check_login<'a>(
        &mut self,
        world: &ReplayWorld,
        name: Name,
        brought: impl Iterator<Item = &'a Goods>,
    ) {
        let Some((left, offline_goods)) = self.offline_goods.remove(&name) else { return };
        for serial in offline_goods.0.keys().filter_map(Asset::serial) {
            if self.offline_serials.get(&serial) == Some(&name) {
                self.offline_serials.remove(&serial);
            }
        }
        for (asset, gap) in Counts::of(brought.map(Asset::of)).minus(&offline_goods) {
            let what = asset_words(world, &asset, gap);
            let text = match gap {
                1.. => format!("{name} comes back with {what} that they did not take at t={left}"),
                _ => format!("{name} comes back without {what} that they took at t={left}"),
            };
            self.find(FindingKind::ChangedOffline, text);
        }
    }

    fn check_not_held_offline(
        &mut self,
        world: &ReplayWorld,
        owner: Owner,
        asset: &Asset,
        cause: Cause,
    ) {
        let Some(&other) = asset.serial().and_then(|serial| self.offline_serials.get(&serial))
        else {
            return;
        };
        let (who, what) = (owner_words(world, owner), asset_words(world, asset, 1));
        let kind = if cause == Cause::Login {
            FindingKind::ChangedOffline
        } else {
            FindingKind::HeldTwice
        };
        self.find(kind, format!("{who} gets {what} ({cause}), which {other} took offline"));
    }

    fn account(&mut self, asset: &Asset) -> &mut Account {
        self.accounts.entry(asset.item()).or_default()
    }

    fn has_room(&self, kind: FindingKind) -> bool {
        self.findings.get(&kind).is_none_or(|found| found.len() < MOST_OF_A_KIND)
    }

    fn find(&mut self, kind: FindingKind, text: String) {
        if self.has_room(kind) {
            self.findings.entry(kind).or_default().push(Finding { tick: self.tick, kind, text });
        }
    }
}

pub(super) fn owner_words(world: &ReplayWorld, Owner(holder, zone): Owner) -> String {
    let words = printable(world.narrate(None, |narrator| narrator.holder(holder)));
    zone.map_or_else(|| words.clone(), |zone| format!("{words} in zone {zone}"))
}

fn asset_words(world: &ReplayWorld, asset: &Asset, count: i128) -> String {
    goods_words(world, &asset.times(count))
}

pub(super) fn goods_words(world: &ReplayWorld, goods: &Goods) -> String {
    printable(world.narrate(None, |narrator| narrator.goods(goods)))
}
