//! The server's picture of an open zone, shared by everyone who watches it: what changed this
//! tick, where everything is, and each thing's records, already encoded.

use waystone_core::{
    Audience, Body, ClassId, Entity, Event, Motion, PlayerId, Terrain, Tick, Ticks, Unit,
    UnitDetails, UnitId, Zone,
};

use super::encoded::Encoded;
use super::fixtures::Fixtures;
use super::record::{BODY_TICKS, Key, Record};
use super::slots::{Map, Slots};
use super::trail::Trail;

/// What a thing was like at the last tick, to tell what has changed.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "nearly all are units")]
enum Baseline {
    /// Details are large, and most units have none. The body is as of [`Encoded::changed`].
    Unit(Unit, Option<Box<UnitDetails>>, Body, Trail),
    /// Its stamp.
    Entity(u64),
}

/// The details to keep in a baseline.
fn kept(details: UnitDetails) -> Option<Box<UnitDetails>> {
    (details != UnitDetails::default()).then(|| Box::new(details))
}

/// An event for those near a unit.
#[derive(Debug)]
pub(super) struct NearEvent {
    pub(super) slot: usize,
    /// Whether the unit went in this tick, and so is on no map.
    pub(super) is_parting: bool,
    is_urgent: bool,
    /// They are told reliably instead.
    pub(super) participants: [Option<PlayerId>; 2],
    pub(super) record: Vec<u8>,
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
    /// A thing that has gone stays here for one more tick, so that clients can be told which.
    pub(super) things: Vec<Encoded>,
    baselines: Vec<Baseline>,
    pub(super) changes: Changes,
    pub(super) map: Map,
    /// Props and structures, which have no slots.
    pub(super) fixtures: Fixtures,
    /// The entities other than piles and work. They are sent once, and may be of no use a moment later.
    pub(super) pressing: Slots,
    /// The urgent ones come first.
    pub(super) events: Vec<NearEvent>,
    /// What is here, in order, and its slots.
    present: Vec<(Key, usize)>,
    /// What went in this tick, likewise.
    departed: Vec<(Key, usize)>,
    free: Vec<usize>,
}

impl Scene {
    /// Catches up with a zone that has stepped once, or that this scene has never seen. Ticks up to
    /// `durable` are on disk.
    pub(crate) fn update(&mut self, zone: &Zone, durable: Tick) {
        self.tick = zone.tick();
        self.fixtures.update(zone, durable);
        self.events.clear();
        self.free.extend(self.departed.drain(..).map(|(_, slot)| slot));
        // Details are read where they are compared, so that they are not carried about.
        let units = zone.units().map(|unit| {
            let trail = Trail::at(unit.body.position);
            (Key::Unit(unit.id), Baseline::Unit(unit, None, unit.body, trail))
        });
        let entities =
            zone.passing_entity_stamps().filter(|&(id, _)| !Entity::shapes_the_ground(id));
        let entities = entities.map(|(id, stamp)| (Key::Entity(id), Baseline::Entity(stamp)));
        let things = units.chain(entities);
        // Each of them may be new.
        let most = self.things.len() + things.size_hint().1.expect("they are rows of tables");
        let Changes { whole, body, condition } = &mut self.changes;
        for set in [whole, body, condition, &mut self.pressing] {
            set.reset(most.div_ceil(64));
        }
        let mut before = std::mem::take(&mut self.present).into_iter().peekable();
        for (key, now) in things {
            self.departed.extend(std::iter::from_fn(|| before.next_if(|&(old, _)| old < key)));
            let slot = match before.next_if(|&(old, _)| old == key) {
                Some((_, slot)) => self.compare(slot, now, zone),
                None => self.introduce(key, now, zone),
            };
            self.present.push((key, slot));
            if matches!(key, Key::Entity(id) if ![ClassId::PILE, ClassId::WORK].contains(&id.class))
            {
                self.pressing.insert(slot);
            }
        }
        self.departed.extend(before);
        let places = self.present.iter().map(|&(_, slot)| (slot, self.things[slot].position));
        self.map.redraw(self.words(), places);
    }

    /// Adds one of this tick's events, if it is for those nearby.
    pub(crate) fn show(&mut self, event: &Event) {
        let Audience::Near(unit) = event.audience() else { return };
        let (is_urgent, present) = (event.is_urgent(), self.slot(unit));
        let parting = || find(&self.departed, Key::Unit(unit)).filter(|_| is_urgent);
        let Some(slot) = present.or_else(parting) else { return };
        let mut record = Vec::new();
        Record::Event(event.clone()).write(&mut record);
        let (is_parting, participants) = (present.is_none(), event.participants());
        let place = self.events.partition_point(|earlier| earlier.is_urgent || !is_urgent);
        self.events.insert(place, NearEvent { slot, is_parting, is_urgent, participants, record });
    }

