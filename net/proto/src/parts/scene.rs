//! The server's picture of an open zone, shared by everyone who watches it: what changed this
//! tick, where everything is, and each thing's records, already encoded.

use waystone_core::{Audience, Body, Event, Island, Motion, Pile, Point, Tick, Unit, UnitId, Zone};

use super::pace_of;
use super::record::{BODY_TICKS, Key, Record};
use super::slots::{Map, Slots};
use super::thing::Thing;

/// What a thing looked like, to tell what has changed.
#[derive(Debug)]
enum Look {
    /// As of the last tick, and its body as of [`Thing::fixed`].
    Unit(Unit, Body),
    Pile(Pile),
}

impl Look {
    fn position(&self) -> Point {
        match self {
            Self::Unit(unit, _) => unit.body.position,
            Self::Pile(pile) => pile.at,
        }
    }
}

/// The slots whose records changed this tick.
#[derive(Debug, Default)]
pub(super) struct Changes {
    pub(super) whole: Slots,
    pub(super) body: Slots,
    pub(super) condition: Slots,
}

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(super) tick: Tick,
    /// A thing that has gone stays here for one more tick, so that watchers can name it.
    pub(super) things: Vec<Thing>,
    looks: Vec<Look>,
    pub(super) changes: Changes,
    pub(super) map: Map,
    /// This tick's events, each with the slot of the unit that it is about.
    pub(super) events: Vec<(usize, Vec<u8>)>,
    /// What is here, in order, and its slots.
    present: Vec<(Key, usize)>,
    free: Vec<usize>,
}

impl Scene {
    /// Catches up with a zone that has stepped once, or that this scene has never seen.
    pub(crate) fn update(&mut self, zone: &Zone) {
        self.tick = zone.tick();
        self.events.clear();
        let most = self.things.len()
            + zone.players().len()
            + zone.island().monster_count() as usize
            + zone.piles().count();
        for set in [&mut self.changes.whole, &mut self.changes.body, &mut self.changes.condition] {
            set.reset(most.div_ceil(64));
        }
        let units = zone.units().map(|unit| (Key::Unit(unit.id), Look::Unit(unit, unit.body)));
        let piles = zone.piles().map(|(id, pile)| (Key::Pile(id), Look::Pile(pile.clone())));
        let mut before = std::mem::take(&mut self.present).into_iter().peekable();
        let mut gone = Vec::new();
        for (key, look) in units.chain(piles) {
            gone.extend(
                std::iter::from_fn(|| before.next_if(|&(old, _)| old < key)).map(|(_, slot)| slot),
            );
            let slot = match before.next_if(|&(old, _)| old == key) {
                Some((_, slot)) => self.compare(slot, look, zone.island()),
                None => self.introduce(key, look),
            };
            self.present.push((key, slot));
        }
        self.free.extend(gone.into_iter().chain(before.map(|(_, slot)| slot)));
        let places = self.present.iter().map(|&(_, slot)| (slot, self.things[slot].position));
        self.map.redraw(self.words(), places);
    }

    /// Adds one of this tick's events, if it is for those nearby.
    pub(crate) fn show(&mut self, event: &Event) {
        if let Audience::Near(unit) = event.audience() {
            self.events
                .extend(self.slot(unit).map(|slot| (slot, encoded(&Record::Event(event.clone())))));
        }
    }

    pub(super) fn words(&self) -> usize {
        self.things.len().div_ceil(64)
    }

    pub(super) fn slot(&self, unit: UnitId) -> Option<usize> {
        self.slot_of(Key::Unit(unit))
    }

    pub(super) fn slot_of(&self, key: Key) -> Option<usize> {
        Some(self.present[self.present.binary_search_by_key(&key, |&(key, _)| key).ok()?].1)
    }

    fn introduce(&mut self, key: Key, look: Look) -> usize {
        let slot = self.free.pop().unwrap_or(self.things.len());
        let thing = Thing::new(key, self.tick, look.position());
        if slot == self.things.len() {
            self.things.push(thing);
            self.looks.push(look);
        } else {
            (self.things[slot], self.looks[slot]) = (thing, look);
        }
        self.encode(slot)
    }

    fn compare(&mut self, slot: usize, look: Look, island: &Island) -> usize {
        let (thing, now) = (&mut self.things[slot], self.tick);
        thing.position = look.position();
        match (&mut self.looks[slot], look) {
            (Look::Unit(last, fixed_body), Look::Unit(unit, _)) => {
                let stepped = |mut body: Body| {
                    body.advance(now, pace_of(island, unit.id), island.terrain());
                    body
                };
                let Body { yaw, motion, .. } = unit.body;
                let stale = matches!(motion, Motion::Walk | Motion::Run)
                    && now.0 - thing.fixed.0 >= BODY_TICKS;
                let moved = stale || stepped(last.body) != unit.body;
                if moved {
                    let turned = !matches!(motion, Motion::Stroll(_))
                        && stepped(Body { yaw, motion, ..last.body }) == unit.body;
                    (thing.fixed, thing.turned, *fixed_body) = (now, turned, unit.body);
                    self.changes.body.insert(slot);
                }
                let (hurt, renamed) =
                    (last.condition != unit.condition, last.identity != unit.identity);
                *last = unit;
                if hurt {
                    self.changes.condition.insert(slot);
                }
                if renamed {
                    self.changes.whole.insert(slot);
                }
                if moved || hurt || renamed { self.encode(slot) } else { slot }
            }
            (Look::Pile(last), Look::Pile(pile)) if *last != pile => {
                *last = pile;
                self.changes.whole.insert(slot);
                self.encode(slot)
            }
            _ => slot,
        }
    }

    fn encode(&mut self, slot: usize) -> usize {
        match &self.looks[slot] {
            Look::Unit(unit, body) => self.things[slot].encode_unit(unit, *body),
            Look::Pile(pile) => self.things[slot].encode_pile(pile),
        }
        slot
    }
}

fn encoded(record: &Record) -> Vec<u8> {
    let mut bytes = Vec::new();
    record.write(&mut bytes);
    bytes
}
