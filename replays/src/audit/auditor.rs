//! Keeps the books, tick by tick.

use std::collections::BTreeMap;

use waystone_core::inventory::{Goods, Serial};
use waystone_core::{Cause, Event, Holder, ItemId, Name, RealmEvent, Sheet, Tick};

use super::books::{Books, Counts, Owner, Ware};
use super::{Account, Audit, Finding, FindingKind};
use crate::wording::with_narrator;
use crate::{Error, Verified, World};

/// How often everything is counted. A gap between books and goods stays until it is, so counting
/// more often would only date it better.
const COUNT_TICKS: u64 = 200;
const MOST_OF_A_KIND: usize = 100;

pub(super) struct Auditor {
    tick: Tick,
    books: Books,
    /// How many items in the books have each serial.
    serials: Counts<Serial>,
    /// What each character who is offline left with, and when.
    luggage: BTreeMap<Name, (Tick, Counts<Ware>)>,
    /// Who took each serial that is in some luggage.
    away: BTreeMap<Serial, Name>,
    /// By item, or none for gold.
    accounts: BTreeMap<Option<ItemId>, Account>,
    findings: BTreeMap<FindingKind, Vec<Finding>>,
}

impl Auditor {
    pub(super) fn open(world: &World) -> Self {
        let mut auditor = Self {
            tick: world.tick(),
            books: Counts::of([]),
            serials: Counts::of([]),
            luggage: BTreeMap::new(),
            away: BTreeMap::new(),
            accounts: BTreeMap::new(),
            findings: BTreeMap::new(),
        };
        for ((owner, ware), count) in Books::counted(world).0 {
            auditor.account(&ware).opening += count.unsigned_abs();
            auditor.post(world, owner, ware, count);
        }
        auditor
    }

    /// Takes the world after a step, or a keyframe that has replaced it.
    pub(super) fn follow(&mut self, world: &World) {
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
        world: &World,
        extent: Verified,
        divergence: Option<Error>,
    ) -> Audit {
        self.count(world);
        for ((_, ware), count) in Books::counted(world).0 {
            self.account(&ware).held += count.unsigned_abs();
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
        Audit { extent, gold, items: items.collect(), findings }
    }

    fn enter(&mut self, world: &World, happened: &RealmEvent, later: &[RealmEvent]) {
        let owner = |holder: &Holder| Owner::new(*holder, happened.zone);
        match &happened.event {
            Event::Made { holder, goods, cause } => {
                let (ware, count) = Ware::of(goods);
                let Account { made, brought, .. } = self.account(&ware);
                *if *cause == Cause::Login { brought } else { made } += count.unsigned_abs();
                self.check_is_not_away(world, owner(holder), &ware, *cause);
                self.post(world, owner(holder), ware, count);
            }
            Event::Destroyed { holder, goods, cause } => {
                let (ware, count) = Ware::of(goods);
                let Account { destroyed, taken, .. } = self.account(&ware);
                *if *cause == Cause::Logout { taken } else { destroyed } += count.unsigned_abs();
                self.post(world, owner(holder), ware, -count);
            }
            Event::Passed { from, to, goods } => {
                let (ware, count) = Ware::of(goods);
                self.post(world, owner(from), ware.clone(), -count);
                self.post(world, owner(to), ware, count);
            }
            Event::Joined { name, .. } => {
                let brought = later.iter().map_while(|happened| match &happened.event {
                    Event::Made { goods, cause: Cause::Login, .. } => Some(goods),
                    _ => None,
                });
                self.unpack(world, *name, brought);
            }
            Event::Left { character, .. } => self.pack(&character.sheet),
            _ => {}
        }
    }

    fn post(&mut self, world: &World, owner: Owner, ware: Ware, by: i128) {
        let (serial, key) = (ware.serial(), (owner, ware));
        let short = self.books.add(key.clone(), by).min(0);
        if short < 0 {
            // Writing it off keeps one fault from being found again at each count.
            self.books.add(key.clone(), -short);
            let (who, what) = (owner_words(world, owner), ware_words(world, &key.1, short));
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
            let holders = self.books.0.keys().filter(|(_, ware)| ware.serial() == Some(serial));
            let holders = Vec::from_iter(holders.map(|&(owner, _)| owner_words(world, owner)));
            let (what, who) = (ware_words(world, &key.1, 1), holders.join(" and "));
            self.find(FindingKind::HeldTwice, format!("{what} is held twice, by {who}"));
        }
    }

    /// Holds the books against what is really there, and then puts them right.
    fn count(&mut self, world: &World) {
        for ((owner, ware), gap) in Books::counted(world).beyond(&self.books) {
            let (who, what) = (owner_words(world, owner), ware_words(world, &ware, gap));
            let text = match gap {
                1.. => format!("{who} holds {what} that no event gave them"),
                _ => format!("{who} lacks {what} that no event took"),
            };
            self.find(FindingKind::Unbooked, text);
            self.post(world, owner, ware, gap);
        }
    }

    fn pack(&mut self, sheet: &Sheet) {
        let luggage = Counts::of(sheet.goods().map(|goods| Ware::of(&goods)));
        self.away.extend(luggage.0.keys().filter_map(|ware| Some((ware.serial()?, sheet.name))));
        self.luggage.insert(sheet.name, (self.tick, luggage));
    }

    fn unpack<'a>(&mut self, world: &World, name: Name, brought: impl Iterator<Item = &'a Goods>) {
        let Some((left, luggage)) = self.luggage.remove(&name) else { return };
        for serial in luggage.0.keys().filter_map(Ware::serial) {
            if self.away.get(&serial) == Some(&name) {
                self.away.remove(&serial);
            }
        }
        for (ware, gap) in Counts::of(brought.map(Ware::of)).beyond(&luggage) {
            let what = ware_words(world, &ware, gap);
            let text = match gap {
                1.. => format!("{name} comes back with {what} that they did not take at t={left}"),
                _ => format!("{name} comes back without {what} that they took at t={left}"),
            };
            self.find(FindingKind::ChangedOffline, text);
        }
    }

    fn check_is_not_away(&mut self, world: &World, owner: Owner, ware: &Ware, cause: Cause) {
        let Some(&other) = ware.serial().and_then(|serial| self.away.get(&serial)) else { return };
        let (who, what) = (owner_words(world, owner), ware_words(world, ware, 1));
        let kind = if cause == Cause::Login {
            FindingKind::ChangedOffline
        } else {
            FindingKind::HeldTwice
        };
        self.find(kind, format!("{who} gets {what} ({cause}), which {other} took offline"));
    }

    fn account(&mut self, ware: &Ware) -> &mut Account {
        self.accounts.entry(ware.item()).or_default()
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

pub(super) fn owner_words(world: &World, Owner(holder, zone): Owner) -> String {
    let words = with_narrator(world, |narrator| narrator.holder(holder));
    zone.map_or_else(|| words.clone(), |zone| format!("{words} in zone {zone}"))
}

fn ware_words(world: &World, ware: &Ware, count: i128) -> String {
    with_narrator(world, |narrator| narrator.goods(&ware.times(count)))
}