    /// Whether anything is waiting for its tick to be on disk.
    pub(crate) fn is_holding(&self) -> bool {
        self.fixtures.is_holding()
    }

    pub(super) fn words(&self) -> usize {
        self.things.len().div_ceil(64)
    }

    pub(super) fn slot(&self, unit: UnitId) -> Option<usize> {
        self.slot_of(Key::Unit(unit))
    }

    pub(super) fn slot_of(&self, key: Key) -> Option<usize> {
        find(&self.present, key)
    }

    fn introduce(&mut self, key: Key, mut baseline: Baseline, zone: &Zone) -> usize {
        if let Baseline::Unit(unit, details, ..) = &mut baseline {
            *details = kept(zone.details(unit.id));
        }
        let slot = self.free.pop().unwrap_or(self.things.len());
        let thing = Encoded::new(key, self.tick);
        if slot == self.things.len() {
            self.things.push(thing);
            self.baselines.push(baseline);
        } else {
            (self.things[slot], self.baselines[slot]) = (thing, baseline);
        }
        self.encode(slot, zone)
    }

    fn compare(&mut self, slot: usize, baseline: Baseline, zone: &Zone) -> usize {
        let (thing, now, island) = (&mut self.things[slot], self.tick, zone.island());
        match (&mut self.baselines[slot], baseline) {
            (Baseline::Unit(last, last_details, sent_body, trail), Baseline::Unit(unit, ..)) => {
                thing.position = unit.body.position;
                let details = zone.details(unit.id);
                let mobility = details.mobility(island, unit.id);
                let stepped = |mut body: Body, terrain: &Terrain| {
                    mobility.advance(&mut body, Ticks(1), now, terrain);
                    body
                };
                let Body { yaw, motion, position } = unit.body;
                let (turning, is_stepped) =
                    (Body { yaw, motion, ..last.body }, mobility.needs_stepping(motion));
                let is_undercut =
                    (is_stepped || thing.turned) && trail.extend(position, &self.fixtures);
                if let Some(first) = self.fixtures.first_ground().filter(|_| is_stepped) {
                    trail.is_diverted |= stepped(turning, first) != unit.body;
                }
                let most_age = if trail.is_diverted { Trail::DIVERTED_TICKS } else { BODY_TICKS };
                let stale = is_undercut || is_stepped && now.0 - thing.changed.0 >= most_age;
                // The client moves a body by the details, so new ones come with a fresh body.
                let altered = match last_details {
                    Some(last) => **last != details,
                    None => details != UnitDetails::default(),
                };
                if altered {
                    (*last_details, thing.altered) = (kept(details), Some(now));
                }
                let moved = stale || altered || stepped(last.body, zone.terrain()) != unit.body;
                if moved {
                    let needs_body = altered || is_undercut || trail.is_diverted;
                    let turned = !needs_body
                        && !matches!(motion, Motion::Stroll(_))
                        && stepped(turning, zone.terrain()) == unit.body;
                    trail.restart(position, turned);
                    (thing.changed, thing.turned, *sent_body) = (now, turned, unit.body);
                    self.changes.body.insert(slot);
                }
                let hurt = last.condition != unit.condition;
                let whole = altered || last.identity != unit.identity;
                *last = unit;
                if hurt {
                    self.changes.condition.insert(slot);
                }
                if whole {
                    self.changes.whole.insert(slot);
                }
                if moved || hurt || whole { self.encode(slot, zone) } else { slot }
            }
            (Baseline::Entity(last), Baseline::Entity(stamp)) if *last != stamp => {
                *last = stamp;
                self.changes.whole.insert(slot);
                self.encode(slot, zone)
            }
            _ => slot,
        }
    }

    fn encode(&mut self, slot: usize, zone: &Zone) -> usize {
        let thing = &mut self.things[slot];
        match (&self.baselines[slot], thing.key) {
            (Baseline::Unit(unit, details, body, _), _) => {
                thing.encode_unit(unit, details.clone(), *body)
            }
            (_, Key::Entity(id)) => {
                zone.entity(id).into_iter().for_each(|it| thing.encode_entity(it))
            }
            (_, Key::Unit(_)) => unreachable!("a key and its baseline are made together"),
        }
        slot
    }
}

fn find(slots: &[(Key, usize)], key: Key) -> Option<usize> {
    Some(slots[slots.binary_search_by_key(&key, |&(key, _)| key).ok()?].1)
}
