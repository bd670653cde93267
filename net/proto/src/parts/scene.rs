//! The server's picture of an open zone, shared by everyone who watches it: what changed this
//! tick, where everything is, and each thing's records, already encoded.

use foldhash::fast::FixedState;
use indexmap::IndexMap;
use waystone_core::{Audience, ClassId, Entity, EntityId, Event, Length, Point, Tick, Unit, Zone};

use super::baseline::UnitBaseline;
use super::encoded::{Brief, Encoded};
use super::events::Events;
use super::fixtures::Fixtures;
use super::knowledge::Records;
use super::map::Map;
use super::record::Key;
use super::slots::{BLOCK, Slots};

/// A unit that moves further than this in a tick has vanished from where it was.
const JUMP: Length = Length::metres(4);

/// What a thing was like at the last tick, to tell what has changed.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all are units")]
enum Baseline {
    Unit(UnitBaseline),
    /// Its stamp.
    Entity(u64),
}

/// Which of a block's slots have records that changed this tick.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Changes {
    pub(super) whole: Slots,
    pub(super) body: Slots,
    pub(super) condition: Slots,
}

#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(super) tick: Tick,
    /// A thing that has gone stays here for one more tick, so that clients can be told which.
    pub(super) things: Vec<Encoded>,
    /// Each unit's body, and its turn.
    pub(super) briefs: Vec<[Brief; 2]>,
    baselines: Vec<Baseline>,
    pub(super) changes: Vec<Changes>,
    /// When each slot's body last changed, before this tick.
    pub(super) moved_at: Vec<Tick>,
    /// The units whose body may be sent as a turn.
    pub(super) turns: Vec<Slots>,
    pub(super) map: Map,
    /// Props and structures, which have no slots.
    pub(super) fixtures: Fixtures,
    /// The entities other than piles and work. They are sent once, and may be of no use a moment later.
    pub(super) pressing: Vec<Slots>,
    pub(super) has_pressing: bool,
    pub(super) events: Events,
    /// The places that something left in this tick, by going or by a jump.
    pub(super) vanished: Vec<Point>,
    /// Each thing's slot. Every client that saw a thing go looks for it here, so it is hashed.
    slots: IndexMap<Key, usize, FixedState>,
    /// The same in the order of their keys, which is the zone's, so that a tick is one merge.
    present: Vec<(Key, usize)>,
    /// What went in this tick, likewise.
    departed: Vec<(Key, usize)>,
    free: Vec<usize>,
}

impl Scene {
    /// Catches up with a zone that has stepped once, or that this scene has never seen. Ticks up to
    /// `durable` are on disk.
    pub(crate) fn update(&mut self, zone: &Zone, durable: Tick) {
        self.end_tick();
        self.tick = zone.tick();
        self.fixtures.update(zone, durable);
        self.events.expire(self.tick);
        let mut before = std::mem::take(&mut self.present).into_iter().peekable();
        self.present.reserve(before.len());
        let mut old_slot = |scene: &mut Self, key: Key| {
            scene.departed.extend(std::iter::from_fn(|| before.next_if(|&(old, _)| old < key)));
            before.next_if(|&(old, _)| old == key).map(|(_, slot)| slot)
        };
        for unit in zone.units() {
            let slot = old_slot(self, Key::Unit(unit.id));
            self.take_unit(slot, &unit, zone);
        }
        for (id, stamp) in zone.passing_entity_stamps() {
            if !Entity::shapes_the_ground(id) {
                let slot = old_slot(self, Key::Entity(id));
                self.take_entity(slot, id, stamp, zone);
            }
        }
        self.departed.extend(before);
        for &(key, slot) in &self.departed {
            self.slots.swap_remove(&key);
            self.things[slot].has_gone = true;
            self.vanished.push(self.things[slot].position);
        }
        self.has_pressing = self.pressing.iter().any(|slots| !slots.is_empty());
        let places = self.present.iter().map(|&(_, slot)| (slot, self.things[slot].position));
        self.map.redraw(self.blocks(), places);
    }

    /// Adds one of this tick's events, if it is for those nearby.
    pub(crate) fn show(&mut self, event: &Event) {
        let Audience::Near(unit) = event.audience() else { return };
        let key = Key::Unit(unit);
        let parting = || {
            let place = self.departed.binary_search_by_key(&key, |&(key, _)| key).ok()?;
            event.is_urgent().then(|| self.departed[place].1)
        };
        if let Some(slot) = self.slot(key).or_else(parting) {
            self.events.push(self.tick, self.things[slot].position, event);
        }
    }

    /// Whether anything is waiting for its tick to be on disk.
    pub(crate) fn is_holding(&self) -> bool {
        self.fixtures.is_holding()
    }

    pub(super) fn blocks(&self) -> usize {
        self.changes.len()
    }

    fn slot(&self, key: Key) -> Option<usize> {
        self.slots.get(&key).copied()
    }

    /// As [`Self::slot`], with no lookup if it still has the one that it `had`.
    #[inline]
    pub(super) fn find(&self, key: Key, had: usize) -> Option<usize> {
        let is_there = self.things.get(had).is_some_and(|it| it.key == key && !it.has_gone);
        if is_there { Some(had) } else { self.slot(key) }
    }

    fn end_tick(&mut self) {
        for (block, changes) in self.changes.iter_mut().enumerate() {
            let moved = std::mem::take(changes).body;
            moved.iter(block).for_each(|slot| self.moved_at[slot] = self.tick);
        }
        self.turns.fill(Slots::default());
        self.pressing.fill(Slots::default());
        self.vanished.clear();
        self.free.extend(self.departed.drain(..).map(|(_, slot)| slot));
    }

    fn take_unit(&mut self, slot: Option<usize>, unit: &Unit, zone: &Zone) {
        let (key, is_new) = (Key::Unit(unit.id), slot.is_none());
        let introduce = || self.introduce(key, Baseline::Unit(UnitBaseline::new(*unit, zone)));
        let slot = slot.unwrap_or_else(introduce);
        self.present.push((key, slot));
        let (Baseline::Unit(baseline), thing) = (&mut self.baselines[slot], &mut self.things[slot])
        else {
            unreachable!("a key and its baseline are made together")
        };
        let was_at = std::mem::replace(&mut thing.position, unit.body.position);
        if is_new {
            self.briefs[slot] = baseline.encode(thing);
            return;
        }
        let (Records { whole, body, condition }, is_altered) =
            baseline.update(unit, zone, &self.fixtures);
        if is_altered {
            thing.altered = self.tick;
        }
        if whole || body || condition {
            let changes = &mut self.changes[slot / BLOCK];
            changes.whole.insert_if(slot, whole);
            changes.body.insert_if(slot, body);
            changes.condition.insert_if(slot, condition);
            self.vanished.extend((!was_at.within(JUMP, thing.position)).then_some(was_at));
            self.briefs[slot] = baseline.encode(thing);
        }
        self.turns[slot / BLOCK].insert_if(slot, baseline.is_turn(self.tick));
    }

    fn take_entity(&mut self, slot: Option<usize>, id: EntityId, stamp: u64, zone: &Zone) {
        let is_same =
            |&slot: &usize| matches!(self.baselines[slot], Baseline::Entity(it) if it == stamp);
        let (key, has_changed) = (Key::Entity(id), slot.filter(is_same).is_none());
        let slot = slot.unwrap_or_else(|| self.introduce(key, Baseline::Entity(stamp)));
        self.present.push((key, slot));
        if has_changed {
            self.baselines[slot] = Baseline::Entity(stamp);
            self.changes[slot / BLOCK].whole.insert_if(slot, true);
            zone.entity(id).into_iter().for_each(|it| self.things[slot].encode_entity(it));
        }
        let is_pressing = ![ClassId::PILE, ClassId::WORK].contains(&id.class);
        self.pressing[slot / BLOCK].insert_if(slot, is_pressing);
    }

    fn introduce(&mut self, key: Key, baseline: Baseline) -> usize {
        let slot = self.free.pop().unwrap_or(self.things.len());
        if slot == self.things.len() {
            self.things.push(Encoded::new(key));
            self.briefs.push(Default::default());
            self.baselines.push(baseline);
            self.moved_at.push(self.tick);
        } else {
            (self.things[slot], self.baselines[slot]) = (Encoded::new(key), baseline);
            self.moved_at[slot] = self.tick;
        }
        let blocks = self.things.len().div_ceil(BLOCK);
        self.changes.resize(blocks, Changes::default());
        self.turns.resize(blocks, Slots::default());
        self.pressing.resize(blocks, Slots::default());
        self.slots.insert(key, slot);
        slot
    }
}
